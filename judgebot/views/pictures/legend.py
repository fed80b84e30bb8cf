"""The heading above the map, and the centre counts and the key below it."""

from collections.abc import Collection, Iterable
from enum import StrEnum

from adjudicator.position import Position
from adjudicator.units import UnitKind
from judgebot.views.pictures import pieces, strokes
from judgebot.views.pictures.palette import FAINT_INK, INK, WHITE, Livery, liveries
from judgebot.views.pictures.scene import Scene
from judgebot.views.pictures.shapes import Area, Drawing, Text, layered, placed, rectangle

HEADING_HEIGHT = 72
_MARGIN = 20
_NOBODY = Livery("", "#c9cdd1", INK, WHITE)


class Symbol(StrEnum):
    ARMY = "army"
    FLEET = "fleet"
    CENTRE = "centre"
    HOME = "home centre"
    CROSSING = "army crossing"
    MOVE = "move"
    HOLD = "hold"
    SUPPORT = "support"
    CONVOY = "convoy"
    EXPECTED = "expected move"
    FAILED = "failed"
    DISLODGED = "dislodged"
    OPEN_RETREAT = "may retreat"
    RETREAT = "retreat"
    BUILD = "built"
    REMOVED = "removed"


def heading(scene: Scene, width: int) -> Drawing:
    name = " · ".join(filter(None, (scene.game[:40], scene.position.board.title[:40])))
    return (
        Text(scene.title, _MARGIN + 51j, 44, INK, "start"),
        Text(scene.status, width - _MARGIN + 32j, 26, INK, "end"),
        Text(name, width - _MARGIN + 59j, 22, FAINT_INK, "end", bold=False),
    )


def standings(position: Position, width: int) -> tuple[Drawing, int]:
    """The powers still in play, and the height that they take."""
    powers = [key for key in position.board.powers if position.centres_of(key) or position.units_of(key)]
    longest = max((len(position.board.powers[key].name) for key in powers), default=0)
    columns = max(1, (width - _MARGIN) // max(200, 96 + 15 * longest))
    rows = -(-len(powers) // columns)
    step = (width - _MARGIN) // max(1, min(columns, len(powers)))
    chips = (
        placed(_chip(position, key), complex(_MARGIN + index % columns * step, 38 + index // columns * 58))
        for index, key in enumerate(powers)
    )
    return layered(chips), 12 + rows * 58


def _chip(position: Position, key: str) -> Drawing:
    centres = len(position.centres_of(key))
    units = len(position.units_of(key)) + sum(unit.power == key for unit in position.dislodged)
    livery = liveries(position.board)[key]
    counts = f"{centres} centre{'s' * (centres != 1)}, {units} unit{'s' * (units != 1)}"
    return (
        Area(rectangle(-22j, 44 + 46j), livery.tint, FAINT_INK, 1),
        *placed(pieces.unit(UnitKind.ARMY, livery), 22, 0.78),
        Text(f"{position.board.powers[key].name} {centres}", 51 + 0j, 25, INK, "start"),
        Text(counts, 51 + 21j, 16, FAINT_INK, "start", bold=False),
    )


def key(symbols: Collection[Symbol], width: int) -> tuple[Drawing, int]:
    """What the symbols in this picture mean, and the height that it takes."""
    entries, at = [], _MARGIN + 26j
    for symbol, sample, room in _samples():
        if symbol in symbols:
            length = room + 10 * len(symbol) + 26
            if at.real + length > width:
                at = complex(_MARGIN, at.imag + 44)
            entries.append(placed(sample, at + room / 2, 0.72))
            entries.append((Text(symbol, at + room + 5 + 7j, 20, INK, "start", bold=False),))
            at += length
    return layered(entries), round(at.imag) + 28


def _samples() -> Iterable[tuple[Symbol, Drawing, int]]:
    army, fleet = (pieces.unit(kind, _NOBODY) for kind in UnitKind)
    track = strokes.curve(-36, 36, {}, 0)
    return (
        (Symbol.ARMY, army, 32),
        (Symbol.FLEET, fleet, 42),
        (Symbol.CENTRE, placed(pieces.centre(None, home=False), 0j, 1.4), 24),
        (Symbol.HOME, placed(pieces.centre(None, home=True), 0j, 1.4), 24),
        (Symbol.CROSSING, strokes.crossing(-20, 20), 40),
        (Symbol.MOVE, strokes.move(track, _NOBODY.colour), 56),
        (Symbol.HOLD, strokes.hold(0j) + army, 48),
        (Symbol.SUPPORT, strokes.support(track), 62),
        (Symbol.CONVOY, placed(strokes.convoy(0j, 40) + fleet, -8 - 4j, 0.85), 52),
        (Symbol.EXPECTED, strokes.expected(track), 56),
        (Symbol.FAILED, strokes.failed_move(track), 56),
        (Symbol.DISLODGED, pieces.dislodged(army), 38),
        (Symbol.OPEN_RETREAT, strokes.open_retreat(track), 56),
        (Symbol.RETREAT, strokes.retreat(track), 56),
        (Symbol.BUILD, pieces.built(army), 48),
        (Symbol.REMOVED, pieces.removed(army), 42),
    )
