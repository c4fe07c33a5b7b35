"""The rules that a flip game may add, each with its own plain test of an answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np

from ...core.fields import Array
from ...core.numbers import counted, in_range
from ...geometry import Grid
from ...geometry.plain import stepped


@dataclass(frozen=True, eq=False)
class Limit:
    """The rule that the presses of some buttons add up to a number in a range."""

    title: str
    buttons: Array  # which of them count
    least: int
    most: int | None

    def breaches(self, presses: Array) -> Iterator[str]:
        total = sum(presses[self.buttons].tolist())
        if not in_range(total, self.least, self.most):
            yield f"the answer has {counted(total, 'such press', 'such presses')}"


@dataclass(frozen=True, eq=False)
class Apart:
    """The rule that no two pressed buttons are neighbors."""

    title: str
    grid: Grid | None
    edges: Array  # where there is no grid: pairs of buttons

    def breaches(self, presses: Array) -> Iterator[str]:
        for first, second in self._pressed_neighbors(presses):
            if first != second:
                yield f"buttons {first} and {second} are both pressed"

    def _pressed_neighbors(self, presses: Array) -> Iterator[tuple[Any, Any]]:
        if self.grid is None:
            yield from ((first, second) for first, second in self.edges.tolist() if presses[first] and presses[second])
            return
        pressed = dict.fromkeys(map(tuple, np.argwhere(presses).tolist()))
        for cell in pressed:
            around = (stepped(self.grid, cell, step) for step in self.grid.steps(self.grid.phase(cell)))
            yield from ((list(cell), list(other)) for other in around if other in pressed)


Rule: TypeAlias = Limit | Apart
