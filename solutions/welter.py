"""A model answer to `welter`."""


def w_children(state):
    children = []
    for coin in state:
        others = [other for other in state if other != coin]
        for cell in range(coin):
            if cell not in state:
                children.append(tuple(sorted([*others, cell], reverse=True)))
    return children


def w_end(state):
    return all(coin < len(state) for coin in state)
