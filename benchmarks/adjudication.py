"""Phases a second, beside the `diplomacy` package on the same games: python -m benchmarks.adjudication"""

import time
from itertools import islice
from random import Random

from diplomacy import Game

from adjudicator import PhaseKind, Position, adjudicate_text, load_variant
from adjudicator.compiled import Batch
from tests.adjudicator.play import random_turns
from tests.adjudicator.test_against_diplomacy import set_up, their_order

PHASES = 600
BATCH_REPEATS = 200


def written(turn, spell):
    orders = {}
    for result in turn.results:
        if result.given:
            orders.setdefault(result.order.power, []).append(spell(result.order))
    return orders


def our_seconds(turn, spell=str):
    old = turn.before
    # A new object, so that nothing worked out for the old one is reused.
    position = Position(old.board, old.phase, old.units, old.centres, old.dislodged)
    orders = written(turn, spell)
    started = time.process_time()
    adjudicate_text(position, orders)
    return time.process_time() - started


def their_seconds(turn):
    game = Game()
    set_up(game, turn.before)
    orders = written(turn, lambda order: their_order(order, turn.before.phase))
    started = time.process_time()
    for power, texts in orders.items():
        game.set_orders(power, texts)
    game.process()
    return time.process_time() - started


def main():
    every_phase = random_turns(load_variant("standard"), Random(1))
    turns = list(
        islice((turn for turn in every_phase if turn.before.phase.kind is PhaseKind.MOVEMENT), PHASES)
    )
    theirs = PHASES / sum(map(their_seconds, turns))
    batch = Batch.of([(turn.before, [result.order for result in turn.results]) for turn in turns])
    batch.resolve()
    started = time.process_time()
    for _ in range(BATCH_REPEATS):
        batch.resolve()
    rates = {
        "compiled batches": PHASES * BATCH_REPEATS / (time.process_time() - started),
        "order text to new position": PHASES / sum(map(our_seconds, turns)),
        "the same, by the full grammar": PHASES
        / sum(our_seconds(turn, lambda order: str(order).replace(" - ", " to ") + ".") for turn in turns),
        "diplomacy package": theirs,
    }
    print(f"{PHASES} movement phases of random play, {batch.counts.mean():.0f} units each; CPU time")
    for label, rate in rates.items():
        print(f"{label:>44}: {rate:>9,.0f} a second, {rate / theirs:>7,.1f} times")


if __name__ == "__main__":
    main()
