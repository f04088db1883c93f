"""Adversarial search, for learning it. Notebooks say `import advsearch as adv`."""

from importlib import import_module
from typing import Any

from advsearch import display  # noqa: F401 (teaches notebooks to show our objects)
from advsearch.arena.matches import match as match
from advsearch.arena.players import alphabeta_player as alphabeta_player
from advsearch.arena.players import human as human
from advsearch.arena.players import lazy_player as lazy_player
from advsearch.arena.players import minimax_player as minimax_player
from advsearch.arena.players import random_player as random_player
from advsearch.arena.record import play as play
from advsearch.arena.tournaments import tournament as tournament
from advsearch.games import Barranca as Barranca
from advsearch.games import Connect4 as Connect4
from advsearch.games import Game as Game
from advsearch.games import IllegalMove as IllegalMove
from advsearch.games import Mancala as Mancala
from advsearch.games import Nim as Nim
from advsearch.games import TicTacToe as TicTacToe
from advsearch.games import Tree as Tree
from advsearch.games import Welter as Welter
from advsearch.heuristics.accuracy import accuracy as accuracy
from advsearch.search.analysis import move_values as move_values
from advsearch.search.common import SearchTooLarge as SearchTooLarge
from advsearch.search.deep import deepen as deepen
from advsearch.search.plain import alphabeta as alphabeta
from advsearch.search.plain import minimax as minimax
from advsearch.search.solver import solve as solve
from advsearch.search.tracing import Trace as Trace
from advsearch.search.tracing import trace as trace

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


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'advsearch' has no attribute {name!r}")
    return getattr(import_module(f"advsearch.{_LATE[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_LATE]
