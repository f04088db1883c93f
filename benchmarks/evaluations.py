"""Measures both `strong` evaluations at depth 4, each beside the next best. Takes a few minutes.

Run: uv run python benchmarks/evaluations.py
"""

import time

import advsearch as adv
from advsearch.heuristics import connect4, mancala

DEPTH, GAMES, SEED = 4, 400, 1


def mistakes():
    counts = {}
    for evaluate in (connect4.win_loss, connect4.columns, connect4.windows, connect4.strong):
        start = time.process_time()
        report = adv.accuracy(evaluate, DEPTH)
        counts[evaluate] = len(report.blunders)
        print(
            f"{evaluate.__name__:9} {counts[evaluate]:4} mistakes in {report.total} positions, "
            f"{time.process_time() - start:.1f} s"
        )
    print(f"strong makes {counts[connect4.strong] / counts[connect4.windows]:.1%} of windows'")


def matches(game, pairs, games=GAMES, openings=None):
    for pair in pairs:
        a, b = (adv.alphabeta_player(DEPTH, evaluate) for evaluate in pair)
        print(
            adv.match(game, a, b, games=games, openings=openings, seed=SEED, progress=False),
            flush=True,
        )


if __name__ == "__main__":
    mistakes()
    for weak in (connect4.win_loss, connect4.columns):
        matches(adv.Connect4(), [(connect4.strong, weak), (connect4.windows, weak)])
    matches(adv.Connect4(), [(connect4.strong, connect4.windows)])
    # Mancala has few openings, so all of them are played, and the score is no sample.
    every = adv.trace(adv.Mancala(), depth=4, prune=False).evaluated
    pairs = [(mancala.strong, mancala.store), (mancala.difference, mancala.store)]
    matches(adv.Mancala(), [*pairs, (mancala.strong, mancala.difference)], 2 * len(every), every)
