"""Compares the borders that are drawn with those of the rules."""

from collections.abc import Collection, Mapping
from itertools import combinations, product

from shapely.geometry.base import BaseGeometry

from adjudicator.board import Board, Terrain

SHORTEST_BORDER = 12
"""In pixels. A player could overlook anything shorter, or take a narrower gap for a border."""
NARROWEST_GAP = 5


def mismatches(board: Board, shapes: Mapping[str, BaseGeometry], boxes: Collection[str]) -> list[str]:
    """What would mislead a player. An off-board box lies in one province, and only lists other boxes."""
    passable = (
        code for code, province in board.provinces.items() if province.terrain is not Terrain.IMPASSABLE
    )
    faults = []
    for one, other in combinations([code for code in passable if code not in boxes], 2):
        first, second = shapes[one], shapes[other]
        if other in board.borders[one]:
            if (length := (first & second).length) < SHORTEST_BORDER:
                faults.append(
                    f"{one} and {other} are neighbours, but their border is {length:.0f} pixels long"
                )
        elif first.dwithin(second, NARROWEST_GAP):
            faults.append(f"{one} and {other} are not neighbours, but they touch or nearly touch")
    for box, other in product(boxes, board.provinces):
        host = other in board.borders[box] and other not in boxes
        if other != box and shapes[box].intersects(shapes[other]) != host:
            faults.append(f"the box {box} must {'lie in' if host else 'keep clear of'} {other}")
    return faults
