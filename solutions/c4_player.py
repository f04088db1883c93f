"""A model answer to `c4_player`."""

from math import inf

from advsearch.course import c4_children, c4_end, other_player


def create_c4_player(eval_fn, depth_cutoff):
    def player_fn(board, symbol):
        def search(board, mover, depth, alpha, beta):
            if depth == 0 or c4_end(board):
                return None, eval_fn(board, mover, symbol)
            is_max = mover == symbol
            best_column = best = None
            for column, child in c4_children(board):
                _, value = search(child, other_player(mover), depth - 1, alpha, beta)
                if best is None or (value > best if is_max else value < best):
                    best_column, best = column, value
                if is_max:
                    alpha = max(alpha, best)
                else:
                    beta = min(beta, best)
                if alpha >= beta:
                    break
            return best_column, best

        return search(board, symbol, depth_cutoff, -inf, inf)[0]

    return player_fn
