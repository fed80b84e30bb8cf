"""Empties the outbox: results first, at the provider's rate, and again later where that fails."""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta

from judgebot.letters import PICTURE, Attachment, Priority
from judgebot.mail.build import Composer
from judgebot.mail.errors import MailError
from judgebot.mail.queues import Clock, Deferred, Failed, Outbox, Outcome, Outgoing, Sent, real_time
from judgebot.mail.transport import Parcel, Refusal, Transport

BATCH = 50
MOST_ATTEMPTS = 128
"""About five days, as RFC 5321 advises in section 4.5.4.1."""
_FIRST_RETRY, _LONGEST_RETRY = timedelta(seconds=5), timedelta(hours=1)
_LOOK_SECONDS, _LONGEST_PAUSE_SECONDS = 1.0, 300.0
_LONGEST_UNSETTLED = timedelta(milliseconds=100)
_RESERVED_SHARE = 0.2

log = logging.getLogger(__name__)


class Sender:
    def __init__(
        self,
        outbox: Outbox,
        transport: Transport,
        composer: Composer,
        clock: Clock = real_time,
        drawing_seconds: float = 10,
    ) -> None:
        self._outbox = outbox
        self._transport = transport
        self._composer = composer
        self._clock = clock
        self._drawing_seconds = drawing_seconds
        self._drawing: asyncio.Future[bytes | None] | None = None
        self._unsettled: list[Outcome] = []
        self._woken = asyncio.Event()
        self._stopping = asyncio.Event()
        self.error: str | None = None
        """Why nothing can be sent at present."""

    def wake(self) -> None:
        self._woken.set()

    def stop(self) -> None:
        self._stopping.set()
        self._woken.set()

    async def run(self) -> None:
        pause = _LOOK_SECONDS
        while not self._stopping.is_set():
            self._woken.clear()
            try:
                handled = await self.send_due()
            except Exception as error:
                self._report(error)
                await self._transport.rest()
                await _wait(self._stopping, pause)
                pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)
                continue
            self.error, pause = None, _LOOK_SECONDS
            if not handled and not await _wait(self._woken, _LOOK_SECONDS):
                await self._transport.rest()
        try:
            await self._settle()
        except Exception as error:
            log.error("Some mail will go again at the next start, since it could not be noted: %s", error)
        await self._transport.rest()

    async def send_due(self) -> int:
        """Try one batch, and say how many mails it held."""
        await self._settle()
        batch = await self._next_batch(self._clock())
        if not batch:
            return 0
        pictures = await self._pictures(batch)
        parcels = await asyncio.to_thread(self._parcels, batch, pictures)
        try:
            await self._hand_over(parcels)
        finally:
            await self._settle()
        return len(batch)

    async def _hand_over(self, parcels: Sequence[Parcel]) -> None:
        """A slow relay's progress is recorded as it goes, so that a crash repeats little."""
        settled_at = None
        async for parcel, refusal in self._transport.send(parcels):
            self._unsettled.append(self._outcome(parcel.mail, refusal))
            settled_at = settled_at or self._clock()
            if self._clock() - settled_at > _LONGEST_UNSETTLED:
                await self._settle()
                settled_at = self._clock()
                if self._stopping.is_set():
                    return

    async def _settle(self) -> None:
        """Outcomes are kept until they are recorded, or a full disk would have a mail sent without end."""
        if self._unsettled:
            await self._outbox.settle(self._unsettled, self._clock())
            self._unsettled = []

    async def _next_batch(self, now: datetime) -> Sequence[Outgoing]:
        due = await self._outbox.due(now, BATCH)
        for period, most in self._transport.rates.items() if due else ():
            room = most - await self._outbox.sent_since(now - period)
            # Chatter must not use up the day's allowance before the night's results are out.
            reserved = int(most * _RESERVED_SHARE) if period >= timedelta(days=1) else 0
            due = [
                mail
                for index, mail in enumerate(due)
                if index < room - (reserved if mail.letter.priority > Priority.NOTICE else 0)
            ]
        return due

    async def _pictures(self, batch: Sequence[Outgoing]) -> dict[Attachment, bytes]:
        """Whatever can be drawn in time. While a drawing hangs, mail goes without."""
        wanted = (item for mail in batch for item in mail.letter.attachments if item.media_type == PICTURE)
        pictures = {}
        for attachment in dict.fromkeys(wanted):
            if self._drawing and not self._drawing.done():
                break
            self._drawing = asyncio.ensure_future(asyncio.to_thread(self._composer.picture, attachment))
            await asyncio.wait([self._drawing], timeout=self._drawing_seconds)
            if self._drawing.done() and (picture := self._drawing.result()):
                pictures[attachment] = picture
        return pictures

    def _parcels(self, batch: Sequence[Outgoing], pictures: dict[Attachment, bytes]) -> list[Parcel]:
        parcels = []
        for mail in batch:
            try:
                raw = self._composer.compose(mail, pictures)
            except Exception as error:  # One letter that cannot be built must not stop the rest.
                self._unsettled.append(self._outcome(mail, Refusal(str(error), permanent=True)))
            else:
                parcels.append(Parcel(mail, self._composer.sender_of(mail.letter), raw))
        return parcels

    def _outcome(self, mail: Outgoing, refusal: Refusal | None) -> Outcome:
        if refusal is None:
            return Sent(mail)
        if refusal.permanent or mail.attempts >= MOST_ATTEMPTS:
            log.warning("Mail to %r failed: %s", mail.letter.to, refusal.reason)
            return Failed(mail, refusal.reason)
        log.warning("Mail to %r is deferred: %s", mail.letter.to, refusal.reason)
        delay = min(_FIRST_RETRY * 2 ** min(mail.attempts, 20), _LONGEST_RETRY)
        return Deferred(mail, refusal.reason, self._clock() + delay)

    def _report(self, error: Exception) -> None:
        if str(error) != self.error:
            log.error("Mail is held back. %s", error, exc_info=not isinstance(error, MailError))
        self.error = str(error)


async def _wait(event: asyncio.Event, seconds: float) -> bool:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
    return event.is_set()
