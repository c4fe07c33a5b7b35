"""Reads what SAT and MaxSAT solvers print, in the format of their competitions.

An `s` line has the status, `v` lines have the variables' values, and each `o` line has the cost of a solution.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .errors import InputError, quoted

_STATUS = re.compile(r"^s[ \t]+(SATISFIABLE|OPTIMUM FOUND|UNSATISFIABLE|UNKNOWN|INDETERMINATE)[ \t\r]*$", re.MULTILINE)
_COST = re.compile(r"^o[ \t]+(\S*)", re.MULTILINE)
_VALUES = re.compile(r"^v(?:[ \t](.*))?$", re.MULTILINE)
_BITS = re.compile("[01]{2,}")  # a digit for each variable, as in MaxSAT since 2020
_SEVERAL = "the `v` lines hold several answers; keep only one"


class SolverOutput(NamedTuple):
    status: str
    true: set[int] | None  # the variables that are true; None without a solution
    cost: int | None = None  # what the last `o` line claims for the solution


def read_solver_output(text: str) -> SolverOutput | None:
    """The answer in a solver's output; None if the text has no `s` line, and so is something else."""
    statuses = _STATUS.findall(text)
    if not statuses:
        return None
    if len(statuses) > 1:
        raise InputError("there are several `s` lines")
    if statuses[0] not in ("SATISFIABLE", "OPTIMUM FOUND"):
        return SolverOutput(statuses[0], None)
    lines = list(_VALUES.finditer(text))
    if not lines:
        raise InputError("the `v` lines with the solution are missing")
    if _COST.search(text, lines[0].end(), lines[-1].start()):
        raise InputError(_SEVERAL)
    words = [word for line in lines for word in (line[1] or "").split()]
    return SolverOutput(statuses[0], _true_variables(words), _last_cost(text))


def _true_variables(words: list[str]) -> set[int]:
    """The true variables in the words of the `v` lines, which are either literals or one string of bits."""
    if words and all(map(_BITS.fullmatch, words)):
        if len(words) > 1:
            raise InputError(_SEVERAL)
        return {variable for variable, bit in enumerate(words[0], 1) if bit == "1"}
    for word in words:
        if not re.fullmatch("0|-?[1-9][0-9]{0,17}", word):
            raise InputError(f"{quoted(word)} in a `v` line is no literal")
    if "0" in words[:-1]:
        raise InputError(f"{_SEVERAL}, which ends at its 0")
    literals = set(map(int, words))
    true = {literal for literal in literals if literal > 0}
    both = {variable for variable in true if -variable in literals}
    if both:
        raise InputError(f"the `v` lines make variable {min(both)} both true and false; do they hold several answers?")
    return true


def _last_cost(text: str) -> int | None:
    """The cost of the printed solution. A MaxSAT solver prints an `o` line for each improvement, so it is the last."""
    costs = _COST.findall(text)
    if not costs:
        return None
    if not re.fullmatch("-?[0-9]{1,30}", costs[-1]):
        raise InputError(f"{quoted(costs[-1])} in the `o` line is not a whole number")
    return int(costs[-1])
