"""What a board shows and says: its clickable picture, and its names for sides and moves."""

from collections.abc import Mapping
from typing import Any

from advsearch.drawing.boards import drawn_or_printed, write_on
from advsearch.drawing.shapes import rect
from advsearch.games.connect4 import Board
from advsearch.games.game import AnyGame
from advsearch.games.mancala import MancalaState
from advsearch.games.tictactoe import TicTacToeState


def clickable(game: AnyGame, state: Any, last: Any, values: Mapping[Any, str]) -> dict[str, Any]:
    """The SVG, and a button for each move that has no place on it."""
    picture, legal = drawn_or_printed(state, last=last, choices=True), game.moves(state)
    write_on(picture, values)
    for move, target in picture.targets.items():
        label = target.name + (f", worth {values[move]}" if move in values else "")
        picture.shapes.append(
            rect(
                *target.box,
                rx=10,
                fill="transparent",
                role="button",
                tabindex=0 if move in legal else -1,
                aria_disabled=str(move not in legal).lower(),
                aria_label=label,
                data_move=str(move),
            )
        )
    buttons = [
        (str(move), f"{move}: {values[move]}" if move in values else str(move))
        for move in legal
        if move not in picture.targets
    ]
    return {"svg": picture.svg("group"), "buttons": buttons}


def move_name(state: Any, move: Any) -> str:
    """A pair of numbers says little, so Nim's and Welter's moves are spelt out."""
    target = (
        drawn_or_printed(state, choices=True).targets.get(move) if type(move) is tuple else None
    )
    return f"{move}: {target.name}" if target else str(move)


def why_illegal(game: AnyGame, state: Any, move: str) -> str:
    if game.is_terminal(state):
        return "The game is over. Undo a move, or start a new game."
    if isinstance(state, Board):
        return f"Column {move} is full. Choose another."
    if isinstance(state, TicTacToeState):
        return f"Slot {move} is taken. Choose an empty one."
    if isinstance(state, MancalaState) and move.isdecimal():
        if int(move) // (len(state.pits) // 2) != state.turn:
            return (
                f"Hole {move} is the opponent's. Yours are in the "
                f"{('bottom', 'top')[state.turn]} row."
            )
        return f"Hole {move} is empty. Choose one with stones."
    return f"{move} is not a legal move here."
