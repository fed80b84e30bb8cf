"""Everything that the daemon remembers, in one SQLite file."""
