"""The orders that a power has on file, as a reply lists them."""

from collections.abc import Sequence

from adjudicator import (
    Convoy,
    Disband,
    Hold,
    Move,
    Order,
    PhaseKind,
    Position,
    Result,
    Unit,
    Waive,
    adjudicate,
    convoy_route,
    goes_by_sea,
)
from judgebot.views.order_lines import result_line, unused_build_lines

_CONVOY_WARNING = " (*WARN: check convoy*)"


def listing_order(unit: Unit) -> tuple[str, str]:
    """Armies first, as in njudge's first year. It lists by age, which a position doesn't hold."""
    return unit.kind, unit.location


def order_lines(position: Position, power: str, orders: Sequence[Order]) -> list[str]:
    """A line for everything that the power has to order. Other powers' orders never affect it."""
    own = [order for order in orders if order.power == power]
    if position.phase.kind is PhaseKind.ADJUSTMENT:
        ordered, missing = adjustment_lines(position, power, adjudicate(position, own).results, final=False)
        return ordered + missing
    by_unit = {order.unit: order for order in own if not isinstance(order, Waive)}
    if position.phase.kind is PhaseKind.RETREAT:
        units = sorted((unit for unit in position.dislodged if unit.power == power), key=listing_order)
        results = (Result(by_unit.get(unit, Disband(unit)), given=unit in by_unit) for unit in units)
        return [result_line(position.board, result) for result in results]
    units = sorted(position.units_of(power), key=listing_order)
    return [_movement_line(position, unit, by_unit.get(unit), own) for unit in units]


def adjustment_lines(
    position: Position, power: str, results: Sequence[Result], *, final: bool
) -> tuple[list[str], list[str]]:
    """The lines for what the power ordered, and those for what it left out."""
    own = [result for result in results if result.order.power == power]
    ordered = [result_line(position.board, result) for result in own if result.given]
    if position.adjustment(power) > 0:
        return ordered, unused_build_lines(position, power, len(ordered), final=final)
    return ordered, [result_line(position.board, result) for result in own if not result.given]


def _movement_line(position: Position, unit: Unit, order: Order | None, own: Sequence[Order]) -> str:
    route: tuple[str, ...] = ()
    doubtful = False
    if isinstance(order, Move):
        route = _intended_route(position, order, own)
        doubtful = _has_idle_fleet(position, order, route, own)
    elif isinstance(order, Convoy) and order.army.power == order.power:
        doubtful = not any(isinstance(move, Move) and _carries(order, move) for move in own)
    line = result_line(position.board, Result(order or Hold(unit), route=route, given=order is not None))
    return line + (_CONVOY_WARNING if doubtful else "")


def _intended_route(position: Position, move: Move, own: Sequence[Order]) -> tuple[str, ...]:
    if not goes_by_sea(move, position) and not any(_carries(order, move) for order in own):
        return ()
    route = tuple(convoy_route(move, position, own))
    if not _has_idle_fleet(position, move, route, own):
        return route
    # The player may be counting on an ally's fleets, whose orders are secret.
    fleets = (unit for unit in position.units if unit.province in position.board.seas)
    hoped_for = [Convoy(fleet, move.unit, move.destination) for fleet in fleets if fleet.power != move.power]
    return tuple(convoy_route(move, position, [*own, *hoped_for]))


def _has_idle_fleet(position: Position, move: Move, route: Sequence[str], own: Sequence[Order]) -> bool:
    carriers = {order.unit for order in own if isinstance(order, Convoy) and _carries(order, move)}
    return any(fleet.province in route and fleet not in carriers for fleet in position.units_of(move.power))


def _carries(order: Order, move: Move) -> bool:
    return isinstance(order, Convoy) and (order.army, order.destination) == (move.unit, move.destination)
