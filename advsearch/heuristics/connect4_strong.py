"""The library's best Connect 4 evaluation. It knows who will be forced to play where."""

from operator import mul

from advsearch.games.arguments import player_number
from advsearch.games.connect4 import BOTTOM, COLUMN_BITS, Board, Connect4, discs
from advsearch.search import connect4_bits as bits
from advsearch.search.connect4_bits import CELLS, EVEN_ROWS, ODD_ROWS

_GAME = Connect4()
_SURE = 900
# For X and for O, in the order of _features. They were fitted to solved positions.
_WEIGHTS = (
    (23, 5, 2, 15, 13, 2, 3, 6, 14, -6, 5, 4, 1, 2),
    (8, 72, 18, 10, 7, 3, 4, 2, -5, 21, 6, 6, 4, 3),
)


def strong(state: Board, player: int) -> int:
    """±1000 when the game is won, ±900 or more when the result is certain, else an estimate.

    It plays out forced moves and looks for one move that settles the game, and then weighs
    threats and open lines by the rows that they need.
    """
    player, mover = player_number(player), _GAME.to_move(state)
    if (winner := _GAME.winner(state)) is not None:
        return 1000 if winner == player else -1000
    score = _for_mover(discs(state, mover), discs(state, 1 - mover), mover)
    return score if mover == player else -score


def _for_mover(mine: int, theirs: int, mover: int) -> int:
    filled = mine | theirs
    threats, dangers = bits.winning_cells(mine, filled), bits.winning_cells(theirs, filled)
    sure = _SURE + 42 - filled.bit_count()  # win early, lose late
    if threats & bits.playable_cells(filled):
        return sure
    safe = bits.safe_cells(filled, dangers)
    if not safe:
        return 0 if filled == CELLS else -sure
    if safe.bit_count() == 1:  # a forced move is as good as played
        return -_for_mover(theirs, mine | safe, 1 - mover)
    most = bits.follow_up(mine, filled, dangers)
    if most < 0:
        return -sure
    if any(_wins(mine | disc, theirs) for cells in COLUMN_BITS.values() if (disc := safe & cells)):
        return sure - 2
    score = sum(map(mul, _WEIGHTS[mover], _features(mine, filled, threats, dangers, mover)))
    other = _features(theirs, filled, dangers, threats, 1 - mover)
    score -= sum(map(mul, _WEIGHTS[1 - mover], other))
    turn = 11 if mover else 62 if most else 27  # what it is worth to be the one to move
    return max(1 - _SURE, min(_SURE - 1, score + turn))


def _wins(mine: int, theirs: int) -> bool:
    """Have the discs that just moved won, by a threat with no answer or by following up?"""
    filled = mine | theirs
    threats = bits.winning_cells(mine, filled)
    return not bits.safe_cells(filled, threats) or bits.follow_up(theirs, filled, threats) < 0


def _features(own: int, filled: int, threats: int, dangers: int, player: int) -> tuple[int, ...]:
    # The game ends before play gets past a shared threat, or X gets past O's even threat.
    ends = dangers & (threats if player else threats | EVEN_ROWS)
    live = CELLS & ~(filled | dangers << 1 | bits.and_above(ends << 1 & CELLS))
    playable, near = bits.playable_cells(filled), threats & live
    odd_columns = (bits.and_above(near & ODD_ROWS) & BOTTOM << 5).bit_count()
    ones, twos, growth = _lines(own, live)
    odd_ones, odd_twos, _ = _lines(own, live & (ODD_ROWS | playable))
    return (
        odd_columns > 0,  # an odd threat
        odd_columns > 1,  # odd threats in two columns
        near & EVEN_ROWS > 0,  # an even threat
        near & threats >> 1 > 0,  # one threat on top of another
        (growth & ~threats & (near << 1 | near >> 1)).bit_count(),  # the makings of that
        ones,  # lines begun
        twos,  # lines half done
        odd_ones,  # lines begun that need only odd rows
        odd_twos > 0,  # such a line half done
        bits.has_four(own | live & EVEN_ROWS),  # a line that needs only even rows
        (own & own << 1 & playable >> 1 & ~(BOTTOM << 4)).bit_count(),  # upright twos with room
        (growth & playable).bit_count(),  # moves that make a threat
        (own & COLUMN_BITS[4]).bit_count(),  # discs in the centre column
        (own & (BOTTOM << 2 | BOTTOM << 3)).bit_count(),  # discs in the middle rows
    )


def _lines(own: int, empty: int) -> tuple[int, int, int]:
    """Count the rows and diagonals of four, within these cells, that hold a disc and two discs.

    The third number is the empty cells of the latter.
    """
    ones = twos = cells = 0
    room = own | empty
    for step in (6, 7, 8):
        pairs, either, both = room & room >> step, own | own >> step, own & own >> step
        starts = pairs & pairs >> 2 * step & (either | either >> 2 * step)
        ones += starts.bit_count()
        starts &= both | both >> 2 * step | either & either >> 2 * step
        twos += starts.bit_count()
        cells |= starts | starts << step | starts << 2 * step | starts << 3 * step
    return ones, twos, cells & empty
