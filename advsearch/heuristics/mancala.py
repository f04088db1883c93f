"""Evaluations of a Mancala position for player 0 or 1."""

from advsearch.games.mancala import MancalaState, final_margin


def store(state: MancalaState, player: int) -> int:
    """The stones in the player's store."""
    return state.pits[-1] if player else state.pits[len(state.pits) // 2 - 1]


def difference(state: MancalaState, player: int) -> int:
    """Own store minus the opponent's. When the game is over, 100 times the final margin."""
    margin = final_margin(state)
    if margin is None:
        return store(state, player) - store(state, 1 - player)
    return -100 * margin if player else 100 * margin
