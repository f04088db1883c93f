"""Prints pictures to PNG and PDF, through matplotlib."""

import warnings
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager, patches
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from advsearch.drawing import theme
from advsearch.drawing.shapes import Picture, Shape, printable

_ANCHORS = {"start": "left", "middle": "center", "end": "right"}
_LONGEST_SIDE = 14_400  # PDF readers refuse a page longer than 200 inches


def save_png(picture: Picture, path: Path) -> None:
    _figure(picture).savefig(path, format="png", dpi=144)


def save_pdf(pages: Iterable[Picture], path: Path) -> None:
    # Type 42 fonts keep the text searchable.
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # see `unprintable`
            for page in pages:
                pdf.savefig(_figure(page))


def unprintable(words: str) -> str:
    """The characters that no installed font has."""
    return "".join(c for c in words if not c.isspace() and _family_with(c) is None)


def _figure(picture: Picture) -> Figure:
    """One unit of the picture is one point."""
    scale = min(1, _LONGEST_SIDE / max(picture.width, picture.height))
    figure = Figure((picture.width * scale / 72, picture.height * scale / 72), facecolor="white")
    to_page = Affine2D().scale(1 / picture.width, -1 / picture.height).translate(0, 1)
    for order, (artist, place) in enumerate(_artists(picture.shapes, Affine2D(), scale)):
        artist.set(transform=place + to_page + figure.transFigure, zorder=order)
        figure.add_artist(artist)
    return figure


def _artists(shapes: list[Shape], place: Any, scale: float) -> Iterator[tuple[Artist, Any]]:
    for shape in shapes:
        if shape.tag == "g":
            x, y, zoom = shape.attributes["transform"] or (0, 0, 1)
            inner = Affine2D().scale(zoom).translate(x, y) + place
            yield from _artists(shape.children, inner, scale * zoom)
        elif shape.tag != "text":
            yield _patch(shape, scale), place
        elif shape.text:
            yield _text(shape, scale), place


def _text(shape: Shape, scale: float) -> Text:
    a, words = shape.attributes, printable(shape.text)
    family = "DejaVu Sans Mono" if a.get("font_family") == theme.MONOSPACE else "DejaVu Sans"
    fallbacks = sorted({_family_with(c) or family for c in words if not c.isascii()})
    return Text(
        a["x"],
        a["y"],
        words,
        color=a["fill"],
        fontsize=a["font_size"] * scale * 0.92,  # DejaVu runs wider than a browser's font
        fontfamily=[family, *fallbacks],
        fontweight=a.get("font_weight") or "normal",
        horizontalalignment=_ANCHORS[a["text_anchor"]],
        parse_math=False,
        usetex=False,
    )


def _patch(shape: Shape, scale: float) -> patches.Patch:
    a = shape.attributes
    style = {
        "facecolor": a.get("fill", "none"),
        "edgecolor": a.get("stroke") or "none",
        "linewidth": a.get("stroke_width", 1) * scale,
        "linestyle": (0, (3, 3)) if a.get("stroke_dasharray") else "solid",
        "capstyle": "round",
        "joinstyle": "round",
    }
    if shape.tag == "circle":
        return patches.Circle((a["cx"], a["cy"]), a["r"], **style)
    if shape.tag == "rect":
        corners = f"round,pad=0,rounding_size={a.get('rx', 0)}"
        return patches.FancyBboxPatch((a["x"], a["y"]), a["width"], a["height"], corners, **style)
    return patches.Polygon(a["points"], closed=shape.tag == "polygon", **style)


@cache
def _family_with(character: str) -> str | None:
    """An installed font that has the character, for names in other scripts."""
    fonts = sorted(font_manager.fontManager.ttflist, key=lambda f: f.name != "DejaVu Sans")
    for font in fonts:
        if font.style == "normal" and "Last Resort" not in font.name:
            try:
                if font_manager.get_font(font.fname).get_char_index(ord(character)):
                    return font.name
            except (OSError, RuntimeError):  # a font that has gone, or has no outlines
                continue
    return None
