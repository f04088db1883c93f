"""Connect 4, on 7 columns and 6 rows. X is player 0.

A set of cells is stored as the bits of one integer. Each column takes seven bits, bottom row
first; the seventh stays empty, so that a line cannot wrap from one column into the next.
"""

from collections.abc import Iterable
from itertools import product
from typing import Any

from advsearch.games.game import Game, illegal

COLUMNS = range(1, 8)
ROWS = range(1, 7)
Cell = tuple[int, int]  # (column, row)

BIT = {(column, row): 1 << (7 * column + row - 8) for column in COLUMNS for row in ROWS}
COLUMN_BITS = {column: sum(BIT[column, row] for row in ROWS) for column in COLUMNS}
LINES = tuple(  # the 69 ways to get four in a row
    tuple((column + i * across, row + i * up) for i in range(4))
    for column, row in BIT
    for across, up in ((0, 1), (1, 0), (1, 1), (1, -1))
    if (column + 3 * across, row + 3 * up) in BIT
)

BOTTOM = sum(BIT[column, 1] for column in COLUMNS)
_TOP_ROW = sum(BIT[column, 6] for column in COLUMNS)
_OPEN_COLUMNS = {  # the filled cells of the top row -> the legal moves
    sum(tops): [column for column, top in zip(COLUMNS, tops, strict=True) if not top]
    for tops in product(*((0, BIT[column, 6]) for column in COLUMNS))
}


class Board:
    """board[column, row] is "X", "O" or None. Both count from 1, and row 1 is the bottom."""

    __slots__ = ("_waiting", "_filled", "_turn", "_winner")

    def __init__(self, waiting: int, filled: int, turn: int, winner: int | None) -> None:
        self._waiting = waiting  # the discs of the player who is not to move
        self._filled = filled
        self._turn = turn
        self._winner = winner

    def _drop(self, column: int) -> "Board":
        filled = self._filled
        try:
            disc = (filled + BOTTOM) & COLUMN_BITS[column]  # the carry finds the free cell
        except (KeyError, TypeError):
            disc = 0
        if not disc or self._winner is not None:
            raise illegal(column, Connect4().moves(self))
        mine = (filled ^ self._waiting) | disc
        # Shifts of 1, 7, 6 and 8 bits step along a column, a row and the two diagonals.
        won = (
            (pairs := mine & (mine >> 1)) & (pairs >> 2)
            or (pairs := mine & (mine >> 7)) & (pairs >> 14)
            or (pairs := mine & (mine >> 6)) & (pairs >> 12)
            or (pairs := mine & (mine >> 8)) & (pairs >> 16)
        )
        return Board(mine, filled | disc, 1 - self._turn, self._turn if won else None)

    def __getitem__(self, cell: Cell) -> str | None:
        try:
            bit = BIT[cell]
        except (KeyError, TypeError):
            raise IndexError(
                f"{cell!r} is off the board. Write board[column, row], with a column from 1 to 7 "
                "and a row from 1 (the bottom) to 6."
            ) from None
        if not self._filled & bit:
            return None
        return "XO"[1 - self._turn if self._waiting & bit else self._turn]

    def __iter__(self) -> Any:
        raise TypeError("Loop over columns 1 to 7 and rows 1 to 6, and read board[column, row].")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Board):
            return NotImplemented
        return self._waiting == other._waiting and self._filled == other._filled

    def __hash__(self) -> int:
        return hash((self._waiting, self._filled))

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self._waiting, self._filled, self._turn, self._winner)

    def __deepcopy__(self, memo: object = None) -> "Board":
        return self  # a board never changes

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        rows = [" ".join(self[column, row] or "." for column in COLUMNS) for row in ROWS]
        return "\n".join([*reversed(rows), " ".join(map(str, COLUMNS))])


def discs(board: Board, player: int) -> int:
    """The bits of one player's discs."""
    return board._filled ^ board._waiting if player == board._turn else board._waiting


def read_columns(digits: str) -> list[Any]:
    """The moves in "4453". Anything but a digit is kept, so that its error can name it."""
    return [int(c) if c.isdecimal() else c for c in "".join(digits.split()) if c != ","]


class Connect4(Game[Board, int]):
    """A move is a column, 1 to 7. Four in a row, a column or a diagonal wins."""

    start = Board(0, 0, 0, None)

    def to_move(self, state: Board) -> int:
        return state._turn

    def moves(self, state: Board) -> list[int]:
        return _OPEN_COLUMNS[state._filled & _TOP_ROW].copy() if state._winner is None else []

    def result(self, state: Board, move: int) -> Board:
        return state._drop(move)

    def winner(self, state: Board) -> int | None:
        return state._winner

    def after(self, moves: Iterable[int] | str) -> Board:
        """The board after these moves, which may be digits in a string: after("4453")."""
        return super().after(read_columns(moves) if isinstance(moves, str) else moves)
