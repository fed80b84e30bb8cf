"""Wires the store, the transports, the judge, the client and the bots into one process."""
