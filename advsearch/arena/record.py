"""One game between two players, and its record."""

from dataclasses import dataclass
from itertools import accumulate
from types import FunctionType
from typing import Any

from advsearch.arena.players import Player, name_of
from advsearch.games import arguments
from advsearch.games.game import AnyGame, IllegalMove, legal_move

MAX_MOVES = 100_000


@dataclass(frozen=True)
class Record:
    """A played game. `states` holds the first position and the one after each move."""

    game: AnyGame
    moves: list[Any]
    states: list[Any]
    winner: int | None

    def __str__(self) -> str:
        parts = [f"{self.game!r:.200}\n{self.states[0]}"]
        for number, move in enumerate(self.moves, 1):
            mover = self.game.to_move(self.states[number - 1])
            parts.append(f"Move {number}: player {mover} plays {move}\n{self.states[number]}")
        return "\n\n".join([*parts, outcome(self)])

    def __repr__(self) -> str:
        return f"Record({self.game!r:.200}, moves={self.moves}, winner={self.winner})"


def record_from_start(game: AnyGame, moves: list[Any], winner: int | None) -> Record:
    """The record of stored moves. The winner is given, as a forfeit leaves the game unfinished."""
    return Record(game, moves, list(accumulate(moves, game.result, initial=game.start)), winner)


def check_length(moves: list[Any]) -> None:
    if len(moves) >= MAX_MOVES:
        raise ValueError(f"No end after {MAX_MOVES:,} moves. Check that the game always ends.")


def outcome(record: Record) -> str:
    if record.winner is not None:
        return f"Player {record.winner} wins."
    return "A draw." if record.game.is_terminal(record.states[-1]) else "The game is not over."


def check_player(player: Any, name: str) -> None:
    arguments.function(player, name, "(game, state)")
    if isinstance(player, FunctionType) and player.__code__.co_varnames[:2] == ("board", "symbol"):
        raise TypeError(
            f"{name} takes (board, symbol). Wrap it: from_c4_player({name_of(player)})."
        )
    if name_of(player) in ("random_player", "minimax_player", "alphabeta_player") and (
        player.__module__.startswith("advsearch.")
    ):
        raise TypeError(f"{name_of(player)} makes a player. Call it: {name_of(player)}(4).")


def ask(player: Player, game: AnyGame, state: Any) -> Any:
    """The player's move, which must be legal."""
    move = player(game, state)
    try:
        return legal_move(game, state, move)
    except IllegalMove as error:
        raise IllegalMove(
            f"Player {game.to_move(state)}, {name_of(player)}, must return one of "
            f"game.moves(state). {error} The position was:\n{state}"
        ) from None


def play(game: AnyGame, first: Player, second: Player, *, state: Any = None) -> Record:
    """Play one game. `first` is player 0 and `second` is player 1, whoever is to move."""
    moves: list[Any] = []
    states = [state := arguments.starting_state(game, state)]
    check_player(first, "first")
    check_player(second, "second")
    while not game.is_terminal(state):
        check_length(moves)
        moves.append(ask((first, second)[game.to_move(state)], game, state))
        states.append(state := game.result(state, moves[-1]))
    return Record(game, moves, states, game.winner(state))
