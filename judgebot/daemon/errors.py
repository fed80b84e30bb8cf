"""Faults: those that the operator must mend, and how to word the unforeseen ones."""

import signal
import sqlite3
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class SetupError(Exception):
    """Something that the operator must mend. The message says what, and how."""


class Overrun(Exception):
    """Work went on for so long that it must be going round in circles."""


@contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    """Raises Overrun in the main thread. Only processor time counts, so a busy machine is no cause."""

    def overrun(*_: object) -> None:
        raise Overrun

    signal.signal(signal.SIGVTALRM, overrun)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def describe_fault(error: BaseException) -> str:
    """For logs and notices. The text of an unforeseen exception may quote a mail, so it is left out."""
    if isinstance(error, sqlite3.Error | OSError):
        return f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    places = (f"{'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno}" for frame in reversed(frames))
    return f"{type(error).__name__} at {' < '.join(places)}"
