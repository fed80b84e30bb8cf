"""Bots think in processes of their own, so that they can be timed, killed and kept out of the mail's way."""
