"""The strongest bot: equilibrium search over all powers, leaning on what their past orders give away."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from adjudicator import Board, Order, PhaseKind, units_to_order
from adjudicator.codes import HOLD
from adjudicator.compiled import IntArray
from adjudicator.encoding import encoding_of
from judgebot.diplomat.bot import Bot, Deliberation, Situation, WeighedPlan
from judgebot.diplomat.observer import friendliness
from judgebot.diplomat.search.equilibrium import Effort, Solver
from judgebot.diplomat.search.influence import Influence, handmade_influence
from judgebot.diplomat.search.minor_phases import share_of, weigh_choices
from judgebot.diplomat.search.opponents import Kind, beliefs
from judgebot.diplomat.search.regret import Pool, new_pool
from judgebot.diplomat.search.rehearsal import rehearsal
from judgebot.diplomat.search.samples import dumb_plans, random_plans
from judgebot.diplomat.search.scoring import Goal
from judgebot.diplomat.search.stage import Stage, orders_of, stage_of

_HABITS = 128
_LEAST_SEARCHING = 0.05
"""However dull a power has been, it might search this time."""
_MOST_REGARD = 0.1
_STRONG_FEELING = 30.0
_CHOICES_SHOWN = 8


class Champion(Bot):
    def __init__(
        self, effort: Effort | None = None, influence: Callable[[Board], Influence] = handmade_influence
    ) -> None:
        self._effort = effort or Effort()
        self._influence = influence

    def prepare(self, board: Board) -> None:
        situation = rehearsal(board)
        Champion(replace(self._effort, evaluations=0), self._influence).weigh(situation, Random(0))
        share_of(situation.position, situation.power, self._influence(board))

    def choose(self, situation: Situation, rng: Random) -> Sequence[Order]:
        return self.weigh(situation, rng).orders

    def weigh(self, situation: Situation, rng: Random) -> Deliberation:
        position, power = situation.position, situation.power
        if position.phase.kind is PhaseKind.MOVEMENT and units_to_order(position, power):
            plans = self._weigh_moves(situation, rng)
        else:
            choices = weigh_choices(position, power, self._influence(position.board))[:_CHOICES_SHOWN]
            plans = [
                WeighedPlan(orders, float(rank == 0), value) for rank, (orders, value) in enumerate(choices)
            ]
        chosen = rng.choices(plans, [plan.odds for plan in plans])[0]
        return Deliberation(chosen.orders, tuple(plans))

    def _weigh_moves(self, situation: Situation, rng: Random) -> list[WeighedPlan]:
        deadline = None if situation.seconds is None else time.monotonic() + situation.seconds
        position, effort = situation.position, self._effort
        me = encoding_of(position.board).power_number[situation.power]
        stage = stage_of(position, rng)
        kinds = beliefs(position.board, situation.history)
        searching = np.maximum(kinds[:, Kind.SEARCHING], _LEAST_SEARCHING)
        searching[me] = 1
        attention = searching.copy()
        attention[me] = effort.own_weight
        pool = new_pool(searching, _habits(situation, stage, kinds), effort.most_plans)
        appraiser = self._influence(position.board).appraiser(
            position, max(effort.guesses, effort.own_guesses)
        )
        goal = Goal(appraiser, _regard(situation, me), np.zeros(0))
        iterations = Solver(stage, goal, pool, attention, effort).solve(deadline)
        return self._final_plans(situation, pool, me, iterations)

    def _final_plans(self, situation: Situation, pool: Pool, me: int, iterations: int) -> list[WeighedPlan]:
        odds = pool.played[me, : pool.size[me]] / pool.played[me, : pool.size[me]].sum()
        # Rare plans are mostly the solver's noise.
        odds[odds < min(self._effort.least_odds, odds.max())] = 0
        plans = [
            WeighedPlan(
                orders_of(pool.plans[row], situation.position, situation.power),
                float(odds[row] / odds.sum()),
                float(pool.earned[me, row] / iterations),
            )
            for row in range(len(odds))
        ]
        return sorted(plans, key=lambda plan: (-plan.odds, -plan.value))


def _habits(situation: Situation, stage: Stage, kinds: NDArray[np.float64]) -> IntArray:
    """Rows of what each power would do if it does not search, in proportion to our beliefs."""
    unthinking = kinds[:, : Kind.SEARCHING] / kinds[:, : Kind.SEARCHING].sum(axis=1, keepdims=True)
    limits = unthinking.cumsum(axis=1)[np.asarray(stage.field.owner)]
    quantile = (np.arange(_HABITS)[:, None] + 0.5) / _HABITS
    habits = dumb_plans(situation.position, _HABITS, stage.dice)
    habits = np.where(quantile < limits[:, Kind.RANDOM], random_plans(stage, _HABITS), habits)
    return np.where(quantile < limits[:, Kind.ABSENT], HOLD, habits)


def _regard(situation: Situation, me: int) -> NDArray[np.float64]:
    """Others are taken to care a little for their friends and to spite their enemies. We do neither."""
    feelings = friendliness(situation.position.board, situation.history).matrix
    regard = _MOST_REGARD * np.tanh(feelings / _STRONG_FEELING)
    regard[me] = 0
    np.fill_diagonal(regard, 1)
    return regard
