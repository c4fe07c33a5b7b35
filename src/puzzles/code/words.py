"""What a result says about a code, in the terms of coding theory. The text and the drawing share it."""

from __future__ import annotations

from typing import cast

from ...core.numbers import counted, number
from ...core.result import Result
from .puzzle import Code, Side

_MOST_ENTRIES_RANKED = 1 << 26  # the dimension of a larger code is not worth an elimination, only to show it


def marked(result: Result) -> tuple[tuple[int, ...], Side | None]:
    """The columns to show, of the solution or the hint; and their side, for a CSS code."""
    if result.hint is not None:
        return (result.hint["column"],) if result.hint else (), result.hint.get("side")
    if result.solution is not None:
        return result.solution.support, result.solution.side
    return (), None


def name_of_word(code: Code, side: Side | None) -> str:
    if code.is_css:
        return f"logical {side} operator"
    if code.syndrome is not None:
        return "error"
    return "codeword" if code.logicals is None else "undetected logical error"


def headline(result: Result) -> str:
    """The code's parameters, with what is proved of its distance: "[[144, 12, 12]] CSS code: distance 12"."""
    code = cast(Code, result.puzzle)
    least = _least_weight(result)
    if code.syndrome is not None:
        fired = f"{sum(code.syndrome_bits):,} of {counted(len(code.syndrome_bits), 'check')}"
        return f"{counted(code.length, 'column')}, and a syndrome that sets {fired}"
    measure = "distance" if code.costs is None else "weighted distance"
    ending = f": {measure} {least}" if least else ""
    if code.logicals is not None:
        checks = counted(len(code.matrices["checks"].rows), "check")
        logicals = counted(len(code.matrices["logicals"].rows), "logical")
        return f"{counted(code.length, 'column')}, {checks} and {logicals}{ending}"
    name = "CSS code" if code.is_css else "code"
    if code.length * sum(len(matrix.rows) for matrix in code.matrices.values()) > _MOST_ENTRIES_RANKED:
        return f"A {name} of length {code.length:,}{ending}"
    parameters = [str(code.length), str(code.dimension)]
    if code.costs is None and result.objective is not None:
        parameters.append(str(result.objective) if result.status == "optimal" else f"≤{result.objective}")
    brackets = 2 if code.is_css else 1
    return f"{'[' * brackets}{', '.join(parameters)}{']' * brackets} {name}{ending}"


def _least_weight(result: Result) -> str:
    """The least weight of a solution, or its bounds; nothing if neither is known."""
    if result.objective is None:
        return f"at least {number(result.bound)}" if result.bound and result.status != "infeasible" else ""
    if result.status == "optimal":
        return number(result.objective)
    if result.bound:
        return f"from {number(result.bound)} to {number(result.objective)}"
    return f"at most {number(result.objective)}"
