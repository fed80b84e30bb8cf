"""Reads saved mail: .eml files, a folder of them, an mbox, a Maildir or pasted text."""

import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from judgebot.mail.charsets import to_text
from judgebot.mail.errors import Unreadable
from judgebot.mail.headers import split_mail
from judgebot.mail.reading.body import Body
from judgebot.protocol.reading.pasted import split_pasted

_MBOX_SEPARATOR = re.compile(rb"(?:\A|(?<=\n\n)|(?<=\n\r\n))From \S+ +\w{3},? [^\n]*\n")
_HEADER_BLOCK = re.compile(rb"(?:[!-9;-~]+:[^\n]*\n(?:[ \t][^\n]*\n)*)+")
_SENT_MAIL_HEADER = re.compile(rb"^(?:from|content-type|message-id):", re.IGNORECASE | re.MULTILINE)
_WIDE_MARKS = (b"\xff\xfe", b"\xfe\xff")


class MailboxError(Exception):
    """The message names the file."""


@dataclass(frozen=True, slots=True)
class SavedMail:
    source: str
    """Where to find it again."""
    subject: str
    text: str
    sender: str | None = None
    written: datetime | None = None


def saved_mail(paths: Sequence[Path]) -> list[SavedMail]:
    """`-`, or no path at all, is standard input."""
    mails: list[SavedMail] = []
    for path in paths or [Path("-")]:
        if str(path) == "-":
            mails += _in_file("standard input", sys.stdin.buffer.read())
        else:
            mails += _in_folder(path) if path.is_dir() else _in_file(str(path), path.read_bytes())
    return mails


def _in_folder(folder: Path) -> list[SavedMail]:
    in_maildir = [path for part in ("cur", "new") for path in (folder / part).glob("[!.]*")]
    files = in_maildir or [path for path in folder.iterdir() if path.suffix.lower() == ".eml"]
    if not files:
        raise MailboxError(f"{folder} holds no mail: it should be a Maildir, or have .eml files in it")
    mails = [mail for path in sorted(files, key=_natural) for mail in _in_file(str(path), path.read_bytes())]
    if all(mail.written for mail in mails):
        # A file's name need not tell its age: mail programs name saved mails after their subjects.
        mails.sort(key=lambda mail: mail.written.timestamp() if mail.written else 0)
    return mails


def _natural(path: Path) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), path.name)


def _in_file(source: str, data: bytes) -> Iterator[SavedMail]:
    if data.startswith(_WIDE_MARKS):
        data = to_text(data).encode()
    data = data.removeprefix(b"\xef\xbb\xbf")
    if b"\n" not in data:
        data = data.replace(b"\r", b"\n")
    headers = _HEADER_BLOCK.match(data.lstrip())
    if _MBOX_SEPARATOR.match(data):
        for number, raw in enumerate(_MBOX_SEPARATOR.split(data)[1:], 1):
            yield _decoded(f"{source}, mail {number}", raw)
    elif headers and _SENT_MAIL_HEADER.search(headers[0]):
        yield _decoded(source, data.lstrip())
    else:
        yield from (SavedMail(source, piece.subject, piece.text) for piece in split_pasted(to_text(data)))


def _decoded(source: str, raw: bytes) -> SavedMail:
    headers, body = split_mail(raw)
    try:
        text = Body(headers, body).text
    except Unreadable as error:
        raise MailboxError(f"{source}: {error}") from None
    sender = next((address.lower() for address in headers.addresses("from")), None)
    return SavedMail(f"{source}, body", headers.text("subject"), text, sender, headers.date())
