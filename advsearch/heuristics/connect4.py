"""Evaluations of a Connect 4 board for player 0 (X) or 1 (O)."""

from advsearch.games.arguments import player_number
from advsearch.games.connect4 import BIT, COLUMN_BITS, COLUMNS, LINES, Board, Connect4, discs

WIN = 1000
_GAME = Connect4()
_LINE_BITS = [sum(BIT[cell] for cell in line) for line in LINES]


def win_loss(state: Board, player: int) -> int:
    """1000 for a win, -1000 for a loss, else 0."""
    winner = _GAME.winner(state)
    if winner is None:
        return 0
    return WIN if winner == player_number(player) else -WIN


def columns(state: Board, player: int) -> int:
    """Own open columns minus the opponent's: 1 for a run of two on top, 2 for a run of three."""
    if _GAME.is_terminal(state):
        return win_loss(state, player)
    symbol, score = "XO"[player_number(player)], 0
    for column in COLUMNS:
        stack = "".join(state[column, row] or "" for row in range(6, 0, -1))
        if 0 < len(stack) < 6:
            run = len(stack) - len(stack.lstrip(stack[0]))
            score += run - 1 if stack[0] == symbol else 1 - run
    return score


def windows(state: Board, player: int) -> int:
    """Own score minus the opponent's, over the 69 lines of four.

    A line with no enemy disc is worth 2 with two discs and 5 with three. A disc in column 4
    adds 3.
    """
    if _GAME.is_terminal(state):
        return win_loss(state, player)
    mine, theirs = discs(state, player_number(player)), discs(state, 1 - player)
    worth = (0, 0, 2, 5)
    score = 3 * ((mine & COLUMN_BITS[4]).bit_count() - (theirs & COLUMN_BITS[4]).bit_count())
    for line in _LINE_BITS:
        if not line & theirs:
            score += worth[(line & mine).bit_count()]
        elif not line & mine:
            score -= worth[(line & theirs).bit_count()]
    return score
