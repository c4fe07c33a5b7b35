"""The kind of exact covers."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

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


def _heat_map(result: Result) -> Scene:
    from ..render.heat import numbered_heat

    options = range(len(cast(Cover, result.puzzle).table.options))
    return numbered_heat(result.by_placements or [], result.count or 1, "option", options)


KIND = Kind(Cover, encode, lines, _draw, heat_map=_heat_map)
