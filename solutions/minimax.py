"""A model answer to `minimax`."""


def minimax(start_state, get_children, game_end):
    def max_value(node):
        if game_end(node[0]):
            return -1, node
        results = [min_value((child, node)) for child in get_children(node[0])]
        return max(results, key=lambda result: result[0])

    def min_value(node):
        if game_end(node[0]):
            return 1, node
        results = [max_value((child, node)) for child in get_children(node[0])]
        return min(results, key=lambda result: result[0])

    return max_value((start_state, None))
