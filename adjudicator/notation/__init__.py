"""Reads orders as people write them: text to words, words to a reading, a reading to an order."""
