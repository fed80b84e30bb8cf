"""Paths as operators write them, and private files that appear whole or not at all."""

import os
from pathlib import Path
from random import getrandbits


def expanded(path: Path | str) -> Path:
    """As in a shell, `~name` stays as it is if there is no such user. `Path.expanduser` would raise."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def write_durably(path: Path, data: bytes, scratch: Path | None = None) -> None:
    """Write in `scratch`, flush and rename. The name is safe once `sync_directory` has run."""
    # Bare system calls, since after each one this thread must wait its turn for the interpreter.
    draft = (scratch or path.parent) / f".{getrandbits(64):016x}"
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | os.O_SYNC, 0o600)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
        draft.replace(path)
    except OSError:
        draft.unlink(missing_ok=True)
        raise
    finally:
        os.close(descriptor)


def sync_directory(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
