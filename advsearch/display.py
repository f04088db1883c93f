"""How objects show in a notebook.

The classes know nothing about pictures, so their display methods are attached here. Each
imports what it needs only when it is first used, which keeps `import advsearch` quick.
"""

from collections.abc import Callable
from typing import Any

from advsearch.arena.matches import Match
from advsearch.arena.record import Record
from advsearch.arena.tournaments import Tournament
from advsearch.games.barranca import BarrancaState
from advsearch.games.connect4 import Board
from advsearch.games.mancala import MancalaState
from advsearch.games.nim import NimState
from advsearch.games.tictactoe import TicTacToeState
from advsearch.games.welter import WelterState
from advsearch.heuristics.accuracy import Accuracy

Bundle = dict[str, str]


def _shows(*classes: type) -> Callable[[Callable[[Any], Bundle]], None]:
    def attach(bundle: Callable[[Any], Bundle]) -> None:
        for shown in classes:
            shown._repr_mimebundle_ = lambda self, **_: bundle(self)  # type: ignore[attr-defined]

    return attach


@_shows(BarrancaState, Board, MancalaState, NimState, TicTacToeState, WelterState)
def _state(state: Any) -> Bundle:
    from advsearch.drawing.boards import board_picture
    from advsearch.drawing.html import styled

    bundle = {"text/plain": str(state)}
    if picture := board_picture(state):
        bundle |= {"image/svg+xml": (svg := picture.svg()), "text/html": styled(svg)}
    return bundle


@_shows(Accuracy, Match, Record, Tournament)
def _result(result: Any) -> Bundle:
    from advsearch.drawing import results
    from advsearch.drawing.html import styled

    html = getattr(results, f"{type(result).__name__.lower()}_html")(result)
    return {"text/plain": repr(result), "text/html": styled(html)}
