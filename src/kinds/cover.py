"""The kind of exact covers."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ..core.result import Result
from ..encoders.cover.encoder import encode
from ..puzzles.cover.puzzle import Cover
from ..puzzles.cover.text import lines
from ..render.guide import Guide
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


def _guide(cover: Cover) -> Guide:
    rules = [
        "Choose some of the options. Each covers the items that it lists.",
        "Every primary item must be covered exactly once, or as often as it says.",
    ]
    if cover.secondary:
        rules.append("A secondary item may be covered once at most, or any number of times in one color.")
    if cover.costs is not None:
        rules.append("Each option has a cost. Pay as little as you can.")
    return Guide(tuple(rules))


KIND = Kind(Cover, encode, lines, _draw, heat_map=_heat_map, guide=_guide)
