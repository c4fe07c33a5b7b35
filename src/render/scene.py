"""A scene: a picture as a list of plain shapes, from which each file format is drawn.

Lengths are in pixels. The origin is the top left corner, and y runs downward. Colors are written "#rrggbb".
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import wrap
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

from ..core.fields import Array
from .palette import FAINT, INK
from .words import printable

# A scene is laid out without a font at hand, so text is measured by these shares of the font's size.
_CHARACTER_WIDTH = 0.58
_WIDE_CHARACTER_WIDTH = 1.0  # in Chinese, Japanese and Korean
_LINE_HEIGHT = 1.45
_LONGEST_CAPTION = 1000  # characters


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
    """One line of text, centered on y. `anchor` says which part of it is at x."""

    x: float
    y: float
    text: str
    size: float = 13
    fill: str = INK
    anchor: Literal["start", "middle", "end"] = "middle"
    is_bold: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Pixels:
    """An image of RGB bytes, for a board too large to draw cell by cell. Each entry is `scale` pixels wide."""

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
    """Line segments of one style, such as the border of a piece. They may come in any order."""

    strokes: Sequence[tuple[tuple[float, float], tuple[float, float]]]
    stroke: str
    thickness: float


Shape = Box | Line | Label | Pixels | Polygon | Outline


def disc(x: float, y: float, radius: float, fill: str | None, stroke: str | None = None, thickness: float = 1) -> Box:
    return Box(x - radius, y - radius, 2 * radius, 2 * radius, fill, radius, stroke, thickness)


@dataclass
class Scene:
    """Shapes in the order of painting, and then `parts`: further scenes, each after the x and y of its corner."""

    width: float
    height: float
    shapes: list[Shape] = field(default_factory=list)
    parts: list[tuple[float, float, Scene]] = field(default_factory=list)

    def add(self, *shapes: Shape) -> None:
        self.shapes += shapes


class PlacedScene(NamedTuple):
    """A scene on a page, so many points from its left and top edges."""

    left: float
    top: float
    scale: float  # points per pixel
    scene: Scene


def caption(text: str, width: float, size: float = 13, fill: str = FAINT, is_whole: bool = False) -> Scene:
    """Text, wrapped to about this width. A very long one is cut short, unless it `is_whole`."""
    line_height = _LINE_HEIGHT * size
    text = printable(text if is_whole else text[:_LONGEST_CAPTION])
    character_width = size * (_width_of(text) / len(text) if text else _CHARACTER_WIDTH)
    lines = wrap(text, max(8, int(width / character_width)))
    scene = Scene(size * max(map(_width_of, lines), default=0), line_height * len(lines))
    for index, line in enumerate(lines):
        scene.add(Label(0, line_height * (index + 0.5), line, size, fill, "start"))
    return scene


def _width_of(text: str) -> float:
    """About how wide a text is, in a font of size 1."""
    wide = sum(east_asian_width(character) in "WF" for character in text)
    return wide * _WIDE_CHARACTER_WIDTH + (len(text) - wide) * _CHARACTER_WIDTH


def monospaced(lines: Sequence[str], size: float = 14) -> Scene:
    """Text as a terminal would show it, each character in a cell of its own."""
    pitch, leading = 0.62 * size, 1.3 * size
    scene = Scene(pitch * max(map(len, lines), default=0), leading * len(lines))
    for row, line in enumerate(lines):
        for column, character in enumerate(printable(line)):
            if character != " ":
                scene.add(Label((column + 0.5) * pitch, (row + 0.5) * leading, character, size))
    return scene


def flowed(scenes: Sequence[Scene], width: float, gap: float = 16) -> Scene:
    """The scenes side by side, in as many rows of this width as it takes. A width of 0 stacks them."""
    whole = Scene(0, 0)
    x = y = 0.0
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
    """The scene with a caption above it."""
    return flowed([caption(text, max(scene.width, 12.5 * size), size), scene], 0, 3)


def named(scene: Scene, name: str, size: float = 14) -> Scene:
    """The scene with a short name centered above it."""
    width = max(scene.width, size * _width_of(name))
    top = _LINE_HEIGHT * size
    label = Label(width / 2, 0.6 * size, printable(name), size)
    return Scene(width, top + scene.height, [label], [((width - scene.width) / 2, top, scene)])


def padded(scene: Scene, margin: float = 18) -> Scene:
    return Scene(scene.width + 2 * margin, scene.height + 2 * margin, parts=[(margin, margin, scene)])
