"""Positions, results and confirmations in njudge's layouts, which other programs parse.

Each report ends with one newline. `marks` gives a word for a power's centre count: `CD` or `ABANDONED`.
"""

import textwrap
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from adjudicator import Board, Order, Outcome, Phase, PhaseKind, Position, Season, Turn, Unit, Waive
from judgebot.views.confirmations import adjustment_lines, listing_order, order_lines
from judgebot.views.order_lines import place_in_prose, result_line, unit_name, wide_line
from judgebot.views.templates import render

_NONE: Mapping[str, str] = MappingProxyType({})
_WIDTH = 78
_OWNER_LABEL = 10


def powers_in_order(board: Board) -> list[str]:
    """The powers' keys as every report lists them: by name, digits after letters."""
    return sorted(board.powers, key=lambda key: (key[0].isdigit(), key))


def turn_label(game: str, number: int) -> str:
    """`alpha.012`."""
    return f"{game}.{number:03}"


def starting_position(position: Position) -> str:
    board = position.board
    groups = _by_power(board, position.units)
    lines = [[_unit_line(board, unit, aligned=True) + "." for unit in units] for units in groups]
    return render("reports/start.txt", when=season_and_year(position.phase), groups=lines)


def results(turn: Turn, game: str, number: int, marks: Mapping[str, str] = _NONE) -> str:
    """From the heading to the dislodgements and, at the end of a fall, the ownership of centres."""
    return render(
        "reports/results.txt",
        heading=_heading(turn.before.phase, "results", game, number),
        groups=_result_groups(turn),
        dislodged=dislodgements(turn),
        ownership=closing_ownership(turn, marks),
    )


def next_phase(position: Position, game: str) -> str:
    """The line that follows results, given the position that they led to."""
    kind = position.phase.kind
    name = kind.name.title() + ("" if kind is PhaseKind.MOVEMENT else "s")
    return render(
        "reports/next.txt", over=position.over, game=game, name=name, when=season_and_year(position.phase)
    )


def confirmation(position: Position, power: str, orders: Sequence[Order], game: str, number: int) -> str:
    """One power's orders on file, under their heading."""
    lines = order_lines(position, power, orders)
    heading = _heading(position.phase, "orders", game, number)
    return render("reports/orders.txt", heading=heading, groups=[lines] if lines else [])


def master_confirmation(
    position: Position, statuses: Mapping[str, str], orders: Sequence[Order], game: str, number: int
) -> str:
    """Everyone's orders on file. `statuses` has words for each power to list, such as `Move Required`."""
    board = position.board
    powers = [power for power in powers_in_order(board) if power in statuses]
    groups = [order_lines(position, power, orders) for power in powers]
    if position.phase.kind is PhaseKind.MOVEMENT:
        for power, lines in zip(powers, groups, strict=True):
            lines.insert(0, f"{board.powers[power].name}: {statuses[power]}.")
    else:
        groups.insert(0, [wide_line(board, power, f" {statuses[power]}.") for power in powers])
    heading = _heading(position.phase, "orders", game, number)
    return render("reports/orders.txt", heading=heading, groups=[lines for lines in groups if lines])


def position_status(position: Position, game: str, number: int, marks: Mapping[str, str] = _NONE) -> str:
    """The position as LIST shows it."""
    groups = _by_power(position.board, (*position.units, *position.dislodged))
    return render(
        "reports/status.txt",
        kind=position.phase.kind.name.title(),
        when=season_and_year(position.phase),
        label=turn_label(game, number),
        groups=[[_status_line(position, unit) for unit in units] for units in groups],
        ownership=ownership(position, marks),
    )


def closing_ownership(turn: Turn, marks: Mapping[str, str] = _NONE) -> str:
    """The ownership of centres if the turn ended a fall; otherwise nothing."""
    phase = turn.before.phase
    in_fall = phase.season is Season.FALL and phase.kind is not PhaseKind.ADJUSTMENT
    return ownership(turn.after, marks) if in_fall and not turn.after.dislodged else ""


