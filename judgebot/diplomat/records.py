"""A game as one JSON object: its last position, with the earlier ones and their orders as `history`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from adjudicator import Board, Position, Turn, adjudicate_text, position_from_json, position_to_json


def game_to_json(position: Position, history: Sequence[Turn]) -> dict[str, Any]:
    return {**position_to_json(position), "history": [_entry(turn) for turn in history]}


def _entry(turn: Turn) -> dict[str, Any]:
    orders: dict[str, list[str]] = {}
    for result in turn.results:
        if result.given:
            orders.setdefault(result.order.power, []).append(str(result.order))
    return {**position_to_json(turn.before), "orders": orders}


def game_from_json(data: Mapping[str, Any], directories: Sequence[Path] = ()) -> tuple[Position, list[Turn]]:
    """The position and its history, oldest first. Raises ValueError."""
    position = position_from_json(data, directories)
    entries = [] if data.get("history") is None else data["history"]
    if not isinstance(entries, list):
        raise ValueError("'history' must be a list of earlier positions, each with its 'orders'")
    history = []
    for number, entry in enumerate(entries, 1):
        try:
            history.append(_replay(entry, position.board, directories))
        except ValueError as error:
            raise ValueError(f"entry {number} of 'history': {error}") from error
    return position, sorted(history, key=lambda turn: turn.before.phase)


def _replay(entry: object, board: Board, directories: Sequence[Path]) -> Turn:
    if not isinstance(entry, dict):
        raise ValueError("it must be a position with its 'orders'")
    before = position_from_json({"variant": board.name, **entry}, directories)
    if before.board is not board:
        raise ValueError(f"its variant is {before.board.name}, not {board.name}")
    return adjudicate_text(before, texts_by_power(entry.get("orders") or {}, board))[0]


def texts_by_power(data: object, board: Board) -> dict[str, list[str]]:
    """Check that this is `{power: [order]}`, and key it as the board does. Raises ValueError."""
    if not isinstance(data, dict) or not all(
        isinstance(texts, list) and all(isinstance(text, str) for text in texts) for texts in data.values()
    ):
        raise ValueError('orders must be given like {"FRANCE": ["A PAR - BUR"]}')
    texts: dict[str, list[str]] = {}
    for name, orders in data.items():
        texts.setdefault(board.power(name).key, []).extend(orders)
    return texts
