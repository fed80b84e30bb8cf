"""Outgoing mail through an SMTP server, over one connection for as long as there is more."""

import asyncio
import re
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import aiosmtplib

from judgebot.mail.addresses import domain_of
from judgebot.mail.credentials import Credentials, client_tls, unreachable
from judgebot.mail.errors import MailError
from judgebot.mail.headers import one_line
from judgebot.mail.settings import MailSettings, RelaySettings
from judgebot.mail.transport import Parcel, Refusal

_CLOSING = 421
_LOGIN_NEEDED = 530
# Providers give these as 5xx, yet they are about our account and pass once it is mended or rested.
_OUR_FAULT = re.compile(
    r"5\.4\.5|5\.7\.(?:57|60)|relay(?:ing)?\b.{0,12}(?:denied|not permitted)|unable to relay|SendAsDenied"
    r"|authentication required|sender address rejected|client host rejected"
    r"|SubmissionQuota|(?:sending|rate|daily) (?:limit|quota)",
    re.IGNORECASE,
)


class Relay:
    def __init__(self, settings: RelaySettings, mail: MailSettings, state_dir: Path) -> None:
        self._settings = settings
        self._address = mail.address
        self._credentials = Credentials(settings, state_dir)
        self._client: aiosmtplib.SMTP | None = None
        rates = {timedelta(minutes=1): settings.mails_per_minute, timedelta(days=1): settings.mails_per_day}
        self.rates = {period: most for period, most in rates.items() if most}

    async def send(self, parcels: Sequence[Parcel]) -> AsyncIterator[tuple[Parcel, Refusal | None]]:
        for parcel in parcels:
            yield parcel, await self._send_one(await self._connected(), parcel)

    async def rest(self) -> None:
        client, self._client = self._client, None
        if client:
            with suppress(aiosmtplib.SMTPException, OSError):
                await client.quit(timeout=2)
            client.close()

    async def try_out(self) -> None:
        """Go as far towards a mail to ourselves as is possible without sending one."""
        try:
            client = await self._connected()
            await client.mail(self._address)
        except aiosmtplib.SMTPResponseException as error:
            raise self._account_refused(error) from error
        except (aiosmtplib.SMTPException, OSError) as error:
            raise unreachable(self._settings, error) from error
        finally:
            await self.rest()

    async def _connected(self) -> aiosmtplib.SMTP:
        if self._client and self._client.is_connected:
            return self._client
        settings = self._settings
        self._client = client = aiosmtplib.SMTP(
            hostname=settings.host,
            port=settings.port,
            local_hostname=domain_of(self._address),
            timeout=settings.timeout_seconds,
            use_tls=settings.encryption == "tls",
            # True insists on it: left to itself the library would log in without.
            start_tls=settings.encryption == "starttls",
            tls_context=None if settings.encryption == "none" else client_tls(settings),
        )
        try:
            await client.connect()
            await self._log_in(client)
        except BaseException as error:
            client.close()
            if isinstance(error, aiosmtplib.SMTPAuthenticationError):
                raise self._credentials.refused(_answer(error)) from error
            if isinstance(error, aiosmtplib.SMTPException | OSError):
                raise unreachable(settings, error) from error
            raise
        return client

    async def _log_in(self, client: aiosmtplib.SMTP) -> None:
        if user := self._settings.user:
            secret = await asyncio.to_thread(self._credentials.secret)
            await (client.auth_xoauth2 if self._settings.oauth else client.login)(user, secret)

    async def _send_one(self, client: aiosmtplib.SMTP, parcel: Parcel) -> Refusal | None:
        recipient = parcel.mail.letter.to
        options = [] if recipient.isascii() else ["SMTPUTF8"]
        try:
            await client.sendmail(parcel.sender, [recipient], parcel.raw, mail_options=options)
        except aiosmtplib.SMTPRecipientsRefused as error:
            return self._refusal(error.recipients[0])
        except aiosmtplib.SMTPResponseException as error:
            return self._refusal(error)
        except aiosmtplib.SMTPNotSupported:
            return Refusal("the relay takes only ASCII addresses", permanent=True)
        except (aiosmtplib.SMTPException, OSError) as error:
            # Deferring this mail lets the others by, should it be what breaks the connection.
            client.close()
            return Refusal(str(unreachable(self._settings, error)), permanent=False)
        return None

    def _refusal(self, error: aiosmtplib.SMTPResponseException) -> Refusal:
        if error.code in (_CLOSING, _LOGIN_NEEDED):
            raise self._account_refused(error) from error
        about_sender = isinstance(error, aiosmtplib.SMTPSenderRefused) and error.code != 552
        if about_sender or _OUR_FAULT.search(error.message):
            return Refusal(str(self._account_refused(error)), permanent=False)
        return Refusal(_answer(error), permanent=error.code >= 500)

    def _account_refused(self, error: aiosmtplib.SMTPResponseException) -> MailError:
        return MailError(
            f"{self._settings.host} takes no mail from {self._address}: {_answer(error)}. Check that the "
            "relay has a user who may send from that address, and that the provider's rate is not passed."
        )


def _answer(error: aiosmtplib.SMTPResponseException) -> str:
    return f"{error.code} {one_line(error.message)[:300].rstrip('.')}"
