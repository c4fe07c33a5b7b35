"""Scenes on the pages of a PDF, by Matplotlib. Text stays text, and a finished page is not kept in memory."""

from __future__ import annotations

import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from .scene import Box, Label, Line, Outline, Pixels, Polygon, Scene, Shape
from .words import printable

Spot = tuple[float, float, float, Scene]  # from the page's left and top, in points; and the points to a pixel

_POINTS_AN_INCH = 72
_TRUE_TYPE: Any = {"pdf.fonttype": 42, "text.usetex": False}
_SHARE_BEFORE = {"start": 0, "middle": 0.5, "end": 1}  # of a label's width


class Pdf:
    def __init__(self, target: BinaryIO) -> None:
        self._pages = PdfPages(target, metadata={"Creator": "Xomino", "CreationDate": None})

    def add_page(self, width: float, height: float, spots: Sequence[Spot]) -> None:
        figure = Figure((width / _POINTS_AN_INCH, height / _POINTS_AN_INCH), _POINTS_AN_INCH)
        figure.add_artist(_Page(height, spots))
        with rc_context(_TRUE_TYPE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # a character that the font lacks is drawn as a box
            self._pages.savefig(figure)  # type: ignore[no-untyped-call]

    def close(self) -> None:
        with rc_context(_TRUE_TYPE):
            self._pages.close()  # type: ignore[no-untyped-call]


class _Ink(NamedTuple):
    fill: str | None
    stroke: str | None
    thickness: float


class _Page(Artist):
    """It gives its shapes to the renderer itself, since an artist for each would take ten times as long."""

    def __init__(self, height: float, spots: Sequence[Spot]) -> None:
        super().__init__()
        self._height, self._spots = height, spots

    def draw(self, renderer: RendererBase) -> None:
        for left, top, scale, whole in self._spots:
            for x, y, scene in _flattened(whole, 0, 0):
                place = Affine2D().scale(scale, -scale).translate(left + x * scale, self._height - top - y * scale)
                for ink, shapes in groupby(scene.shapes, _ink_of):
                    if ink:
                        _draw_path(renderer, Path.make_compound_path(*map(_path_of, shapes)), ink, place, scale)
                        continue
                    for shape in shapes:
                        (_draw_label if isinstance(shape, Label) else _draw_pixels)(renderer, shape, place, scale)


def _flattened(scene: Scene, left: float, top: float) -> Iterator[tuple[float, float, Scene]]:
    yield left, top, scene
    for x, y, part in scene.parts:
        yield from _flattened(part, left + x, top + y)


def _ink_of(shape: Shape) -> _Ink | None:
    if isinstance(shape, Label | Pixels):
        return None
    return _Ink(shape.fill if isinstance(shape, Box | Polygon) else None, shape.stroke, shape.thickness)


def _path_of(shape: Shape) -> Path:
    match shape:
        case Polygon():
            return Path([*shape.corners, shape.corners[0]], closed=True)
        case Outline():
            return Path(np.reshape(shape.strokes, (-1, 2)), [Path.MOVETO, Path.LINETO] * len(shape.strokes))
        case Line():
            return Path([(shape.x, shape.y), (shape.to_x, shape.to_y)])
        case Box() if 2 * shape.radius >= shape.width == shape.height:
            return Path.circle((shape.x + shape.radius, shape.y + shape.radius), shape.radius)
    assert isinstance(shape, Box)
    return BoxStyle.Round(0, shape.radius)(shape.x, shape.y, shape.width, shape.height, 1)


def _draw_path(renderer: Any, path: Path, ink: _Ink, place: Affine2D, scale: float) -> None:
    pen = renderer.new_gc()
    pen.set_foreground(ink.stroke or "none")
    pen.set_linewidth(ink.thickness * scale if ink.stroke else 0)
    pen.set_capstyle("round")
    pen.set_joinstyle("round")
    renderer.draw_path(pen, path, place, ink.fill and to_rgba(ink.fill))


@cache
def _font(size: float) -> FontProperties:
    return FontProperties(family="DejaVu Sans", size=size)


def _draw_label(renderer: Any, label: Any, place: Affine2D, scale: float) -> None:
    text, size, pen = printable(label.text), round(label.size * scale * 0.95, 1), renderer.new_gc()
    x, y = place.transform((label.x, label.y))
    if share := _SHARE_BEFORE[label.anchor]:
        x -= share * renderer.get_text_width_height_descent(text, _font(size), False)[0]
    pen.set_foreground(label.fill)
    renderer.draw_text(pen, x, y - 0.35 * size, text, _font(size), 0)


def _draw_pixels(renderer: Any, pixels: Any, place: Affine2D, scale: float) -> None:
    height, width = np.array(pixels.rgb.shape[:2]) * pixels.scale
    opaque = np.pad(pixels.rgb[::-1], ((0, 0), (0, 0), (0, 1)), constant_values=255)
    corner = place.transform((pixels.x, pixels.y + height))
    renderer.draw_image(renderer.new_gc(), *corner, opaque, Affine2D().scale(width * scale, height * scale))
