"""A scene as pixels, drawn by Matplotlib's Agg renderer."""

from __future__ import annotations

import warnings
from functools import lru_cache
from math import ceil, sqrt

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D
from PIL import Image

from .painter import ANCHOR_SHARE, BASELINE_DROP, FONT_FAMILY, FONT_SCALE, Painter
from .scene import Label, Pixels, Scene
from .words import printable

_MOST_PIXELS = 10e6
_LONGEST_SIDE = 32_000  # Agg places images with 16-bit coordinates
_DPI = 72  # at which Matplotlib's unit of line width, the point, is one pixel


def image_of(scene: Scene, zoom: float = 2) -> Image.Image:
    """The scene on white, enlarged by `zoom`, or by less if the image would be too large."""
    zoom = min(zoom, sqrt(_MOST_PIXELS / (scene.width * scene.height)), _LONGEST_SIDE / max(scene.width, scene.height))
    width, height = ceil(scene.width * zoom), ceil(scene.height * zoom)
    renderer = RendererAgg(width, height, _DPI)  # type: ignore[no-untyped-call]
    rgba = np.asarray(renderer.buffer_rgba())  # type: ignore[no-untyped-call]
    rgba.fill(255)  # opaque white; the array is the renderer's own memory
    _RasterPainter(renderer, zoom).paint(scene, 0, height)
    return Image.fromarray(rgba).convert("RGB")


class _RasterPainter(Painter):
    def draw_label(self, label: Label, transform: Affine2D) -> None:
        text = printable(label.text)
        if not text.strip():
            return
        outline, width = _outline_of(text)
        size = label.size * FONT_SCALE * self.scale
        x, y = transform.transform((label.x, label.y))
        left = x - ANCHOR_SHARE[label.anchor] * width * size
        pen = self.renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        placement = Affine2D().scale(size).translate(left, y - BASELINE_DROP * size)
        self.renderer.draw_path(pen, outline, placement, to_rgba(label.fill))

    def draw_pixels(self, pixels: Pixels, transform: Affine2D) -> None:
        rows, columns = pixels.rgb.shape[:2]
        size = max(1, round(columns * pixels.scale * self.scale)), max(1, round(rows * pixels.scale * self.scale))
        image = Image.fromarray(pixels.rgb).resize(size, Image.Resampling.NEAREST).convert("RGBA")
        left, bottom = transform.transform((pixels.x, pixels.y + rows * pixels.scale))
        self.renderer.draw_image(self.renderer.new_gc(), round(left), round(bottom), np.asarray(image)[::-1])


@lru_cache(4096)
def _outline_of(text: str) -> tuple[Path, float]:
    """The outline of a text in a font of size 1, and its width.

    A board repeats a few labels many times, and filling a kept outline is far quicker than setting the text again.
    """
    font = FontProperties(family=FONT_FAMILY, size=1)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # a character that the font lacks is drawn as a box
        vertices, codes = text_to_path.get_text_path(font, text, ismath=False)
        width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, codes), width
