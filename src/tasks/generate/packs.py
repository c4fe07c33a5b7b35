"""What the dealers of packs have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import Any, TypeVar

from ..._kernels import Stop
from ...core.errors import BackendError
from ...core.puzzle import Puzzle
from ...core.question import Solve
from ...core.settings import Settings
from ...engine import run

Item = TypeVar("Item")

MOST_REPEATS = 300
"""Random tries in a row that bring nothing new, after which a generator gives up."""


class PackGenerator(ABC):
    noun = "Puzzle"

    def __init__(self, stop: Stop) -> None:
        self.stop, self._seen = stop, set[Hashable]()
        self.has_tried_all = True
        """Whether, once `puzzles` has ended, it is proved that there are no others."""

    @abstractmethod
    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        """No two alike, each with its grade."""

    def unseen(self, items: Iterable[Item], likeness: Callable[[Item], Hashable], is_random: bool) -> Iterator[Item]:
        """Those that are like none before."""
        repeats = 0
        for item in items:
            self.stop.check()
            if (key := likeness(item)) not in self._seen:
                self._seen.add(key)
                repeats = 0
                yield item
            elif is_random and (repeats := repeats + 1) > MOST_REPEATS:
                return

    def expectation(self, puzzle: Puzzle) -> dict[str, Any] | None:
        """What to `expect` of the puzzle; None if it has no solution."""
        result = run(puzzle, Solve(), Settings(), stop=self.stop)
        self.stop.check()
        if result.stopped == "memory":
            raise MemoryError
        if result.stopped:
            raise BackendError(f"a dealt puzzle could not be solved: {result.reason}")
        return result.solution and {"status": result.status, "objective": result.objective}


class IndependentSamples(PackGenerator):
    """Puzzles that are each made afresh."""

    def __init__(self, make: Callable[[], Puzzle], likeness: Callable[[Any], Hashable], stop: Stop) -> None:
        super().__init__(stop)
        self._make, self._likeness, self.has_tried_all = make, likeness, False

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        for puzzle in self.unseen((self._make() for _ in count()), self._likeness, True):
            yield 0, puzzle if puzzle.expect else puzzle.model_copy(update={"expect": self.expectation(puzzle)})
