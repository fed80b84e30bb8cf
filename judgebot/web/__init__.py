"""Read-only pages for games."""
