"""The lower rungs of the Diplomacy Programming Project's ladder: bots that don't look ahead."""
