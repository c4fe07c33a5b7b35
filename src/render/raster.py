"""A scene as pixels, drawn by Matplotlib's Agg renderer."""

from __future__ import annotations

from math import ceil, sqrt

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Affine2D
from PIL import Image

from .fonts import warn_of_missing
from .painter import Painter
from .scene import Pixels, Scene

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
    painter = _RasterPainter(renderer, zoom)
    painter.paint(scene, 0, height)
    warn_of_missing(painter.characters)
    return Image.fromarray(rgba).convert("RGB")


class _RasterPainter(Painter):
    def draw_pixels(self, pixels: Pixels, transform: Affine2D) -> None:
        rows, columns = pixels.rgb.shape[:2]
        size = max(1, round(columns * pixels.scale * self.scale)), max(1, round(rows * pixels.scale * self.scale))
        image = Image.fromarray(pixels.rgb).resize(size, Image.Resampling.NEAREST).convert("RGBA")
        left, bottom = transform.transform((pixels.x, pixels.y + rows * pixels.scale))
        self.renderer.draw_image(self.renderer.new_gc(), round(left), round(bottom), np.asarray(image)[::-1])
