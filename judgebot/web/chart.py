"""The chart of centres by year."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from adjudicator import PhaseKind, Position, Power, Season, Turn
from judgebot.views.reports import powers_in_order

_LEFT, _RIGHT, _TOP, _BOTTOM = 30, 390, 14, 270
_NAME_HEIGHT = 16
_MOST_NAMES = 12


@dataclass(frozen=True, slots=True)
class Series:
    power: Power
    counts: list[int]
    points: list[tuple[int, int]]
    name_y: int | None
    """Where its name goes beside the chart, if there is room for it."""


@dataclass(frozen=True, slots=True)
class Chart:
    years: list[str]
    series: list[Series]
    year_ticks: list[tuple[int, str]]
    count_ticks: list[tuple[int, int]]


def chart_of(turns: Sequence[Turn], now: Position) -> Chart | None:
    """None until a year has ended."""
    ends = {str(turn.before.phase.year): turn.after for turn in turns if _ends_a_fall(turn)}
    if not ends:
        return None
    positions = {"Start": turns[0].before} | ends
    counts = {
        key: [len(position.centres_of(key)) for position in positions.values()]
        for key in powers_in_order(now.board)
    }
    most = max(1, *map(max, counts.values()))

    def y(count: int) -> int:
        return round(_BOTTOM - (_BOTTOM - _TOP) * count / most)

    xs = [round(_LEFT + (_RIGHT - _LEFT) * index / len(ends)) for index in range(len(positions))]
    leaders = sorted(counts, key=lambda key: -counts[key][-1])[:_MOST_NAMES]
    names = dict(zip(leaders, _spread([y(counts[key][-1]) for key in leaders]), strict=True))
    return Chart(
        list(positions),
        [
            Series(now.board.powers[key], row, list(zip(xs, map(y, row), strict=True)), names.get(key))
            for key, row in counts.items()
        ],
        list(zip(xs, positions, strict=True))[:: math.ceil(len(xs) / 7)],
        [(y(count), count) for count in range(0, most + 1, math.ceil(most / 9))],
    )


def _ends_a_fall(turn: Turn) -> bool:
    """Centres change hands once the fall's retreats are over."""
    before = turn.before.phase
    owing_retreats = turn.after.phase.kind is PhaseKind.RETREAT and not turn.after.over
    return before.season is Season.FALL and before.kind is not PhaseKind.ADJUSTMENT and not owing_retreats


def _spread(heights: list[int]) -> list[int]:
    """Moves names down until none overlap, then up again where they have left the chart."""
    for index in range(1, len(heights)):
        heights[index] = max(heights[index], heights[index - 1] + _NAME_HEIGHT)
    floors = (_BOTTOM - _NAME_HEIGHT * below for below in reversed(range(len(heights))))
    return list(map(min, heights, floors))
