"""A page of a booklet, on which text is set and pictures are fitted. Lengths are in points."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Literal, NamedTuple

from .fonts import FONT_SCALE, width_of
from .palette import INK
from .scene import Label, PlacedScene, Scene, Shape
from .words import printable

_LONGEST_LINE = 200  # characters


class Area(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height

    @property
    def middle(self) -> float:
        """Its middle, from left to right."""
        return self.left + self.width / 2

    def inset(self, by: float) -> Area:
        return Area(self.left + by, self.top + by, self.width - 2 * by, self.height - 2 * by)

    def split(self, height: float, gap: float = 0) -> tuple[Area, Area]:
        """Its top part of this height, and what is left below a gap."""
        below = Area(self.left, self.top + height + gap, self.width, self.height - height - gap)
        return self._replace(height=height), below

    def scale_for(self, scene: Scene, most: float) -> float:
        """The scale at which a scene just fits, or `most` if that is less."""
        return min(most, self.width / max(scene.width, 1), self.height / max(scene.height, 1))


class Page:
    """What is on one page, in the order of painting."""

    def __init__(self, width: float, height: float) -> None:
        self.area = Area(0, 0, width, height)
        self.scenes: list[PlacedScene] = []

    def add(self, *shapes: Shape) -> None:
        self.scenes.append(PlacedScene(0, 0, 1, Scene(self.area.width, self.area.height, list(shapes))))

    def write(
        self,
        x: float,
        y: float,
        text: str,
        size: float,
        fill: str = INK,
        anchor: Literal["start", "middle", "end"] = "start",
        is_bold: bool = False,
    ) -> None:
        self.add(Label(x, y, text, size, fill, anchor, is_bold))

    def fit(self, scene: Scene, area: Area, most_scale: float) -> None:
        """Puts a scene in the middle of an area, as large as fits."""
        scale = area.scale_for(scene, most_scale)
        top = area.top + (area.height - scene.height * scale) / 2
        self.scenes.append(PlacedScene(area.middle - scene.width * scale / 2, top, scale, scene))


def text_width(text: str, size: float, is_bold: bool = False) -> float:
    return width_of(text, is_bold) * size * FONT_SCALE


def lines_of(text: str, width: float, size: float, most: int, is_bold: bool = False) -> list[str]:
    """The text in at most so many lines of this width. If there is more, the last one ends in an ellipsis."""
    rest = " ".join(printable(text[: most * _LONGEST_LINE]).split())
    lines: list[str] = []
    while rest and len(lines) < most:
        end = _fitting(rest, width, size, is_bold)
        if end < len(rest) and len(lines) == most - 1:
            return [*lines, rest[: max(1, end - 2)].rstrip() + "…"]
        if end < len(rest) and " " in rest[: end + 1]:  # Chinese and Japanese have no spaces, and break anywhere
            end = rest.rindex(" ", 0, end + 1)
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return lines


def _fitting(text: str, width: float, size: float, is_bold: bool) -> int:
    """How many characters from the start of a text fit a width; at least one."""
    end = min(len(text), _LONGEST_LINE)
    while end > 1 and (taken := text_width(text[:end], size, is_bold)) > width:
        end = max(1, min(end - 1, int(end * width / taken) + 1))
    return end


def in_rows(scenes: Sequence[Scene], across: int, gap: float) -> Scene:
    """The scenes in centered rows of so many."""
    rows = [scenes[first : first + across] for first in range(0, len(scenes), across)]
    widths = [sum(scene.width + gap for scene in row) - gap for row in rows]
    whole = Scene(max(widths), -gap)
    for row, width in zip(rows, widths, strict=True):
        x = (whole.width - width) / 2
        for scene in row:
            whole.parts.append((x, whole.height + gap, scene))
            x += scene.width + gap
        whole.height += gap + max(scene.height for scene in row)
    return whole


def arranged(scenes: Sequence[Scene], area: Area, most_scale: float, gap: float = 14) -> Scene:
    """The scenes in the number of equal rows that shows them largest in an area."""
    lengths = dict.fromkeys(-(-len(scenes) // rows) for rows in range(1, len(scenes) + 1))  # rounded up
    choices = (in_rows(scenes, across, gap) for across in lengths)
    return max(choices, key=lambda scene: area.scale_for(scene, most_scale))
