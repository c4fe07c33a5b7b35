"""What an encoder returns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from .._kernels import Stop
from ..core.errors import BackendError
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
    """An answer that needed no search: why there is no solution, or a solution, a best one, and how it was made."""

    reason: str
    solution: Solution | None = None


class Encoding(ABC):
    """A model, and its meaning in the puzzle."""

    model: Model
    exhausted = "a complete search found no solution"
    """The reason to give when a backend proves the model infeasible."""
    endless: str | None = None
    """Why the puzzle has infinitely many solutions if it has one, though the model has not."""
    endless_at_no_cost = False
    """Whether that holds of the best solutions too."""

    @abstractmethod
    def decode(self, values: Array) -> Solution: ...

    def describe(self, variable: int) -> str:
        """The variable's meaning, in words."""
        return f"variable {variable}"

    def describe_item(self, item: int) -> str:
        return f"item {item}"

    def move(self, variable: int) -> Any:
        """What setting the variable adds to a solution, for a trace to draw."""
        return None

    def cell(self, item: int) -> tuple[int, ...] | None:
        """The position that the item stands for, if it is a cell."""
        return None

    def certificate(self, stop: Stop) -> Any:
        """After a backend has refuted the model: a proof of that which the puzzle's rules can check, if it has one."""
        self.refuting_weights(stop)  # which is a second opinion, even where the puzzle has no use for them
        return None

    def refuting_weights(self, stop: Stop) -> Array | None:
        """For a refuted model of modular equations alone: a combination of its rows that reads 0 = 1.

        Elimination finds it, whichever backend refuted the model, and so also checks that backend.
        """
        from ..algebra import refute

        equations, others = self.model.equations, {Feature.COVER, Feature.CLAUSES, Feature.LINEAR}
        if equations is None or not equations.modulus or self.model.features & others:
            return None
        weights = refute(equations, stop)
        if weights is None and (self.model.upper >= equations.modulus - 1).all():
            raise BackendError("the backend claims that there is no solution, but elimination finds one")
        return weights
