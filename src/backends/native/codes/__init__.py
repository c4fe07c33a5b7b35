"""The lightest words of a binary code: its minimum distance, or the best decoding of a syndrome.

word        A set of columns that meets every check: an even number of each, or as its syndrome says.
wanted      A word that counts as a solution: any but the empty one, or one that flips an observable.
trivial     A word that flips no observable, such as a stabilizer of a quantum code.
weight      The sum of the costs of a word's columns.

`problem` finds these in a model. `lightest` keeps the best word and the proved bound, and lets the methods take turns:
`clusters` for sparse codes, `information_sets` for dense ones, `scan` for those of low dimension, and `cycles` where
the checks form a graph. `symmetry` serves the first two. `enumerators` counts the words by weight,
`statistics` draws random ones, and `cosets` lends all this to plain parity systems.
"""

from __future__ import annotations

from ....model import Model
from ...protocol import Bound, Counted, Emit, Found, Limits, Refuted, Task
from ..family import Family, preload_set_routines
from . import cycles, enumerators, partition, statistics
from .lightest import LightestWord
from .problem import WordProblem, problems_of

__all__ = ["CodeFamily", "problems_of"]


class CodeFamily(Family):
    """Equations modulo 2 whose empty solution, or whose trivial solutions, a clause rules out."""

    def __init__(self, problems: list[WordProblem]) -> None:
        self._problems = problems

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        problems = [problem for problem in self._problems if problem.has_words(limits.stop)]
        if task.breakdown == "variables":
            emit(statistics.frequencies(model, problems, limits.stop))
        elif task.goal == "count":
            emit(enumerators.count(model, problems, task, limits))
        elif task.goal == "all":
            listed = 0
            for problem in problems:
                for word in enumerators.words(problem, _optimal_weight(model, task), limits):
                    emit(Found(problem.values(word)))
                    listed += 1
            emit(Counted(listed))
        elif not problems:
            emit(Refuted())
        elif task.goal == "sample":
            for values in statistics.samples(problems, task.samples, limits):
                emit(Found(values))
        elif task.goal == "any":
            emit(Found(problems[0].values(problems[0].basis(limits.stop).some_word())))
        elif task.part is None:
            LightestWord(problems, model.offset, limits, emit).prove()
        else:
            search = partition.run_part(problems, model.offset, task, limits, emit)
            emit(Bound(model.offset + search.weight))

    def split_reporting(self, model: Model, task: Task, parts: int, limits: Limits, emit: Emit) -> list[Task]:
        problems = [problem for problem in self._problems if problem.has_words(limits.stop)]
        if task.goal != "best" or not problems:
            return [task]
        return partition.split(problems, model.offset, task, parts, limits, emit)

    def breaks_down(self, model: Model, task: Task) -> bool:
        if task.breakdown == "variables":
            return task.optimum is None
        return all(enumerators.has_few_weights(each.costs) for each in self._problems)

    def can_sample(self, model: Model, task: Task) -> bool:
        return task.optimum is None

    def preload(self, model: Model) -> None:
        preload_set_routines()
        import numpy.random  # noqa: F401

        if any(cycles.seconds_for(problem) <= cycles.ALWAYS_TRIED for problem in self._problems):
            import scipy.sparse.csgraph  # noqa: F401


def _optimal_weight(model: Model, task: Task) -> int | None:
    return None if task.optimum is None else task.optimum - model.offset
