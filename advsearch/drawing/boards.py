"""Pictures of states: full boards, and small ones for the nodes of a tree."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import cos, prod, sin, sqrt
from typing import Any

from advsearch.drawing import theme
from advsearch.drawing.shapes import (
    Picture,
    Point,
    Shape,
    circle,
    group,
    line,
    rect,
    text,
    text_width,
)
from advsearch.games import connect4
from advsearch.games.barranca import BarrancaState
from advsearch.games.mancala import MancalaState
from advsearch.games.nim import NimState
from advsearch.games.tictactoe import TicTacToeState, winning_line
from advsearch.games.tree import TreeState
from advsearch.games.welter import WelterState

MAX_TOKENS = 200  # in a row; past this a state is shown as text


@dataclass(frozen=True)
class Target:
    """Where to click for a move, what to call it, and where a note on it goes."""

    box: tuple[float, float, float, float]
    name: str
    note_at: Point


@dataclass
class BoardPicture(Picture):
    targets: dict[Any, Target] = field(default_factory=dict)


def board_picture(
    state: Any, *, last: Any = None, highlight: Collection[Any] = (), choices: bool = False
) -> BoardPicture | None:
    """None for a state that has no drawing. `choices` adds what only a player needs."""
    if isinstance(state, connect4.Board):
        picture = _connect4(state, last, highlight)
    elif isinstance(state, MancalaState):
        picture = _mancala(state, last, highlight)
    elif isinstance(state, TicTacToeState):
        picture = _tictactoe(state, last, highlight)
    elif rows := _token_rows(state, choices):
        picture = _tokens(rows)
    else:
        return None
    picture.description = str(state)
    return picture


def drawn_or_printed(state: Any, **options: Any) -> BoardPicture:
    """A game of the student's own has no drawing, so its printed state stands in."""
    return board_picture(state, **options) or BoardPicture(**vars(text_picture(str(state))))


def write_on(picture: BoardPicture, notes: Mapping[Any, str]) -> None:
    """Put a short note beside each of these moves."""
    picture.shapes += [
        text(*target.note_at, notes[move], 13, fill=theme.ACCENT, font_weight="bold", class_="note")
        for move, target in picture.targets.items()
        if move in notes
    ]


def small_board(state: Any) -> Picture | None:
    if isinstance(state, TreeState):
        return None
    if isinstance(state, TicTacToeState):
        full = _tictactoe(state, None, (), numbers=False)
        return Picture(full.width / 5, full.height / 5, [group(full.shapes, scale=0.2)])
    if isinstance(state, connect4.Board):
        discs = [
            _disc(10 * column - 3, 67 - 10 * row, 4.6, symbol)
            for column, row in connect4.BIT
            if (symbol := state[column, row])
        ]
        return Picture(74, 64, [rect(0, 0, 74, 64, rx=4, fill=theme.FRAME), *discs])
    return text_picture(_in_brief(state), 11)


def text_picture(words: str, size: float = 14) -> Picture:
    rows = [row[:60] for row in words.splitlines()[:24]]
    style = {"font_family": theme.MONOSPACE, "xml:space": "preserve"}
    shapes = [
        text(3, size * (1.2 * i + 0.7), row, size, "start", **style) for i, row in enumerate(rows)
    ]
    width = 0.61 * size * max(map(len, rows), default=0) + 6
    return Picture(width, 1.2 * size * len(rows) + 3, shapes, words)


def _in_brief(state: Any) -> str:
    def spaced(numbers: Sequence[int], width: int = 0) -> str:
        return " ".join(str(number).rjust(width) for number in numbers)

    if isinstance(state, NimState | WelterState):
        return spaced(state.piles if isinstance(state, NimState) else state.coins)
    if isinstance(state, BarrancaState):
        return "\n".join("·".join(map(str, hand)) or "–" for hand in state.hands)
    if isinstance(state, MancalaState):
        half = len(state.pits) // 2
        return f"{spaced(state.pits[: half - 1 : -1], 2)}\n   {spaced(state.pits[:half], 2)}"
    return str(state)


def _ring(x: float, y: float, radius: float) -> Shape:
    return circle(x, y, radius, fill="none", stroke=theme.GLOW, stroke_width=4, class_="ring")


