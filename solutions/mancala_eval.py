"""A model answer to `mancala_eval`."""


def best_mancala_eval(player):
    def evaluate(state):
        sides = state.pits[0:6], state.pits[7:13]
        mine, theirs = sides[player], sides[1 - player]
        lead = state.pits[6 + 7 * player] - state.pits[13 - 7 * player]
        if not any(mine) or not any(theirs):
            return 100 * (lead + sum(mine) - sum(theirs))
        mobility = theirs.count(0) - mine.count(0)
        threat = best_capture(sides[state.turn], sides[1 - state.turn])
        if state.turn != player:
            threat = -threat
        return lead + 0.3 * (sum(mine) - sum(theirs)) + 0.5 * mobility + 0.6 * threat

    return evaluate


def best_capture(own, opposite):
    """The most that one move can capture without going round the board."""
    best = 0
    for hole, stones in enumerate(own):
        last = hole + stones
        if stones and last < 6 and own[last] == 0:
            best = max(best, 1 + opposite[5 - last])
    return best
