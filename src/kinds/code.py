"""The kind of codes."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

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


def _heat_map(result: Result) -> Scene:
    from ..render.heat import numbered_heat

    columns = range(cast(Code, result.puzzle).length)
    return numbered_heat(result.by_placements or [], result.count or 1, "column", columns)


KIND = Kind(Code, encode, lines, _draw, entry=word_lines, heat_map=_heat_map)
