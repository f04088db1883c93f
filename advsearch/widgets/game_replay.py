"""Steps through a played game."""

from collections.abc import Mapping
from typing import Any

from advsearch.arena.players import name_of
from advsearch.arena.record import Record
from advsearch.drawing.boards import drawn_or_printed, write_on
from advsearch.drawing.plots import evaluation_plot
from advsearch.drawing.results import side_name, verdict
from advsearch.search.common import Evaluate, Search, SearchTooLarge
from advsearch.search.plain import alphabeta
from advsearch.search.visits import number_text
from advsearch.widgets.base import Widget, script, styles
from advsearch.widgets.opponents import usual_evaluation


class GameReplay(Widget):
    _esm = script("stepper", "game_replay")
    _css = styles("board")

    def __init__(
        self,
        record: Record,
        notes: Mapping[int, object],
        values: Mapping[int, Mapping[Any, float]],
        evaluate: Evaluate | None,
    ) -> None:
        numbers = range(len(record.states))
        for given in notes, values:
            if not isinstance(given, Mapping) or not all(number in numbers for number in given):
                raise ValueError(
                    f'notes and values are keyed by move number, 0 to {numbers[-1]}: {{3: "Why?"}}.'
                )
        super().__init__()
        self._record, game, frames = record, record.game, []
        scores, title = _scores(record, evaluate)
        for number, (move, state) in enumerate(
            zip([None, *record.moves], record.states, strict=True)
        ):
            picture = drawn_or_printed(state, last=move)
            write_on(
                picture, {m: number_text(value) for m, value in values.get(number, {}).items()}
            )
            mover = side_name(state, game.to_move(record.states[number - 1]))
            said = f"Move {number}: {mover} plays {move}." if number else "The start."
            frames.append(
                {
                    "svg": picture.svg(),
                    "said": f"{said} {verdict(game, state)}" if game.is_terminal(state) else said,
                    "note": str(notes.get(number, "")),
                    "score": f"This position scores {number_text(scores[number])}.",
                }
            )
        self._view = {"frames": frames, "plot": evaluation_plot(scores, title).svg()}

    def _still(self) -> str:
        return str(self._view["frames"][-1]["svg"])

    def __repr__(self) -> str:
        return f"A replay of {self._record!r}"


def _scores(record: Record, evaluate: Evaluate | None) -> tuple[list[float], str]:
    """Each position's worth to player 0. A game with no evaluation is searched, if it is small."""
    game, side = record.game, side_name(record.states[0], 0)
    evaluate = evaluate or usual_evaluation(record.states[0])
    if evaluate is None:
        try:
            values = [alphabeta(game, s, player=0, max_nodes=20_000).value for s in record.states]
            return values, f"The value for {side}, under perfect play"
        except SearchTooLarge:
            evaluate = game.utility
    score = Search(game, None, None, evaluate, 0).score
    return [
        score(state) for state in record.states
    ], f"The score for {side}, by {name_of(evaluate)}"
