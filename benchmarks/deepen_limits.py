"""Measures how late deepen returns, and the process's peak memory during a long run.

Run: uv run python benchmarks/deepen_limits.py [seconds for each long run, by default 60]
"""

import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait

import psutil

import advsearch as adv
from advsearch.heuristics import connect4, mancala

CASES = [(adv.Connect4(), connect4.windows), (adv.Mancala(), mancala.difference)]


def lateness(game, evaluate, seconds):
    start = time.perf_counter()
    result = adv.deepen(game, seconds=seconds, evaluate=evaluate)
    return (time.perf_counter() - start) / seconds - 1, result


def megabytes():
    return psutil.Process().memory_info().rss / 1e6


def main(long_run):
    for game, evaluate in CASES:
        for seconds, runs in [(0.01, 20), (0.1, 20), (1, 5), (10, 1)]:
            worst = max(lateness(game, evaluate, seconds)[0] for _ in range(runs))
            print(f"{game} {seconds:5} s: at most {worst:.1%} late in {runs} runs")
    for game, evaluate in [*CASES, (adv.Mancala(holes=100), mancala.difference)]:
        before = peak = megabytes()
        with ThreadPoolExecutor() as pool:
            run = pool.submit(lateness, game, evaluate, long_run)
            while wait([run], timeout=0.05).not_done:
                peak = max(peak, megabytes())
        late, result = run.result()
        print(
            f"{game} {long_run} s: depth {result.depth}, {result.nodes:,} nodes, {late:.1%} late, "
            f"peak {peak:.0f} MB ({before:.0f} MB before)"
        )


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 60)
