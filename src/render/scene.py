"""A picture as plain shapes, which svg.py and raster.py each know how to draw. The unit is a pixel."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import wrap
from typing import Literal

from ..core.fields import Array
from .palette import FAINT, INK
from .words import printable


@dataclass(frozen=True, slots=True)
class Box:
    """A rectangle; with a radius of half its side, a circle."""

    x: float
    y: float
    width: float
    height: float
    fill: str | None
    radius: float = 0
    stroke: str | None = None
    thickness: float = 1


@dataclass(frozen=True, slots=True)
class Line:
    x: float
    y: float
    to_x: float
    to_y: float
    stroke: str = INK
    thickness: float = 1


@dataclass(frozen=True, slots=True)
class Label:
    """Text, centered on y."""

    x: float
    y: float
    text: str
    size: float = 13
    fill: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"


@dataclass(frozen=True, slots=True)
class Pixels:
    """An array of RGB bytes, for a board too large to draw cell by cell."""

    x: float
    y: float
    rgb: Array
    scale: float


@dataclass(frozen=True, slots=True)
class Polygon:
    corners: Sequence[tuple[float, float]]
    fill: str
    stroke: str
    thickness: float


@dataclass(frozen=True, slots=True)
class Outline:
    """Strokes that belong together, each from one point to another."""

    strokes: Sequence[tuple[tuple[float, float], tuple[float, float]]]
    stroke: str
    thickness: float


Shape = Box | Line | Label | Pixels | Polygon | Outline


def disc(x: float, y: float, radius: float, fill: str | None, stroke: str | None = None, thickness: float = 1) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, radius, stroke, thickness)


@dataclass
class Scene:
    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)
    parts: list[tuple[float, float, Scene]] = field(default_factory=list)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes


def caption(text: str, width: float, size: float = 13, fill: str = FAINT) -> Scene:
    lines = wrap(printable(text)[:1000], max(8, int(width / (0.58 * size))))
    scene = Scene(max((0.58 * size * len(line) for line in lines), default=0), 1.45 * size * len(lines))
    scene.add(*(Label(0, 1.45 * size * (index + 0.5), line, size, fill, "start") for index, line in enumerate(lines)))
    return scene


def typed(lines: Sequence[str], size: float = 14) -> Scene:
    """Text as a terminal would show it, each character in a cell of its own."""
    pitch, leading = 0.62 * size, 1.3 * size
    scene = Scene(pitch * max(map(len, lines), default=0), leading * len(lines))
    for row, line in enumerate(lines):
        marks = ((column, mark) for column, mark in enumerate(printable(line)) if mark != " ")
        scene.add(*(Label((column + 0.5) * pitch, (row + 0.5) * leading, mark, size) for column, mark in marks))
    return scene


def flowed(scenes: Sequence[Scene], width: float, gap: float = 16) -> Scene:
    """Side by side, in as many rows as it takes. A width of 0 stacks them."""
    whole, x, y = Scene(0, 0), 0.0, 0.0
    for scene in scenes:
        if not scene.height:
            continue
        if x and x + scene.width > width:
            x, y = 0, whole.height + gap
        whole.parts.append((x, y, scene))
        whole.width, whole.height = max(whole.width, x + scene.width), max(whole.height, y + scene.height)
        x += scene.width + gap
    return whole


def titled(scene: Scene, text: str, size: float = 12) -> Scene:
    return flowed([caption(text, max(scene.width, 12.5 * size), size), scene], 0, 3)


def padded(scene: Scene, margin: float = 18) -> Scene:
    return Scene(scene.width + 2 * margin, scene.height + 2 * margin, parts=[(margin, margin, scene)])
