"""How the nodes and edges of a tree look."""

from math import hypot

from advsearch.drawing import theme
from advsearch.drawing.boards import small_board
from advsearch.drawing.layout import positions
from advsearch.drawing.outline import Spot
from advsearch.drawing.shapes import (
    Picture,
    Point,
    Shape,
    circle,
    group,
    line,
    polygon,
    rect,
    text,
    text_width,
)

_HALF = 18  # half the height of a triangle
_MARGIN, _LEFT = 14, 50


def tree_picture(
    spots: list[Spot], *, states: bool = False, moves: bool = True, spacing: float = 82
) -> Picture:
    """Edges and nodes, each carrying its place in `spots` as data-index."""
    boards = [small_board(spot.state) if states else None for spot in spots]
    widths = [_room(spot, board, moves) for spot, board in zip(spots, boards, strict=True)]
    xs = positions(spots, widths)
    shift = _LEFT - min(x - width / 2 for x, width in zip(xs, widths, strict=True))
    width = max(x + width / 2 for x, width in zip(xs, widths, strict=True)) + shift + _MARGIN
    board_height = max((board.height + 6 for board in boards if board), default=0)
    levels = len(spots[-1].path)
    # A wide tree gets taller levels, so that its edges do not lie flat.
    pitch = board_height + min(max(spacing, width / (4.5 * levels + 4.5)), 2000)
    centres = [
        (x + shift, _MARGIN + _HALF + pitch * len(s.path)) for x, s in zip(xs, spots, strict=True)
    ]

    edges, nodes, kinds = [], [], [set[str]() for _ in range(levels + 1)]
    for index, (spot, (x, y), board) in enumerate(zip(spots, centres, boards, strict=True)):
        classes = ("pruned" if spot.pruned else "visited") + " best" * spot.best
        if spot.parent is not None:
            above_x, above_y = centres[spot.parent]
            ends = (above_x, above_y + _HALF + board_height), (x, y - _height(spot))
            edges.append(
                group(_edge(spot, *ends, moves), class_=f"edge {classes}", data_index=index)
            )
        nodes.append(group(_node(spot, board), x, y, class_=f"node {classes}", data_index=index))
        kinds[len(spot.path)] |= {spot.kind} - {"leaf"}
    sides = [
        text(8, _MARGIN + _HALF + pitch * level, min(kind).upper(), 12, "start", fill=theme.MUTED)
        for level, kind in enumerate(kinds)
        if len(kind) == 1
    ]
    below = 26 if any(s.stub or (s.label and s.kind == "leaf") for s in spots) else 0
    height = centres[-1][1] + _HALF + board_height + below + _MARGIN
    return Picture(width, height, [*sides, *edges, *nodes])


def with_legend(tree: Picture, spots: list[Spot], captions: list[str]) -> Picture:
    """The tree, over its captions and a key to the symbols that it uses."""
    keys = [
        (_outline("max", 22, 9, fill=theme.MAX_FILL, stroke=theme.INK), "MAX"),
        (_outline("min", 22, 9, fill=theme.MIN_FILL, stroke=theme.INK), "MIN"),
        (_outline("leaf", 18, 9, fill=theme.PAPER, stroke=theme.INK), "leaf"),
        (line((-11, 0), (11, 0), stroke=theme.BEST, stroke_width=4), "best line"),
    ]
    if any(spot.cut for spot in spots):
        dashes = line((-12, 0), (12, 0), stroke=theme.FAINT, stroke_dasharray="3 4")
        keys.append((group([dashes, _cut_mark((-12, 0), (12, 0), 0.5)]), "pruned"))
    if any(spot.text[:1] in ("≤", "≥") for spot in spots):
        keys.append((text(0, 0, "≤ ≥", 13), "only a bound"))
    shapes = [text(0, 10 + 20 * row, words, 14, "start") for row, words in enumerate(captions)]
    x, y = 12.0, 16 + 20 * len(captions)
    for symbol, meaning in keys:
        shapes.append(group([symbol, text(18, 0, meaning, 13, "start", fill=theme.MUTED)], x, y))
        x += 44 + text_width(meaning, 13)
    needed = max(x - 24, *(0.86 * text_width(words) for words in captions))
    zoom = max(1, tree.width / 1100)  # stays readable when a wide tree shrinks to fit
    width = max(tree.width, (needed + 16) * zoom)
    legend = group(shapes, 8 * zoom, tree.height, zoom, class_="legend")
    centred = group(tree.shapes, (width - tree.width) / 2)
    return Picture(width, tree.height + (y + 18) * zoom, [centred, legend], " ".join(captions))


