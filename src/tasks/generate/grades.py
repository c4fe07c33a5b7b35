"""Makes challenges in five grades.

The measure is a challenge's difficulty: the pieces that a player lays who always goes on with the cell or the piece
that has the fewest ways left, and takes back what fails. If that player never has a choice, the challenge is *forced*.
Each grade is a range of difficulties. A trial run sets the ranges, since a tray of 8 pieces and a cube of 13 allow
very different ones.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import cycle, islice, pairwise
from math import inf
from statistics import median_low
from typing import NamedTuple

from ..._kernels import Stop
from ...core.errors import warn
from ...core.numbers import counted
from ...core.puzzle import Puzzle
from ...formats.tatham import SeededRandom
from ...puzzles.tiling.puzzle import Tiling
from ...render.guide import GRADES
from .challenges import Givens, without
from .origins import Given, NoSolutionError
from .packs import PackGenerator, in_turns, noun_for_challenges
from .sampling import shuffled

_EASY = (1, 2)
_WIZARD = 5
_TRIALS = 12
_MOST_FAILURES = 100  # tries in a row, after which a grade has run out
_DRAWS_FOR_A_NEW_SOLUTION = 5


class Step(NamedTuple):
    """A set of given pieces that leaves one solution."""

    given: Given
    difficulty: int
    is_forced: bool


class Scale(NamedTuple):
    """What each grade of one tiling asks of a challenge."""

    floors: list[float]  # the least difficulty of each grade, and then infinity
    has_forced_grades: bool = False  # whether the easy grades are forced, and the others are not

    def is_above(self, step: Step, grade: int) -> bool:
        must_be_forced = self.has_forced_grades and grade in _EASY
        return step.difficulty >= self.floors[grade] or (must_be_forced and not step.is_forced)

    def is_below(self, step: Step, grade: int) -> bool:
        must_be_unforced = self.has_forced_grades and grade not in _EASY
        return step.difficulty < self.floors[grade - 1] or (must_be_unforced and step.is_forced)


def scale_of(trials: Sequence[Sequence[Step]]) -> Scale:
    """The scale for a tiling whose random descents went through these steps. Its floors rise strictly.

    The easy grades share the forced challenges. A wizard's is as hard as a typical minimal one, and the floor of a
    master's lies halfway there, by ratio. Where that leaves a grade no room, as for dominoes, which are always forced,
    the five grades share the range evenly.
    """
    trials = [steps for steps in trials if steps] or [[Step((), 1, True)]]
    hardest = median_low(steps[-1].difficulty for steps in trials)
    longest = sorted(max((step.difficulty for step in steps if step.is_forced), default=0) for steps in trials)
    forced = longest[len(longest) * 3 // 4]
    junior = max(3, forced * 2 // 3 + 1)
    floors: list[float] = [1, junior, forced + 1, round(((forced + 1) * hardest) ** 0.5), hardest, inf]
    if all(lower < higher for lower, higher in pairwise(floors)):
        return Scale(floors, has_forced_grades=True)
    seen = sorted({step.difficulty for steps in trials for step in steps})
    seen = seen[: max(len(GRADES), seen.index(hardest) + 1)]
    floors = [seen[0]]
    for quarter in range(1, 5):
        floors.append(max(floors[-1] + 1, seen[(len(seen) - 1) * quarter // 4]))
    return Scale([*floors, inf])


class GradedChallenges(PackGenerator):
    """Challenges of the given grades, for one tiling or for the members of a family in turn."""

    def __init__(self, bases: Sequence[Tiling], grades: Sequence[int], rng: SeededRandom, stop: Stop) -> None:
        super().__init__(stop)
        self.noun = noun_for_challenges(bases)
        self._members = len(bases)
        self._unsolvable: set[Givens] = set()
        self._givens_of = cache(lambda member: Givens(bases[member], stop))
        self._has_warned = False
        self._grades = grades
        self._rng = rng
        self._used: set[object] = set()  # the solutions that a challenge of this pack has
        self.has_tried_all = False

    def puzzles(self) -> Iterator[tuple[int, Puzzle]]:
        # The trial has a seed of its own, so that all the packs of a tiling share one scale.
        rng = SeededRandom("scale")
        trials = islice(self._solutions(rng), _TRIALS)
        scale = scale_of([list(_descent(givens, solution, rng, lambda _: False)) for givens, solution in trials])
        solutions = self._solutions(self._rng)
        return in_turns([self._of_grade(grade, scale, solutions) for grade in self._grades])

    def _solutions(self, rng: SeededRandom) -> Iterator[tuple[Givens, Given]]:
        """Random solutions, new ones where those are easily had: an easy card would give a hard one's answer away."""
        sources = cache(lambda givens: givens.random_solutions(rng))
        for givens in map(self._givens_of, cycle(shuffled(rng, range(self._members)))):
            if givens in self._unsolvable:
                continue
            try:
                for solution in islice(sources(givens), _DRAWS_FOR_A_NEW_SOLUTION):
                    if (givens, givens.canonical_form(solution)) not in self._used:
                        break
            except NoSolutionError:
                self._unsolvable.add(givens)
                if len(self._unsolvable) == self._members:
                    raise
                continue
            if self._unsolvable and not self._has_warned:
                self._has_warned = True
                warn("some members of the family have no solution, and get no challenge; `count` names them")
            yield givens, solution

    def _of_grade(
        self, grade: int, scale: Scale, solutions: Iterator[tuple[Givens, Given]]
    ) -> Iterator[tuple[int, Puzzle]]:
        made = 0
        failures = 0
        while failures < _MOST_FAILURES:
            self.stop.check()
            failures += 1
            givens, solution = next(solutions)
            step = self._step_of_grade(givens, solution, grade, scale)
            if step is None or (key := (givens, givens.canonical_form(step.given))) in self._seen:
                continue
            self._seen.add(key)
            self._used.add((givens, givens.canonical_form(solution)))
            made += 1
            failures = 0
            yield step.difficulty, givens.challenge(step.given, f"{GRADES[grade - 1]}. ", grade)
        amount = f"only {counted(made, 'challenge')}" if made else "no challenge"
        warn(f"{amount} of grade {grade} turned up")

    def _step_of_grade(self, givens: Givens, solution: Given, grade: int, scale: Scale) -> Step | None:
        """A step of a random descent that is of this grade, if there is one.

        The last is taken for an easy grade, to leave something to do, and for a wizard, since it is minimal.
        """
        steps = list(_descent(givens, solution, self._rng, lambda step: scale.is_above(step, grade)))
        if grade == _WIZARD:
            steps = steps[-1:]
        for step in reversed(steps) if grade in _EASY else shuffled(self._rng, steps):
            if not scale.is_below(step, grade) and (grade not in _EASY or givens.can_spare_one(step.given)):
                return None if givens.is_solved(step.given) else step
        return None


def _descent(givens: Givens, solution: Given, rng: SeededRandom, is_too_hard: Callable[[Step], bool]) -> Iterator[Step]:
    """Tries to take away each piece once. It stays if there would be several solutions, or if that is too hard.

    Pieces beside the gap go first, since a hole that has the shape of one piece is no puzzle.
    """
    layout = givens.base.layout
    filled = sum(len(cells) for _, cells in (*layout.placed, *solution))
    empty = int(layout.cells.sum()) - filled  # the search spends a move on each cell that stays empty
    given = solution
    untried = shuffled(rng, solution)
    beside_gap: set[tuple[int, ...]] = set()
    while untried:
        piece = next((each for each in untried if not beside_gap.isdisjoint(each.cells)), untried[0])
        untried.remove(piece)
        fewer = without(given, given.index(piece))
        difficulty = givens.difficulty(fewer)
        if difficulty is None:
            continue
        step = Step(fewer, difficulty, difficulty <= len(solution) - len(fewer) + empty)
        if not is_too_hard(step):
            given = fewer
            beside_gap.update(near for cell in piece.cells for near in layout.grid.around(cell))
            yield step
