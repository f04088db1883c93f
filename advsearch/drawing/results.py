"""Words and HTML for games, matches and what the evaluation lab finds."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from advsearch.arena.matches import Match
from advsearch.arena.record import Record
from advsearch.arena.tournaments import MAX_COLUMNS, Tournament
from advsearch.drawing.boards import drawn_or_printed, write_on
from advsearch.drawing.html import side_by_side, styled, table
from advsearch.drawing.plots import match_plot
from advsearch.drawing.shapes import Picture, group, safe
from advsearch.games.connect4 import BIT, Board, Connect4
from advsearch.games.game import AnyGame
from advsearch.games.mancala import MancalaState
from advsearch.games.tictactoe import TicTacToeState
from advsearch.heuristics.accuracy import Accuracy


def side_name(state: Any, player: int) -> str:
    return "XO"[player] if isinstance(state, Board | TicTacToeState) else f"Player {player}"


def verdict(game: AnyGame, state: Any) -> str:
    if not game.is_terminal(state):
        return "The game is not over."
    winner = game.winner(state)
    words = "A draw" if winner is None else f"{side_name(state, winner)} wins"
    if isinstance(state, MancalaState):
        half = len(state.pits) // 2
        scores = sorted([sum(state.pits[:half]), sum(state.pits[half:])], reverse=True)
        words += ", {} to {}, counting the stones left on each side".format(*scores)
    return words + "."


def record_html(record: Record) -> str:
    board = drawn_or_printed(record.states[-1], last=record.moves[-1] if record.moves else None)
    moves = ", ".join(map(str, record.moves)) or "none"
    return (
        f"{board.svg()}<p><b>{verdict(record.game, record.states[-1])}</b> Moves: {safe(moves)}</p>"
    )


def match_html(match: Match) -> str:
    tally, score, *fouls = map(safe, repr(match).split("\n", 2))
    problems = "".join(f"<pre>{foul}</pre>" for foul in fouls)
    return f"<p>{tally}<br><b>{score}</b></p>{match_plot(match).svg()}{problems}"


def tournament_html(result: Tournament) -> str:
    top = result.ranking[:MAX_COLUMNS]
    header = [
        "",
        "Player",
        "Won",
        "Drawn",
        "Lost",
        "Score",
        *(f"vs {i + 1}" for i in range(len(top))),
    ]
    rows = [
        [place, *row[:4], f"{row.score:.1%}"]
        + [
            "–" if other == row.name else f"{result.cross_table[row.name][other]:.0%}"
            for other in top
        ]
        for place, row in enumerate(result.standings, 1)
    ]
    out = (
        table(["Disqualified", "Reason"], result.disqualified.items())
        if result.disqualified
        else ""
    )
    return table(header, rows) + out


def accuracy_html(accuracy: Accuracy) -> str:
    figures = []
    for blunder in accuracy.blunders[:3]:
        board = drawn_or_printed(blunder.board)
        write_on(board, {blunder.played: "played"} | dict.fromkeys(blunder.best, "best"))
        small = Picture(
            0.8 * board.width, 0.8 * board.height, [group(board.shapes, scale=0.8)], str(blunder)
        )
        before, after = (
            ("draw", "win", "loss")[value] for value in (blunder.before, blunder.after)
        )
        figures.append(
            (f"{'XO'[Connect4().to_move(blunder.board)]} turns a {before} into a {after}", small)
        )
    return f"<p><b>{safe(repr(accuracy).splitlines()[0])}</b></p>{side_by_side(figures)}"


@dataclass(frozen=True)
class Highlighted:
    state: Any
    cells: frozenset[Any]

    @property
    def svg(self) -> str:
        return drawn_or_printed(self.state, highlight=self.cells).svg()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        svg = self.svg
        return {"image/svg+xml": svg, "text/html": styled(svg)}

    def __repr__(self) -> str:
        return f"{self.state}\nhighlighted: {sorted(self.cells)}"


def highlight(state: Any, found: Iterable[Any]) -> Highlighted:
    """A Connect 4 or Mancala board, with rings round what a feature detector found."""
    if not isinstance(state, Board | MancalaState):
        raise TypeError("highlight takes a Connect 4 or Mancala state first, and then its cells.")
    known = list(BIT) if isinstance(state, Board) else list(range(len(state.pits)))

    def cells(item: Any) -> list[Any]:
        if (cell := tuple(item) if isinstance(item, list) else item) in known:
            return [cell]
        if isinstance(item, str) or not isinstance(item, Iterable):
            raise ValueError(
                f"{found!r:.80} is not a list of cells, from {known[0]} to {known[-1]}."
            )
        return [cell for part in item for cell in cells(part)]

    return Highlighted(state, frozenset(cells(found)))
