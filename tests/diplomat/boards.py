"""Short ways to set up positions and play orders."""

from adjudicator import Position, adjudicate_text, load_variant, parse_order, position_from_json

START = Position.start(load_variant("standard"))

# Spring 1901 of the game "dippouch", the worked example of the observer's authors.
DIPPOUCH = {
    "AUSTRIA": ["A BUD - SER", "A VIE - BUD", "F TRI - ALB"],
    "ENGLAND": ["A LVP - WAL", "F EDI - NTH", "F LON - ENG"],
    "FRANCE": ["A MAR - SPA", "A PAR - BUR", "F BRE - MAO"],
    "GERMANY": ["A BER - KIE", "A MUN - RUH", "F KIE - HOL"],
    "ITALY": ["A ROM - APU", "A VEN H", "F NAP - ION"],
    "RUSSIA": ["A MOS - SEV", "A WAR - UKR", "F SEV - BLA", "F STP/SC - BOT"],
    "TURKEY": ["A CON - BUL", "A SMY - ANK", "F ANK - CON"],
}


def position(phase="S1905M", centres=None, dislodged=None, variant="standard", **units):
    """`position(FRANCE="A PAR, F BRE")`; the centres are the start's unless given in the same way."""
    data = {"variant": variant, "phase": phase, "units": _lists(units), "dislodged": dislodged or {}}
    return position_from_json(data if centres is None else {**data, "centres": _lists(centres)})


def _lists(table):
    return {power: text.split(", ") for power, text in table.items()}


def play(before, orders):
    turn, entries = adjudicate_text(before, orders)
    assert [entry.error for entry in entries if entry.error] == []
    return turn


def orders(where, **texts):
    return [parse_order(text, where, power) for power, line in _lists(texts).items() for text in line]


def texts(chosen):
    return sorted(map(str, chosen))
