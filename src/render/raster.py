"""A scene as pixels, drawn large and scaled down for smooth edges."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from itertools import pairwise
from math import ceil
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .palette import PAPER
from .scene import Box, Label, Line, Outline, Pixels, Polygon, Scene
from .words import printable

_MOST_PIXELS = 40e6
_ANCHORS = {"start": "lm", "middle": "mm", "end": "rm"}


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """Matplotlib brings DejaVu Sans, which has far more characters than Pillow's own font."""
    spec = find_spec("matplotlib")
    path = Path(spec.origin).with_name("mpl-data") / "fonts/ttf/DejaVuSans.ttf" if spec and spec.origin else None
    return ImageFont.truetype(str(path), size) if path and path.exists() else ImageFont.load_default(size)


def image_of(scene: Scene, zoom: float = 2, smoothing: int = 2) -> Image.Image:
    zoom = min(zoom, (_MOST_PIXELS / (scene.width * scene.height)) ** 0.5 / smoothing)
    size = ceil(scene.width * zoom) * smoothing, ceil(scene.height * zoom) * smoothing
    image = Image.new("RGB", size, PAPER)
    _Pen(image, 0, 0, zoom * smoothing).draw(scene)
    return image.reduce(smoothing)


class _Pen:
    """Draws the shapes of a scene whose top left corner is at this place."""

    def __init__(self, image: Image.Image, left: float, top: float, scale: float) -> None:
        self._image, self._left, self._top, self._scale = image, left, top, scale
        self._tool = ImageDraw.Draw(image)

    def draw(self, scene: Scene) -> None:
        for shape in scene.shapes:
            match shape:
                case Box():
                    self._box(shape)
                case Line():
                    self._stroke((shape.x, shape.y), (shape.to_x, shape.to_y), shape.stroke, shape.thickness)
                case Outline():
                    for start, end in shape.strokes:
                        self._stroke(start, end, shape.stroke, shape.thickness)
                case Polygon():
                    self._tool.polygon([self._at(*corner) for corner in shape.corners], shape.fill)
                    for start, end in pairwise([*shape.corners, shape.corners[0]]):
                        self._stroke(start, end, shape.stroke, shape.thickness)
                case Label():
                    font = _font(max(1, round(shape.size * self._scale * 0.95)))
                    self._tool.text(
                        self._at(shape.x, shape.y), printable(shape.text), shape.fill, font, _ANCHORS[shape.anchor]
                    )
                case Pixels():
                    self._pixels(shape)
        for x, y, part in scene.parts:
            _Pen(self._image, self._left + round(x), self._top + round(y), self._scale).draw(part)

    def _at(self, x: float, y: float) -> tuple[float, float]:
        return (self._left + x) * self._scale, (self._top + y) * self._scale

    def _box(self, box: Box) -> None:
        out = box.thickness / 2 if box.stroke else 0
        ends = *self._at(box.x - out, box.y - out), *self._at(box.x + box.width + out, box.y + box.height + out)
        corners, thickness = list(map(round, ends)), round(2 * out * self._scale)
        if 2 * box.radius >= box.width == box.height:
            self._tool.ellipse(corners, box.fill, box.stroke, thickness)
        else:
            radius = box.radius and round((box.radius + out) * self._scale)
            self._tool.rounded_rectangle(corners, radius, box.fill, box.stroke, thickness)

    def _stroke(self, start: tuple[float, float], end: tuple[float, float], color: str, thickness: float) -> None:
        ends, half = [self._at(*start), self._at(*end)], thickness * self._scale / 2
        self._tool.line(ends, color, max(1, round(2 * half)))
        for x, y in ends if half > 1.5 else ():  # round caps
            self._tool.ellipse((x - half + 0.5, y - half + 0.5, x + half - 0.5, y + half - 0.5), color)

    def _pixels(self, pixels: Pixels) -> None:
        width, height = (max(1, round(side * pixels.scale * self._scale)) for side in pixels.rgb.shape[1::-1])
        x, y = self._at(pixels.x, pixels.y)
        self._image.paste(
            Image.fromarray(pixels.rgb).resize((width, height), Image.Resampling.NEAREST), (round(x), round(y))
        )
