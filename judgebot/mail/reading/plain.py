"""Undoes what clients and keyboards do to plain text."""

import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from judgebot.mail.reading.wording import breaks_off, is_order, is_sign_off, looks_like_command, may_be_order
from judgebot.protocol.script import closes_text, opens_text

_DASH = re.compile(r"[\u2010-\u2015\u2043\u2212\u2500\u2501\u2796\u2e3a\u2e3b\ufe58]")
_ARROW = re.compile(r"-*[→↦⇒⇢⇨⇾⟶⟹➔➙➛➜➝➞➟➡⭢⮕]")
_TERMINAL_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_FILLERS = "\u034f\u115f\u1160\u2800\ufe0e\ufe0f\ufffc"
_LONGEST_NORMALISED = 2000  # Normalising a run of combining marks takes quadratic time.
_EMPHASIS = re.compile(r"(?<!\S)([*_`]{1,2})([^\W_][^*_`]{0,200})\1(?!\S)")
_BULLET = re.compile(r"(?:[-*•·◦▪]|\d{1,2}[.)]) ")
_LINK = re.compile(r" ?<(mailto:|tel:|https?://)([^<>\s]{1,500})>", re.IGNORECASE)
_FLOWED_LINE = re.compile(r"(>*) ?(.*)", re.DOTALL)
_SHORTEST_WRAPPED = 60


def clean(line: str) -> str:
    """A command line as if typed on an ASCII keyboard. Letter case and `->` stay."""
    if not (line.isascii() and line.isprintable()):
        if len(line) <= _LONGEST_NORMALISED:
            line = unicodedata.normalize("NFKC", line)
        line = "".join(filter(_is_visible, _TERMINAL_COLOUR.sub("", line)))
        line = _DASH.sub("-", line)
        line = _ARROW.sub("-", line) if len(line) <= _LONGEST_NORMALISED else line
    return _undecorated(" ".join(line.split()))


def _is_visible(character: str) -> bool:
    return character.isspace() or not (
        character in _FILLERS or unicodedata.category(character) in ("Cc", "Cf")
    )


def _undecorated(line: str) -> str:
    """Clients spell out bold type and list bullets in the plain text that they derive."""
    bare = line[bullet.end() :] if (bullet := _BULLET.match(line)) else line
    bare = _EMPHASIS.sub(r"\2", bare)
    return bare if bare != line and (is_order(bare) or looks_like_command(bare)) else line


def without_repeated_link(line: str) -> str:
    """`example.org<http://example.org/>` was typed as `example.org`."""

    def keep_if_new(link: re.Match[str]) -> str:
        target = unquote(link[2]).rstrip("/").lower()
        before = line[max(0, link.start() - 600) : link.start()].rstrip("/").lower()
        return "" if link[1] == "tel:" or before.endswith(target) else link[0]

    return _LINK.sub(keep_if_new, line)


def unflowed(lines: list[str], *, delete_space: bool) -> Iterator[str]:
    """Joins the lines of format=flowed text (RFC 3676)."""
    parsed = [match.groups() for match in map(_FLOWED_LINE.match, lines) if match]
    pieces: list[str] = []
    for (quotes, text), (next_quotes, following) in zip(parsed, [*parsed[1:], ("", "")], strict=False):
        if not quotes and not next_quotes and _flows_on(text, following):
            pieces.append(text[:-1] if delete_space else text)
        else:
            yield (quotes and f"{quotes} ") + "".join([*pieces, text])
            pieces = []


def _flows_on(text: str, following: str) -> bool:
    """A space typed at the end of one command does not join it to the next."""
    if not text.endswith(" ") or "-- " in (text, following) or not (text.strip() and following.strip()):
        return False
    this, following = clean(text), clean(following)
    if closes_text(following) or (opens_text(this) and looks_like_command(this)):
        return False
    if len(text) >= _SHORTEST_WRAPPED or breaks_off(this):
        return True
    if closes_text(this) or (is_order(this) and following[:1].isupper()):
        return False
    return not any(test(following) for test in (is_order, may_be_order, looks_like_command, is_sign_off))


def without_armour(lines: list[str]) -> Iterator[str]:
    """The text of a clear-signed mail (RFC 4880, section 7). The signature is not checked."""
    remaining = iter(lines)
    signed = False
    for line in remaining:
        if line.strip() == "-----BEGIN PGP SIGNED MESSAGE-----":
            signed = True
            _skip_past(remaining, "")
        elif line.strip() == "-----BEGIN PGP SIGNATURE-----":
            signed = False
            _skip_past(remaining, "-----END PGP SIGNATURE-----")
        else:
            yield line.removeprefix("- ") if signed else line


def _skip_past(lines: Iterator[str], last: str) -> None:
    for line in lines:
        if line.strip() == last:
            return
