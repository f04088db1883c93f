"""The first moves of a match's games. They keep two fixed players from repeating one game."""

import random
from collections.abc import Iterable
from typing import Any

from advsearch.games.connect4 import Connect4
from advsearch.games.game import AnyGame, legal_move

Opening = tuple[Any, ...]


def random_openings(game: AnyGame, count: int, seed: object) -> list[Opening]:
    """Up to `count` short openings that reach distinct, unfinished positions."""
    level: dict[Any, Opening] = {} if game.is_terminal(game.start) else {game.start: ()}
    seen = dict(level)
    # Go deep enough that the seed has a real choice, but no deeper: late positions are decided.
    while 0 < len(level) < 4 * count and len(seen) < 20 * count:
        previous, level = level, {}
        for state, opening in previous.items():
            for move, child in game.successors(state):
                if child not in seen and not game.is_terminal(child):
                    seen[child] = level[child] = (*opening, move)
    pool = list(level.values()) if len(level) >= 4 * count else list(seen.values())[: 2 * count]
    return random.Random(str(seed)).sample(pool, min(count, len(pool)))


def given_openings(game: AnyGame, count: int, openings: Iterable[Any]) -> list[Opening]:
    """The first `count` of these openings that reach distinct positions."""
    found: dict[Any, Opening] = {}
    for opening in openings if isinstance(openings, Iterable) else [openings]:
        if isinstance(openings, str) or not isinstance(opening, Iterable):
            raise ValueError("openings must be a list of move lists, as in [(4, 4), (3,), ()].")
        if isinstance(opening, str) and isinstance(game, Connect4):
            opening = [int(c) if c.isdecimal() else c for c in opening if c not in ", "]
        state, moves = game.start, []
        for move in opening:
            moves.append(legal_move(game, state, move))
            state = game.result(state, moves[-1])
        if game.is_terminal(state):
            raise ValueError(f"The opening {moves} ends the game. Shorten it, or leave it out.")
        found.setdefault(state, tuple(moves))
        if len(found) == count:
            break
    return list(found.values())
