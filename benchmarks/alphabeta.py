"""Times alphabeta beside OpenSpiel's Python alpha_beta_search, and measures its memory.

Run: uv run --group benchmarks python benchmarks/alphabeta.py
"""

import time
import tracemalloc

import pyspiel
from open_spiel.python.algorithms.minimax import alpha_beta_search

import advsearch as adv
from advsearch.heuristics.connect4 import win_loss

POSITIONS = ["", "32751571231557", "335662333565", "2416615552", "274552224131661"]
DEPTH, REPEATS = 7, 15
OURS, THEIRS = adv.Connect4(), pyspiel.load_game("connect_four")


def their_state(moves):
    state = THEIRS.new_initial_state()
    for column in moves:
        state.apply_action(int(column) - 1)
    return state


def their_search(state):
    return alpha_beta_search(THEIRS, state, value_function=lambda _: 0, maximum_depth=DEPTH)


class Logged:
    """An OpenSpiel state that notes the path of each node that the search makes."""

    def __init__(self, state, path, log):
        self.state, self.path, self.log = state, path, log

    def clone(self):
        return Logged(self.state.clone(), self.path, self.log)

    def apply_action(self, action):
        self.state.apply_action(action)
        self.path += (action + 1,)
        self.log.append(self.path)

    def __getattr__(self, name):
        return getattr(self.state, name)


def seconds(function, *args, **options):
    start = time.process_time()
    function(*args, **options)
    return time.process_time() - start


def main():
    print(f"{'position':16} {'nodes':>6} {'ours ms':>8} {'peer ms':>8} {'ratio':>6}")
    our_total = their_total = 0
    for moves in POSITIONS:
        board, state, log = OURS.after(moves), their_state(moves), [()]
        options = {"depth": DEPTH, "evaluate": win_loss}
        their_search(Logged(state, (), log))
        assert log == adv.trace(OURS, board, **options).visited, "different nodes were visited"
        assert len(log) == adv.alphabeta(OURS, board, **options).nodes
        runs = [
            (seconds(adv.alphabeta, OURS, board, **options), seconds(their_search, state))
            for _ in range(REPEATS)
        ]
        ours, theirs = map(min, zip(*runs, strict=True))
        our_total, their_total = our_total + ours, their_total + theirs
        times = f"{ours * 1e3:8.1f} {theirs * 1e3:8.1f} {theirs / ours:6.2f}"
        print(f"{moves or '(start)':16} {len(log):6} {times}")
    print(f"All five: {their_total / our_total:.2f} times OpenSpiel's speed, on the same nodes")
    for depth in (5, 7, 9):
        tracemalloc.start()
        nodes = adv.alphabeta(OURS, depth=depth, evaluate=win_loss).nodes
        print(f"depth {depth}: {nodes:,} nodes, peak {tracemalloc.get_traced_memory()[1]:,} bytes")
        tracemalloc.stop()


if __name__ == "__main__":
    main()
