"""The routes by which a set of fleets could carry an army."""

from collections.abc import Mapping, Sequence

from adjudicator.board import Board

Route = tuple[str, ...]


class SeaLanes:
    """Lists only routes with no fleet to spare, since a fleet that no route needs cannot convoy."""

    def __init__(self, board: Board, fleets: frozenset[str]) -> None:
        self._board = board
        self._fleets = fleets
        self._found: dict[str, dict[str, list[Route]]] = {}

    def routes(self, origin: str, destination: str) -> Sequence[Route]:
        """Shortest first."""
        return self.routes_from(origin).get(destination, ())

    def routes_from(self, origin: str) -> Mapping[str, Sequence[Route]]:
        if origin not in self._found:
            self._found[origin] = self._explore(origin)
        return self._found[origin]

    def is_on_a_detour(self, sea: str, origin: str, destination: str) -> bool:
        """Whether some chain between the two passes through this sea, without using a fleet twice."""
        ends = {origin, destination}
        return ends <= self._touched_from(sea, self._fleets) and all(
            ends & self._touched_from(sea, self._fleets - {other}) for other in self._fleets - {sea}
        )

    def _touched_from(self, sea: str, fleets: frozenset[str]) -> set[str]:
        touched, frontier = {sea}, [sea]
        for here in frontier:
            fresh = self._board.borders[here] - touched
            touched |= fresh
            frontier += fresh & fleets
        return touched

    def _explore(self, origin: str) -> dict[str, list[Route]]:
        borders, seas = self._board.borders, self._board.seas
        found: dict[str, list[Route]] = {}
        # Each route carries the provinces that a shorter part of it already touches.
        frontier: list[tuple[Route, frozenset[str]]] = [
            ((sea,), (borders[origin] & seas) | {origin}) for sea in sorted(borders[origin] & self._fleets)
        ]
        for route, touched in frontier:
            fresh = borders[route[-1]] - touched
            for province in sorted(fresh):
                if province in self._fleets:
                    frontier.append(((*route, province), touched | fresh))
                elif province not in seas:
                    found.setdefault(province, []).append(route)
        return found
