"""Makes a tiling's challenges.

A challenge gives some pieces in place, so that just one solution is left. Without grades, its set of given pieces is
minimal, as the clues of a proper Sudoku are: without any one of them there would be several solutions.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

from ..._kernels import Stop
from ...backends.native.cover import tree_size, tree_size_if_unique
from ...core.errors import BackendError, Violation
from ...core.puzzle import Puzzle
from ...core.question import Listing
from ...core.settings import Settings
from ...encoders.tiling.encoder import TilingEncoding
from ...engine import run
from ...formats.tatham import SeededRandom
from ...kinds import encode
from ...model import Feature
from ...puzzles.tiling.puzzle import Tiling
from ...transforms.orbits import Orbits
from .origins import Given, listed_solutions, random_solutions, with_given
from .packs import PackGenerator, expectation, noun_for_challenges
from .sampling import shuffled

# Past either of these, a pack that has run into repeats ends without going through all the solutions.
_MOST_SOLUTIONS = 20_000
_SECONDS_TO_LIST = 20
# Where only the best solution is unique, the plain search also meets all the worse ones, which may be countless.
_HIGHEST_WITH_OBJECTIVE = 100_000


class Givens:
    """Judges sets of given pieces for one tiling. Where it has an objective, only its best solutions count."""

    def __init__(self, base: Tiling, stop: Stop) -> None:
        encoding = encode(base)
        assert isinstance(encoding, TilingEncoding)
        self.base = base
        self._stop = stop
        self._encoding = encoding
        self._orbits = Orbits(encoding.model)
        self._tiling = lru_cache(4)(lambda given: with_given(base, given))
        self._variable_of = lru_cache(1 << 16)(encoding.variable_of)
        self.difficulty = lru_cache(1 << 16)(self._difficulty)

    def random_solutions(self, rng: SeededRandom) -> Iterator[Given]:
        return random_solutions(self.base, self._encoding, rng, self._stop)

    def canonical_form(self, given: Given) -> tuple[bytes, ...]:
        return self._orbits.least_form(list(map(self._variable_of, given)))

    def is_unique(self, given: Given) -> bool:
        return self.difficulty(given) is not None

    def _difficulty(self, given: Given) -> int | None:
        """The size of the search tree, or None if these pieces leave several solutions."""
        model = self._encoding.model
        if model.features == {Feature.COVER} and model.cover and model.cover.options.values is None:
            return tree_size_if_unique(model, list(map(self._variable_of, given)), self._stop)  # with no new encoding
        if not self._has_one_solution(given):
            return None
        most = None if model.costs is None else _HIGHEST_WITH_OBJECTIVE
        return tree_size(encode(self._tiling(given)).model, self._stop, most)

    def _has_one_solution(self, given: Given) -> bool:
        result = run(self._tiling(given), Listing(True, 2), Settings(workers=1), stop=self._stop)
        self._stop.check()
        return result.count == 1 and bool(result.complete)

    def is_solved(self, given: Given) -> bool:
        """Whether these pieces, which leave one solution, are all of it."""
        tiling = self._tiling(given)
        try:
            cost = tiling.referee.replay(tiling.layout.placed)
        except Violation:
            return False
        return cost == (expectation(tiling, self._stop) or {}).get("objective")

    def can_spare_one(self, given: Given) -> bool:
        return any(self.is_unique(without(given, index)) for index in range(len(given)))

    def random_minimal_set(self, solution: Given, rng: SeededRandom) -> Given:
        """Takes away each piece in turn, if the solution then stays the only one.

        One pass is enough: fewer given pieces leave no fewer solutions, so a piece that must stay now must stay
        later.
        """
        given = solution
        for piece in shuffled(rng, solution):
            fewer = without(given, given.index(piece))
            if self.is_unique(fewer):
                given = fewer
        return given

    def challenge(self, given: Given, title: str = "", grade: int | None = None) -> Tiling:
        """The puzzle of given pieces that leave one solution. Its description starts with the `title`."""
        puzzle = self._tiling(given)
        if not self._has_one_solution(given):
            raise BackendError("a generated challenge does not have just one solution when it is solved afresh")
        has_objective = self._encoding.model.costs is not None
        expect = expectation(puzzle, self._stop) if has_objective else {"status": "feasible", "count": 1}
        difficulty = self.difficulty(given)
        more = " or more" if has_objective and difficulty == _HIGHEST_WITH_OBJECTIVE else ""
        description = f"{title}Difficulty {difficulty:,}{more}."
        if puzzle.layout.placed:
            description += " The pieces with rings are given."
        return with_given(self.base, given, expect=expect, difficulty=difficulty, description=description, grade=grade)


def without(given: Given, index: int) -> Given:
    return given[:index] + given[index + 1 :]


class Challenges(PackGenerator):
    """The minimal challenges of one tiling, ranked by the size of their search trees."""

    def __init__(self, base: Tiling, rng: SeededRandom, stop: Stop) -> None:
        super().__init__(stop)
        self.noun = noun_for_challenges([base])
        self._givens = Givens(base, stop)
        self._rng = rng

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        """Samples minimal sets until only repeats come, and then goes through all of them, if it can."""
        givens, rng = self._givens, self._rng
        sampled = (givens.random_minimal_set(solution, rng) for solution in givens.random_solutions(rng))
        yield from self._challenges(self.unseen(sampled, givens.canonical_form, is_random=True))
        solutions = listed_solutions(givens.base, Listing(True, _MOST_SOLUTIONS, True), _SECONDS_TO_LIST, self.stop)
        self.has_tried_all = solutions is not None
        every = (given for solution in shuffled(rng, solutions or ()) for given in self._all_minimal_sets(solution))
        yield from self._challenges(self.unseen(every, givens.canonical_form, is_random=False))

    def _all_minimal_sets(self, solution: Given) -> Iterator[Given]:
        """Every minimal set of this solution's pieces, the smallest first.

        As in the Apriori algorithm, a set is tried only if each subset with one piece fewer left several solutions.
        """
        is_unique = self._givens.is_unique
        candidates: list[Given] = [()]
        for size in range(len(solution) + 1):
            yield from filter(is_unique, candidates)
            ambiguous = {given for given in candidates if not is_unique(given)}
            # A set grows only by a piece that sorts after its last, so each larger set arises once.
            larger = {(*given, piece) for given in ambiguous for piece in solution if given[-1:] < (piece,)}
            candidates = [given for given in sorted(larger) if ambiguous.issuperset(combinations(given, size))]

    def _challenges(self, sets: Iterator[Given]) -> Iterator[tuple[int, Puzzle]]:
        givens = self._givens
        for given in sets:
            difficulty = givens.difficulty(given)
            if difficulty is not None and not givens.is_solved(given):
                yield difficulty, givens.challenge(given)
