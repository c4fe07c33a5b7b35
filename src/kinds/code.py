"""The kind of codes."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ..core.result import Result
from ..encoders.code.encoder import encode
from ..puzzles.code.puzzle import Code
from ..puzzles.code.text import lines, word_lines
from ..render.guide import Guide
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


def _guide(code: Code) -> Guide:
    if code.x_checks is not None:
        rule = "Each check of one type must have an even number of them, and they may be no sum of the other checks."
    elif code.syndrome is not None:
        rule = "A check must have an odd number of them if its bit of the syndrome is 1, and else an even number."
    elif code.logicals is not None:
        rule = "Each check must have an even number of them, and some logical an odd number."
    elif code.checks is not None:
        rule = "Choose at least one. Each check must have an even number of them."
    else:
        rule = "They must be the columns that an odd number of some generators have; and there must be at least one."
    goal = "Choose as few columns as you can." if code.costs is None else "Choose columns of the least total cost."
    return Guide((f"{goal} A row has the columns in which it is dark.", rule))


KIND = Kind(Code, encode, lines, _draw, entry=word_lines, heat_map=_heat_map, guide=_guide)
