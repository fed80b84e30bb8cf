"""Seats that our computer players hold on other Judges."""
