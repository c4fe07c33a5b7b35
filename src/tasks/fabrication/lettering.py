"""Words as regions of the plane, to sink into a mesh."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from manifold3d import CrossSection
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.textpath import TextPath

from ...core.errors import quoted, warn
from ...geometry.grid import Point
from .kit import Kit

_DRAWN_SIZE = 100  # curves are flattened to about one unit, so letters are drawn large and then scaled down
_WIDEST = 2.6  # a word's width, in sizes of type for a short word


def lettered(kit: Kit, words: Iterable[tuple[Point, str]]) -> CrossSection:
    """The words in bold type, each centered on its place. One with a character that the font lacks is left out."""
    font = FontProperties(family="DejaVu Sans", weight="bold")  # it comes with Matplotlib
    known = get_font(findfont(font)).get_charmap()
    loops: list[np.ndarray] = []
    left_out = []
    for at, word in words:
        if not all(ord(character) in known for character in word):
            left_out.append(word)
        elif word.strip():
            path = TextPath((0, 0), word.replace("$", r"\$"), _DRAWN_SIZE, font)
            box = path.get_extents()
            size = kit.letter_size("M")
            scale = min(size / _DRAWN_SIZE, _WIDEST * size / box.width)
            middle = np.array([(box.x0 + box.x1) / 2, 0.35 * _DRAWN_SIZE])
            # A TrueType outline runs clockwise and repeats its first point; a region's does neither.
            loops += [(np.array(loop)[:0:-1] - middle) * scale + at for loop in path.to_polygons()]
    if left_out:
        warn(
            f"the tray lacks {len(left_out)} of its labels, such as {quoted(left_out[0])}, which its font cannot write"
        )
    return CrossSection(loops)