def _mark(x: float, y: float, size: float, symbol: str, **style: Any) -> list[Shape]:
    if symbol == "O":
        return [circle(x, y, 1.1 * size, fill="none", **style)]
    return [line((x - size, y - d), (x + size, y + d), **style) for d in (size, -size)]


def _disc(x: float, y: float, radius: float, symbol: str) -> Shape:
    player = "XO".index(symbol)
    mark = _mark(x, y, radius / 3, symbol, stroke=theme.ON_PIECES[player], stroke_width=radius / 6)
    return group([circle(x, y, radius, fill=theme.PIECES[player]), *mark], class_="disc")


def _connect4(board: connect4.Board, last: int | None, highlight: Collection[Any]) -> BoardPicture:
    def centre(cell: connect4.Cell) -> Point:
        return 48 * cell[0] - 16, 340 - 48 * cell[1]

    shapes = [rect(2, 22, 348, 300, rx=12, fill=theme.FRAME)]
    shapes += [circle(*centre(cell), 20, fill=theme.PAPER) for cell in connect4.BIT]
    for (column, row), (x, y) in ((cell, centre(cell)) for cell in connect4.BIT):
        if symbol := board[column, row]:
            shapes.append(disc := _disc(x, y, 20, symbol))
            if column == last and (row == 6 or not board[column, row + 1]):
                disc.children.append(_ring(x, y, 21))
                disc.attributes |= {"class_": "disc last", "style": f"--fall:{-y}px"}
    for four in connect4.LINES:
        if board[four[0]] and len({board[cell] for cell in four}) == 1:
            stroke = line(centre(four[0]), centre(four[3]), stroke=theme.GLOW, stroke_width=5)
            shapes.append(group([stroke, *(_ring(*centre(c), 21) for c in four)], class_="winning"))
    shapes += [_ring(*centre(cell), 21) for cell in highlight]
    targets = {}
    for column in connect4.COLUMNS:
        x = centre((column, 1))[0]
        shapes.append(text(x, 335, column, fill=theme.MUTED))
        targets[column] = Target((x - 24, 22, 48, 322), f"column {column}", (x, 11))
    return BoardPicture(352, 346, shapes, targets=targets)


