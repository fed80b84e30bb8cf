"""SVG for the small things on the board: units, centres, crosses and words."""

from html import escape

from adjudicator.units import UnitKind
from judgebot.views.pictures.geometry import Point
from judgebot.views.pictures.palette import BUILD, FAILURE, INK, WHITE, Livery

# A shield and a ship, each with the point on which its letter stands.
_SHAPES = {
    UnitKind.ARMY: ("M-18-20h36v19c0 13-9 19-18 24c-9-5-18-11-18-24z", 8j),
    UnitKind.FLEET: ("M-27 7h7c0-15 8-26 23-34c9 9 15 20 15 34h9l-9 14h-36z", 12j),
}
_HOUSE = "M-10 10v-13l10-10 10 10v13z"
_DISC = "M-10 0a10 10 0 0 0 20 0a10 10 0 0 0-20 0z"


def xy(point: Point) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def text(
    words: str, at: Point, size: int, colour: str = INK, *, anchor: str = "middle", bold: bool = True, halo: str = ""
) -> str:
    """`at` is on the baseline. A halo keeps the words clear of the lines that pass behind them."""
    weight = ' font-weight="700"' if bold else ""
    rim = f' stroke="{halo}" stroke-width="4" paint-order="stroke"' if halo else ""
    return (
        f'<text x="{at.real:.0f}" y="{at.imag:.0f}" font-size="{size}" fill="{colour}" text-anchor="{anchor}"'
        f"{weight}{rim}>{escape(words)}</text>"
    )


def line(path: str, colour: str, width: float, dashes: str = "") -> str:
    dashed = f' stroke-dasharray="{dashes}"' if dashes else ""
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"{dashed}/>'


def area(path: str, fill: str, border: str, width: float) -> str:
    return f'<path d="{path}" fill="{fill}" stroke="{border}" stroke-width="{width}"/>'


def ring(at: Point, radius: float, colour: str, width: float, fill: str = "none") -> str:
    return (
        f'<circle cx="{at.real:.1f}" cy="{at.imag:.1f}" r="{radius}" fill="{fill}" stroke="{colour}"'
        f' stroke-width="{width}"/>'
    )


def placed(content: str, at: Point, scale: float = 1) -> str:
    return f'<g transform="translate({xy(at)}) scale({scale})">{content}</g>'


def titled(content: str, title: str) -> str:
    """Browsers show the title when the pointer rests on the content."""
    return f"<g><title>{escape(title)}</title>{content}</g>"


def unit(kind: UnitKind, livery: Livery) -> str:
    """Drawn about the origin, as are the pieces that follow."""
    shape, baseline = _SHAPES[kind]
    body = line(shape, WHITE, 6.5) + area(shape, livery.colour, INK, 2)
    return body + text(livery.letter, baseline, 27 if kind is UnitKind.ARMY else 25, livery.ink)


def dislodged(piece: str) -> str:
    return ring(0j, 23, FAILURE, 4, WHITE) + placed(piece, 0j, 0.7)


def removed(piece: str) -> str:
    slash = "M-19 19 19-19"
    return dislodged(piece) + line(slash, FAILURE, 4) + placed(cross(), 17 - 17j)


def built(piece: str) -> str:
    plus = ring(0j, 10, WHITE, 2, BUILD) + line("M-5 0h10M0-5v10", WHITE, 3)
    return ring(0j, 29, BUILD, 4, WHITE) + placed(piece, 0j, 0.88) + placed(plus, 22 - 22j)


def cross() -> str:
    arms = "M-7-7 7 7M-7 7 7-7"
    return line(arms, WHITE, 9) + line(arms, FAILURE, 5)


def centre(owner: Livery | None, *, home: bool) -> str:
    mark = area(_HOUSE if home else _DISC, owner.colour if owner else WHITE, INK, 1.5)
    return mark + (text(owner.letter, 6j if home else 5j, 15, owner.ink) if owner else ring(1j * home, 3, INK, 0, INK))
