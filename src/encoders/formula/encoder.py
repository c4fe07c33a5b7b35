"""Encodes a Boolean formula. A soft clause of several literals gets a relaxation variable, true when it is false."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..._kernels import Stop
from ...model import Array, Clauses, Equations, Hints, Model, Rows
from ...puzzles.formula.puzzle import Assignment, Formula
from ..encoding import Encoding, Shortcuts, Verdict


class FormulaEncoding(Encoding):
    exhausted = "no values make every clause and XOR true"

    def __init__(self, formula: Formula) -> None:
        self._size = formula.size
        clauses: list[Sequence[int]] = list(formula.clauses)
        xors = list(formula.xors)
        costs = [0] * formula.size
        offset = 0
        self._soft_of: list[int] = []  # the index of each relaxation variable's soft clause
        for index, soft in enumerate(formula.soft or ()):
            match list(set(soft.clause)):
                case []:
                    offset += soft.weight
                case [literal] if literal > 0:  # the weight is paid 1 − x times
                    costs[literal - 1] -= soft.weight
                    offset += soft.weight
                case [literal]:
                    costs[-literal - 1] += soft.weight
                case literals:
                    costs.append(soft.weight)
                    self._soft_of.append(index)
                    relaxation = len(costs)
                    clauses.append([*literals, relaxation])
                    clauses += ([-literal, -relaxation] for literal in literals)
        if all(len(clause) <= 1 for clause in clauses):  # these are XORs too, so elimination can solve it all
            xors += map(tuple, clauses)
            clauses = []
        self.model = Model(
            np.ones(len(costs), np.int64),
            equations=_equations(xors, len(costs)) if xors or not clauses else None,
            clauses=Clauses.of(clauses, len(costs)) if clauses else None,
            costs=None if formula.soft is None else np.array(costs, np.int64),
            offset=offset,
            hints=Hints(deciding=formula.size),
            shown=_shown(formula),
            weights=_weights(formula),
        )

    def decode(self, values: Array) -> Assignment:
        return Assignment(tuple(values[: self._size].tolist()))

    def placement(self, variable: int) -> dict[str, Any] | None:
        return {"variable": variable + 1} if variable < self._size else None

    def describe(self, variable: int) -> str:
        if variable < self._size:
            return f"variable {variable + 1}"
        return f"soft[{self._soft_of[variable - self._size]}] is false"


def _shown(formula: Formula) -> Array | None:
    """The variables to project on. None if that is all of them, so that a backend which cannot project may count."""
    if formula.show is None or len(set(formula.show)) == formula.size:
        return None
    return np.array(sorted(set(formula.show)), np.int64) - 1


def _weights(formula: Formula) -> dict[int, tuple[float, float]] | None:
    if formula.weights is None:
        return None
    return {variable - 1: pair for variable, pair in formula.weights_of_values.items()}


def _equations(xors: Sequence[Sequence[int]], variables: int) -> Equations:
    """The XORs as equations over GF(2). A variable named twice cancels, and a negation flips the right-hand side."""
    rows = [[variable - 1 for variable, times in Counter(map(abs, xor)).items() if times % 2] for xor in xors]
    rhs = [(1 + sum(literal < 0 for literal in xor)) % 2 for xor in xors]
    return Equations(Rows.of_lists(rows, variables), np.array(rhs, np.uint8), 2)


def encode(formula: Formula, shortcuts: Shortcuts, stop: Stop) -> FormulaEncoding | Verdict:
    if shortcuts and () in formula.clauses:
        return Verdict(f"clauses[{formula.clauses.index(())}] is empty")
    return FormulaEncoding(formula)
