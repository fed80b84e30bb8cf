"""What the sender asks of the place where mail goes."""

from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Protocol

from judgebot.mail.queues import Outgoing


@dataclass(frozen=True, slots=True)
class Parcel:
    mail: Outgoing
    sender: str
    raw: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Refusal:
    """One mail was turned down; others may still go."""

    reason: str
    permanent: bool


class Transport(Protocol):
    @property
    def rates(self) -> dict[timedelta, int]:
        """The most mails that may go in any period of each length."""

    def send(self, parcels: Sequence[Parcel]) -> AsyncIterator[tuple[Parcel, Refusal | None]]:
        """Yields what became of each. Raises MailError once nothing can go."""

    async def rest(self) -> None:
        """There is nothing more to send for now."""
