"""Adversarial search, for learning it. Notebooks say `import advsearch as adv`."""

from advsearch.arena.players import alphabeta_player, lazy_player, minimax_player, random_player
from advsearch.arena.record import play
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
from advsearch.search.common import SearchTooLarge
from advsearch.search.deep import deepen
from advsearch.search.plain import alphabeta, minimax
from advsearch.search.solver import solve