def _width(spot: Spot) -> float:
    words = text_width(spot.text)
    return max(28, words + 10) if spot.kind == "leaf" else max(40, 1.6 * words + 11)


def _height(spot: Spot) -> float:
    return 14 if spot.kind == "leaf" else _HALF


def _room(spot: Spot, board: Picture | None, moves: bool) -> float:
    label = text_width(spot.label, 15) + 4
    return max(
        _width(spot),
        label if spot.kind == "leaf" else 2 * label + 20 if spot.label else 0,
        board.width + 4 if board else 0,
        text_width(str(spot.path[-1]), 12) + 6 if moves and spot.path else 0,
        text_width(spot.stub, 12),
    )


def _outline(kind: str, width: float, half: float, **style: object) -> Shape:
    if kind == "leaf":
        return rect(-width / 2, -half, width, 2 * half, rx=4, **style)
    tip = -half if kind == "max" else half
    return polygon((0, tip), (width / 2, -tip), (-width / 2, -tip), **style)


def _node(spot: Spot, board: Picture | None) -> list[Shape]:
    fill = {"max": theme.MAX_FILL, "min": theme.MIN_FILL, "leaf": theme.PAPER}[spot.kind]
    style = {"fill": fill, "stroke": theme.BEST if spot.best else theme.INK}
    if spot.pruned:
        style = {"fill": theme.PAPER, "stroke": theme.FAINT, "stroke_dasharray": "3 3"}
    weight = 3 if spot.best else 1.2
    offset = {"max": 8, "min": -8, "leaf": 0}[spot.kind]  # a triangle's wide end
    ink = theme.FAINT if spot.pruned else theme.INK
    shapes = [
        _outline(
            spot.kind, _width(spot), _height(spot), stroke_width=weight, class_="body", **style
        ),
        text(0, offset, spot.text, fill=ink, class_="value"),
    ]
    below = _height(spot) + 4
    if board:
        shapes.append(group(board.shapes, -board.width / 2, below, class_="state"))
        below += board.height
    if spot.label:
        x, y, anchor = (0, below + 9, "middle") if not offset else (-12, -1.4 * offset, "end")
        shapes.append(text(x, y, spot.label, 15, anchor, fill=theme.ACCENT, font_weight="bold"))
    if spot.stub:
        shapes.append(line((0, below - 4), (0, below + 6), stroke=theme.FAINT))
        shapes.append(text(0, below + 15, spot.stub, 12, fill=theme.MUTED, class_="stub"))
    if spot.marked:
        radius = _width(spot) / 2 + 8
        shapes.append(
            circle(0, offset / 2, radius, fill="none", stroke=theme.CUT, stroke_width=2.5)
        )
    return shapes


def _edge(spot: Spot, start: Point, end: Point, moves: bool) -> list[Shape]:
    colour = theme.BEST if spot.best else theme.FAINT if spot.pruned else theme.MUTED
    dashes = "3 4" if spot.pruned else None
    weight = 4 if spot.best else 1.2
    shapes = [
        line(start, end, stroke=colour, stroke_width=weight, stroke_dasharray=dashes, class_="stem")
    ]
    if spot.cut:
        shapes.append(_cut_mark(start, end, 0.46 if moves else 0.6))
    if moves:
        (x, y), move = _along(start, end, 0.72), str(spot.path[-1])
        width = text_width(move, 12) + 4
        shapes.append(rect(x - width / 2, y - 7, width, 14, rx=5, fill=theme.PAPER))
        shapes.append(text(x, y, move, 12, fill=theme.MUTED))
    return shapes


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])


def _cut_mark(start: Point, end: Point, share: float) -> Shape:
    """Two strokes across an edge."""
    length = hypot(end[0] - start[0], end[1] - start[1])
    across_x, across_y = 5.5 * (start[1] - end[1]) / length, 5.5 * (end[0] - start[0]) / length
    strokes = [
        line(
            (x - across_x, y - across_y),
            (x + across_x, y + across_y),
            stroke=theme.CUT,
            stroke_width=2.4,
        )
        for x, y in (_along(start, end, share + gap / length) for gap in (-2.5, 2.5))
    ]
    return group(strokes, class_="snip")
