"""The exact value of every move, where alpha-beta gives only the best."""

from typing import Any

from advsearch.games import arguments
from advsearch.games.game import AnyGame
from advsearch.search.common import Evaluate, Result
from advsearch.search.plain import alphabeta


def search_each_move(
    game: AnyGame, state: Any, depth: int | None, evaluate: Evaluate | None
) -> dict[Any, Result]:
    state = arguments.starting_state(game, state)
    left = None if depth is None else arguments.whole_number(depth, "depth", least=1) - 1
    return {
        move: alphabeta(game, child, depth=left, evaluate=evaluate, player=game.to_move(state))
        for move, child in game.successors(state)
    }


def move_values(
    game: AnyGame, state: Any = None, *, depth: int | None = None, evaluate: Evaluate | None = None
) -> dict[Any, float]:
    """What each legal move is worth to the player who makes it. `depth` counts that move too."""
    return {
        move: found.value for move, found in search_each_move(game, state, depth, evaluate).items()
    }
