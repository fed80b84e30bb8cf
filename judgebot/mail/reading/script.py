"""Picks out the lines that the sender typed for the judge."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from judgebot.mail.errors import Unreadable
from judgebot.mail.reading.history import WINDOW, attribution_length, starts_history
from judgebot.mail.reading.plain import clean
from judgebot.mail.reading.wording import (
    is_client_signature,
    is_order,
    is_sign_off,
    is_surely_command,
    looks_like_command,
    may_be_order,
)
from judgebot.protocol.script import closes_text, is_command, opens_text, read_keyword

MAX_LINES = 5000

_SENTENCE_WORDS = 10
_SHORTEST_WRAPPED = 60
# A row of a table ends with a bar too, and GroupWise puts its attribution between arrows.
# Some clients put the author's initials before the mark; `LON> NTH` is an order.
_QUOTE = re.compile(r"\s*+(?:>(?!>> .*>>>\s*$)|&gt;|[|│](?!.*[|│]\s*$)|[A-Z]{1,3}>+ (?![\w/]{3,6}\s*$))")
_ALSO_ENGLISH = re.compile(r"[Hh]ello|[Ll]og ?in|[Pp]lay|[Ww]atch|[Cc]reate [^?]")


@dataclass(frozen=True, slots=True)
class Script:
    lines: tuple[str, ...]
    commands: tuple[str, ...]
    """The same without the text of press."""
    certain: bool
    """False if it is empty, or is only a sentence that begins with a command's word."""


def find_script(lines: Sequence[str], author: str = "") -> Script:
    """`author` is the From header, by which a name signed below the orders is known."""
    return _Reader(lines, author).read()


