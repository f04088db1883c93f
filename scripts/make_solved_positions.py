"""Writes the solved Connect 4 positions that `accuracy` reads. The same seed gives the same file.

Run: uv run python scripts/make_solved_positions.py

Each position comes from a random game of its own, which leans toward the centre and never throws
a game away in one move. It is kept when the mover has no four to make or to block, and the moves
that do not lose at once differ in value. No evaluation has a say in the choice.
"""

import random
from pathlib import Path

import advsearch as adv

GAME = adv.Connect4()
COUNT, SEED, DISCS = 1000, 1, range(15, 31)
FILE = Path(adv.__file__).parent / "heuristics" / "connect4_solved.txt"
HEADER = """\
# Solved Connect 4 positions, written by scripts/make_solved_positions.py.
# The moves so far, then what columns 1 to 7 lead to for the mover: Win, Draw, Loss, or - if full.
"""


def can_win(board):
    return any(GAME.winner(child) is not None for _, child in GAME.successors(board))


def safe_moves(board):
    return [move for move, child in GAME.successors(board) if not can_win(child)]


def random_position(rng, discs):
    """The moves of a game with this many discs, in which the mover cannot win at once."""
    moves, board = "", GAME.start
    while len(moves) < discs:
        if safe := safe_moves(board):
            [move] = rng.choices(safe, [4 - abs(column - 4) for column in safe])
            moves, board = moves + str(move), GAME.result(board, move)
        else:
            moves, board = "", GAME.start
    return moves


def solved_positions(count, seed):
    """Pairs of moves and {column: value for the mover}, spread evenly over the disc counts."""
    rng, seen = random.Random(seed), set()
    while len(seen) < count:
        moves = random_position(rng, DISCS[len(seen) % len(DISCS)])
        board = GAME.after(moves)
        safe = safe_moves(board)
        if board in seen or len(safe) < 2:
            continue
        values = {
            move: adv.solve(GAME, child, player=GAME.to_move(board), seconds=3600).value
            for move, child in GAME.successors(board)
        }
        if len({values[move] for move in safe}) > 1:
            seen.add(board)
            yield moves, values


if __name__ == "__main__":
    lines = [
        f"{moves} {''.join('DWL'[values[c]] if c in values else '-' for c in range(1, 8))}\n"
        for moves, values in solved_positions(COUNT, SEED)
    ]
    FILE.write_text(HEADER + "".join(lines), encoding="utf-8", newline="\n")
