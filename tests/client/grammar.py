"""njudge's grammar of orders, written without our own parser."""

import re
from itertools import pairwise

from adjudicator import PhaseKind, UnitKind

_COMMANDS = re.compile(r"(SIGNON|SIGNOFF|SET|LIST|SUMMARY)\b")


def order_lines(body):
    return [line for line in body.splitlines() if line and not _COMMANDS.match(line)]


def assert_strict(line, position, spellings=None):
    """Also that the order leaves njudge no coast and no route to choose. `spellings` maps to codes."""
    board = position.board
    if spellings is None:
        spellings = {
            name.lower(): code for code, each in board.provinces.items() for name in (code, each.name)
        }
    place = rf"(?:{'|'.join(map(re.escape, sorted(spellings, key=len, reverse=True)))})(?:/[nsew]c)?"
    unit = rf"[af] {place}"
    forms = {
        PhaseKind.MOVEMENT: rf"{unit}(?: h|(?: - {place})+| s {unit}(?: - {place})?| c a {place} - {place})",
        PhaseKind.RETREAT: rf"{unit}(?: - {place}| disband)",
        PhaseKind.ADJUSTMENT: rf"(?:build|remove) {unit}|waive",
    }
    assert re.fullmatch(forms[position.phase.kind], line.lower()), line
    for kind, path in re.findall(rf"(?:^| )([af]) ({place}(?: - {place})*)(?= |$)", line.lower()):
        stops = [_location(stop, spellings) for stop in path.split(" - ")]
        assert all(
            stop in (board.army_moves if kind == "a" else board.fleet_moves) for stop in (stops[0], stops[-1])
        ), line
        if line.lower() == f"{kind} {path}" and len(stops) > 1:
            _assert_travels(line, position, UnitKind(kind.upper()), stops)


def _location(text, spellings):
    name, slash, coast = text.partition("/")
    return spellings[name] + slash + coast.upper()


def _assert_travels(line, position, kind, stops):
    board = position.board
    if len(stops) == 2:
        assert stops[1] in (*board.neighbours(kind, stops[0]), *board.crossings.get(stops[0], ())), line
    else:
        assert board.seas.intersection(position.occupants).issuperset(stops[1:-1]), line
        assert all(there in board.borders[here] for here, there in pairwise(stops)), line
