"""Any text as a script, obeyed by a real judge with a running game. Each run is rolled back."""

import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from judgebot.judge.gamemaster import Judge
from judgebot.judge.settings import JudgeSettings
from judgebot.letters import Incoming, Letter
from judgebot.store.database import open_database, transaction
from judgebot.store.games import SqliteGames

_NOW = datetime(2026, 3, 1, tzinfo=UTC)
_FOLDER = tempfile.TemporaryDirectory(prefix="fuzz-judge-")
_CONNECTION = open_database(Path(_FOLDER.name) / "games.sqlite")


def _send(sender: str, text: str) -> list[Letter]:
    judge = Judge(JudgeSettings(), SqliteGames(_CONNECTION), b"k" * 32, Random(1))
    return judge.receive(Incoming(f"{sender}@example.org", "", _NOW, tuple(text.splitlines())), _NOW)


with transaction(_CONNECTION):
    _send("master", "CREATE ?dppa secret\nBECOME MASTER")
    for _letter in "AEFGIRT":
        _send(_letter, f"SIGNON ?dppa secret\nSET PREFERENCE {_letter}")
    assert any("Results" in each.subject for each in _send("master", "SIGNON Mdppa secret\nPROCESS"))


def seeds() -> Iterator[bytes]:
    for script in Path(__file__).with_suffix(".txt").read_bytes().split(b"\n\n"):
        first, *others = script.splitlines()
        yield script
        yield from (first + b"\n" + line for line in others)


def run(data: bytes) -> None:
    _CONNECTION.execute("BEGIN")
    try:
        assert _send("player", data.decode(errors="replace")), "the mail got no answer"
    finally:
        _CONNECTION.execute("ROLLBACK")
