"""Reduces mail to what programs read in it, so that ours can be compared with njudge's."""

import re
from collections import defaultdict
from datetime import timedelta

from tests.judge.dialogues import Replay, step_at

TIMER_LAG = timedelta(minutes=16)
_POWER = "(?:Austria|England|France|Germany|Italy|Russia|Turkey|Unowned)"
_FIXED_LINE = re.compile(
    rf"{_POWER}: +(?!\S+@)|\w+ (results|orders) for \w+ of|Starting position|Ownership of|The \w+ (Army|Fleet) in"
    r"|The next phase|The deadline for (the first orders|orders will)|The game is over|The following units"
)
_LISTING = re.compile(r"^(list|summary)\b", re.M | re.I)


def differences(number, undone=()):
    """For each step at which we differ, what only njudge sent (-) and what only we sent (+)."""
    replay, found = Replay(number), {}
    for request, letters in replay.requests(undone):
        whole = bool(_LISTING.search(request.text.partition("\n\n")[2]))
        found[step_at(request.time)] = _compare(request.mails, letters, whole)
    ours = list(replay.timed)
    for timer in (block for block in replay.blocks if block.kind == "TIMER"):
        punctual = [item for item in ours if timedelta(0) <= timer.time - item[0] <= TIMER_LAG]
        ours = [item for item in ours if item not in punctual]
        found[f"{step_at(timer.time)} timer"] = _compare(timer.mails, [letter for _, letter in punctual])
    for time in {time for time, _ in ours}:
        found[f"{step_at(time)} timer"] = _compare([], [letter for at, letter in ours if at == time])
    return {step: lines for step, lines in sorted(found.items()) if lines}


def _compare(theirs, ours, whole=False):
    only = [_envelopes(theirs) - _envelopes(ours), _envelopes(ours) - _envelopes(theirs)]
    for recorded in theirs:
        for letter in ours:
            if (letter.to, _topic(letter)) == (recorded.to, _topic(recorded)):
                expected, sent = _lines(recorded.body, whole), _lines(letter.body, whole)
                if not recorded.body.lstrip().startswith("::"):
                    sent = {line for line in sent if not line.startswith("::")}
                only[0] |= expected - sent
                only[1] |= sent - expected
    return [f"{sign} {line}" for sign, lines in zip("-+", only, strict=True) for line in sorted(lines)]


def _topic(letter):
    return letter.subject.replace("[Error Flag] ", "")


def _envelopes(letters):
    readers = defaultdict(list)
    for letter in letters:
        readers[letter.subject].append(letter.to.removesuffix("@example.org"))
    return {f"{subject} > {' '.join(sorted(names))}" for subject, names in readers.items()}


def _lines(body, whole):
    def sort_retreats(match):
        return f"{match[1]} {' or '.join(sorted(' '.join(match[2].split()).split(' or ')))}."

    lines = (
        re.sub(r"(can retreat to)\s([^.]*)\.", sort_retreats, body)
        .replace(",\n" + " " * 11, ", ")
        .splitlines()
    )
    return {
        line for line in lines if line.strip() and (whole or line.startswith("::") or _FIXED_LINE.match(line))
    }
