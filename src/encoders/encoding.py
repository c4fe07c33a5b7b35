"""What an encoder returns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from .._kernels import Stop
from ..core.errors import BackendError, InputError
from ..core.puzzle import Solution
from ..model import Array, Feature, Model


class Shortcuts(IntEnum):
    """How far an encoder may go in answering without a model. Each level allows those before it."""

    NONE = 0
    REASONS = 1  # a short proof that there is no solution
    LARGE_CONSTRUCTIONS = 2  # one solution, where a model would be too large to be of use
    CONSTRUCTIONS = 3  # one solution, wherever that is easy


@dataclass(frozen=True, slots=True)
class Verdict:
    """An answer that needed no search.

    Without a `solution`, `reason` says why there is none. With one, it is a best one, and `reason` says how it was
    built.
    """

    reason: str
    solution: Solution | None = None


class Encoding(ABC):
    """A puzzle's model, with the means to translate its variables and solutions back into the puzzle's terms."""

    model: Model
    exhausted = "a complete search found no solution"
    """The reason to give when a backend proves the model infeasible."""
    endless: str | None = None
    """If set, why a solvable puzzle has infinitely many solutions, although its model has finitely many."""
    endless_at_no_cost = False
    """Whether that holds of the best solutions too."""

    @abstractmethod
    def decode(self, values: Array) -> Solution:
        """The puzzle's solution that these values of the variables stand for."""

    def model_under_rotations(self) -> Model:
        """The model with only those of its symmetries that are rotations."""
        raise InputError("this kind of puzzle does not tell its rotations from its reflections", "rotations_only")

    def decode_partial(self, values: Array) -> Solution | None:
        """What options that do not clash, but are no solution, stand for. None if that is not worth showing."""
        return None

    def describe(self, variable: int) -> str:
        """The variable's meaning, in words."""
        return f"variable {variable}"

    def describe_item(self, item: int) -> str:
        return f"item {item}"

    def move(self, variable: int) -> Any:
        """What setting the variable adds to a solution, for a trace to draw."""
        return None

    def placement(self, variable: int) -> dict[str, Any] | None:
        """What a solution uses when the variable is above 0, as a row of `by_placements` has it. None for a helper."""
        return None

    def uses(self, counts: list[int], total: int) -> list[dict[str, Any]]:
        """The rows of `by_placements`, given in how many of the `total` solutions each variable is above 0."""
        variables = range(len(counts)) if self.model.shown is None else self.model.shown.tolist()
        named = ((self.placement(variable), counts[variable]) for variable in variables if counts[variable])
        return [fields | {"count": count} for fields, count in named if fields]

    def cell(self, item: int) -> tuple[int, ...] | None:
        """The position that the item stands for, if it is a cell."""
        return None

    def certificate(self, stop: Stop) -> Any:
        """A proof of infeasibility that the puzzle's rules can check, or None. Called once a backend has refuted."""
        self.refuting_weights(stop)  # checks the backend, even where the puzzle has no use for the weights
        return None

    def refuting_weights(self, stop: Stop) -> Array | None:
        """For a refuted model of modular equations alone: a combination of its rows that reads 0 = 1.

        Elimination finds it, whichever backend refuted the model, and so also checks that backend.
        """
        from ..algebra import refute

        equations = self.model.equations
        others = {Feature.COVER, Feature.CLAUSES, Feature.LINEAR}
        if equations is None or not equations.modulus or self.model.features & others:
            return None
        weights = refute(equations, stop)
        if weights is None and (self.model.upper >= equations.modulus - 1).all():
            raise BackendError("the backend claims that there is no solution, but elimination finds one")
        return weights
