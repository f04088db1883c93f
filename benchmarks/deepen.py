"""Times deepen beside alphabeta: Connect 4 at depth 9 with `windows`. Takes a few minutes.

Run: uv run python benchmarks/deepen.py
"""

import random
import time
from statistics import median

import advsearch as adv
from advsearch.heuristics.connect4 import windows

GAME, DEPTH, SEED = adv.Connect4(), 9, 1


def positions():
    """The start, and unfinished random games of 1 to 11 moves."""
    rng = random.Random(SEED)
    for length in range(12):
        moves = ""
        while len(moves) < length:
            children = GAME.successors(GAME.after(moves))
            moves += str(rng.choice([move for move, child in children if GAME.moves(child)]))
        yield moves


def timed(search, board):
    start = time.process_time()
    result = search(GAME, board, depth=DEPTH, evaluate=windows)
    return result, time.process_time() - start


def main():
    print(f"{'position':12} {'value':>6} {'alphabeta':>20} {'deepen':>20} {'ratio':>6}")
    times = []
    for moves in positions():
        board = GAME.after(moves)
        (plain, slow), (deep, fast) = timed(adv.alphabeta, board), timed(adv.deepen, board)
        assert plain.value == deep.value
        times.append((slow, fast))
        print(
            f"{moves or '(start)':12} {deep.value:6} {plain.nodes:11,} {slow:6.2f} s "
            f"{deep.nodes:11,} {fast:6.3f} s {slow / fast:6.1f}"
        )
    slow, fast = map(sum, zip(*times, strict=True))
    middle = median(slow / fast for slow, fast in times)
    print(f"In all {slow:.1f} s against {fast:.2f} s: {slow / fast:.1f} times; median {middle:.1f}")


if __name__ == "__main__":
    main()
