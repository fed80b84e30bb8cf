"""The double oracle: solve a small game, add each power's best reply to it, and solve again."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from adjudicator.compiled import IntArray, int_array
from judgebot.diplomat.search.climb import best_reply
from judgebot.diplomat.search.regret import Pool, draw_guesses, match_regrets
from judgebot.diplomat.search.scoring import Goal
from judgebot.diplomat.search.stage import Stage, units_in_focus


@dataclass(frozen=True)
class Effort:
    evaluations: int = 24_000
    rounds: int = 8
    guesses: int = 8
    """That a reply is climbed against."""
    own_guesses: int = 32
    own_weight: float = 3.0
    """How much more search a unit of ours gets than a searching opponent's."""
    replies: float = 0.6
    """The part of the budget that finds new plans."""
    last_solve: float = 0.2
    """The part that goes to the final game. The rest solves the games between rounds."""
    elsewhere: int = 25
    """In percent: the thought given to a unit that is out of touch with ours."""
    greed: float = 0.6
    """The part of the budget that goes to guessing greedy players' plans, if all the others are greedy."""
    most_plans: int = 12
    least_odds: float = 0.08


class Solver:
    """`attention` says, by power, how its units share the search; a power with none keeps to its habits."""

    def __init__(
        self, stage: Stage, goal: Goal, pool: Pool, attention: NDArray[np.float64], effort: Effort
    ) -> None:
        self._stage, self._goal, self._pool, self._effort = stage, goal, pool, effort
        self._attention = attention
        weight = attention * units_in_focus(stage)
        self._reply_budget = weight / weight.sum() * effort.evaluations * effort.replies / effort.rounds
        self._powers = np.flatnonzero(weight).tolist()
        self._age = 0

    def solve(self, seconds_left: Callable[[], float]) -> int:
        """Leave the answer in the pool, and return how many scores each entry of `pool.earned` sums."""
        effort = self._effort
        between_rounds = effort.evaluations * (1 - effort.replies - effort.last_solve) / effort.rounds
        slowest_round, left = 0.0, seconds_left()
        for done in range(1, effort.rounds + 1):
            self._add_replies()
            self._match(between_rounds)
            earlier, left = left, seconds_left()
            slowest_round = max(slowest_round, earlier - left) if math.isfinite(left) else 0.0
            # There must be time for another round, and for a last solve in proportion.
            if slowest_round * (1.5 + done * effort.last_solve) > left:
                break
        self._pool.played[:] = self._pool.earned[:] = 0
        return self._match(effort.evaluations * effort.last_solve * done / effort.rounds)

    def _add_replies(self) -> None:
        effort = self._effort
        for power in self._powers:
            count = effort.own_guesses if self._attention[power] > 1 else effort.guesses
            guesses = np.zeros((count + 1, len(self._stage.landing)), dtype=np.int64)
            draw_guesses(self._stage, self._pool, guesses)
            plan, _ = best_reply(
                self._stage, self._goal, power, guesses[0], guesses[1:], int(self._reply_budget[power])
            )
            self._admit(power, plan)

    def _admit(self, power: int, plan: IntArray) -> None:
        """The plan enters as the equal of the best, and if the pool is full replaces the least played."""
        pool, first_unit = self._pool, self._stage.field.first_unit
        units, size = slice(first_unit[power], first_unit[power + 1]), pool.size[power]
        if (pool.plans[:size, units] == plan[units]).all(axis=1).any():
            return
        row = size if size < len(pool.plans) else pool.played[power].argmin()
        pool.size[power] = max(size, row + 1)
        pool.plans[row, units] = plan[units]
        pool.regret[power, row] = max(0.0, pool.regret[power].max())
        pool.played[power, row] = pool.played[power].max() if size else 1.0
        pool.mix[power, row] = pool.mix[power].max() if size else 1.0
        pool.mix[power] /= pool.mix[power].sum()

    def _match(self, evaluations: float) -> int:
        iterations = max(1, int(evaluations / (self._pool.size @ self._pool.searching)))
        match_regrets(
            self._stage, self._goal, self._pool, self._age, iterations, int_array(len(self._stage.landing))
        )
        self._age += iterations
        return iterations
