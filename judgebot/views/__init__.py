"""Text from the templates, and pictures of the board."""
