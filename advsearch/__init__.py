"""Adversarial search, for learning it. Notebooks say `import advsearch as adv`."""

from importlib import import_module
from typing import Any

from advsearch import display  # noqa: F401 (teaches notebooks to show our objects)
from advsearch.arena.matches import match
from advsearch.arena.players import alphabeta_player, lazy_player, minimax_player, random_player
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
    "draw": "drawing.trees",
    "replay": "widgets.replays",
}


def __getattr__(name: str) -> Any:
    if name not in _LATE:
        raise AttributeError(f"module 'advsearch' has no attribute {name!r}")
    return getattr(import_module(f"advsearch.{_LATE[name]}"), name)


def __dir__() -> list[str]:
    return [*globals(), *_LATE]
