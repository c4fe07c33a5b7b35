"""A scene as pixels, drawn large and scaled down for smooth edges."""

from __future__ import annotations

from functools import cache
from importlib.util import find_spec
from math import ceil
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from .palette import PAPER
from .scene import Box, Label, Line, Scene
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
    _draw(scene, image, ImageDraw.Draw(image), 0, 0, zoom * smoothing)
    return image.reduce(smoothing)


def _draw(scene: Scene, image: Image.Image, pen: ImageDraw.ImageDraw, left: float, top: float, scale: float) -> None:
    for shape in scene.shapes:
        x, y = (left + shape.x) * scale, (top + shape.y) * scale
        if isinstance(shape, Box):
            out = shape.thickness * scale / 2 if shape.stroke else 0
            corners = [
                round(side)
                for side in (x - out, y - out, x + shape.width * scale + out, y + shape.height * scale + out)
            ]
            if 2 * shape.radius >= shape.width == shape.height:
                pen.ellipse(corners, shape.fill, shape.stroke, round(2 * out))
            else:
                pen.rounded_rectangle(
                    corners,
                    shape.radius and round(shape.radius * scale + out),
                    shape.fill,
                    shape.stroke,
                    round(2 * out),
                )
        elif isinstance(shape, Line):
            ends, half = (
                [(x, y), ((left + shape.to_x) * scale, (top + shape.to_y) * scale)],
                shape.thickness * scale / 2,
            )
            pen.line(ends, shape.stroke, max(1, round(2 * half)))
            for end_x, end_y in ends if half > 1 else ():
                pen.ellipse(
                    (end_x - half + 0.5, end_y - half + 0.5, end_x + half - 0.5, end_y + half - 0.5), shape.stroke
                )
        elif isinstance(shape, Label):
            pen.text(
                (x, y),
                printable(shape.text),
                shape.fill,
                _font(max(1, round(shape.size * scale * 0.95))),
                _ANCHORS[shape.anchor],
            )
        else:
            size = (
                max(1, round(shape.rgb.shape[1] * shape.scale * scale)),
                max(1, round(len(shape.rgb) * shape.scale * scale)),
            )
            image.paste(Image.fromarray(shape.rgb).resize(size, Image.Resampling.NEAREST), (round(x), round(y)))
    for x, y, part in scene.parts:
        _draw(part, image, pen, left + round(x), top + round(y), scale)
