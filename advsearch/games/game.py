"""The interface that every search, picture and match works with."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Generic, TypeVar

State = TypeVar("State")
Move = TypeVar("Move")


class IllegalMove(ValueError):
    """A move that the rules do not allow in this position."""


class Game(ABC, Generic[State, Move]):
    """The rules of a game for two players, 0 and 1.

    Set `start` and write the four abstract methods. A state is an immutable value, such as a
    tuple: `result` makes a new one and never changes the old.
    """

    start: State

    @abstractmethod
    def to_move(self, state: State) -> int:
        """Whose turn it is: 0 or 1."""

    @abstractmethod
    def moves(self, state: State) -> list[Move]:
        """The legal moves, in a fixed order. There are none exactly when the game is over."""

    @abstractmethod
    def result(self, state: State, move: Move) -> State:
        """The state after a move."""

    @abstractmethod
    def winner(self, state: State) -> int | None:
        """0 or 1, or None for a draw or an unfinished game."""

    def successors(self, state: State) -> list[tuple[Move, State]]:
        """Each legal move, paired with the state that it leads to."""
        return [(move, self.result(state, move)) for move in self.moves(state)]

    def is_terminal(self, state: State) -> bool:
        """Is the game over?"""
        return not self.moves(state)

    def utility(self, state: State, player: int) -> float:
        """1 if the player has won, -1 if they have lost, else 0."""
        winner = self.winner(state)
        return 0 if winner is None else 1 if winner == player else -1

    def max_player(self, state: State) -> int:
        """Who plays MAX in a search that starts here."""
        return self.to_move(state)

    def after(self, moves: Iterable[Move]) -> State:
        """The state that these moves reach from the start."""
        state = self.start
        for move in moves:
            state = self.result(state, legal_move(self, state, move))
        return state

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


AnyGame = Game[Any, Any]


def illegal(move: object, legal: Iterable[object]) -> IllegalMove:
    """The error for a move that is not among the legal ones."""
    choices = ", ".join(map(repr, legal))
    advice = f"The legal moves are {choices}." if choices else "The game is over."
    return IllegalMove(f"{move!r} is not a legal move here. {advice}")


def legal_move(game: Game[State, Move], state: State, move: object) -> Move:
    """The game's own spelling of a move, so that 4.0 becomes 4 and [0, 1] becomes (0, 1)."""
    moves = game.moves(state)
    for legal in moves:
        if legal == move or (isinstance(move, list) and legal == tuple(move)):
            return legal
    raise illegal(move, moves)
