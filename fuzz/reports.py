"""Any text as another Judge's mails. A form feed parts two mails, and each begins with its subject."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from fuzz.games import played
from judgebot.protocol.reading import Tracker, UnreadableReport
from judgebot.protocol.reading.pasted import split_pasted
from judgebot.views import reports

_DEADLINE = "Thu Jan 11 2024 23:30:00 +0000"
_NOTICES = ("Late Notice: F", "Rollback to S1901M", "Victory: F", "Draw Declared: EF", "Press from E to F")


def _mail(variant: str, phase: object, topic: str, text: str) -> str:
    heading = f":: Judge: JBOT  Game: G  Variant: {variant}\n:: Deadline: {phase} {_DEADLINE}"
    return f"JBOT:g - {phase} {topic}\n\n{heading}\n\n{text}\nThe deadline for orders will be {_DEADLINE}.\n"


def _mailbox(variant: str, phases: int) -> Iterator[str]:
    turns = played(variant, phases)
    yield _mail(variant, turns[0].before.phase, "Game Starting", reports.starting_position(turns[0].before))
    for number, turn in enumerate(turns, start=1):
        phase = turn.before.phase
        yield _mail(variant, phase, "list", reports.position_status(turn.before, "g", number))
        yield _mail(
            variant,
            phase,
            "Results",
            reports.results(turn, "g", number) + reports.next_phase(turn.after, "g"),
        )


def seeds() -> Iterator[bytes]:
    for variant, phases in (("standard", 12), ("chaos", 1), ("youngstown", 1)):
        yield from ("\f".join(pair).encode() for pair in pairwise(_mailbox(variant, phases)))
    start, _, results = _mailbox("standard", 1)
    confirmation = results.replace("results for", "orders for").replace("Results", "orders")
    for last in (confirmation, *(_mail("standard", "F1901M", topic, "") for topic in _NOTICES)):
        yield "\f".join((start, results, last)).encode()


def run(data: bytes) -> None:
    tracker, text = Tracker(), data.decode(errors="replace")
    split_pasted(text)
    for mail in text.split("\f")[:20]:
        subject, _, body = mail.partition("\n")
        with suppress(UnreadableReport):
            if report := tracker.read(subject, body):
                tracker.take(report)
    assert tracker.position is None or not tracker.doubt
    tracker.turns()
