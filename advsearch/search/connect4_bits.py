"""What can be read off a Connect 4 board at a glance. Each set of cells is the bits of an integer.

A shift by 1 steps up a column, by 7 along a row, and by 6 or 8 along a diagonal.
"""

from advsearch.games.connect4 import BIT, BOTTOM, COLUMN_BITS

CELLS = sum(BIT.values())
ODD_ROWS = BOTTOM | BOTTOM << 2 | BOTTOM << 4
EVEN_ROWS = ODD_ROWS << 1


def playable_cells(filled: int) -> int:
    """The lowest empty cell of each column."""
    return (filled + BOTTOM) & CELLS


def winning_cells(own: int, filled: int) -> int:
    """The empty cells that would give these discs four in a row."""
    cells = own << 1 & own << 2 & own << 3
    for step in (6, 7, 8):
        before, after = own << step, own >> step
        cells |= before & before << step & (after | own << 3 * step)
        cells |= after & after >> step & (before | own >> 3 * step)
    return cells & (CELLS ^ filled)


def safe_cells(filled: int, dangers: int) -> int:
    """Where the mover can play and not lose at once to a disc in one of the `dangers`."""
    cells = (filled + BOTTOM) & CELLS
    if blocks := cells & dangers:
        cells = blocks if blocks.bit_count() == 1 else 0
    return cells & ~(dangers >> 1)


def has_four(own: int) -> bool:
    for step in (7, 6, 8, 1):
        pairs = own & own >> step
        if pairs & pairs >> 2 * step:
            return True
    return False


def and_above(cells: int) -> int:
    """These cells and all that lie above them."""
    guards = BOTTOM << 6
    return (cells | ~((cells | guards) - BOTTOM)) & CELLS


def follow_up(mine: int, filled: int, dangers: int) -> int:
    """The most that the mover can get (1, 0 or -1) if the opponent answers on top of each disc.

    That gives the opponent the even rows. Columns with an odd number of empty cells are paired
    off: a disc in one is answered in the other. When X is to move, they always pair off exactly.
    """
    empty, playable = CELLS ^ filled, playable_cells(filled)
    yielded = empty & (ODD_ROWS | playable)
    claimed = empty ^ yielded
    reachable = yielded & ~and_above(dangers & claimed)
    if filled.bit_count() % 2 == 0:
        return 1 if has_four(mine | reachable) else -1 if has_four(mine ^ filled | claimed) else 0
    # With O to move, one column is left over. In it X gets the odd rows, and may win there.
    if threats := dangers & ODD_ROWS & ~playable:
        below = empty & (EVEN_ROWS | playable) & ~and_above(threats)
        for column in COLUMN_BITS.values():
            if threats & column and not has_four(mine | reachable & ~column | below & column):
                return -1
    return 1
