"""The handlers of the mail commands. Each one's docstring is its help."""
