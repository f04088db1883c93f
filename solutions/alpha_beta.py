"""A model answer to `alpha_beta`."""

from math import inf


def alpha_beta_max_value(game, state, depth, evaluate, alpha, beta):
    if depth == 0 or game.is_terminal(state):
        return None, evaluate(state)
    best_action, best_value = None, -inf
    for action, child in game.successors(state):
        _, value = alpha_beta_min_value(game, child, depth - 1, evaluate, alpha, beta)
        if value > best_value:
            best_action, best_value = action, value
        alpha = max(alpha, best_value)
        if alpha >= beta:
            break
    return best_action, best_value


def alpha_beta_min_value(game, state, depth, evaluate, alpha, beta):
    if depth == 0 or game.is_terminal(state):
        return None, evaluate(state)
    best_action, best_value = None, inf
    for action, child in game.successors(state):
        _, value = alpha_beta_max_value(game, child, depth - 1, evaluate, alpha, beta)
        if value < best_value:
            best_action, best_value = action, value
        beta = min(beta, best_value)
        if alpha >= beta:
            break
    return best_action, best_value
