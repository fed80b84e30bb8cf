"""Private files that appear whole or not at all."""

import os
import tempfile
from pathlib import Path


def write_durably(path: Path, data: bytes, scratch: Path | None = None) -> None:
    """Write in `scratch`, flush and rename. The name is safe once `sync_directory` has run."""
    descriptor, name = tempfile.mkstemp(dir=scratch or path.parent, prefix=".")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    except OSError:
        Path(name).unlink(missing_ok=True)
        raise


def sync_directory(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
