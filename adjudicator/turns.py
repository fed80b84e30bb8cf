"""Adjudicates a phase of any kind."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from adjudicator.adjustments import resolve_adjustments
from adjudicator.errors import IllegalOrder, OrderError
from adjudicator.legal import check_order
from adjudicator.movement import Movement, Resolver, plain_resolver
from adjudicator.notation.parser import parse_order
from adjudicator.orders import Order, Waive
from adjudicator.phase import PhaseKind
from adjudicator.position import Position
from adjudicator.results import Result, Turn
from adjudicator.retreats import resolve_retreats
from adjudicator.succession import next_position
from adjudicator.units import Unit


@dataclass(frozen=True, slots=True)
class Entry:
    """What became of one written order. It has either a result or an error."""

    power: str
    text: str | None
    """None for an order that stood in for a missing one."""
    result: Result | None = None
    error: OrderError | None = None


def adjudicate(
    position: Position,
    orders: Iterable[Order],
    *,
    centres_to_win: int | None = None,
    resolver: Resolver = plain_resolver,
) -> Turn:
    """Play one phase. Illegal orders are skipped.

    A unit's last legal order counts, but in winter the first legal ones do, up to the number due.
    Raises ValueError if the game is over.
    """
    return _play(position, counted_orders(position, orders), centres_to_win, resolver)


def adjudicate_text(
    position: Position,
    orders: Mapping[str, Iterable[str]],
    *,
    centres_to_win: int | None = None,
    resolver: Resolver = plain_resolver,
) -> tuple[Turn, list[Entry]]:
    """Like `adjudicate`, from each power's written orders.

    The entries follow the input, and end with the orders that stood in for missing ones.
    """
    written: list[tuple[str, str, Order | OrderError]] = []
    for name, texts in orders.items():
        power = position.board.power(name).key
        for text in texts:
            try:
                written.append((power, text, parse_order(text, position, power)))
            except OrderError as error:
                written.append((power, text, error))
    legal = [order for _, _, order in written if not isinstance(order, OrderError)]
    counted, surplus = _sift(position, legal)
    turn = _play(position, counted, centres_to_win, resolver)
    results = iter(turn.results)
    refusals = iter(surplus)
    entries = []
    for power, text, order in written:
        refusal = order if isinstance(order, OrderError) else next(refusals)
        entries.append(Entry(power, text, None, refusal) if refusal else Entry(power, text, next(results)))
    return turn, entries + [Entry(result.order.power, None, result) for result in results]


def counted_orders(position: Position, orders: Iterable[Order]) -> list[Order]:
    """The orders that are neither illegal, replaced nor surplus."""
    legal = []
    for order in orders:
        try:
            check_order(order, position)
        except IllegalOrder:
            continue
        legal.append(order)
    return _sift(position, legal)[0]


def _sift(position: Position, legal: Sequence[Order]) -> tuple[list[Order], list[IllegalOrder | None]]:
    """The orders that count, and for every order why it does not, or None."""
    is_winter = position.phase.kind is PhaseKind.ADJUSTMENT
    refusals = _surplus_adjustments(position, legal) if is_winter else _replaced_orders(legal)
    return [order for order, refusal in zip(legal, refusals, strict=True) if refusal is None], refusals


def _replaced_orders(legal: Sequence[Order]) -> list[IllegalOrder | None]:
    provinces = [order.unit.province for order in legal if not isinstance(order, Waive)]
    last = {province: index for index, province in enumerate(provinces)}
    return [
        None
        if last[province] == index
        else IllegalOrder(f"A later order replaced it: {legal[last[province]]}.")
        for index, province in enumerate(provinces)
    ]


def _surplus_adjustments(position: Position, legal: Sequence[Order]) -> list[IllegalOrder | None]:
    used: Counter[str] = Counter()
    adjusted: set[str] = set()
    refusals: list[IllegalOrder | None] = []
    for order in legal:
        due = position.adjustment(order.power)
        province = None if isinstance(order, Waive) else order.unit.province
        if province is not None and province in adjusted:
            refusals.append(IllegalOrder(f"{position.board.place_name(province)} already has an order."))
        elif used[order.power] >= abs(due):
            name, kind = position.board.powers[order.power].name, "builds" if due > 0 else "removals"
            refusals.append(IllegalOrder(f"{name} has no more {kind}: only the first {abs(due)} can count."))
        else:
            used[order.power] += 1
            adjusted.update([province] if province else [])
            refusals.append(None)
    return refusals


def _play(
    position: Position, orders: Sequence[Order], centres_to_win: int | None, resolver: Resolver
) -> Turn:
    if position.over:
        raise ValueError("The game is over.")
    dislodged: Mapping[Unit, tuple[str, ...]] = {}
    if position.phase.kind is PhaseKind.MOVEMENT:
        movement = Movement(position, orders, resolver)
        results, units, dislodged = movement.results, movement.units, movement.dislodged
    elif position.phase.kind is PhaseKind.RETREAT:
        results, units = resolve_retreats(position, orders)
    else:
        results, units = resolve_adjustments(position, orders)
    after = next_position(position, units, dislodged, centres_to_win or position.board.centres_to_win)
    return Turn(position, tuple(results), after)
