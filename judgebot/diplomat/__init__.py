"""Computer players. They know the rules and nothing of mail."""
