"""Draws the board itself: sea, land, ownership, centres and names."""

from adjudicator.board import Terrain
from adjudicator.position import Position
from judgebot.views.pictures import palette, pieces, strokes
from judgebot.views.pictures.geometry import Geometry

_HATCH = (
    '<defs><pattern id="waste" width="10" height="10" patternUnits="userSpaceOnUse">'
    f'<path d="M0 0h10v10H0z" fill="{palette.WASTE}"/>'
    '<path d="M-1 6 6-1M4 11l7-7" stroke="#b3ad9e" stroke-width="1.4"/></pattern></defs>'
)


def provinces(position: Position, geometry: Geometry) -> str:
    board = position.board
    shapes = {code: _province(position, geometry, code) for code in geometry.places}
    boxes = [code for code, place in geometry.places.items() if place.off_board]
    backdrop = palette.PAPER if geometry.links else palette.SEA
    layers = [
        _HATCH,
        f'<path d="M0 0h{geometry.width}v{geometry.height}H0z" fill="{backdrop}"/>',
        pieces.line(geometry.links, palette.BORDER, 1.6),
        pieces.area(geometry.waste_water, "#e0e7e8", palette.SEA_BORDER, 1.5),
        *(shape for code, shape in shapes.items() if code in board.seas and code not in boxes),
        pieces.area(geometry.waste_land, "url(#waste)", palette.BORDER, 1.2),
        *(shape for code, shape in shapes.items() if code not in board.seas and code not in boxes),
        pieces.line(geometry.canals, palette.SEA_INK, 6.5).replace("/>", ' stroke-linecap="butt"/>'),
        pieces.line(geometry.canals, palette.SEA, 4),
        *(shapes[code] for code in boxes),
        *(
            strokes.crossing(*geometry.strait(one, other))
            for one, others in board.crossings.items()
            for other in others
            if one < other
        ),
    ]
    return "".join(layers)


def _province(position: Position, geometry: Geometry, code: str) -> str:
    board, place = position.board, geometry.places[code]
    border = palette.SEA_BORDER if code in board.seas else palette.BORDER
    shape = pieces.area(place.outline, _fill(position, code), palette.INK if place.off_board else border, 1.6)
    owner = position.centres.get(code)
    return pieces.titled(shape, board.provinces[code].name + (f" ({board.powers[owner].name})" if owner else ""))


def _fill(position: Position, code: str) -> str:
    board = position.board
    if owner := position.centres.get(code):
        return palette.liveries(board)[owner].tint
    if code in position.frozen:
        return palette.ICE
    if board.provinces[code].terrain is Terrain.IMPASSABLE:
        return "url(#waste)"
    if code in board.seas:
        return palette.SEA
    return palette.FREE_CENTRE if code in board.centres else palette.LAND


def homes_of(position: Position) -> set[str]:
    """The centres to mark as homes: none, where a power can build anywhere."""
    board = position.board
    return set() if board.build_anywhere else {home for power in board.powers.values() for home in power.homes}


def names(position: Position, geometry: Geometry) -> str:
    """These lie above the orders' lines, so that no arrow hides a name or a centre."""
    board, homes, drawn = position.board, homes_of(position), []
    liveries = palette.liveries(board)
    for code, place in geometry.places.items():
        fill = _fill(position, code)
        if code in board.seas:
            drawn.append(pieces.text(code, place.label + 7j, 21, palette.SEA_INK, halo=fill))
        elif board.provinces[code].terrain is not Terrain.IMPASSABLE or geometry.links:
            halo = palette.WASTE if fill.startswith("url") else fill
            drawn.append(pieces.text(code if place.off_board else code.title(), place.label + 7j, 22, halo=halo))
        if code in position.frozen:
            drawn.append(pieces.text("frozen", place.label + 30 + 7j, 20, palette.SEA_INK, anchor="start", bold=False))
        if code in board.centres:
            owner = liveries.get(position.centres.get(code, ""))
            drawn.append(pieces.placed(pieces.centre(owner, home=code in homes), place.marker))
        if place.off_board:
            exits = " ".join(other[-1] for other in sorted(board.borders[code]) if geometry.places[other].off_board)
            drawn.append(pieces.text(f"to {exits}", place.marker, 19, bold=False))
    return "".join(drawn)


def coasts(position: Position, geometry: Geometry) -> str:
    """A tag on each fleet that lies on one of two coasts."""
    return "".join(
        pieces.text(coast.lower(), geometry.spot(unit.location).standing - 21 - 12j, 18, halo=palette.WHITE)
        for unit in position.units
        if (coast := unit.location.partition("/")[2])
    )
