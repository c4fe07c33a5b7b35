"""The kind of formulas."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from ..core.result import Result
from ..encoders.formula.encoder import encode
from ..puzzles.formula.puzzle import Formula
from ..puzzles.formula.text import lines
from ..render.guide import Guide
from .kind import Kind

if TYPE_CHECKING:
    from ..render.scene import Scene

__all__ = ["KIND", "Formula"]


def _heat_map(result: Result) -> Scene:
    from ..render.heat import numbered_heat

    variables = range(1, cast(Formula, result.puzzle).size + 1)
    return numbered_heat(result.by_placements or [], result.count or 1, "variable", variables)


def _guide(formula: Formula) -> Guide:
    rules = ["Make each variable true or false, so that every clause has a true literal."]
    if formula.xors:
        rules.append("Every XOR needs an odd number of true literals.")
    if formula.soft:
        rules.append("A soft clause may be false, at the cost of its weight. Pay as little as you can.")
    return Guide(tuple(rules))


KIND = Kind(Formula, encode, lines, heat_map=_heat_map, guide=_guide)
