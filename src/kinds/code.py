"""The kind of codes."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..core.result import Result
from ..encoders.code.encoder import encode
from ..puzzles.code.puzzle import Code
from ..puzzles.code.text import lines, word_lines
from .kind import Kind

if TYPE_CHECKING:
    from ..render.scene import Scene

__all__ = ["KIND", "Code"]


def _draw(result: Result) -> Scene:
    from ..puzzles.code.drawing import draw

    return draw(result)


KIND = Kind(Code, encode, lines, _draw, entry=word_lines)
