"""What became of each order, and the record of a whole phase."""

from dataclasses import dataclass
from enum import StrEnum

from adjudicator.orders import Order
from adjudicator.position import Position
from adjudicator.units import Unit


class Outcome(StrEnum):
    BOUNCE = "bounce"
    CUT = "cut"
    VOID = "void"
    NO_CONVOY = "no convoy"
    DISLODGED = "dislodged"
    DESTROYED = "destroyed"
    """With DISLODGED, it had nowhere to retreat; with BOUNCE, two retreats met."""


@dataclass(slots=True, unsafe_hash=True)
class Result:
    """Treat it as frozen. It is not, only because freezing would take a tenth of an adjudication's time."""

    order: Order
    outcome: tuple[Outcome, ...] = ()
    """Empty on success."""
    reason: str = ""
    """The outcome in words: `bounced by the German army in Munich`."""
    by: Unit | None = None
    """The unit that caused the first outcome, if one did."""
    route: tuple[str, ...] = ()
    """For a move by convoy, the seas of one route. Empty for any other order."""
    given: bool = True
    """False for the hold, disband, removal or waive that stands in for a missing order."""


@dataclass(frozen=True, slots=True)
class Turn:
    """One adjudicated phase. A game's history is a sequence of these."""

    before: Position
    results: tuple[Result, ...]
    """The orders that counted, as they were given, then those that stand in for missing ones."""
    after: Position
    """The next position in which there is something to do."""
