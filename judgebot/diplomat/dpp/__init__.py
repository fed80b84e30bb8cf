"""The Diplomacy Programming Project's position value and strategist, and the bot made of them."""
