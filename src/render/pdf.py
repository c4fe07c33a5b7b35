"""Scenes on the pages of a PDF, written by Matplotlib. Text stays text, and a finished page is not kept in memory."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any, BinaryIO

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from .fonts import FONT_SCALE, font_for, is_true_type, warn_of_missing, width_of
from .painter import ANCHOR_SHARE, BASELINE_DROP, Painter
from .scene import Label, Pixels, PlacedScene
from .words import printable

_POINTS_PER_INCH = 72
_TRUE_TYPE: Any = {"pdf.fonttype": 42, "text.usetex": False}  # type 42 is TrueType, whose text can be searched


class Pdf:
    """A PDF that is written a page at a time. Lengths are in points."""

    def __init__(self, target: BinaryIO, title: str = "") -> None:
        named = {"Title": printable(title)} if title else {}
        self._pages = PdfPages(target, metadata={"Creator": "Xomino", "CreationDate": None, **named})
        self._characters: set[str] = set()

    def add_page(self, width: float, height: float, scenes: Sequence[PlacedScene]) -> None:
        figure = Figure((width / _POINTS_PER_INCH, height / _POINTS_PER_INCH), _POINTS_PER_INCH)
        figure.add_artist(_Page(height, scenes, self._characters))
        with rc_context(_TRUE_TYPE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # `close` names the missing characters, once for all pages
            self._pages.savefig(figure)  # type: ignore[no-untyped-call]

    def close(self) -> None:
        with rc_context(_TRUE_TYPE):
            self._pages.close()  # type: ignore[no-untyped-call]
        warn_of_missing(self._characters)


class _Page(Artist):
    """The one artist of a page's figure, through which we get hold of the renderer. It adds to `characters`."""

    def __init__(self, height: float, scenes: Sequence[PlacedScene], characters: set[str]) -> None:
        super().__init__()
        self._characters = characters
        self._height = height
        self._scenes = scenes

    def draw(self, renderer: RendererBase) -> None:
        for left, top, scale, scene in self._scenes:
            painter = _PdfPainter(renderer, scale)
            painter.paint(scene, left, self._height - top)
            self._characters.update(painter.characters)


class _PdfPainter(Painter):
    def draw_paths(self, paths: list[Path], pen: Any, fill: Any, transform: Affine2D) -> None:
        """Joins the run into one path, which makes the file smaller."""
        self.renderer.draw_path(pen, Path.make_compound_path(*paths), transform, fill)

    def draw_label(self, label: Label, transform: Affine2D) -> None:
        text = printable(label.text)
        if not is_true_type(text):
            super().draw_label(label, transform)
            return
        size = round(label.size * self.scale * FONT_SCALE, 1)
        x, y = transform.transform((label.x, label.y))
        if label.anchor != "start":
            x -= ANCHOR_SHARE[label.anchor] * width_of(text, label.is_bold) * size
        pen = self.renderer.new_gc()
        pen.set_foreground(label.fill)
        self.renderer.draw_text(pen, x, y - BASELINE_DROP * size, text, font_for(text, size, label.is_bold), 0)

    def draw_pixels(self, pixels: Pixels, transform: Affine2D) -> None:
        height, width = np.array(pixels.rgb.shape[:2]) * pixels.scale
        rgba = np.pad(pixels.rgb[::-1], ((0, 0), (0, 0), (0, 1)), constant_values=255)
        left, bottom = transform.transform((pixels.x, pixels.y + height))
        stretch = Affine2D().scale(width * self.scale, height * self.scale)
        self.renderer.draw_image(self.renderer.new_gc(), left, bottom, rgba, stretch)
