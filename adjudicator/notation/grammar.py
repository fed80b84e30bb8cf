"""The shapes of an order. It knows the board's names, but nothing of where the units stand."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from typing import NamedTuple

from adjudicator.board import Board
from adjudicator.notation.places import gazetteer_of
from adjudicator.notation.words import plain, words_of
from adjudicator.units import UnitKind


class Verb(Enum):
    HOLD = auto()
    MOVE = auto()
    RETREAT = auto()
    SUPPORT = auto()
    CONVOY = auto()
    DISBAND = auto()
    BUILD = auto()
    WAIVE = auto()
    NONE = auto()
    """A unit alone, which in winter is a build or a removal."""
    UNSUPPORTED = auto()
    """A proxy or a transformation."""


class Place(NamedTuple):
    province: str
    """Its code; or, when unknown names are let through, the words as written, in lower case."""
    coast: str = ""
    kind: UnitKind | None = None
    """The type of unit that the order says is there."""


class Reading(NamedTuple):
    verb: Verb
    unit: Place = Place("")
    subject: Place | None = None
    """The unit supported or convoyed."""
    path: tuple[Place, ...] = ()
    """Any seas named, then the destination."""
    by_convoy: bool = False

    def places(self) -> list[Place]:
        return [self.unit, *([self.subject] if self.subject else []), *self.path]


class Leniency(Enum):
    EXACT = auto()
    ABBREVIATED = auto()
    ANY_NAME = auto()
    """For finding which name is at fault."""


Phrases = tuple[tuple[str, ...], ...]


def _phrases(text: str) -> Phrases:
    return tuple(tuple(phrase.split()) for phrase in text.split(","))


_KINDS = {
    "a": UnitKind.ARMY,
    "army": UnitKind.ARMY,
    "f": UnitKind.FLEET,
    "fleet": UnitKind.FLEET,
    "unit": None,
}
_HOLD = _phrases("h, hold, holds, holding, stand, stands, stay, stays, xxx")
_MOVE = _phrases("-, to, m, m to, move, moves, move to, moves to, move -, moves -, - to, into")
_RETREAT = _phrases("r, r -, r to, retreat, retreats, retreat to, retreats to, retreat -, retreats -")
_SUPPORT = _phrases("s, sup, supp, support, supports, supporting")
_CONVOY = _phrases(
    "c, convoy, convoys, convoying, t, transport, transports, f, ff, ferry, ferries, fast ferry"
)
_DISBAND = _phrases("d, disband, disbands, r, remove, removes, debuild, destroy, otb")
_BUILD = _phrases("b, build, builds")
_WAIVE = _phrases(
    "w, waive, waives, waived, waive build, waive a build, waive one build, waive 1 build, build waived"
)
_UNSUPPORTED = _phrases("p, proxy, give proxy, tr, trafo, transform, transforms")
_BY_CONVOY = _phrases("via convoy, by convoy, via c, via, by sea, convoyed")
_STAYING = _HOLD + _phrases("to hold, in place")
_RESERVED = {
    phrase[0]
    for phrases in (_HOLD, _MOVE, _RETREAT, _SUPPORT, _CONVOY, _DISBAND, _BY_CONVOY)
    for phrase in phrases
}
_RESERVED |= {*_KINDS, "build", "builds", "in", "at"}


class Grammar:
    """Each rule yields every way to read the words from an index, with the index after them."""

    def __init__(self, words: Sequence[str], board: Board, leniency: Leniency) -> None:
        self._words = tuple(words)
        self._board = board
        self._gazetteer = gazetteer_of(board)
        self._leniency = leniency

    def readings(self) -> Iterator[Reading]:
        return (reading for reading, end in self._order() if end == len(self._words))

    def _order(self) -> Iterator[tuple[Reading, int]]:
        for end in self._phrase(_WAIVE, 0):
            yield Reading(Verb.WAIVE), end
        for verb, phrases in ((Verb.BUILD, _BUILD), (Verb.DISBAND, _DISBAND), (Verb.HOLD, _HOLD)):
            for start in self._phrase(phrases, 0):
                yield from ((Reading(verb, unit), end) for unit, end in self._unit(start))
        for unit, start in self._unit(0):
            yield from self._predicate(unit, start)

    def _predicate(self, unit: Place, at: int) -> Iterator[tuple[Reading, int]]:
        yield Reading(Verb.NONE, unit), at
        for start in self._after_optional("-", at):
            for verb, phrases in ((Verb.HOLD, _HOLD), (Verb.DISBAND, _DISBAND), (Verb.BUILD, _BUILD)):
                yield from ((Reading(verb, unit), end) for end in self._phrase(phrases, start))
            for verb, phrases in ((Verb.SUPPORT, _SUPPORT), (Verb.CONVOY, _CONVOY)):
                for after_verb in self._phrase(phrases, start):
                    yield from self._help(verb, unit, after_verb)
        for path, by_convoy, end in self._journey(at):
            yield Reading(Verb.MOVE, unit, None, path, by_convoy), end
        for start in self._phrase(_RETREAT, at):
            yield from (
                (Reading(Verb.RETREAT, unit, None, (place,)), end) for place, end in self._place(start)
            )
        for _ in self._phrase(_UNSUPPORTED, at):
            yield Reading(Verb.UNSUPPORTED, unit), len(self._words)

    def _help(self, verb: Verb, unit: Place, at: int) -> Iterator[tuple[Reading, int]]:
        for subject, start in self._unit(at):
            if verb is Verb.SUPPORT:
                yield Reading(verb, unit, subject), start
                for after_dash in self._after_optional("-", start):
                    yield from (
                        (Reading(verb, unit, subject), end) for end in self._phrase(_STAYING, after_dash)
                    )
            for path, _, end in self._journey(start):
                yield Reading(verb, unit, subject, path[-1:]), end

    def _journey(self, at: int) -> Iterator[tuple[tuple[Place, ...], bool, int]]:
        """`- Nth - Nwy`, `to Nwy via convoy` or `- Nwy via Nth`."""
        for start in self._phrase(_MOVE, at):
            for path, end in self._chain(start):
                yield path, len(path) > 1, end
                yield from ((path, True, after) for after in self._phrase(_BY_CONVOY, end))
                if len(path) == 1 and self._word(end) == "via" and not any(self._phrase(_BY_CONVOY[:1], end)):
                    yield from (((*seas, *path), True, after) for seas, after in self._chain(end + 1))

    def _chain(self, at: int) -> Iterator[tuple[tuple[Place, ...], int]]:
        for place, end in self._place(at):
            yield (place,), end
            for start in self._phrase(_MOVE, end):
                yield from (((place, *rest), after) for rest, after in self._chain(start))

    def _unit(self, at: int) -> Iterator[tuple[Place, int]]:
        """`[an] [French] [army] [in] Paris`. The DATC ignores a nationality, even a wrong one."""
        for after_article in (at, at + 1) if self._word(at) in ("a", "an") else (at,):
            for start in (after_article, *self._nationality(after_article)):
                has_kind = self._word(start) in _KINDS
                if after_article > at and not (has_kind and len(self._word(start)) > 1):
                    continue
                kind = _KINDS[self._word(start)] if has_kind else None
                start += has_kind
                for named in (start, *self._nationality(start)) if has_kind else (start,):
                    named += self._word(named) in ("in", "at", "from")
                    yield from ((place._replace(kind=kind), end) for place, end in self._place(named))

    def _nationality(self, at: int) -> Iterator[int]:
        yield from self._phrase(_nationalities(self._board), at)

    def _place(self, at: int) -> Iterator[tuple[Place, int]]:
        for end in range(at + 1, min(at + self._gazetteer.longest_name, len(self._words)) + 1):
            name = self._words[at:end]
            if name[0] == "-" or name[-1].startswith("/"):
                return
            if name[-1] != "-" and (province := self._province(name)):
                coast_at = end + (self._word(end) == "-" and self._word(end + 1).startswith("/"))
                if self._word(coast_at).startswith("/"):
                    yield Place(province, self._word(coast_at)[1:].upper()), coast_at + 1
                else:
                    yield Place(province), end

    def _province(self, name: Sequence[str]) -> str | None:
        code = self._gazetteer.exact(name)
        if code or self._leniency is Leniency.EXACT or all(word in _RESERVED for word in name):
            return code
        code = self._gazetteer.abbreviated(name)
        if code or self._leniency is Leniency.ABBREVIATED:
            return code
        return " ".join(name) if all(word.isalpha() and word not in _RESERVED for word in name) else None

    def _phrase(self, phrases: Phrases, at: int) -> Iterator[int]:
        first = self._word(at)
        return (
            at + len(phrase)
            for phrase in phrases
            if phrase[0] == first and self._words[at : at + len(phrase)] == phrase
        )

    def _after_optional(self, word: str, at: int) -> tuple[int, ...]:
        return (at, at + 1) if self._word(at) == word else (at,)

    def _word(self, at: int) -> str:
        return self._words[at] if at < len(self._words) else ""


@cache
def _nationalities(board: Board) -> Phrases:
    names = {name for power in board.powers.values() for name in (power.name, power.adjective)}
    return tuple(sorted({tuple(words_of(plain(name))) for name in names}))
