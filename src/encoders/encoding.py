"""What an encoder returns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

from .._kernels import Stop
from ..core.errors import BackendError, Unsupported
from ..core.kinds import BUILT_IN, kind_named
from ..core.lazy import load
from ..core.puzzle import Puzzle, Solution
from ..model import Array, Model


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

    def certificate(self, weights: Array) -> Any:
        """The puzzle's form of a refutation of the model's equations, if it has one."""
        return None


def encode_or_settle(puzzle: Puzzle, shortcuts: Shortcuts, stop: Stop) -> Encoding | Verdict:
    encoded: Encoding | Verdict = kind_named(puzzle.kind).part("encode")(puzzle, shortcuts, stop)
    if puzzle.kind not in BUILT_IN and isinstance(encoded, Encoding):
        for fault in load(".model.faults:faults")(encoded.model):
            raise BackendError(f"the model of the kind {puzzle.kind} is malformed: {fault}")
    return encoded


def encode(puzzle: Puzzle) -> Encoding:
    """The puzzle's plain model, with no shortcut taken."""
    encoding = encode_or_settle(puzzle, Shortcuts.NONE, Stop())
    if not isinstance(encoding, Encoding):
        raise Unsupported(f"there is no model to build, since {encoding.reason}")
    return encoding
