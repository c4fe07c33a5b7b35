"""The search by connected clusters, for sparse codes. kernels/codes/clusters.cpp describes it.

It is run with a rising ceiling on the weight. Each run takes several times as long as the one before, so the repeated
work is small, and the growth of the last runs foretells the next.
"""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from math import ceil, exp, log

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....model import Array, Rows
from ....runtime.threads import spread
from ...protocol import Limits
from .. import timings
from .method import Best, Part
from .problem import Weights, WordProblem
from .symmetry import Group

_JOBS_A_WORKER = 64
_SECONDS_A_JOB = 0.02  # at least, since each job goes through the smallest clusters again
_NUMBERED_CLUSTERS = 4096  # about, at the size where the search is shared out
_MOST_WORDS = 1 << 22
_LARGEST_EXPONENT = 500  # of an estimate, which must fit a float


class Clusters:
    name = "clusters"

    def __init__(self, problem: WordProblem, weights: Weights, checks: Rows, trivial_words: Rows, group: Group) -> None:
        self._problem = problem
        self._weights = weights
        # What the ceiling rises by: the cost of a cheap column, so that each run has clusters of about one more.
        self._stride = max(int(problem.costs.min()), int(np.median(problem.costs)) // 4)
        roots = _roots(problem, group)
        syndrome = np.pad(problem.syndrome, (0, checks.height - len(problem.syndrome)))
        self._search = _kernels.ClusterSearch(
            checks,
            syndrome,
            problem.observables or Rows.of_lists([], problem.length),
            problem.costs,
            roots,
            Rows.of_table(group.elements, problem.length),
            trivial_words,
            _ranks(problem.costs, group, trivial_words),
        )
        self._branching = max(2.0, checks.sizes.mean() - 1) if checks.height else 2.0
        self._split_size = max(1, 1 + ceil(log(_NUMBERED_CLUSTERS / max(1, roots.height), self._branching)))
        self._node_seconds = timings.CLUSTER_NODE + self._search.planes_a_node * timings.CLUSTER_PLANE
        self._runs = [(0, max(1, roots.height))]  # the ceiling and the nodes of each run that went to its end

    def seconds_to_prove(self, bound: int) -> float:
        ceiling = self._weights.at_most(bound - 1)
        last_ceiling, last_nodes = self._runs[-1]
        columns = (ceiling - last_ceiling) / self._stride
        exponent = min(columns, 100) * log(self._growth())
        return self._node_seconds * last_nodes * exp(min(exponent, _LARGEST_EXPONENT))

    def _growth(self) -> float:
        """How many times as many nodes one more column takes. Odd and even ceilings may differ, so it spans two."""
        last_ceiling, last_nodes = self._runs[-1]
        for ceiling, nodes in reversed(self._runs[1:]):
            if (columns := (last_ceiling - ceiling) / self._stride) >= 2:
                return max(1.5, float((last_nodes / nodes) ** (1 / columns)))
        return float(self._branching**0.6)

    def seconds_for_step(self, proved: int, weight: int) -> float:
        return self.seconds_to_prove(self._next_ceiling(proved, weight) + 1)

    def _next_ceiling(self, proved: int, weight: int) -> int:
        """One column more than the last run. Where another method has proved more, the runs still catch up."""
        raised = max(self._runs[-1][0] + self._stride, proved - 3 * self._stride)
        return min(self._weights.at_least(raised), self._weights.at_most(weight - 1))

    def step(self, proved: int, best: Best, limits: Limits, progress: Callable[[float], None]) -> int:
        ceiling = self._next_ceiling(proved, best.weight)
        seconds = self.seconds_to_prove(ceiling + 1)
        jobs = max(1, min(_JOBS_A_WORKER * limits.workers, int(seconds / _SECONDS_A_JOB)))
        if limits.workers == 1 and seconds < 1:  # which needs no progress shown
            jobs = 1
        done = count(1)

        def run(index: int, stop: Stop) -> int:
            nodes = self._run(ceiling, (index, jobs), proved, best, stop)
            progress(next(done) / jobs)
            return nodes

        self._runs.append((ceiling, max(1, sum(spread(run, range(jobs), limits)))))
        return self._weights.at_least(ceiling + 1)

    def search_part(self, bound: int, part: Part, best: Best, limits: Limits) -> None:
        self._run(self._weights.at_most(bound - 1), part, 0, best, limits.stop)

    def _run(self, ceiling: int, part: Part, proved: int, best: Best, stop: Stop) -> int:
        """Gives the number of nodes. After each word that it finds, it starts again below that word's weight."""
        while best.weight > proved:
            own_ceiling = min(ceiling, self._weights.at_most(best.weight - 1))
            if own_ceiling < 0:
                break
            words, nodes = self._search.run(ceiling, own_ceiling, self._split_size, *part, 1, stop)
            if not words:
                return nodes
            best.offer(self._problem.word_of(words[0]))
        return 0


def all_lightest(problem: WordProblem, weight: int, limits: Limits) -> list[list[int]]:
    """The support of each wanted word of this weight, if none is lighter. No symmetry may hide one here."""
    nothing = Rows.of_lists([], problem.length)
    roots = _roots(problem, Group.trivial(problem.length))
    observables = problem.observables or nothing
    search = _kernels.ClusterSearch(
        problem.checks, problem.syndrome, observables, problem.costs, roots, nothing, nothing, problem.costs
    )
    jobs = 1 if limits.workers == 1 else 4 * limits.workers

    def run(index: int, stop: Stop) -> list[list[int]]:
        words, _ = search.run(weight, weight, 3, index, jobs, _MOST_WORDS, stop)
        if len(words) == _MOST_WORDS:
            raise MemoryError
        return words

    return [word for words in spread(run, range(jobs), limits) for word in words]


def _roots(problem: WordProblem, group: Group) -> Rows:
    """The orbits from which clusters grow. With a syndrome there are none: its checks start the search."""
    if problem.syndrome.any():
        return Rows.of_lists([], problem.length)
    members = Rows.of_entries(group.orbits, np.arange(problem.length), (problem.length, problem.length))
    is_needed = members.sizes > 0
    if problem.observables is not None:  # a wanted word has a column of an observable
        is_needed &= np.isin(np.arange(problem.length), group.orbits[problem.observables.columns])
    orbits = np.flatnonzero(is_needed)
    # Each orbit is banned for the later ones, so the large ones go first.
    return members.select(orbits[np.argsort(-members.sizes[orbits], kind="stable")])


def _ranks(costs: Array, group: Group, trivial_words: Rows) -> Array:
    """The costs, with ties broken by orbit. Of two words that differ by a trivial one, the lower-ranked is sought."""
    spread_of_ties = 1 << 10
    scale = spread_of_ties * int(trivial_words.sizes.max(initial=1))
    if int(costs.sum()) * scale >= 1 << 61:
        return costs
    ties = np.random.default_rng(0).integers(spread_of_ties, size=len(costs))
    ranks: Array = costs * scale + ties[group.orbits]
    return ranks
