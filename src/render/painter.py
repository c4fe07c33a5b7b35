"""Gives the shapes of a scene to a Matplotlib renderer, which makes pixels or PDF operators of them.

The renderer is called directly, since a Matplotlib artist for each shape would take ten times as long.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba
from matplotlib.patches import BoxStyle
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from .fonts import FONT_SCALE, outline_of, width_of
from .scene import Box, Label, Line, Outline, Pixels, Polygon, Scene, Shape
from .words import printable

BASELINE_DROP = 0.35  # from the middle of a line of text to its baseline, as a share of the font's size
ANCHOR_SHARE = {"start": 0, "middle": 0.5, "end": 1}  # how much of a label's width lies left of its x


class _Style(NamedTuple):
    fill: str | None
    stroke: str | None
    thickness: float


class Painter(ABC):
    """Draws scenes at one scale. A subclass draws images, which each renderer takes in its own way."""

    def __init__(self, renderer: Any, scale: float) -> None:
        self.renderer = renderer
        self.scale = scale
        self.characters: set[str] = set()  # of the labels drawn

    def paint(self, scene: Scene, left: float, top: float) -> None:
        """Draws the scene with its top left corner at this point of the renderer, whose y runs upward."""
        transform = Affine2D().scale(self.scale, -self.scale).translate(left, top)
        for style, shapes in groupby(scene.shapes, _style_of):
            if style is not None:
                fill = to_rgba(style.fill) if style.fill else None
                self.draw_paths([_path_of(shape) for shape in shapes], self._pen(style), fill, transform)
                continue
            for shape in shapes:
                if isinstance(shape, Label):
                    self.characters.update(printable(shape.text))
                    self.draw_label(shape, transform)
                elif isinstance(shape, Pixels):
                    self.draw_pixels(shape, transform)
        for x, y, part in scene.parts:
            self.paint(part, left + x * self.scale, top - y * self.scale)

    def draw_paths(self, paths: list[Path], pen: Any, fill: Any, transform: Affine2D) -> None:
        """Draws a run of shapes that have the same style."""
        for path in paths:
            self.renderer.draw_path(pen, path, transform, fill)

    def draw_label(self, label: Label, transform: Affine2D) -> None:
        """Fills the outlines of its characters."""
        text = printable(label.text)
        if not text.strip():
            return
        size = label.size * FONT_SCALE * self.scale
        x, y = transform.transform((label.x, label.y))
        left = x - ANCHOR_SHARE[label.anchor] * width_of(text, label.is_bold) * size
        pen = self.renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        placement = Affine2D().scale(size).translate(left, y - BASELINE_DROP * size)
        self.renderer.draw_path(pen, outline_of(text, label.is_bold), placement, to_rgba(label.fill))

    @abstractmethod
    def draw_pixels(self, pixels: Pixels, transform: Affine2D) -> None: ...

    def _pen(self, style: _Style) -> Any:
        pen = self.renderer.new_gc()
        pen.set_foreground(style.stroke or "none")
        pen.set_linewidth(style.thickness * self.scale if style.stroke else 0)
        pen.set_capstyle("round")
        pen.set_joinstyle("round")
        pen.set_snap(False)  # snapping to whole pixels would make equal cells unequal
        return pen


def _style_of(shape: Shape) -> _Style | None:
    """How a shape is filled and stroked; None if it is not a path."""
    if isinstance(shape, Label | Pixels):
        return None
    fill = shape.fill if isinstance(shape, Box | Polygon) else None
    return _Style(fill, shape.stroke, shape.thickness)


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
