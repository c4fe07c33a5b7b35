"""Scenes of one size as an animated GIF."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from .files import Target, deliver
from .raster import image_of
from .scene import Scene, caption, flowed, padded


def frame_of(picture: Scene, words: str) -> Image.Image:
    """A picture with words below it. They get two lines, so that all frames are equally high."""
    width = max(picture.width, 280)
    note = Scene(width, 36, caption(words, width, 12).shapes[:2])
    return image_of(padded(flowed([picture, note], 0, 8), 12), 1.25)


def save_film(
    frames: Sequence[Image.Image], milliseconds: Sequence[int], target: Target, is_partial: bool = False
) -> None:
    """Writes the frames as a GIF that loops, showing each for its number of milliseconds."""
    # All frames share one palette, taken from a dozen of them, so that the file stores only what changes.
    samples = [*frames[:: max(1, len(frames) // 12)], frames[-1]]
    strip = Image.fromarray(np.concatenate([np.asarray(each) for each in samples]))
    palette = strip.quantize(127, Image.Quantize.MAXCOVERAGE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames)
    film = BytesIO()
    first.save(film, "GIF", save_all=True, append_images=rest, duration=list(milliseconds), loop=0, optimize=True)
    deliver(film, target, is_partial)
