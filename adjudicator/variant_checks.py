"""Finds what would make a variant unplayable. Each check raises ValueError, naming the fault."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from adjudicator.board import Board, Terrain
from adjudicator.notation.places import spellings
from adjudicator.phase import PhaseKind
from adjudicator.units import COAST_NAMES, Unit


def check_board(board: Board) -> None:
    _check_provinces(board)
    _check_borders("army", board.army_moves, board.army_moves)
    _check_borders("fleet", board.fleet_moves, board.fleet_moves)
    _check_borders("crossing", board.crossings, board.army_moves)
    _check_powers(board)
    _check_centres(board)
    check_units(board, board.first_units)
    if board.first_phase.kind is PhaseKind.RETREAT:
        raise ValueError("first_phase cannot be a retreat phase")


def check_units(board: Board, units: Iterable[Unit]) -> None:
    taken: set[str] = set()
    for unit in units:
        if unit.province not in board.provinces:
            raise ValueError(f"{unit}: there is no province {unit.province}")
        if not board.can_stand(unit.kind, unit.location):
            coasts = [coast for coast in board.provinces[unit.province].fleet_locations if "/" in coast]
            hint = f"; a fleet lies on {' or '.join(coasts)}" if coasts else ""
            raise ValueError(f"{unit}: no {unit.kind.word} can stand there{hint}")
        if unit.province in taken:
            raise ValueError(f"two units are in {unit.province}")
        taken.add(unit.province)


def _check_provinces(board: Board) -> None:
    meanings: dict[str, str] = {}
    for code, province in board.provinces.items():
        if not re.fullmatch(r"[A-Z][A-Z0-9]+", code):
            raise ValueError(f"the province code '{code}' must be two or more letters or digits")
        for location in province.fleet_locations:
            if location != code and (location.partition("/")[2] not in COAST_NAMES):
                raise ValueError(f"{location}: a coast must be one of {', '.join(COAST_NAMES)}")
            if location != code and province.terrain is not Terrain.COAST:
                raise ValueError(f"{code} has coasts, so its terrain must be coast")
        for spelling in spellings(province):
            if meanings.setdefault(spelling, code) != code:
                raise ValueError(f"'{spelling}' would name both {meanings[spelling]} and {code}")
    for alias, coast in board.coast_aliases.items():
        if coast not in board.fleet_moves:
            raise ValueError(f"the coast alias {alias} names {coast}, where no fleet can lie")


def _check_borders(label: str, moves: Mapping[str, tuple[str, ...]], places: Mapping[str, object]) -> None:
    for start, ends in moves.items():
        for end in ends:
            if end not in places or end == start:
                raise ValueError(f"{start} has a {label} border with {end}, where that unit cannot go")
            if start not in moves[end]:
                raise ValueError(f"{start} has a {label} border with {end}, but {end} does not list {start}")


def _check_powers(board: Board) -> None:
    if len(board.powers) < 2:
        raise ValueError("a variant needs at least two powers")
    letters = Counter(power.letter for power in board.powers.values())
    for power in board.powers.values():
        if not re.fullmatch(r"[A-LNP-Z0-9]", power.letter):
            raise ValueError(f"{power.name} needs one letter or digit; M and O mean master and observer")
        if letters[power.letter] > 1:
            raise ValueError(f"two powers have the letter {power.letter}")
        if power.key not in board.first_centres.values():
            raise ValueError(f"{power.name} starts with no centre")


def _check_centres(board: Board) -> None:
    for centre in sorted(board.centres):
        if centre not in board.army_moves:
            raise ValueError(f"the centre {centre} is not a land or coast province")
    for centre in board.first_centres:
        if centre not in board.centres:
            raise ValueError(f"{centre} is owned at the start, but is neither a home nor a neutral centre")
    if not 0 < board.centres_to_win <= len(board.centres):
        raise ValueError(f"centres_to_win must be from 1 to {len(board.centres)}")
