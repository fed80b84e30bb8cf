"""Divides pasted text into the mails that it was copied from."""

from dataclasses import dataclass

from judgebot.protocol.reading import sections
from judgebot.protocol.reading.headers import JUDGE_LINE, Topic, read_headers
from judgebot.protocol.reading.history import HISTORY
from judgebot.protocol.reading.lines import Line, numbered
from judgebot.protocol.reading.press import press_begins

_HEADINGS = (sections.RESULTS, sections.ORDERS, sections.STATUS, sections.START)
_SUBJECT, _JUDGE, _HEADING = range(1, 4)


@dataclass(frozen=True, slots=True)
class Piece:
    subject: str
    text: str
    """Begins with enough empty lines to keep the numbering of the whole."""


def split_pasted(text: str) -> list[Piece]:
    """A mail has at most one Subject, `::` line and heading, in that order.

    Press and HISTORY can quote all three, so they run to the end of the text.
    """
    lines = numbered(text)
    starts, subjects, reached = [0], [""], 0
    for index, line in enumerate(lines[: press_begins(lines)]):
        if HISTORY.match(line.text):
            break
        if part := _part(line):
            if part <= reached:
                starts.append(index)
                subjects.append("")
            reached = part
        if part == _SUBJECT:
            subjects[-1] = line.text.removeprefix("Subject:")
            if read_headers(subjects[-1], ()).topic is Topic.PRESS:
                break
    ends = [*starts[1:], len(lines)]
    return [
        Piece(subject, "\n" * start + "\n".join(line.text for line in lines[start:end]))
        for subject, start, end in zip(subjects, starts, ends, strict=True)
    ]


def _part(line: Line) -> int:
    if line.text.startswith("Subject:"):
        return _SUBJECT
    if JUDGE_LINE.match(line.text):
        return _JUDGE
    return _HEADING if any(heading.match(line.text) for heading in _HEADINGS) else 0
