"""A gamemaster and computer player for play-by-email Diplomacy."""

__version__ = "0.1.0"
