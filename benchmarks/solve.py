"""Times solve on the shipped Connect 4 positions, beside the search that it uses for any game.

Run: uv run python benchmarks/solve.py
"""

import time
from math import inf
from statistics import median

import advsearch as adv
from advsearch.heuristics.accuracy import solved_positions

BASELINE_POSITIONS, BASELINE_SECONDS = 96, 1


class AnyGame(adv.Connect4):
    """The same rules, but a subclass gets none of solve's knowledge of Connect 4."""


def seconds(game, moves, values, limit=60):
    board, start = game.after(moves), time.process_time()
    try:
        result = adv.solve(game, board, seconds=limit)
    except adv.SearchTooLarge:
        return inf
    assert result.value == values[result.move] == max(values.values())
    return time.process_time() - start


def report(name, times):
    times = sorted(times)
    print(
        f"{name:32} {len(times):5} {median(times) * 1e3:10.2f} "
        f"{times[len(times) * 9 // 10] * 1e3:10.1f} {times[-1] * 1e3:10.1f} {times.count(inf):9}"
    )


def main():
    solved = solved_positions()
    print(f"{'':32} count  median ms     90% ms   worst ms timed out")
    times = {moves: seconds(adv.Connect4(), moves, values) for moves, values in solved.items()}
    for low, high in [(15, 30), (15, 15), (15, 18), (19, 22), (23, 30)]:
        report(f"{low} to {high} discs", [t for m, t in times.items() if low <= len(m) <= high])
    sample = list(solved)[:BASELINE_POSITIONS]
    report("a sample", [times[moves] for moves in sample])
    report(
        f"the same, general search, {BASELINE_SECONDS} s",
        [seconds(AnyGame(), moves, solved[moves], BASELINE_SECONDS) for moves in sample],
    )


if __name__ == "__main__":
    main()
