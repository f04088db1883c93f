"""Exact values of Connect 4 positions, worked out on the bits that games/connect4.py describes."""

from time import perf_counter

from advsearch.games.connect4 import COLUMN_BITS, Board, discs
from advsearch.search.connect4_bits import CELLS, follow_up, playable_cells, safe_cells, winning_cells
from advsearch.search.common import Path, Search
from advsearch.search.table import OutOfTime

TABLE_SIZE = 1_000_000
_CENTRE_FIRST = {column: COLUMN_BITS[column] for column in (4, 3, 5, 2, 6, 1, 7)}


def solve_connect4(search: Search, deadline: float) -> tuple[float, Path]:
    """The value and a best move of an unfinished position."""
    known: dict[int, tuple[int, int]] = {}  # position -> (lower bound, upper bound)

    def value_of(mine: int, filled: int, dangers: int, alpha: int, beta: int) -> int:
        """The value for the mover, who cannot win at once. `dangers` would win for the other."""
        search.nodes += 1
        safe = safe_cells(filled, dangers)
        if not safe:
            search.leaves += 1
            return 0 if filled == CELLS else -1
        key = mine + filled  # no two positions have the same sum
        lower, upper = known.get(key) or (-1, follow_up(mine, filled, dangers))
        if upper <= alpha or lower >= beta or lower == upper:
            search.leaves += 1
            return lower if lower >= beta else upper
        if perf_counter() > deadline:
            raise OutOfTime
        alpha, beta, best = max(alpha, lower), min(beta, upper), -1
        for _, _, disc, threats in ordered(mine, filled, safe):
            value = -value_of(mine ^ filled, filled | disc, threats, -beta, -max(alpha, best))
            if value > best and (best := value) >= beta:
                break
        if len(known) >= TABLE_SIZE:
            known.clear()
        known[key] = (best if best > alpha else lower, best if best < beta else upper)
        return best

    def ordered(mine: int, filled: int, cells: int) -> list[tuple[int, int, int, int]]:
        """The moves that leave the most threats come first, and then those near the centre."""
        options = []
        for rank, column in enumerate(_CENTRE_FIRST.values()):
            if disc := cells & column:
                threats = winning_cells(mine | disc, filled | disc)
                options.append((-threats.bit_count(), rank, disc, threats))
        return sorted(options)

    def answer(value: int, cells: int) -> tuple[float, Path]:
        column = next(column for column, bits in _CENTRE_FIRST.items() if bits & cells)
        return value if mover == search.player else -value, (column,)

    board: Board = search.root
    mover = search.game.to_move(board)
    mine, theirs = discs(board, mover), discs(board, 1 - mover)
    filled = mine | theirs
    playable = playable_cells(filled)
    search.nodes += 1
    if wins := winning_cells(mine, filled) & playable:
        search.leaves += 1
        return answer(1, wins)
    dangers = winning_cells(theirs, filled)
    safe = safe_cells(filled, dangers)
    # Two yes-or-no questions cost less than one with three answers: is there a win? A draw?
    for goal in (1, 0):
        for _, _, disc, threats in ordered(mine, filled, safe):
            if -value_of(theirs, filled | disc, threats, -goal, 1 - goal) >= goal:
                return answer(goal, disc)
    search.leaves += not safe
    return answer(-1, safe or dangers & playable or playable)
