"""Takes mail by SMTP or LMTP, and acknowledges it only once it is stored."""

import asyncio
import logging
import os
import socket
import ssl
from collections import Counter
from typing import Any, AnyStr

from aiosmtpd.lmtp import LMTP
from aiosmtpd.smtp import SMTP, Envelope, Session

from judgebot.mail.addresses import domain_of, is_loopback
from judgebot.mail.arrival import MAX_RECIPIENTS, delivery_of
from judgebot.mail.errors import MailError
from judgebot.mail.headers import one_line
from judgebot.mail.queues import Clock, Inbox
from judgebot.mail.settings import ListenerSettings, MailSettings

MAX_CONNECTIONS = 300
MAX_CONNECTIONS_A_HOST = 20
_TRY_LATER = "451 4.3.0 The mail could not be stored. Try again later"

log = logging.getLogger(__name__)


class _Handler:
    """The hooks that aiosmtpd calls."""

    def __init__(self, settings: MailSettings, inbox: Inbox, clock: Clock, *, trusted: bool) -> None:
        self._settings = settings
        self._inbox = inbox
        self._clock = clock
        self._trusted = trusted

    async def handle_RCPT(
        self, server: SMTP, session: Session, envelope: Envelope, address: str, options: list[str]
    ) -> str:
        ours = self._settings.own_address(address)
        if ours is None:
            return f"550 5.7.1 No such address here, and no relaying. The judge is {self._settings.address}"
        if len(envelope.rcpt_tos) >= MAX_RECIPIENTS:
            return "452 4.5.3 Too many recipients"
        envelope.rcpt_tos.append(ours)
        return "250 2.1.5 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        raw, arrived = envelope.original_content or b"", self._clock()
        sender = one_line(envelope.mail_from or "")
        try:
            deliveries = [
                delivery_of(raw, self._settings, arrived, sender=sender, recipient=to, trusted=self._trusted)
                for to in dict.fromkeys(envelope.rcpt_tos)
            ]
            await self._inbox.store(deliveries)
        except Exception as error:
            # Left to aiosmtpd this would be a 500, which bounces the mail for good.
            log.error("A mail from <%s> was deferred, since it could not be stored: %s", sender, error)
            return _TRY_LATER
        return "250 2.0.0 Stored"

    async def handle_exception(self, error: Exception) -> str:
        log.info("An SMTP session failed: %r", error)
        return _TRY_LATER


class _Smtp(SMTP):
    def __init__(self, handler: _Handler, peers: dict["_Smtp", str], size: int, **options: Any) -> None:
        # Clients do send overlong lines, and to aiosmtpd a body with bare line feeds is one line.
        self.line_length_limit = size
        self._peers = peers
        self._turned_away = False
        super().__init__(handler, data_size_limit=size, enable_SMTPUTF8=True, **options)

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        if self not in self._peers:  # STARTTLS makes the connection a second time.
            peer = transport.get_extra_info("peername")
            host = peer[0] if isinstance(peer, tuple) else "localhost"
            crowding = not is_loopback(host) and Counter(self._peers.values())[host] >= MAX_CONNECTIONS_A_HOST
            self._turned_away = crowding or len(self._peers) >= MAX_CONNECTIONS
            self._peers[self] = host
        super().connection_made(transport)

    def connection_lost(self, error: Exception | None) -> None:
        self._peers.pop(self, None)
        super().connection_lost(error)

    async def push(self, status: AnyStr) -> None:
        if self._turned_away:
            await super().push("421 4.7.0 Too many connections. Try again later")
            self.hang_up()
        elif str(status).startswith(("552 Error", "500 Line too long")):
            await super().push(f"552 5.3.4 The judge takes mails of up to {self.data_size_limit:,} bytes")
        else:
            await super().push(status)

    def hang_up(self) -> None:
        if self.transport:
            self.transport.close()


class _Lmtp(_Smtp, LMTP):
    """Answers a mail once for each recipient (RFC 2033, section 4.2), which aiosmtpd does not."""

    _answers_due = 1

    async def push(self, status: AnyStr) -> None:
        repeats = self._answers_due
        receiving = self.envelope if str(status).startswith("354") else None
        self._answers_due = len(receiving.rcpt_tos) if receiving else 1
        for _ in range(repeats):
            await super().push(status)


class Listener:
    def __init__(self, settings: ListenerSettings, mail: MailSettings, inbox: Inbox, clock: Clock) -> None:
        self._settings = settings
        self._mail = mail
        # On our own SMTP port nobody has removed forged Authentication-Results.
        self._handler = _Handler(mail, inbox, clock, trusted=settings.protocol == "lmtp")
        self._peers: dict[_Smtp, str] = {}
        self._server: asyncio.Server | None = None
        logging.getLogger("mail.log").setLevel(logging.ERROR)  # Lower levels log bodies, passwords and all.

    async def start(self, sock: socket.socket | None = None) -> tuple[str, int]:
        """Listen on the given socket or the configured port, and say where that is."""
        loop = asyncio.get_running_loop()
        protocol = _Lmtp if self._settings.protocol == "lmtp" else _Smtp
        options = {"hostname": domain_of(self._mail.address), "tls_context": server_tls(self._settings)}

        def connect() -> _Smtp:
            size = self._mail.max_bytes
            return protocol(self._handler, self._peers, size, ident="judgebot", loop=loop, **options)

        host, port = self._settings.host, self._settings.port
        try:
            opening = (
                loop.create_server(connect, sock=sock) if sock else loop.create_server(connect, host, port)
            )
            self._server = await opening
        except OSError as error:
            raise MailError(
                f"Cannot listen on {host}:{port}: {error.strerror}. Stop whatever uses that port or choose "
                "another; for a port below 1024, use the systemd socket unit."
            ) from error
        name = self._server.sockets[0].getsockname()
        return (name[0], name[1]) if isinstance(name, tuple) else (str(name), 0)

    async def stop(self) -> None:
        """Hang up on everyone. A mail that had no answer will be sent again."""
        if self._server:
            self._server.close()
        for connection in list(self._peers):
            connection.hang_up()
        await asyncio.sleep(0)


def server_tls(settings: ListenerSettings) -> ssl.SSLContext | None:
    if not settings.certificate_file:
        return None
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(settings.certificate_file, settings.key_file, password="")
    except OSError as error:
        raise MailError(
            f"Cannot load the certificate {settings.certificate_file}: {error.strerror}. certificate_file "
            "and key_file must be a PEM chain and its unencrypted key, readable by this user."
        ) from error
    return context


def inherited_socket() -> socket.socket | None:
    """The first socket that systemd opened for this process, if any (sd_listen_fds(3))."""
    if os.environ.get("LISTEN_PID") != str(os.getpid()) or os.environ.get("LISTEN_FDS", "0") == "0":
        return None
    return socket.socket(fileno=3)