class _Reader:
    """Walks the lines that are not blank. Prose is held back, and passed on only if more script follows."""

    def __init__(self, lines: Sequence[str], author: str) -> None:
        self._typed = lines
        cleaned = [">" if _QUOTE.match(line) else clean(line) for line in lines]
        self._numbers = [number for number, line in enumerate(cleaned) if line]
        self._clean = [cleaned[number] for number in self._numbers]
        self._name = set(author.partition("<")[0].lower().replace(",", " ").replace('"', " ").split())
        self._lines: list[str] = []
        self._commands: list[str] = []
        self._held: list[str] = []
        self._signons: set[str] = set()
        self._sentence: list[str] = []
        self._last_kept = -2
        self._below_sign_off = False
        self._looked_at = 0

    def read(self) -> Script:
        index = 0
        while index < len(self._clean):
            index = self._step(index)
        if not self._lines:
            return Script(tuple(self._sentence), tuple(self._sentence), certain=False)
        return Script(tuple(self._lines), tuple(self._commands), certain=True)

    def _step(self, index: int) -> int:
        """Deal with one line, and say which comes next."""
        line = self._clean[index]
        if line.startswith(">") and not starts_history(self._ahead(index)):
            self._held.clear()
            return index + 1
        self._count_line()
        if self._is_script(line):
            return len(self._clean) if self._begins_old_script(line) else self._take(index)
        if self._ends_reading(index):
            return len(self._clean)
        if length := attribution_length(self._ahead(index)):
            return index + length
        if is_sign_off(line) or set(line.lower().strip(".").split()) <= self._name:
            self._below_sign_off = True
            self._held.clear()
        elif self._is_attempt(index):
            return self._take(index)
        else:
            self._hold(line)
        return index + 1

    def _is_script(self, line: str) -> bool:
        if is_client_signature(line):
            return False
        return (is_surely_command if self._below_sign_off else looks_like_command)(line) or is_order(line)

    def _begins_old_script(self, line: str) -> bool:
        """The same SIGNON again, below a farewell or prose, is the last mail, however it was introduced."""
        set_apart = self._below_sign_off or bool(self._held)
        return set_apart and read_keyword(line)[0] == "SIGNON" and line.lower() in self._signons

    def _is_attempt(self, index: int) -> bool:
        """Whether a line that we cannot place should reach the judge, to be read there or called an error."""
        line = self._clean[index]
        if self._below_sign_off:
            return False
        shouted = line.split()[0].isupper()
        if not self._lines:
            return shouted and is_command(line)
        if may_be_order(line) or (shouted and read_keyword(line)[0] not in (None, "IF")):
            return True
        if self._held or self._belongs_to_quote(index) or len(line.split()) >= _SENTENCE_WORDS:
            return False
        # Names and sentences begin with one capital; mistyped commands seldom do.
        terse = len(line.split()) <= 5 and (line.isupper() or line.islower()) and line[-1].isalnum()
        return self._numbers[index] == self._last_kept + 1 or (terse and line.isascii() and "." not in line)

    def _belongs_to_quote(self, index: int) -> bool:
        """It introduces one, or is the end of a quoted line that was wrapped without its mark."""
        above = self._typed[self._numbers[index] - 1]
        wrapped = above.startswith(">") and len(above) >= _SHORTEST_WRAPPED
        return self._ahead(index)[1:2] == [">"] and (wrapped or self._clean[index].endswith(":"))

    def _hold(self, line: str) -> None:
        if self._below_sign_off:
            self._held += [line] if may_be_order(line) else []
        elif self._lines:
            self._held.append(line)
        elif is_command(line) and not self._sentence:
            self._sentence = [line]

    def _take(self, index: int) -> int:
        line = self._clean[index]
        if read_keyword(line)[0] == "SIGNON":
            if self._only_greeted():
                self._lines, self._commands, self._held = [], [], []
            self._signons.add(line.lower())
        self._keep(index)
        if opens_text(line):
            index = self._take_text(index)
        over = index >= len(self._clean) or read_keyword(self._clean[index])[0] == "SIGNOFF"
        return len(self._clean) if over else index + 1

    def _only_greeted(self) -> bool:
        """`Hello dear judge` and `Play well` would sign on. A SIGNON after them shows that they are prose."""
        if not self._commands or not _ALSO_ENGLISH.match(self._commands[0]):
            return False
        return not any(looks_like_command(line) or is_order(line) for line in self._commands[1:])

    def _keep(self, index: int) -> None:
        for kept in (self._lines, self._commands):
            kept += [*self._held, self._clean[index]]
        self._held.clear()
        self._last_kept = self._numbers[index]
        self._below_sign_off = False

    def _take_text(self, opener: int) -> int:
        """Keep press as typed, and give the index of its closing line, or one past the end if it has none."""
        start = self._numbers[opener] + 1
        closer = self._closer(opener)
        if closer is not None:
            self._lines += [line.rstrip() for line in self._typed[start : self._numbers[closer]]]
            self._keep(closer)
            return closer
        last = self._last_of_open_text(opener)
        self._lines += [line.rstrip() for line in self._typed[start : self._numbers[last] + 1]]
        return len(self._clean)

    def _closer(self, opener: int) -> int | None:
        """An ENDPRESS in the old mail below closes nothing: what follows it there are old orders."""
        in_history = False
        for index in range(opener + 1, len(self._clean)):
            line = self._clean[index]
            if line.startswith(">"):
                continue
            self._count_line()
            old_script = read_keyword(line)[0] in ("SIGNON", "SIGNOFF") or opens_text(line)
            if in_history and old_script and looks_like_command(line):
                return None
            if closes_text(line, self._clean[opener]):
                return index
            in_history = in_history or (not line.startswith("::") and starts_history(self._ahead(index)))
        return None

    def _last_of_open_text(self, opener: int) -> int:
        """It stops above a footer, unless orders follow: the judge must see those, to refuse the press."""
        end = opener + 1
        while end < len(self._clean) and not self._ends_open_text(end):
            end += 1
        last = end - 1
        for index in range(end - 1, opener, -1):
            line = self._clean[index]
            if line == "--" or line.startswith("_" * 10) or (index == last and is_client_signature(line)):
                last = index - 1
            elif is_order(line) or is_surely_command(line):
                break
        return last

    def _ends_open_text(self, index: int) -> bool:
        """A bare `--` may be the writer's own, with more of the press below it."""
        if self._typed[self._numbers[index]] == "--":
            return False
        return self._ends_reading(index) or bool(attribution_length(self._ahead(index)))

    def _ends_reading(self, index: int) -> bool:
        return self._begins_signature(index) or starts_history(self._ahead(index))

    def _begins_signature(self, index: int) -> bool:
        """RFC 3676, section 4.3. Many clients drop the mark's space, but a bare `--` may also part orders."""
        typed = self._typed[self._numbers[index]]
        following = self._clean[index + 1 : index + 2]
        parts_orders = typed == "--" and any(is_order(line) or is_surely_command(line) for line in following)
        return typed.strip() == "--" and not parts_orders

    def _ahead(self, index: int) -> list[str]:
        """The next lines. Where an address was wrapped before its `>`, that line is no quote."""
        ahead = self._clean[index : index + WINDOW]
        if ahead[1:2] == [">"] and ahead[0].count("<") > ahead[0].count(">"):
            ahead[1] = clean(self._typed[self._numbers[index + 1]])
        return ahead

    def _count_line(self) -> None:
        self._looked_at += 1
        if self._looked_at > MAX_LINES:
            raise Unreadable(f"Your mail has over {MAX_LINES:,} lines. Send it in several parts.")
