"""A reduction replaces a model by an easier one, and knows how to map ("lift") its solutions back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto

from ..model import Array, Model


class Keeps(Flag):
    """What a reduction preserves, besides whether there is a solution at all."""

    NOTHING = 0
    OPTIMUM = auto()  # a best solution lifts to a best solution
    COUNT = auto()  # after multiplying
    SOLUTIONS = auto()  # lifting gives each of them once, at its own cost
    ORBITS = auto()  # a solution of each orbit under the model's symmetries
    ALL = OPTIMUM | COUNT | SOLUTIONS | ORBITS


@dataclass(frozen=True)
class Reduction:
    """An easier model, and its relation to the original.

    Each solution of `model` stands for `multiplier` solutions of the original, and `lift` computes one of them.
    """

    model: Model
    lift: Callable[[Array], Array] = lambda values: values
    multiplier: int = 1
    keeps: Keeps = Keeps.ALL

    def then(self, later: Reduction) -> Reduction:
        """This one, followed by a reduction of its model."""
        return Reduction(
            later.model,
            lambda values: self.lift(later.lift(values)),
            self.multiplier * later.multiplier,
            self.keeps & later.keeps,
        )
