"""Evaluations of a Connect 4 board for player 0 (X) or 1 (O), and detectors to build more from.

A detector returns the cells that it counted, so len() gives the count and a board can show them.
Its player may also be "X" or "O".
"""

from advsearch.games.arguments import player_number, whole_number
from advsearch.games.connect4 import BIT, COLUMN_BITS, COLUMNS, LINES, Board, Cell, Connect4, discs
from advsearch.heuristics.connect4_strong import strong
from advsearch.search.connect4_bits import CELLS, EVEN_ROWS, ODD_ROWS, playable_cells, winning_cells

__all__ = [
    "centre_discs",
    "columns",
    "even_threats",
    "odd_threats",
    "open_columns",
    "open_diagonals",
    "open_lines",
    "open_rows",
    "playable_threats",
    "strong",
    "threats",
    "win_loss",
    "windows",
]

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


def open_columns(state: Board, player: int | str, length: int) -> list[tuple[Cell, ...]]:
    """Upright runs of exactly `length` of the player's discs, with an empty cell on top."""
    return _runs(state, player, length, 0, 1)


def open_rows(state: Board, player: int | str, length: int) -> list[tuple[Cell, ...]]:
    """Level runs of exactly `length` of the player's discs, with an empty cell at an end."""
    return _runs(state, player, length, 1, 0)


def open_diagonals(state: Board, player: int | str, length: int) -> list[tuple[Cell, ...]]:
    """Slanting runs of exactly `length` of the player's discs, with an empty cell at an end."""
    return _runs(state, player, length, 1, 1) + _runs(state, player, length, 1, -1)


def open_lines(state: Board, player: int | str, count: int) -> list[tuple[Cell, ...]]:
    """Those of the 69 lines of four that hold `count` of the player's discs and no enemy disc."""
    own, filled = _bits(state, player)
    count, enemy = whole_number(count, "count"), filled ^ own
    pairs = zip(LINES, _LINE_BITS, strict=True)
    return [line for line, bits in pairs if not bits & enemy and (bits & own).bit_count() == count]


def threats(state: Board, player: int | str) -> list[Cell]:
    """The empty cells that would give the player four in a row."""
    return _cells(winning_cells(*_bits(state, player)))


def playable_threats(state: Board, player: int | str) -> list[Cell]:
    """The threats that a disc can reach at once."""
    own, filled = _bits(state, player)
    return _cells(winning_cells(own, filled) & playable_cells(filled))


def odd_threats(state: Board, player: int | str) -> list[Cell]:
    """The threats in rows 1, 3 and 5. As the board fills, these cells tend to fall to X."""
    return _cells(winning_cells(*_bits(state, player)) & ODD_ROWS)


def even_threats(state: Board, player: int | str) -> list[Cell]:
    """The threats in rows 2, 4 and 6. As the board fills, these cells tend to fall to O."""
    return _cells(winning_cells(*_bits(state, player)) & EVEN_ROWS)


def centre_discs(state: Board, player: int | str) -> list[Cell]:
    """The player's discs in column 4."""
    return _cells(_bits(state, player)[0] & COLUMN_BITS[4])


def _bits(state: Board, player: int | str) -> tuple[int, int]:
    """The player's discs, and all the discs."""
    number = player_number(0 if player == "X" else 1 if player == "O" else player)
    return discs(state, number), discs(state, 0) | discs(state, 1)


def _cells(bits: int) -> list[Cell]:
    return [cell for cell, bit in BIT.items() if bit & bits] if bits else []


def _runs(
    state: Board, player: int | str, length: int, across: int, up: int
) -> list[tuple[Cell, ...]]:
    own, filled = _bits(state, player)
    length, step = whole_number(length, "length", least=1), 7 * across + up
    empty = CELLS ^ filled
    # Each test is shifted back to the run's first cell.
    firsts = ~(own << step | own >> length * step) & (empty << step | empty >> length * step)
    for i in range(length):
        firsts &= own >> i * step
    return [tuple((c + i * across, r + i * up) for i in range(length)) for c, r in _cells(firsts)]
