"""A board to play on."""

import threading
from collections.abc import Callable
from dataclasses import is_dataclass, replace
from typing import Any

import traitlets

from advsearch.arena.players import Player, human, name_of
from advsearch.arena.record import Record, ask, check_player
from advsearch.drawing.boards import drawn_or_printed
from advsearch.drawing.html import table
from advsearch.drawing.results import side_name, verdict
from advsearch.drawing.sowing import sowing
from advsearch.games import Mancala, arguments
from advsearch.games.game import AnyGame
from advsearch.widgets.base import Widget, script, styles
from advsearch.widgets.board_view import clickable, move_name, why_illegal
from advsearch.widgets.opponents import Analysis, sensible_player
from advsearch.widgets.thinking import Thought

_FRAME_SECONDS = 0.16
_PAUSE_SECONDS = 0.5  # before the computer moves, so that a person can follow


class BoardWidget(Widget):
    """`.record` holds the game so far."""

    _esm = script("board")
    _css = styles("board")
    _tree = traitlets.Unicode().tag(sync=True)

    def __init__(self, game: AnyGame, players: list[Player], state: Any, warning: str = "") -> None:
        super().__init__()
        self._game, self._players = game, players
        self._moves: list[Any] = []  # with any that were undone, for redo
        self._states, self._at = [state], 0
        self._turn = 0  # counts changes, so that a click meant for an older position is ignored
        self._paused = self._show_thinking = False
        self._problem = warning  # while there is one, a person may move for the computer
        self._said = self._printed = self._computer_saw = ""
        self._frames: list[str] = []
        self._analysis: Analysis | None = None
        self._thought: Thought | None = None
        self._mutex = threading.RLock()
        with self._mutex:
            self._go_on()

    @property
    def record(self) -> Record:
        with self._mutex:
            moves, states = self._moves[: self._at], self._states[: self._at + 1]
            return Record(self._game, moves, states, self._game.winner(states[-1]))

    @property
    def _state(self) -> Any:
        return self._states[self._at]

    @property
    def _watching(self) -> bool:
        """Do only computers play?"""
        return human not in self._players

    def _is_human(self, at: int) -> bool:
        state = self._states[at]
        return (
            not self._game.is_terminal(state) and self._players[self._game.to_move(state)] is human
        )

    def _receive(self, action: str, **details: Any) -> None:
        with self._mutex:
            super()._receive(action, **details)

    def _on_move(self, move: str, turn: int) -> None:
        if turn != self._turn:
            return
        legal = {str(legal): legal for legal in self._game.moves(self._state)}
        if legal and not (self._is_human(self._at) or self._problem):
            raise ValueError("It is the computer's turn.")
        if move not in legal:
            raise ValueError(why_illegal(self._game, self._state, move))
        self._play(legal[move])

    def _stops(self) -> list[int]:
        """Where undo and redo may land: a person's turns, or any if only computers play."""
        every = range(len(self._states))
        return [i for i in every if self._watching or self._is_human(i) or i == every[-1]]

    def _on_undo(self) -> None:
        self._jump(max((i for i in self._stops() if i < self._at), default=self._at), pause=True)

    def _on_redo(self) -> None:
        self._jump(min((i for i in self._stops() if i > self._at), default=self._at), pause=True)

    def _on_new(self) -> None:
        del self._moves[:], self._states[1:]
        self._jump(0)

    def _on_swap(self) -> None:
        self._players.reverse()
        self._jump(self._at)

    def _on_depth(self, player: int, depth: str) -> None:
        if not depth.isdecimal() or int(depth) < 1:
            raise ValueError("The depth must be a whole number, 1 or more.")
        self._players[player] = replace(self._players[player], depth=int(depth))  # type: ignore[type-var]
        self._jump(self._at, pause=self._paused)

    def _on_thinking(self, show: bool) -> None:
        self._show_thinking, self._analysis, self._tree = show, None, ""
        self._go_on()

    def _on_pause(self) -> None:
        self._paused = not self._paused
        self._go_on()

    def _on_step(self) -> None:
        self._paused, self._problem = self._watching, ""
        self._go_on(step=True)

    def _on_tree(self) -> None:
        def show(html: str) -> None:
            self._tree = html
            self._go_on()

        if self._analysis:
            self._paused = self._watching
            self._think(self._analysis.tree_html, show, "The tree could not be drawn.")
            self._redraw("Drawing the tree…")

    def _jump(self, at: int, pause: bool = False) -> None:
        self._at, self._paused = at, pause and self._watching
        self._said = self._computer_saw = ""
        self._changed()

    def _play(self, move: Any) -> None:
        game, state = self._game, self._state
        self._states[self._at + 1 :] = [game.result(state, move)]
        self._moves[self._at :] = [move]
        self._said = f"{side_name(state, game.to_move(state))} played {move_name(state, move)}."
        if self._analysis and not self._is_human(self._at):
            values = self._analysis.values
            self._computer_saw = table(["Its move", *values], [["Value", *values.values()]])
        if isinstance(game, Mancala):
            frames, happened = sowing(game, state, move)
            self._frames, self._said = [frame.svg() for frame in frames], self._said + happened
        self._at += 1
        self._changed()

    def _changed(self) -> None:
        self._turn += 1
        self._analysis, self._problem, self._tree, self._error = None, "", "", ""
        self._go_on()

    def _go_on(self, step: bool = False) -> None:
        """Drop any search in progress, start the one that is now due, and redraw."""
        game, state = self._game, self._state
        self._drop_thought()
        if game.is_terminal(state):
            return self._redraw(verdict(game, state))
        mover = game.to_move(state)
        player, side = self._players[mover], side_name(state, mover)
        if self._show_thinking and not (self._analysis or self._problem):
            self._think(
                self._analyse, lambda found: self._analysed(found, step), "The search failed."
            )
        elif not (player is human or self._problem) and (step or not self._paused):
            seconds = _PAUSE_SECONDS * (1 + 2 * self._show_thinking) + _FRAME_SECONDS * len(
                self._frames
            )
            failed = f"{name_of(player)} did not move. Move for it, or undo."
            self._think(lambda: ask(player, game, state), self._play, failed, seconds)
        busy = self._thought and player is not human
        self._redraw(
            f"{side} is thinking…"
            if busy
            else f"{side} to move" + (": your turn." if player is human else ".")
        )

    def _analyse(self) -> Analysis:
        game, state = self._game, self._state
        players = self._players[:: -1 if game.to_move(state) else 1]  # the mover's own search first
        searchers = [player for player in players if hasattr(player, "evaluate")]
        model: Any = searchers[0] if searchers else sensible_player(game, state)
        return Analysis(game, state, model.depth, model.evaluate)

    def _analysed(self, analysis: Analysis, step: bool) -> None:
        self._analysis = analysis
        self._go_on(step)

    def _think(
        self, work: Callable[[], Any], then: Callable[[Any], None], failed: str, seconds: float = 0
    ) -> None:
        def done(thought: Thought) -> None:
            with self._mutex:
                if thought is not self._thought:
                    return
                self._thought, self._printed = None, thought.printed or self._printed
                if thought.error:
                    self._problem = f"{failed}\n{thought.error}"
                    return self._go_on()
                try:
                    then(thought.value)
                except Exception as error:  # a student's own game may raise too
                    self._error = f"{type(error).__name__}: {error}"

        self._drop_thought()
        self._thought = Thought(work, done, seconds)
        self._thought.start()

    def _drop_thought(self) -> None:
        if thought := getattr(self, "_thought", None):
            self._thought = None
            thought.drop()

    def _redraw(self, status: str) -> None:
        game, state, stops = self._game, self._state, self._stops()
        last = self._moves[self._at - 1] if self._at else None
        frames, self._frames = self._frames, []
        self._view = {
            **clickable(game, state, last, self._analysis.values if self._analysis else {}),
            "turn": self._turn,
            "played": bool(self._said),
            "frames": frames,
            "frameSeconds": _FRAME_SECONDS,
            "status": status,
            "said": self._said,
            "busy": bool(self._thought),
            "mayMove": self._is_human(self._at) or bool(self._problem),
            "problem": self._problem,
            "printed": self._printed,
            "moves": [str(move) for move in self._moves],
            "at": self._at,
            "undo": stops[0] < self._at,
            "redo": stops[-1] > self._at,
            "watching": self._watching,
            "paused": self._paused,
            "thinking": self._show_thinking,
            "analysis": self._analysis.html() if self._analysis else "",
            "computerSaw": self._computer_saw * self._show_thinking,
            "sides": [
                {
                    "name": (
                        f"{side_name(state, side)}: {'you' if player is human else name_of(player)}"
                    ),
                    "depth": getattr(player, "depth", None) if is_dataclass(player) else None,
                }
                for side, player in enumerate(self._players)
            ],
        }

    def close(self) -> None:
        self._drop_thought()
        super().close()

    def _still(self) -> str:
        return drawn_or_printed(self._state).svg()

    def __repr__(self) -> str:
        return f"{self._state}\n{self._problem}".strip()


def board(
    game: AnyGame, first: Player | None = human, second: Player | None = None, *, state: Any = None
) -> BoardWidget:
    """Play a game in the notebook, from its start or from `state`.

    `first` and `second` are players 0 and 1: adv.human, any function (game, state) -> move, or
    None for a sensible computer player.
    """
    state = arguments.starting_state(game, state)
    players = [sensible_player(game, state) if p is None else p for p in (first, second)]
    for player, name in zip(players, ("first", "second"), strict=True):
        check_player(player, name)
    return BoardWidget(game, players, state)
