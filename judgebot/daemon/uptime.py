"""Notices when mail could not reach us, and has the judge give that time back."""

import logging
from datetime import datetime, timedelta

from judgebot.daemon.attempts import Attempts
from judgebot.daemon.site import Site
from judgebot.letters import Letter

log = logging.getLogger(__name__)

SHORTEST_OUTAGE = timedelta(minutes=5)
"""A restart or a hiccup below this changes no deadline."""
_HEARTBEAT = timedelta(seconds=30)
_READ_UP_TO = "read up to"


def read_up_to(site: Site) -> datetime | None:
    """The last time before which a daemon is known to have had all the mail."""
    text = site.records.fact(_READ_UP_TO)
    return datetime.fromisoformat(text) if text else None


class Uptime:
    """Time passing is not an outage by itself, or a clock file could never rehearse a missed deadline."""

    def __init__(self, site: Site, attempts: Attempts) -> None:
        self._site = site
        self._attempts = attempts
        self._recorded = read_up_to(site)
        self._interrupted = True  # by not having run

    def interrupt(self) -> None:
        """Mail may not be reaching us."""
        self._interrupted = True

    def advance(self, horizon: datetime) -> bool:
        """We have all the mail up to `horizon`. False if players are still owed time."""
        start = read_up_to(self._site)
        if start != self._recorded:  # a backup was restored under us
            self._recorded, self._interrupted = start, True
        if start and self._interrupted and horizon - start >= SHORTEST_OUTAGE:
            if not self._attempts.run("giving time back", lambda: self._give_back(start, horizon)):
                return False
            log.warning("no mail was read from %s to %s; players have been given time back", start, horizon)
            self._recorded = horizon
        elif start is None or abs(horizon - start) >= _HEARTBEAT:
            with self._site.transaction():
                self._site.records.set_fact(_READ_UP_TO, horizon.isoformat())
            self._recorded = horizon
        self._interrupted = False
        return True

    def _give_back(self, start: datetime, end: datetime) -> list[Letter]:
        site = self._site
        site.records.set_fact(_READ_UP_TO, end.isoformat())
        if site.judge is None:
            return []
        span = {"start": f"{start:%Y-%m-%d %H:%M} UTC", "end": f"{end:%Y-%m-%d %H:%M} UTC"}
        site.tell_keeper("back after an outage", "keeper_outage", **span)
        return site.judge.give_time_back(start, end)