def ownership(position: Position, marks: Mapping[str, str] = _NONE) -> str:
    board = position.board
    powers = powers_in_order(board)
    owners = [(board.powers[power].name, position.centres_of(power)) for power in powers]
    owners.append(("Unowned", tuple(board.centres - position.centres.keys())))
    if len(position.winners) == 1:
        marks = {**marks, position.winners[0]: "VICTORY!!"}
    counts = [_count_line(position, power, marks.get(power)) for power in powers]
    return render(
        "reports/ownership.txt",
        owners=[_owner_lines(board, name, centres) for name, centres in owners if centres],
        counts=[line for line in counts if line],
    )


def season_and_year(phase: Phase) -> str:
    return f"{phase.season_name} of {phase.year}"


def _heading(phase: Phase, what: str, game: str, number: int) -> str:
    gap = " " if phase.kind is PhaseKind.MOVEMENT else "  "
    return f"{phase.kind.name.title()} {what} for {season_and_year(phase)}.{gap}({turn_label(game, number)})"


def _by_power(board: Board, units: Iterable[Unit]) -> list[list[Unit]]:
    ordered = sorted(units, key=listing_order)
    groups = ([unit for unit in ordered if unit.power == power] for power in powers_in_order(board))
    return [group for group in groups if group]


def _unit_line(board: Board, unit: Unit, *, aligned: bool = False) -> str:
    return f"{board.powers[unit.power].name + ':':8} {unit_name(board, unit, aligned=aligned)}"


def _status_line(position: Position, unit: Unit) -> str:
    retreats = f" {_retreats(position, unit)}" if unit in position.dislodged else ""
    return f"{_unit_line(position.board, unit)}{retreats}."


def _retreats(position: Position, unit: Unit) -> str:
    if unit not in position.dislodged:
        return "with no valid retreats was destroyed"
    return "can retreat to " + " or ".join(map(position.board.place_name, position.dislodged[unit]))


def _result_groups(turn: Turn) -> list[list[str]]:
    board, kind = turn.before.board, turn.before.phase.kind
    if kind is PhaseKind.ADJUSTMENT:
        parts = [
            adjustment_lines(turn.before, key, turn.results, final=True) for key in powers_in_order(board)
        ]
        return [[line for half in zip(*parts, strict=True) for lines in half for line in lines]]
    by_unit = {result.order.unit: result for result in turn.results if not isinstance(result.order, Waive)}
    groups = [[result_line(board, by_unit[unit]) for unit in units] for units in _by_power(board, by_unit)]
    return groups if kind is PhaseKind.MOVEMENT else [[line for lines in groups for line in lines]]


def dislodgements(turn: Turn) -> list[str]:
    board = turn.before.board
    orders = (result.order for result in turn.results if Outcome.DISLODGED in result.outcome)
    sentences = (
        f"The {board.powers[unit.power].adjective} {unit.kind.word.title()}"
        f" in {place_in_prose(board, unit)} {_retreats(turn.after, unit)}."
        for units in _by_power(board, (order.unit for order in orders if not isinstance(order, Waive)))
        for unit in units
    )
    return [textwrap.fill(sentence, _WIDTH, break_on_hyphens=False) for sentence in sentences]


def _owner_lines(board: Board, owner: str, centres: Iterable[str]) -> str:
    """Lines break between names. As on njudge, a comma may stand one column further right than the stop."""
    *names, last = sorted(board.provinces[centre].name for centre in centres)
    lines = [f"{owner + ':':{_OWNER_LABEL}}"]
    for item in (*(f" {name}," for name in names), f" {last}."):
        if len(lines[-1] + item.removesuffix(",")) > _WIDTH:
            lines.append(" " * _OWNER_LABEL)
        lines[-1] += item
    return "\n".join(lines)


def _count_line(position: Position, power: str, mark: str | None) -> str:
    """Empty for a power with nothing left."""
    centres = len(position.centres_of(power))
    units = sum(unit.power == power for unit in (*position.units, *position.dislodged))
    if not centres and not units:
        return ""
    change = abs(centres - units)
    return (
        f"{position.board.powers[power].name + ':':{_OWNER_LABEL - 1}}"
        f" {centres:2} Supply {'center, ' if centres == 1 else 'centers,'}"
        f" {units:2} {'Unit: ' if units == 1 else 'Units:'}"
        f"  {'Builds' if centres >= units else 'Removes':7} {change:2} {'unit' if change == 1 else 'units'}."
    ) + (f"  (* {mark} *)" if mark else "")
