"""Finds provinces by the names that people give them."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache

from adjudicator.board import Board, Province
from adjudicator.notation.words import plain

# A shorter start of a name is too easily a mistyped code.
_SHORTEST_PREFIX = 4


def _name_words(province: Province) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W_]+", plain(province.name)))


def spellings(province: Province) -> set[str]:
    """Its code, name and aliases, in lower case with nothing between the words."""
    return {province.code.lower(), "".join(_name_words(province)), *map(plain, province.aliases)}


class Gazetteer:
    """One board's names. Get it from `gazetteer_of`."""

    def __init__(self, board: Board) -> None:
        provinces = board.provinces.values()
        self._exact = {spelling: province.code for province in provinces for spelling in spellings(province)}
        self._words = {province.code: _name_words(province) for province in provinces}
        self._hyphenated = {province.code for province in provinces if "-" in province.name}
        self.longest_name = max(map(len, self._words.values())) + 1
        """In words, with room for a hyphen."""

    def exact(self, words: Sequence[str]) -> str | None:
        """The province that these words spell in full."""
        letters = [word for word in words if word != "-"]
        code = self._exact.get("".join(letters))
        if code is None or len(words) == 1:
            return code
        if len(letters) < len(words) and code not in self._hyphenated:
            return None
        # `Mar S` and `Bot H` are orders, though `mars` and `both` are aliases.
        return code if len(letters[-1]) > 1 or tuple(letters) == self._words[code] else None

    def abbreviated(self, words: Sequence[str]) -> str | None:
        """The one province whose name these words shorten: `Burg`, `Tyr Sea`."""
        matches = self.beginning_with(words)
        return matches[0] if len(matches) == 1 and len("".join(words)) >= _SHORTEST_PREFIX else None

    def beginning_with(self, words: Sequence[str]) -> list[str]:
        """Provinces in whose names each of the words begins a word, in turn."""
        letters = [word for word in words if word != "-"]
        codes = self._words if len(letters) == len(words) else self._hyphenated
        return sorted(code for code in codes if _begin_words(letters, self._words[code]))

    def resembling(self, words: Sequence[str]) -> list[str]:
        """Provinces that these words might misspell, likeliest first."""
        close = get_close_matches("".join(words), self._exact, n=3, cutoff=0.65)
        return list(dict.fromkeys(self._exact[spelling] for spelling in close))


def _begin_words(starts: Sequence[str], name: Sequence[str]) -> bool:
    remaining = iter(name)
    return all(any(word.startswith(start) for word in remaining) for start in starts)


@cache
def gazetteer_of(board: Board) -> Gazetteer:
    return Gazetteer(board)
