"""Measures both `strong` evaluations at depth 4, each beside the next best. Takes a few minutes.

Run: uv run python benchmarks/evaluations.py
"""

import time

import advsearch as adv
from advsearch.arena.openings import random_openings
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


def matches(game, pairs, **options):
    for pair in pairs:
        a, b = (adv.alphabeta_player(DEPTH, evaluate) for evaluate in pair)
        print(adv.match(game, a, b, games=GAMES, seed=SEED, progress=False, **options), flush=True)


def matches_from_open_positions():
    """Some random openings are lost within the search's depth, whatever the evaluation."""
    game = adv.Connect4()
    drawn = random_openings(game, GAMES // 2, SEED)
    kept = [m for m in drawn if adv.alphabeta(game, game.after(m), depth=DEPTH).value == 0]
    print(f"Without the {len(drawn) - len(kept)} openings that hold a win in {DEPTH} moves:")
    pairs = [(connect4.strong, weak) for weak in (connect4.win_loss, connect4.columns)]
    matches(game, pairs, openings=kept)


if __name__ == "__main__":
    mistakes()
    for weak in (connect4.win_loss, connect4.columns):
        matches(adv.Connect4(), [(connect4.strong, weak), (connect4.windows, weak)])
    matches(adv.Connect4(), [(connect4.strong, connect4.windows)])
    matches_from_open_positions()
    matches(adv.Mancala(), [(mancala.strong, mancala.store), (mancala.difference, mancala.store)])
    matches(adv.Mancala(), [(mancala.strong, mancala.difference)])
