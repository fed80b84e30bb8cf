"""Sets up and solves the champion's game for one movement phase."""

import time
from collections.abc import Collection
from random import Random

import numpy as np
from numpy.typing import NDArray

from adjudicator import Position
from adjudicator.codes import HOLD
from adjudicator.compiled import IntArray
from adjudicator.encoding import encoding_of
from judgebot.diplomat.bot import Situation, WeighedPlan
from judgebot.diplomat.observer import friendliness
from judgebot.diplomat.search.equilibrium import Effort, Solver
from judgebot.diplomat.search.knowledge import Knowledge
from judgebot.diplomat.search.opponents import Kind, beliefs
from judgebot.diplomat.search.regret import new_pool
from judgebot.diplomat.search.samples import dumb_plans, random_plans
from judgebot.diplomat.search.scoring import Goal
from judgebot.diplomat.search.stage import Stage, orders_of, stage_of

_HABITS = 64
_LEAST_SEARCHING = 0.05
"""However dull a power has been, it might search this time."""
_MOST_REGARD = 0.1
_STRONG_FEELING = 30.0


class SolvedPhase:
    """`seats` are the powers that will play from this solution: one, except in training."""

    def __init__(
        self, situation: Situation, seats: Collection[str], knowledge: Knowledge, effort: Effort, rng: Random
    ) -> None:
        deadline = None if situation.seconds is None else time.monotonic() + situation.seconds
        position = situation.position
        self._position, self._least_odds = position, effort.least_odds
        ours = [encoding_of(position.board).power_number[power] for power in seats]
        stage = stage_of(position, rng, knowledge.appeal)
        kinds = beliefs(position.board, situation.history)
        searching = np.maximum(kinds[:, Kind.SEARCHING], _LEAST_SEARCHING)
        searching[ours] = 1
        attention = searching.copy()
        attention[ours] = effort.own_weight
        self._pool = new_pool(searching, _habits(position, stage, kinds), effort.most_plans)
        appraiser = knowledge.influence.appraiser(position, max(effort.guesses, effort.own_guesses))
        goal = Goal(appraiser, _regard(situation, ours), np.zeros(0))
        self._iterations = Solver(stage, goal, self._pool, attention, effort).solve(deadline)

    def plans(self, power: str) -> list[WeighedPlan]:
        """The likeliest first."""
        pool, number = self._pool, encoding_of(self._position.board).power_number[power]
        odds = pool.played[number, : pool.size[number]] / pool.played[number].sum()
        # Rare plans are mostly the solver's noise.
        odds[odds < min(self._least_odds, odds.max())] = 0
        plans = [
            WeighedPlan(
                orders_of(pool.plans[row], self._position, power),
                float(odds[row] / odds.sum()),
                float(pool.earned[number, row] / self._iterations),
            )
            for row in range(len(odds))
        ]
        return sorted(plans, key=lambda plan: (-plan.odds, -plan.value))


def _habits(position: Position, stage: Stage, kinds: NDArray[np.float64]) -> IntArray:
    """Rows of what each power would do if it does not search, in proportion to our beliefs."""
    unthinking = kinds[:, : Kind.SEARCHING] / kinds[:, : Kind.SEARCHING].sum(axis=1, keepdims=True)
    limits = unthinking.cumsum(axis=1)[np.asarray(stage.field.owner)]
    quantile = (np.arange(_HABITS)[:, None] + 0.5) / _HABITS
    habits = dumb_plans(position, _HABITS, stage.dice)
    habits = np.where(quantile < limits[:, Kind.RANDOM], random_plans(stage, _HABITS), habits)
    return np.where(quantile < limits[:, Kind.ABSENT], HOLD, habits)


def _regard(situation: Situation, ours: list[int]) -> NDArray[np.float64]:
    """Others are taken to care a little for their friends and to spite their enemies. We do neither."""
    feelings = friendliness(situation.position.board, situation.history).matrix
    regard = _MOST_REGARD * np.tanh(feelings / _STRONG_FEELING)
    regard[ours] = 0
    np.fill_diagonal(regard, 1)
    return regard
