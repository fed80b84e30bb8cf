"""The lines that stand for orders. Each kind differs from the others in shape as well as in colour."""

from itertools import pairwise

from judgebot.views.pictures import pieces
from judgebot.views.pictures.geometry import Point
from judgebot.views.pictures.palette import CONVOY, FAILURE, FAINT_INK, INK, RETREAT, WHITE

Track = list[Point]
"""A curve, as points a few pixels apart."""

_STEP = 5


def curve(start: Point, end: Point, bow: float = 0.1) -> Track:
    """Bows to its right, so that two units that attack each other don't share a line."""
    gap = end - start
    return _bezier(start, start + gap / 2 + gap * 1j * bow, end)


def past(stops: list[Point]) -> Track:
    """A smooth curve from the first stop to the last that passes close by the fleets at the others."""
    points, headings = [stops[0]], [0j]
    for before, stop, after in zip(stops, stops[1:], stops[2:], strict=False):
        heading = (after - before) / (abs(after - before) or 1)
        # The inside of the bend is the shorter way.
        side = 1j if ((before - stop) / (heading or 1)).imag >= 0 else -1j
        points.append(stop + heading * side * 40)
        headings.append(heading)
    track = []
    for (start, leaving), (end, arriving) in pairwise(zip([*points, stops[-1]], [*headings, 0j], strict=True)):
        reach = abs(end - start) / 4
        first, second = start + leaving * reach, end - arriving * reach
        track += _bezier(start, first, (first + second) / 2) + _bezier((first + second) / 2, second, end)
    return track


def _bezier(start: Point, bend: Point, end: Point) -> Track:
    count = max(8, round((abs(bend - start) + abs(end - bend)) / _STEP))
    times = (step / count for step in range(count + 1))
    return [(1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end for t in times]


def trim(track: Track, start: float, end: float) -> Track:
    """Leaves this much room around each end, or what can be spared on a short track."""
    squeeze = min(1, abs(track[-1] - track[0]) * 0.72 / (start + end or 1))
    kept = [
        point
        for point in track
        if abs(point - track[0]) >= start * squeeze and abs(point - track[-1]) >= end * squeeze
    ]
    return kept if len(kept) > 1 else track


def move(track: Track, colour: str, dashes: str = "") -> str:
    shaft = _path(trim(track, 0, 12))
    body = pieces.line(shaft, INK, 8.5) + pieces.line(shaft, WHITE if dashes else colour, 5)
    return body + (pieces.line(shaft, colour, 5, dashes) if dashes else "") + _head(track, 21, colour, INK)


def failed_move(track: Track) -> str:
    shaft = _path(track)
    body = pieces.line(shaft, WHITE, 7) + pieces.line(shaft, FAILURE, 4) + _head(track, 15, FAILURE, WHITE)
    return body + pieces.placed(pieces.cross(), track[len(track) * 9 // 20])


def expected(track: Track) -> str:
    return pieces.line(_path(track), FAINT_INK, 1.5) + _head(track, 13, WHITE, FAINT_INK)


def retreat(track: Track) -> str:
    return move(track, RETREAT, "3 11")


def open_retreat(track: Track) -> str:
    return pieces.line(_path(track), RETREAT, 4, "1 7") + _head(track, 14, WHITE, RETREAT)


def support(track: Track, *, failed: bool = False, hold: bool = False) -> str:
    """Ends in a bar against a unit that holds, or in a ring on the arrow of one that moves."""
    colour, tip = FAILURE if failed else INK, track[-1]
    across = _heading(track) * 10j
    bar = pieces.line(_path([tip - across, tip + across]), colour, 5)
    body = pieces.line(_path(track), colour, 3, "7 7") + (bar if hold else pieces.ring(tip, 6, colour, 3, WHITE))
    return body + (pieces.placed(pieces.cross(), track[len(track) // 2], 0.85) if failed else "")


def convoy(fleet: Point, route: Point, *, failed: bool = False) -> str:
    """Waves under the fleet, and a dotted line to the army's route."""
    colour = FAILURE if failed else CONVOY
    waves = pieces.line(f"M{pieces.xy(fleet - 30 + 28j)}q5-7 10 0t10 0 10 0 10 0 10 0 10 0", colour, 4)
    link = pieces.line(_path([fleet, route]), colour, 4, "1 7") + pieces.ring(route, 5, WHITE, 1.5, colour)
    return waves + link + (pieces.placed(pieces.cross(), fleet + 38 + 24j, 0.85) if failed else "")


def crossing(start: Point, end: Point) -> str:
    piers = pieces.ring(start, 4, INK, 0, INK) + pieces.ring(end, 4, INK, 0, INK)
    return pieces.line(_path([start, end]), INK, 3, "0.1 6") + piers


def hold(at: Point) -> str:
    return pieces.ring(at, 30, INK, 3)


def _head(track: Track, length: float, fill: str, border: str) -> str:
    tip, back = track[-1], -_heading(track) * length
    corners = [tip, tip + back * (1 + 0.55j), tip + back * 0.8, tip + back * (1 - 0.55j)]
    return pieces.area(_path(corners) + "z", fill, border, 2)


def _heading(track: Track) -> Point:
    gap = track[-1] - track[max(0, len(track) - 4)]
    return gap / abs(gap) if gap else 1


def _path(points: Track) -> str:
    return "M" + " ".join(map(pieces.xy, points))
