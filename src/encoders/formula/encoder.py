"""A formula is nearly its own model. A soft clause of several literals gets a variable that says it is false."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ..._kernels import Stop
from ...model import Array, Clauses, Equations, Hints, Model, Rows
from ...puzzles.formula.puzzle import Assignment, Formula
from ..encoding import Encoding, Shortcuts, Verdict


class FormulaEncoding(Encoding):
    exhausted = "no values make every clause and XOR true"

    def __init__(self, formula: Formula) -> None:
        self._size = formula.size
        clauses, xors = list[Sequence[int]](formula.clauses), list(formula.xors)
        costs, offset = [0] * formula.size, 0
        self._soft_of: list[int] = []  # for each further variable
        for index, soft in enumerate(formula.soft or ()):
            match list(set(soft.clause)):
                case []:
                    offset += soft.weight
                case [literal]:  # if that is x, its weight is paid 1 − x times
                    costs[abs(literal) - 1] += -soft.weight if literal > 0 else soft.weight
                    offset += soft.weight * (literal > 0)
                case literals:
                    costs.append(soft.weight)
                    self._soft_of.append(index)
                    clauses += [*literals, len(costs)], *([-literal, -len(costs)] for literal in literals)
        if all(len(clause) <= 1 for clause in clauses):  # these are XORs too, so elimination can solve it all
            clauses, xors = [], [*xors, *map(tuple, clauses)]
        self.model = Model(
            np.ones(len(costs), np.int64),
            equations=_equations(xors, len(costs)) if xors or not clauses else None,
            clauses=Clauses.of(clauses, len(costs)) if clauses else None,
            costs=None if formula.soft is None else np.array(costs, np.int64),
            offset=offset,
            hints=Hints(deciding=formula.size),
            shown=_shown(formula),
        )

    def decode(self, values: Array) -> Assignment:
        return Assignment(tuple(values[: self._size].tolist()))

    def describe(self, variable: int) -> str:
        if variable < self._size:
            return f"variable {variable + 1}"
        return f"soft[{self._soft_of[variable - self._size]}] is false"


def _shown(formula: Formula) -> Array | None:
    """None if all are shown, so that a backend which cannot project may count them."""
    if formula.show is None or len(set(formula.show)) == formula.size:
        return None
    return np.array(sorted(set(formula.show)), np.int64) - 1


def _equations(xors: Sequence[Sequence[int]], variables: int) -> Equations:
    """A variable that is named twice cancels, and each negation turns the side."""
    rows = [[variable - 1 for variable, times in Counter(map(abs, xor)).items() if times % 2] for xor in xors]
    sides = [(1 + sum(literal < 0 for literal in xor)) % 2 for xor in xors]
    return Equations(Rows.of_lists(rows, variables), np.array(sides, np.uint8), 2)


def encode(formula: Formula, shortcuts: Shortcuts, stop: Stop) -> FormulaEncoding | Verdict:
    if shortcuts and () in formula.clauses:
        return Verdict(f"clauses[{formula.clauses.index(())}] is empty")
    return FormulaEncoding(formula)
