"""The faults that mail handling reports."""


class MailError(Exception):
    """A server, file or setting is at fault. The text tells the operator how to mend it."""


class Unreadable(Exception):
    """A mail passes one of our limits. The text tells its sender which."""
