"""What all generators of packs share: leaving out repeats, and solving each puzzle for its `expect`."""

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
    """A source of puzzles, of which no two are the same up to symmetry."""

    noun = "Puzzle"  # the puzzles are named by this and a number

    def __init__(self, stop: Stop) -> None:
        self.stop = stop
        self._seen: set[Hashable] = set()
        self.has_tried_all = True
        """Whether, once `puzzles` has ended, it is proved that there are no others."""

    @abstractmethod
    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        """Each puzzle after its grade, a number that is higher for a harder one."""

    def unseen(self, items: Iterable[Item], key_of: Callable[[Item], Hashable], is_random: bool) -> Iterator[Item]:
        """The items whose key has not come before. Random items never run out, so a long run of repeats ends them."""
        repeats = 0
        for item in items:
            self.stop.check()
            key = key_of(item)
            if key not in self._seen:
                self._seen.add(key)
                repeats = 0
                yield item
                continue
            repeats += 1
            if is_random and repeats > MOST_REPEATS:
                return

    def expectation(self, puzzle: Puzzle) -> dict[str, Any] | None:
        """Solves the puzzle, and gives the `expect` field that records the answer; None if it has no solution."""
        result = run(puzzle, Solve(), Settings(), stop=self.stop)
        self.stop.check()
        if result.stopped == "memory":
            raise MemoryError
        if result.stopped:
            raise BackendError(f"a generated puzzle could not be solved: {result.reason}")
        if result.solution is None:
            return None
        return {"status": result.status, "objective": result.objective}


class IndependentSamples(PackGenerator):
    """Puzzles that are each made afresh by `make`. All have the grade 0."""

    def __init__(self, make: Callable[[], Puzzle], key_of: Callable[[Any], Hashable], stop: Stop) -> None:
        super().__init__(stop)
        self._make = make
        self._key_of = key_of
        self.has_tried_all = False

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        for puzzle in self.unseen((self._make() for _ in count()), self._key_of, is_random=True):
            yield 0, puzzle if puzzle.expect else puzzle.model_copy(update={"expect": self.expectation(puzzle)})