def _tictactoe(
    state: TicTacToeState, last: int | None, highlight: Collection[Any], numbers: bool = True
) -> BoardPicture:
    centres = [(36 + 64 * (slot // 3), 36 + 64 * (slot % 3)) for slot in range(9)]
    shapes, targets = [], {}
    for slot, ((x, y), symbol) in enumerate(zip(centres, state.slots, strict=True)):
        edge = theme.GLOW if slot in highlight else theme.INK if slot == last else theme.FAINT
        shapes.append(
            rect(x - 30, y - 30, 60, 60, rx=6, fill=theme.PANEL, stroke=edge, stroke_width=2)
        )
        if symbol != "-":
            colour = theme.CUT if symbol == "X" else theme.ACCENT
            shapes += _mark(x, y, 16, symbol, stroke=colour, stroke_width=7)
        elif numbers:
            shapes.append(text(x - 20, y - 19, slot, 12, fill=theme.MUTED))
        targets[slot] = Target((x - 30, y - 30, 60, 60), f"slot {slot}", (x, y + 4))
    if won := winning_line(state.slots):
        ends = centres[won[0]], centres[won[2]]
        shapes.append(line(*ends, stroke=theme.INK, stroke_width=5, class_="winning"))
    return BoardPicture(200, 200, shapes, targets=targets)


def _mancala(state: MancalaState, last: int | None, highlight: Collection[Any]) -> BoardPicture:
    holes = len(state.pits) // 2 - 1
    width = 66 * (holes + 2) + 16
    shapes, targets = [rect(2, 40, width - 4, 176, rx=30, fill=theme.WOOD)], {}
    for pit, stones in enumerate(state.pits):
        player, place = divmod(pit, holes + 1)
        x = width - 107 - 66 * place if player else 107 + 66 * place
        outward = -1 if player else 1  # player 1 sits at the top
        y = 128 if place == holes else 128 + 52 * outward
        edge = theme.GLOW if pit in highlight else theme.STONE if pit == last else theme.WOOD
        half = 76 if place == holes else 28
        style = {"fill": theme.HOLLOW, "stroke": edge, "stroke_width": 4}
        shapes.append(rect(x - 28, y - half, 56, 2 * half, rx=28, **style))
        shapes += _stones(x, y, stones, 2 if place == holes else 1)
        count_y = y + 58 * outward if place == holes else 128 + 12 * outward
        shapes.append(text(x, count_y, stones, 16, fill=theme.ON_PIECES[1], font_weight="bold"))
        name = f"player {player}" if place == holes else str(pit)
        shapes.append(text(x, 128 + 98 * outward, name, 13, fill=theme.MUTED))
        if place < holes:
            box = (x - 31, y - 31, 62, 62)
            targets[pit] = Target(box, f"hole {pit}, {stones} stones", (x, 128 + 117 * outward))
    return BoardPicture(width, 256, shapes, targets=targets)


def _stones(x: float, y: float, count: int, stretch: float) -> list[Shape]:
    """A sunflower spiral, so that a new stone leaves the others where they are."""
    count = min(count, 60)
    gap = min(6.2, 21 / sqrt(count or 1))
    spots = [(gap * sqrt(i + 0.5), 2.4 * i) for i in range(count)]
    size = min(4.4, 0.75 * gap * sqrt(stretch))
    return [
        circle(x + r * cos(a), y + stretch * r * sin(a), size, fill=theme.STONE) for r, a in spots
    ]


@dataclass(frozen=True)
class _Token:
    words: object = ""
    player: int | None = 1  # whose colour it has; None is an empty place
    move: Any = None
    name: str = ""


def _token_rows(state: Any, choices: bool) -> list[tuple[str, list[_Token]]]:
    if isinstance(state, NimState) and max(state.piles, default=0) <= MAX_TOKENS:
        return [
            (
                f"pile {pile}",
                [
                    _Token(n, 1, (pile, n), f"take {n} from pile {pile}")
                    if n <= 2 and choices
                    else _Token()
                    for n in range(size, 0, -1)
                ],
            )
            for pile, size in enumerate(state.piles)
        ]
    if isinstance(state, WelterState) and max(state.coins, default=0) <= MAX_TOKENS:
        cells = range(max(state.coins, default=0) + 1)
        rows = [("coins", [_Token(cell, 1 if cell in state.coins else None) for cell in cells])]
        for coin in state.coins if choices else ():
            free = [to for to in range(coin) if to not in state.coins]
            options = [_Token(to, None, (coin, to), f"move {coin} to {to}") for to in free]
            rows += [(f"move {coin} to", options)] if options else []
        return rows
    if isinstance(state, BarrancaState):
        rows = [("free", [_Token(n, None, n, f"claim {n}") for n in state.free])]
        for player, hand in enumerate(state.hands):
            title = f"player {player}" + (f" (product {prod(hand)})" if hand else "")
            rows.append((title, [_Token(n, player) for n in hand]))
        return rows
    return []


def _tokens(rows: list[tuple[str, list[_Token]]]) -> BoardPicture:
    left = max(text_width(title) for title, _ in rows) + 34
    shapes, targets = [], {}
    for index, (title, tokens) in enumerate(rows):
        y = 22 + 54 * index
        shapes.append(text(4, y, title, 14, "start", fill=theme.MUTED))
        for place, token in enumerate(tokens):
            x, player = left + 42 * place, token.player
            fill = theme.PANEL if player is None else theme.PIECES[player]
            ink = theme.INK if player is None else theme.ON_PIECES[player]
            dashes = "3 3" if player is None else None
            shapes.append(circle(x, y, 17, fill=fill, stroke=theme.MUTED, stroke_dasharray=dashes))
            shapes.append(text(x, y, token.words, fill=ink))
            if token.name:
                targets[token.move] = Target((x - 20, y - 20, 40, 40), token.name, (x, y + 27))
    width = left + 42 * max(len(tokens) for _, tokens in rows)
    return BoardPicture(width, 54 * len(rows) + 4, shapes, targets=targets)
