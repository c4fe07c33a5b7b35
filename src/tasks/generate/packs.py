"""What all generators of packs share: leaving out repeats, and solving each puzzle for its `expect`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import count
from typing import Any, TypeVar

from ..._kernels import Stop
from ...core.errors import BackendError
from ...core.puzzle import Puzzle
from ...core.question import Solve
from ...core.result import Result
from ...core.settings import Settings
from ...engine import run
from .ruled import best_by_listing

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


def noun_for_challenges(bases: Iterable[Puzzle]) -> str:
    """As in "Soma, challenge". It keeps the name that the tilings share, for a booklet's cover."""
    names = {base.name for base in bases}
    name = names.pop() if len(names) == 1 else None
    return f"{name}, challenge" if name else "Challenge"


def in_turns(sources: Iterable[Iterator[Item]]) -> Iterator[Item]:
    """An item from each source in turn, so that one which runs out leaves its share to the others."""
    turns = deque(sources)
    while turns:
        if (item := next(turns[0], None)) is None:
            turns.popleft()
        else:
            yield item
            turns.rotate(-1)


def _solved(puzzle: Puzzle, stop: Stop) -> Result:
    result = run(puzzle, Solve(), Settings(), stop=stop)
    stop.check()
    if result.stopped == "memory":
        raise MemoryError
    if result.stopped:
        raise BackendError(f"a generated puzzle could not be solved: {result.reason}")
    return result


def expectation(puzzle: Puzzle, stop: Stop, with_solution: bool = False) -> dict[str, Any] | None:
    """Solves the puzzle, and gives the `expect` field that records the answer; None if it has no solution."""
    result = best_by_listing(puzzle, stop) or _solved(puzzle, stop)
    if result.solution is None:
        return None
    solution = result.solution.to_json() if with_solution else None
    return {"status": result.status, "objective": result.objective} | ({"solution": solution} if solution else {})


def with_solution(puzzle: Puzzle, stop: Stop) -> Puzzle:
    """The puzzle with a best solution added to its `expect`."""
    known = puzzle.to_dict().get("expect", {})
    return puzzle.model_copy(update={"expect": (expectation(puzzle, stop, with_solution=True) or {}) | known})


class IndependentSamples(PackGenerator):
    """Puzzles that are each made afresh by `make`. All have the grade 0."""

    def __init__(self, make: Callable[[], Puzzle], key_of: Callable[[Any], Hashable], stop: Stop) -> None:
        super().__init__(stop)
        self._make = make
        self._key_of = key_of
        self.has_tried_all = False

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        for puzzle in self.unseen((self._make() for _ in count()), self._key_of, is_random=True):
            yield 0, puzzle if puzzle.expect else puzzle.model_copy(update={"expect": expectation(puzzle, self.stop)})
