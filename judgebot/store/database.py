"""Opens the SQLite file and brings its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MIGRATIONS = Path(__file__).with_name("migrations")


class NewerDatabaseError(Exception):
    """The file was written by a later release, whose schema we don't know."""


def open_database(path: Path) -> sqlite3.Connection:
    """A connection whose commits are durable. It starts no transaction by itself: use `transaction`."""
    path.touch(mode=0o600)
    connection = sqlite3.connect(path, isolation_level=None, timeout=30)
    try:
        connection.row_factory = sqlite3.Row
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        _migrate(connection, path)
    except BaseException:
        connection.close()
        raise
    return connection


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        # SQLite rolls back by itself on some faults, such as a full disk.
        if connection.in_transaction:
            connection.execute("ROLLBACK")


def _migrate(connection: sqlite3.Connection, path: Path) -> None:
    scripts = sorted(MIGRATIONS.glob("*.sql"))
    latest = max(map(_number, scripts), default=0)
    if (found := _version(connection)) > latest:
        raise NewerDatabaseError(
            f"{path} has format {found}, but this judgebot knows only up to {latest}: upgrade judgebot"
        )
    if found == latest:
        return
    with transaction(connection):
        found = _version(connection)  # another process may have migrated while we waited for the lock
        for script in scripts:
            if _number(script) > found:
                for statement in _statements(script.read_text(encoding="utf-8")):
                    connection.execute(statement)
                connection.execute(f"PRAGMA user_version = {_number(script)}")


def _number(script: Path) -> int:
    return int(script.name.split("_")[0])


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _statements(script: str) -> Iterator[str]:
    """Splits a script, because `executescript` would commit halfway through the migration."""
    pending = ""
    for line in script.splitlines(keepends=True):
        pending += line
        if sqlite3.complete_statement(pending):
            yield pending
            pending = ""
    yield pending
