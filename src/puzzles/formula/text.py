"""A formula in the terminal: its size, and the variables that are 1."""

from __future__ import annotations

from typing import cast

from ...core.numbers import counted
from ...core.result import Result
from ...render.words import wrapped
from .puzzle import Formula

_MOST_LISTED = 2000


def lines(result: Result, color: bool) -> list[str]:
    formula = cast(Formula, result.puzzle)
    parts = {"clause": formula.clauses, "XOR": formula.xors, "soft clause": formula.soft}
    counts = (counted(len(part), noun) for noun, part in parts.items() if part)
    sizes = ", ".join([counted(formula.size, "variable"), *counts])
    if formula.show is not None:
        sizes += f"; {counted(len(set(formula.show)), 'variable')} shown"
    if formula.is_weighted and result.count is None:
        sizes += "; the weights of literals bear only on a count"
    if result.hint:
        return [sizes, f"Hint: set variable {result.hint['variable']} to {result.hint['value']}."]
    if result.solution is None:
        return [sizes]
    ones = [str(variable) for variable, value in enumerate(result.solution.values, 1) if value]
    if len(ones) > _MOST_LISTED:
        return [sizes, f"{len(ones):,} variables are true; --json lists them."]
    return [sizes, *(wrapped("The true variables:", ones) if ones else ["No variable is true."])]
