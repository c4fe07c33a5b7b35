"""The kind of exact covers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.result import Result
from ..encoders.cover.encoder import encode
from ..puzzles.cover.puzzle import Cover
from ..puzzles.cover.text import lines
from .kind import Kind

if TYPE_CHECKING:
    from ..render.scene import Scene

__all__ = ["KIND", "Cover"]


def _draw(result: Result) -> Scene:
    from ..puzzles.cover.drawing import draw

    return draw(result)


KIND = Kind(Cover, encode, lines, _draw)
