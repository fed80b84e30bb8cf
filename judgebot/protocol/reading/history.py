"""Takes the reply to HISTORY apart into the mails that it quotes."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from judgebot.protocol.reading.headers import Topic, read_headers
from judgebot.protocol.reading.lines import Line, UnreadableReport, find
from judgebot.protocol.reading.press import press_begins
from judgebot.protocol.reading.report import Report

HISTORY = re.compile(r"History (?:information )?(?:for|of) game", re.IGNORECASE)
_DATE = re.compile(r"Date: ")
_EPOCH = re.compile(r"\(([0-9]{1,10})\)$")

ReadEntry = Callable[[str, Sequence[Line], datetime | None], Report | None]


@dataclass(frozen=True, slots=True)
class _Entry:
    subject: str
    lines: Sequence[Line]
    written: datetime | None

    @property
    def holds_press(self) -> bool:
        return read_headers(self.subject, ()).topic is Topic.PRESS or press_begins(self.lines) < len(
            self.lines
        )


def read_history(lines: Sequence[Line], read_entry: ReadEntry) -> tuple[Report, ...]:
    """Press can imitate the lines that open an entry, so what follows press yields to any rival."""
    entries = list(_entries(lines))
    reports: list[tuple[Report, bool]] = []
    for index, entry in enumerate(entries):
        suspect = index > 0 and entries[index - 1].holds_press
        try:
            report = read_entry(entry.subject, entry.lines, entry.written)
        except UnreadableReport:
            # The limit on lines can cut the last entry short.
            if suspect or (
                entry is entries[-1] and "line limit" in " ".join(text for _, text in entry.lines)
            ):
                continue
            raise
        if report:
            reports.append((report, suspect))
    return tuple(_unrivalled(reports))


def _entries(lines: Sequence[Line]) -> Iterator[_Entry]:
    starts = [index for index in find(lines[:-1], _DATE) if lines[index + 1].text.startswith("Subject:")]
    for start, end in pairwise([*starts, len(lines)]):
        epoch = _EPOCH.search(lines[start].text)
        written = datetime.fromtimestamp(int(epoch[1]), UTC) if epoch else None
        yield _Entry(lines[start + 1].text.removeprefix("Subject:"), lines[start + 2 : end], written)


def _unrivalled(reports: Sequence[tuple[Report, bool]]) -> Iterator[Report]:
    """Between two rollbacks a phase has only one true result."""
    keys = []
    rollbacks = 0
    for report, _ in reports:
        rollbacks += report.rollback is not None
        section = report.results or report.position
        keys.append((rollbacks, section.phase, report.results is None) if section else None)
    sure = {key for key, (_, suspect) in zip(keys, reports, strict=True) if key and not suspect}
    for key, (report, suspect) in zip(keys, reports, strict=True):
        if not (suspect and key in sure):
            yield report
