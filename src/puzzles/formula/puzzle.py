"""A formula over variables that are 0 or 1, and its solution."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
from propcache import cached_property
from pydantic import BeforeValidator, Field, StrictInt

from ...core import caps
from ...core.errors import InputError, Violation, quoted
from ...core.fields import AnyCase, Fields, Natural, answer_field, integers
from ...core.puzzle import Expect, Puzzle, Solution
from .weights import by_literal, completed


def _without_numpy(given: Any) -> Any:
    """NumPy's numbers as Python's own. Its floats and booleans are then refused, as Python's are."""
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if isinstance(given, list | tuple | set | frozenset | Iterator):
        return [each.item() if isinstance(each, np.generic) else each for each in given]
    return given


Literals = Annotated[tuple[StrictInt, ...], BeforeValidator(_without_numpy)]


class Soft(Fields):
    """A clause that may be false, at a cost."""

    clause: Literals
    weight: Natural = 1


@dataclass(frozen=True, eq=False, slots=True)
class Assignment(Solution):
    """The value of each variable, the first one first."""

    values: tuple[int, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"values": list(self.values)}

    def first_move(self) -> dict[str, Any]:
        return {"variable": 1, "value": self.values[0]} if self.values else {}


class Formula(Puzzle):
    """A Boolean formula of clauses and XORs, with optional soft clauses (SAT and MaxSAT).

    Literals are as in DIMACS: 3 says that variable 3 is 1, and −3 that it is 0. The best answer leaves the least
    weight of soft clauses false.

    Args:
        clauses: Lists of literals, each of which needs a true one.
        xors: Lists of literals, each of which needs an odd number of true ones.
        soft: Tables of a `clause` and the `weight` that it costs if it is false.
        variables: How many there are; by default, the largest that is named.
        show: The variables whose different values a count or a listing is of.
        weights: From literal to number. A count then has a `weighted_count`: the sum, over the solutions, of the
            product of their literals' weights. A variable with no weight has 1 for both literals, and a literal
            whose negation alone has a weight w, from 0 to 1, has 1 − w. No other question reads the weights.

    Raises:
        InputError: If a field is malformed, or a literal names no variable.

    Example:
        >>> import xomino
        >>> xomino.solve(xomino.Formula(clauses=[[1, 2], [-1]])).solution.values
        (0, 1)
        >>> xomino.count(xomino.Formula(clauses=[[1, 2]], weights={1: 0.5, 2: 0.5})).weighted_count
        0.75
    """

    kind: Annotated[Literal["formula"], AnyCase] = "formula"
    variables: Natural | None = Field(default=None, description="How many there are; by default, the largest named.")
    clauses: tuple[Literals, ...] = Field(default=(), description="Each has a true literal.")
    xors: tuple[Literals, ...] = Field(default=(), description="Each has an odd number of true literals.")
    soft: tuple[Soft, ...] | None = Field(default=None, description="Clauses that cost their weight if they are false.")
    show: Literals | None = Field(
        default=None, description="A count or a listing is of the different values of these variables."
    )
    weights: Annotated[dict[str, float], BeforeValidator(by_literal)] | None = Field(
        default=None, description="From literal to number. A count also sums the products of the solutions' weights."
    )

    _nested: ClassVar[dict[str, type[Fields]]] = {"expect": Expect, "soft": Soft}

    def prepare(self) -> None:
        if self.variables is None and not any(self._parts()):
            raise InputError("a formula needs `variables`, `clauses`, `xors` or `soft`")
        caps.enforce(self.size, caps.CLAUSES, "variables", "variables")
        caps.enforce(sum(each.weight for each in self.soft or ()), caps.TOTAL_COST, "as the sum of the weights", "soft")
        for field, index, literals in self._parts():
            if 0 in literals:
                raise InputError("0 is no literal, as the variables count from 1", f"{field}[{index}]")
            largest = max(map(abs, literals), default=0)
            if largest > self.size:
                raise InputError(f"there is no variable {quoted(largest)}, only 1 to {self.size}", f"{field}[{index}]")
        for variable in self.show or ():
            if not 1 <= variable <= self.size:
                raise InputError(f"there is no variable {quoted(variable)}, only 1 to {self.size}", "show")
        self._check_weights()

    def _check_weights(self) -> None:
        for literal in self.weights or ():
            if abs(int(literal)) > self.size:
                raise InputError(f"there is no variable {abs(int(literal))}, only 1 to {self.size}", "weights")
        hidden = set(self.weights_of_values).difference(self.show or ())
        if hidden and self.show is not None:
            cause = f"variable {min(hidden)} has a weight but is not shown, so a counted solution has no one value"
            raise InputError(f"{cause} for it; show it, or remove its weight", "weights")

    @property
    def is_weighted(self) -> bool:
        return self.weights is not None

    @cached_property
    def weights_of_values(self) -> dict[int, tuple[float, float]]:
        """For each variable whose weights are not both 1: that of the value 0, and that of the value 1."""
        return {variable: pair for variable, pair in completed(self.weights or {}).items() if pair != (1, 1)}

    def _parts(self) -> Iterator[tuple[str, int, Sequence[int]]]:
        """Each clause, XOR and soft clause: its field, its index there, and its literals."""
        fields = {"clauses": self.clauses, "xors": self.xors, "soft": [each.clause for each in self.soft or ()]}
        return ((field, index, part) for field, parts in fields.items() for index, part in enumerate(parts))

    @cached_property
    def size(self) -> int:
        """The number of variables."""
        if self.variables is not None:
            return self.variables
        largest = max((abs(literal) for _, _, literals in self._parts() for literal in literals), default=0)
        return max([largest, *(self.show or ()), *(abs(int(literal)) for literal in self.weights or ())])

    def replay(self, solution: Assignment) -> int | None:
        if len(solution.values) != self.size or not set(solution.values) <= {0, 1}:
            raise Violation(f"the answer needs a 0 or a 1 for each of the {self.size} variables")
        true = {variable if value else -variable for variable, value in enumerate(solution.values, 1)}
        for index, clause in enumerate(self.clauses):
            if true.isdisjoint(clause):
                raise Violation(f"clauses[{index}], {quoted(list(clause))}, is false")
        for index, xor in enumerate(self.xors):
            if not sum(literal in true for literal in xor) % 2:
                raise Violation(f"xors[{index}], {quoted(list(xor))}, is false")
        return None if self.soft is None else sum(each.weight for each in self.soft if true.isdisjoint(each.clause))

    def read_solution(self, answer: Any) -> Assignment:
        values = answer_field(answer, "values")
        if isinstance(values, str):
            if not re.fullmatch(r"[][01\s,]*", values):
                raise InputError("give a 0 or a 1 for each variable, or a SAT solver's `s` and `v` lines", "values")
            values = list(map(int, re.findall("[01]", values)))
        return Assignment(tuple(integers(values, "values")))
