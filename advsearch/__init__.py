"""Adversarial search, for learning it. Notebooks say `import advsearch as adv`."""

from importlib import import_module
from typing import Any

from advsearch import display  # noqa: F401 (teaches notebooks to show our objects)
from advsearch.arena.matches import match
from advsearch.arena.players import (
    alphabeta_player,
    human,
    lazy_player,
    minimax_player,
    random_player,
)
from advsearch.arena.record import play
from advsearch.arena.tournaments import tournament
from advsearch.games import (
    Barranca,
    Connect4,
    Game,
    IllegalMove,
    Mancala,
    Nim,
    TicTacToe,
    Tree,
    Welter,
)
from advsearch.heuristics.accuracy import accuracy
from advsearch.search.analysis import move_values
from advsearch.search.common import SearchTooLarge
from advsearch.search.deep import deepen
from advsearch.search.plain import alphabeta, minimax
from advsearch.search.solver import solve
from advsearch.search.tracing import Trace, trace

# These bring in Graphviz or the widget stack, so they are imported on first use.
_LATE = {
    "check": "course.checking",
    "watch": "course.watching",
    "Worksheet": "widgets.worksheet",
    "marked_worksheet": "widgets.worksheet",
    "board": "widgets.board",
    "highlight": "drawing.results",
    "play_c4": "widgets.exercise_boards",
    "play_nim": "widgets.exercise_boards",
    "play_welter": "widgets.exercise_boards",
    "hand_in": "widgets.hand_in",
    "draw": "drawing.trees",
    "replay": "widgets.replays",
}

__all__ = [
    "Barranca",
    "Connect4",
    "Game",
    "IllegalMove",
    "Mancala",
    "Nim",
    "SearchTooLarge",
    "TicTacToe",
    "Trace",
    "Tree",
    "Welter",
    "accuracy",
    "alphabeta",
    "alphabeta_player",
    "deepen",
    "human",
    "lazy_player",
    "match",
    "minimax",
    "minimax_player",
    "move_values",
    "play",
    "random_player",
    "solve",
    "tournament",
    "trace",
]
__all__ += list(_LATE)


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'advsearch' has no attribute {name!r}")
    return getattr(import_module(f"advsearch.{_LATE[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_LATE]
