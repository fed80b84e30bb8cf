"""Reduces mail to what programs read in it, so that ours can be compared with njudge's."""

import re
from collections import defaultdict
from datetime import timedelta

from tests.judge.dialogues import step_at

TIMER_LAG = timedelta(minutes=16)
_DIGEST = "control information"
_POWER = "(?:Austria|England|France|Germany|Italy|Russia|Turkey|Unowned)"
_FIXED_LINE = re.compile(
    rf"{_POWER}: +(?!\S+@)|\w+ (results|orders) for \w+ of|Starting position|Ownership of"
    r"|The \w+ (Army|Fleet) in|The following units|The next phase|The game is over"
    r"|The deadline for (the first orders|orders will)"
    r"|Current dedication|Turns (ontime|total)|Games started|Positions taken over|Resignations"
)
_LISTING = re.compile(r"^(list|summary)\b", re.M | re.I)


def differences(replay, undone, amends):
    """Pairs of a step and a line that only njudge sent (-) or only we sent (+) at that step."""
    answers = list(replay.requests(undone, amends))
    found, timed = [], list(replay.timed)

    def take_timed(block, topic=""):
        """What our timers sent at that time, or a little before it."""
        taken = [
            (at, letter)
            for at, letter in timed
            if timedelta(0) <= block.time - at <= TIMER_LAG and topic in letter.subject
        ]
        timed[:] = [item for item in timed if item not in taken]
        return [letter for _, letter in taken]

    for request, letters in answers:
        whole = bool(_LISTING.search(request.text.partition("\n\n")[2]))
        # njudge sends the control digest along with a reply, and we by a timer.
        digest = take_timed(request, _DIGEST) if any(_DIGEST in one.subject for one in request.mails) else []
        found.append((request.time, _compare(request.mails, letters + digest, whole)))
    for timer in (block for block in replay.blocks if block.kind == "TIMER"):
        found.append((timer.time, _compare(timer.mails, take_timed(timer))))
    for time in {time for time, _ in timed}:
        found.append((time, _compare([], [letter for at, letter in timed if at == time])))
    return sorted((step_at(time), line) for time, lines in found for line in lines)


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
