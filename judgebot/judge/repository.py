"""What the judge needs from storage. Every call runs inside the caller's transaction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any, Protocol

from judgebot.judge.game import Game, Status
from judgebot.judge.people import Person
from judgebot.letters import Letter


@dataclass(frozen=True, slots=True)
class StoredTurn:
    number: int
    ran_at: datetime
    record: dict[str, Any]
    """As `adjudicator.turn_to_json` writes it."""


class NoticeKind(StrEnum):
    RESULT = "result"
    """Results, and the start."""
    NOTICE = "notice"
    BROADCAST = "broadcast"


@dataclass(frozen=True, slots=True)
class Notice:
    """A mail that every observer was sent, and so anyone may read."""

    at: datetime
    phase: str
    kind: NoticeKind
    subject: str
    body: str
    speaker: str | None = None
    """For a white broadcast, the power or role that signed it."""


@dataclass(frozen=True, slots=True)
class HeldPress:
    """One message that waits for its batch."""

    game: str
    letters: tuple[Letter, ...]
    notice: Notice | None


class Repository(Protocol):
    def load(self, name: str) -> Game | None: ...
    def save(self, game: Game) -> None: ...
    def delete(self, name: str) -> None: ...

    def find(
        self, statuses: Sequence[Status], *, unlisted: bool, limit: int, offset: int = 0
    ) -> Iterator[Game]:
        """By name. `unlisted` includes games that are not advertised."""

    def due(self, now: datetime, limit: int | None) -> list[str]:
        """The games whose `wake_at` has come, longest overdue first."""

    def thinking(self) -> Iterator[str]:
        """The games that wait for a computer player: those with people first, then the longest waiting."""

    def counts(self) -> dict[str, int]:
        """The number of games with each status."""

    def unfinished_by(self, creator: str) -> int: ...
    def bot_seats(self) -> int: ...

    def series_counts(self, series: str) -> dict[str, int]:
        """The number of games with each status among those of one standing game."""

    def add_turn(self, game: str, turn: StoredTurn) -> None: ...
    def turns(self, game: str, first: int = 0) -> list[StoredTurn]: ...
    def drop_turns(self, game: str, first: int) -> None: ...

    def add_notice(self, game: str, notice: Notice) -> None: ...
    def notices(self, game: str, kinds: Sequence[NoticeKind]) -> Iterator[Notice]: ...

    def hold_press(self, held: HeldPress, until: datetime) -> None: ...

    def take_press_due(self, now: datetime) -> list[HeldPress]:
        """Removes what it returns, as does `take_press_of`."""

    def take_press_of(self, game: str) -> list[HeldPress]: ...

    def add_news(self, at: datetime, text: str) -> None: ...

    def take_news(self) -> list[tuple[datetime, str]]:
        """Removes and returns the news that no digest has carried yet."""

    def last_sent(self, mailing: str) -> datetime | None: ...
    def mark_sent(self, mailing: str, at: datetime) -> None: ...

    def person(self, address: str) -> Person | None: ...

    def save_person(self, address: str, person: Person) -> None:
        """Also makes the address one of this person's."""

    def count_people(self) -> int: ...
