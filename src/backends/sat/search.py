"""Minimizing, counting and listing with any SAT solver: solve, add a clause, and solve again."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Mapping
from random import Random
from typing import ClassVar

from ...model import Model
from ...transforms.clauses import Formula, Style
from ...transforms.cnf import Cnf
from ..general import GeneralBackend
from ..protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task

Xors = list[tuple[list[int], bool]]
SatCall = Callable[[list[list[int]]], set[int] | None]
"""Adds clauses to those that it had, and gives the true variables of a solution, or None if there is none."""


class SatBackend(GeneralBackend):
    """The base of the SAT backends. A subclass supplies `solver`, and this class does every task with it."""

    style = Style()
    formula: ClassVar[type[Formula]] = Formula
    keeps_xors: ClassVar[bool] = False

    def take_style(self, settings: Mapping[str, str]) -> dict[str, str]:
        """Applies the settings that choose encodings, and returns the other settings."""
        self.style = Style.parse(
            f"{name}={value.lower()}" for name, value in settings.items() if Style.has_setting(name)
        )
        self.breaks_symmetry = self.style.symmetry == "on"
        return {name: value for name, value in settings.items() if not Style.has_setting(name)}

    @abstractmethod
    def solver(self, xors: Xors, limits: Limits, emit: Emit) -> SatCall:
        """A new solver that holds the XORs. There are none unless the class `keeps_xors`."""

    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        cnf = Cnf(model, self.formula(self.style, self.keeps_xors), limits.stop)
        if task.optimum is not None:
            cnf.limit_cost(task.optimum)
        emit(Note("clauses", len(cnf.formula.clauses) + len(cnf.formula.xors)))
        self.search_formula(cnf, task, limits, emit)

    def search_formula(self, cnf: Cnf, task: Task, limits: Limits, emit: Emit) -> None:
        """Solves repeatedly. After each solution it blocks that one to enumerate, or bounds the cost to minimize."""
        model = cnf.model
        enumerates = task.goal in ("count", "all")
        solve = self._incremental_solver(cnf.formula, limits, emit)
        solutions, cost = 0, 0
        while (true := solve()) is not None:
            solutions += 1
            if task.goal == "count":
                emit(Counted(solutions, complete=False))
            else:
                values = cnf.values(true)
                emit(Found(values))
            if task.goal == "any":
                return
            if enumerates:
                cnf.exclude(true)
            else:
                cost = model.objective(values)
                if cost <= model.least_objective:
                    break
                cnf.limit_cost(cost - 1)
            limits.stop.check()
        if enumerates:
            emit(Counted(solutions))
        elif solutions:
            emit(Bound(cost))
        else:
            emit(Refuted())

    def _incremental_solver(self, formula: Formula, limits: Limits, emit: Emit) -> Callable[[], set[int] | None]:
        """A function that passes the formula's new clauses to the solver, and solves."""
        shuffle = Shuffle(formula.variables, limits.seed)
        call = self.solver([(shuffle.clause(variables), odd) for variables, odd in formula.xors], limits, emit)
        given = 0

        def solve() -> set[int] | None:
            nonlocal given
            fresh = formula.clauses[given:]
            given = len(formula.clauses)
            if [] in fresh:  # not every solver takes an empty clause
                return None
            true = call(list(map(shuffle.clause, fresh)) if limits.seed else fresh)
            return None if true is None else shuffle.undone(true)

        return solve


class Shuffle:
    """A random renumbering of the variables, so that a seed varies even a solver that has none. Seed 0 keeps them."""

    def __init__(self, variables: int, seed: int) -> None:
        olds = range(1, variables + 1 if seed else 0)
        self._new = dict(zip(olds, Random(seed).sample(olds, len(olds)), strict=True))
        self._old = {new: old for old, new in self._new.items()}
        self._new |= {-old: -new for old, new in self._new.items()}

    def clause(self, literals: list[int]) -> list[int]:
        return [self._new.get(literal, literal) for literal in literals]

    def undone(self, true: set[int]) -> set[int]:
        return {self._old.get(variable, variable) for variable in true}
