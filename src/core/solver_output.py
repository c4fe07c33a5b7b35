"""What SAT and MaxSAT solvers print, in the form of their competitions."""

from __future__ import annotations

import re
from typing import NamedTuple

from .errors import InputError, quoted

_STATUS = re.compile(r"^s[ \t]+(SATISFIABLE|OPTIMUM FOUND|UNSATISFIABLE|UNKNOWN|INDETERMINATE)[ \t\r]*$", re.MULTILINE)
_VALUES = re.compile(r"^v(?:[ \t](.*))?$", re.MULTILINE)


class SolverOutput(NamedTuple):
    status: str
    true: set[int] | None  # the variables that are; None without a solution


def read_solver_output(text: str) -> SolverOutput | None:
    """None if it has no `s` line."""
    statuses = _STATUS.findall(text)
    if not statuses:
        return None
    if len(statuses) > 1:
        raise InputError("there are several `s` lines")
    if statuses[0] not in ("SATISFIABLE", "OPTIMUM FOUND"):
        return SolverOutput(statuses[0], None)
    lines = _VALUES.findall(text)
    words = " ".join(lines).split()
    if not lines:
        raise InputError("the `v` lines with the solution are missing")
    if len(words) == 1 and re.fullmatch("[01]{2,}", words[0]):  # a digit for each variable, as in MaxSAT since 2020
        return SolverOutput(statuses[0], {variable for variable, bit in enumerate(words[0], 1) if bit == "1"})
    for word in words:
        if not re.fullmatch("-?[0-9]{1,18}", word):
            raise InputError(f"{quoted(word)} in a `v` line is no literal")
    return SolverOutput(statuses[0], {literal for literal in map(int, words) if literal > 0})
