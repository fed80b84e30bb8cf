"""Faults: those that the operator must mend, and how to word the unforeseen ones."""

import sqlite3
import traceback
from pathlib import Path


class SetupError(Exception):
    """Something that the operator must mend. The message says what, and how."""


def describe_fault(error: BaseException) -> str:
    """For logs and notices. The text of an unforeseen exception may quote a mail, so it is left out."""
    if isinstance(error, sqlite3.Error | OSError):
        return f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = (f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {' < '.join(places)}"
