"""Plays games on a Dask cluster, whose workers must have judgebot and the bots installed."""

import threading
from collections.abc import Iterable, Iterator

from judgebot.diplomat.arena.game import Game, GameResult, prepare_bots
from judgebot.diplomat.arena.local import play_locally
from judgebot.diplomat.arena.match import ArenaError, Match

_CONNECT_SECONDS = 10
# Bots need not be safe in threads, and CPU time is counted by the process.
_ONE_GAME_A_PROCESS = threading.Lock()


def play_on_cluster(match: Match, numbers: Iterable[int], address: str, record: bool) -> Iterator[GameResult]:
    """The results of these games, as they finish."""
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError as error:
        raise ArenaError(
            "Playing on a cluster needs Dask: install judgebot with its extra 'cluster'."
        ) from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ArenaError(f"No Dask scheduler answers at {address}: {error}") from error
    with client:
        games = {client.submit(play_one, match, number, record, pure=False): number for number in numbers}
        for future in as_completed(list(games), loop=client.loop):
            number = games.pop(future)
            try:
                yield future.result()
            except KilledWorker:
                # Only a local worker can tell which bot is to blame.
                yield from play_locally(match, [number], 1, record)


def play_one(match: Match, number: int, record: bool) -> GameResult:
    with _ONE_GAME_A_PROCESS:
        return Game(match, number, prepare_bots(match)).play(record=record)
