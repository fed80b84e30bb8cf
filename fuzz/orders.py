"""Any text as orders. The first byte picks the position, and the second the power."""

from collections.abc import Iterator
from contextlib import suppress

from adjudicator import OrderError, adjudicate, parse_order, split_orders
from fuzz.games import played

_TURNS = [*played("standard", 14), *played("chaos", 2), *played("youngstown", 3), *played("loeb9", 3)]
_SPELLINGS = [
    "England: Fleet London -> North Sea; F Edi to Norwegian Sea, A Liverpool holds.",
    "A Par SUPPORT French Army Marseilles moves to Burgundy (*void*)",
    "F St. Petersburg (south coast) - Gulf of Bothnia",
    "A Lon - Nth - Nwy via convoy; F Nth convoys A Lon-Nwy; F Tyr. Sea S F Spa/sc",
    "Gal retreats to Boh; disband A Sil; build fleet Stp/nc; remove Par; waive",
]


def seeds() -> Iterator[bytes]:
    for number, turn in enumerate(_TURNS):
        powers = list(turn.before.board.powers)
        for result in turn.results[:8]:
            power = getattr(result.order, "unit", result.order).power
            yield bytes([number, powers.index(power)]) + str(result.order).encode()
    for text in _SPELLINGS:
        yield b"\0\1" + text.encode()


def run(data: bytes) -> None:
    if len(data) < 2:
        return
    position = _TURNS[data[0] % len(_TURNS)].before
    power = list(position.board.powers)[data[1] % len(position.board.powers)]
    orders = []
    for text in split_orders(data[2:].decode(errors="replace"))[:20]:
        with suppress(OrderError):
            orders.append(parse_order(text, position, power))
    for order in orders:
        assert str(parse_order(str(order), position, power)) == str(order)
    if orders:
        adjudicate(position, orders)
