"""A power's orders on file. They add up across mails, and a newer one replaces or pushes out an older."""

from collections.abc import Iterable

from adjudicator import Move, Order, PhaseKind, Position, Waive, parse_order
from judgebot.judge.game import Sheet


def orders_on_file(sheet: Sheet, position: Position, power: str) -> list[Order]:
    return [parse_order(text, position, power) for text in sheet.orders]


def file_orders(sheet: Sheet, position: Position, power: str, orders: Iterable[Order]) -> None:
    """The orders must be legal, and the power's own."""
    kept = orders_on_file(sheet, position, power)
    for order in orders:
        kept = [old for old in kept if not _same_unit(old, order)] + [order]
        if position.phase.kind is PhaseKind.ADJUSTMENT:
            kept = kept[-abs(position.adjustment(power)) :]
    sheet.orders = [_written(order) for order in kept]


def _same_unit(one: Order, other: Order) -> bool:
    if isinstance(one, Waive) or isinstance(other, Waive):
        return False
    return one.unit.province == other.unit.province


def _written(order: Order) -> str:
    """The canonical text, but with any route that the player named, which results print."""
    if isinstance(order, Move) and order.route:
        return " - ".join((str(order.unit), *order.route, order.destination))
    return str(order)
