"""Puts a whole picture together, as SVG."""

from html import escape

from judgebot.views.pictures import ground, legend, pieces
from judgebot.views.pictures.action import Action
from judgebot.views.pictures.geometry import geometry_of
from judgebot.views.pictures.legend import Symbol
from judgebot.views.pictures.palette import INK, PAPER
from judgebot.views.pictures.scene import Scene

FONT = "Atkinson Hyperlegible"


def draw_svg(scene: Scene) -> str:
    """A document that needs no other file, and can also stand inside a page."""
    position = scene.position
    geometry = geometry_of(position.board)
    width, top = geometry.width, legend.HEADING_HEIGHT
    action = Action(scene, geometry)
    standings, standings_height = legend.standings(position, width)
    key, key_height = legend.key(_board_symbols(scene) | action.symbols, width)
    foot = top + geometry.height
    height = foot + standings_height + key_height
    board = (
        ground.provinces(position, geometry)
        + action.lines
        + ground.names(position, geometry)
        + action.units
        + ground.coasts(position, geometry)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' role="img" aria-label="{escape(scene.title)}: {escape(scene.status)}" fill-rule="evenodd"'
        f' font-family="{FONT}, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round">'
        + pieces.placed(board, top * 1j)
        + pieces.area(f"M-2-2H{width + 2}V{top}H-2zM-2 {foot}H{width + 2}V{height + 2}H-2z", PAPER, INK, 1.5)
        + legend.heading(scene, width)
        + pieces.placed(standings, foot * 1j)
        + pieces.placed(key, (foot + standings_height) * 1j)
        + "</svg>"
    )


def _board_symbols(scene: Scene) -> set[Symbol]:
    symbols = {Symbol.ARMY, Symbol.FLEET, Symbol.CENTRE}
    if ground.homes_of(scene.position):
        symbols.add(Symbol.HOME)
    if any(scene.position.board.crossings.values()):
        symbols.add(Symbol.CROSSING)
    return symbols
