"""A Mancala move, one stone at a time."""

from advsearch.drawing.boards import BoardPicture, drawn_or_printed
from advsearch.games.mancala import Mancala, MancalaState


def sowing(game: Mancala, state: MancalaState, hole: int) -> tuple[list[BoardPicture], str]:
    """The pictures between two positions, and a sentence on any capture or extra turn."""
    pits, frames = list(state.pits), []
    pits[hole] = 0
    for pit in game._sown(state, hole):
        pits[pit] += 1
        frames.append(
            drawn_or_printed(MancalaState(tuple(pits), state.turn), last=hole, highlight=[pit])
        )
    frames = frames[-40:]
    after = game.result(state, hole)
    if tuple(pits) == after.pits:
        return frames, " The last stone fell in the store: move again." * (after.turn == state.turn)
    opposite = 2 * game.holes - pit
    taken = drawn_or_printed(
        MancalaState(tuple(pits), state.turn), last=hole, highlight=[pit, opposite]
    )
    said = (
        f" The last stone fell in empty hole {pit}: a capture of {pits[opposite] + 1}, with "
        f"hole {opposite}."
    )
    return [*frames, *[taken] * 4], said
