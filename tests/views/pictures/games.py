"""Crowded games to draw, played by chance but with the supports and convoys that real players give."""

import random
from functools import cache

from adjudicator import Position, adjudicate, goes_by_sea, legal_orders, load_variant
from adjudicator.orders import Convoy, Disband, Move, SupportHold, SupportMove


def some_orders(position, chance):
    orders = []
    for power in position.board.powers:
        options = list(legal_orders(position, power).values())
        chance.shuffle(options)
        own = []
        for choices in options:
            own.append(max(choices, key=lambda order: chance.random() * _appeal(order, own, position)))
        orders += own
    return orders


def _appeal(order, own, position):
    moves = {(move.unit, move.destination[:3]): move for move in own if isinstance(move, Move)}
    match order:
        case Move() if order.destination[:3] in {end for _, end in moves}:
            return 0
        case Move():
            prize = order.destination[:3] in position.board.centres
            return 4 if prize and position.centres.get(order.destination[:3]) != order.power else 2
        case SupportMove():
            planned = (order.supported, order.destination[:3]) in moves
            return 20 * (planned and order.destination[:3] in position.occupants) + 0.5
        case Convoy():
            move = moves.get((order.army, order.destination))
            return 50 if move and goes_by_sea(move, position) else 0
        case SupportHold():
            return 2 * (order.supported.power == order.power)
        case Disband():
            return 0.4
    return 1


@cache
def played(variant, phases, seed=1):
    position, chance, turns = Position.start(load_variant(variant)), random.Random(seed), []
    while len(turns) < phases and not position.over:
        turns.append(adjudicate(position, some_orders(position, chance)))
        position = turns[-1].after
    return turns
