"""Keeps one failing game, seat or chore from stopping the others."""

import logging
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from judgebot.daemon.errors import describe_fault
from judgebot.daemon.site import Site
from judgebot.letters import Letter
from judgebot.store.database import is_storage_fault

log = logging.getLogger(__name__)

T = TypeVar("T")
_FIRST_REST, _LONGEST_REST = 5.0, 300.0


class _Rest(NamedTuple):
    seconds: float
    until: float


class Attempts:
    """A task that raises is reported, and then rests for longer each time. Storage faults are raised."""

    def __init__(self, site: Site, timer: Callable[[], float] = time.monotonic) -> None:
        self._site = site
        self._timer = timer
        self._rests: dict[str, _Rest] = {}

    def resting(self) -> set[str]:
        return {task for task, rest in self._rests.items() if self._timer() < rest.until}

    def run(self, task: str, action: Callable[[], Iterable[Letter]]) -> bool:
        """Do the action and queue its letters in one transaction. False if it failed or is resting."""

        def commit() -> bool:
            with self._site.transaction():
                self._site.post(action())
            return True

        return self.ask(task, commit) is not None

    def ask(self, task: str, query: Callable[[], T]) -> T | None:
        if task in self._rests and self._timer() < self._rests[task].until:
            return None
        try:
            result = query()
        except Exception as error:
            if is_storage_fault(error):
                raise
            self._failed(task, describe_fault(error))
            return None
        self._rests.pop(task, None)
        return result

    def _failed(self, task: str, why: str) -> None:
        last = self._rests.get(task)
        seconds = min(2 * last.seconds, _LONGEST_REST) if last else _FIRST_REST
        self._rests[task] = _Rest(seconds, self._timer() + seconds)
        log.error("%s failed, and is tried again in %g seconds: %s", task, seconds, why)
        if last is None:
            with self._site.transaction():
                self._site.tell_keeper(f"{task} failed", "keeper_stuck", task=task, why=why)
