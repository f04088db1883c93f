"""A model answer to `c4_eval`, in plain loops."""

from advsearch.course import c4_end

LINES = [
    [(column + i * across, row + i * up) for i in range(4)]
    for column in range(1, 8)
    for row in range(1, 7)
    for across, up in [(1, 0), (0, 1), (1, 1), (1, -1)]
    if column + 3 * across <= 7 and 1 <= row + 3 * up <= 6
]
WORTH = [0, 1, 4, 14]  # of a line that only one player has discs in, by their number


def c4_eval(board, current_player, max_player):
    end = c4_end(board)
    if end:
        return 0 if end == "draw" else 10_000 if end == max_player else -10_000
    score = 0
    for line in LINES:
        discs = [board[cell] for cell in line]
        owners = set(discs) - {None}
        if len(owners) != 1:
            continue
        owner, count = owners.pop(), 4 - discs.count(None)
        worth = WORTH[count]
        if count == 3 and owner == current_player:
            column, row = line[discs.index(None)]
            if row == 1 or board[column, row - 1]:
                worth = 1000  # the player to move wins next
        score += worth if owner == max_player else -worth
    return score
