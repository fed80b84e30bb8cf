"""Reads one written order, or says why it cannot."""

import re
from itertools import islice

from adjudicator.board import Board
from adjudicator.errors import AmbiguousOrder, IllegalOrder, OrderError, UnreadableOrder, listed
from adjudicator.legal import check_order
from adjudicator.notation.binding import bind
from adjudicator.notation.canonical import CanonicalReader
from adjudicator.notation.grammar import Grammar, Leniency, Reading, Verb
from adjudicator.notation.places import gazetteer_of
from adjudicator.notation.words import plain, without_decoration, words_of
from adjudicator.orders import Order
from adjudicator.phase import PhaseKind
from adjudicator.position import Position

# Far above any real order; they bound the time spent on other text.
_MAX_LENGTH = 500
_MAX_READINGS = 20
_EXAMPLES = {
    PhaseKind.MOVEMENT: "A Par - Bur, A Par H, A Mar S A Par - Bur or F Nth C A Lon - Bel",
    PhaseKind.RETREAT: "A Par - Bur or A Par disband",
    PhaseKind.ADJUSTMENT: "build A Par, remove F Bre or waive",
}
_SEPARATOR = re.compile(r"[,;](?![^()]*\))")


def split_orders(line: str) -> list[str]:
    """The orders on one line, which commas or semicolons divide."""
    return [text for part in _SEPARATOR.split(line) if (text := part.strip())]


def parse_order(text: str, position: Position, power: str) -> Order:
    """Read one of a power's orders. The result is legal, and `str(order)` reads back to an equal order.

    Case, punctuation, full names, abbreviations and most verbs are accepted, and nothing is guessed.
    Raises UnreadableOrder, AmbiguousOrder or IllegalOrder, each with a message for the player.
    """
    power = position.board.power(power).key
    return CanonicalReader(position).read(text, power) or parse_loosely(text, position, power)


def parse_loosely(text: str, position: Position, power: str) -> Order:
    """`parse_order` by the full grammar, for a power given by its key."""
    board = position.board
    if len(text) > _MAX_LENGTH:
        raise UnreadableOrder("This is too long to be an order.")
    words = words_of(_without_power(plain(text), board, power))
    for leniency in (Leniency.EXACT, Leniency.ABBREVIATED):
        if readings := _readings(words, board, leniency):
            return _only_order(readings, position, power)
    raise _diagnosis(words, position)


def _without_power(text: str, board: Board, power: str) -> str:
    """Drops a leading `France:`, which must name the power that is ordering."""
    label, colon, rest = text.partition(":")
    named = board.find_power(without_decoration(label)) if colon else None
    if named and named.key != power:
        raise IllegalOrder(
            f"The order is marked as {named.name}'s, but is given by {board.powers[power].name}."
        )
    return without_decoration(rest if named else text).replace(":", " ")


def _readings(words: list[str], board: Board, leniency: Leniency) -> list[Reading]:
    return list(dict.fromkeys(islice(Grammar(words, board, leniency).readings(), _MAX_READINGS)))


def _only_order(readings: list[Reading], position: Position, power: str) -> Order:
    """Words can split in several ways, as where `Norway` is a power too; nearly always one way is legal."""
    orders: dict[Order, None] = {}
    errors = []
    for reading in readings:
        try:
            order = bind(reading, position, power)
            check_order(order, position)
            orders[order] = None
        except OrderError as error:
            errors.append(error)
    if len(orders) > 1:
        raise AmbiguousOrder(f"This could mean {listed([str(order) for order in orders])}.")
    if not orders:
        raise errors[0]
    return next(iter(orders))


def _diagnosis(words: list[str], position: Position) -> OrderError:
    board = position.board
    readings = _readings(words, board, Leniency.ANY_NAME)
    faults = [
        unknown
        for reading in readings
        # Any text at all reads as an unknown place with no verb.
        if reading.verb is not Verb.NONE
        or (position.phase.kind is PhaseKind.ADJUSTMENT and reading.unit.kind)
        if (
            unknown := [place.province for place in reading.places() if place.province not in board.provinces]
        )
    ]
    if faults:
        return _unknown_name(min(faults, key=lambda names: len("".join(names)))[0], board)
    return UnreadableOrder(f"This does not read as an order. Write it like {_EXAMPLES[position.phase.kind]}.")


def _unknown_name(name: str, board: Board) -> OrderError:
    gazetteer = gazetteer_of(board)
    meanings = [board.place_name(code) for code in gazetteer.beginning_with(name.split())]
    if len(meanings) > 1:
        return AmbiguousOrder(f"'{name.title()}' could mean {listed(meanings)}: write more of the name.")
    likely = meanings or [board.place_name(code) for code in gazetteer.resembling(name.split())]
    hint = f" Did you mean {listed(likely)}?" if likely else ""
    return UnreadableOrder(f"There is no province called '{name.title()}'.{hint}")
