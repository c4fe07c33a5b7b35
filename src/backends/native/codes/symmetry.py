"""Permutations of a code's columns that keep its wanted words and their weights.

Candidates come from the Tanner graph, and from cyclic shifts. Each is then checked on the matrices by elimination, so a
wrong candidate can only be dropped. Any subgroup of the true symmetries serves, so the search may give up early.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...._kernels import Stop
from ....algebra import bits, dense
from ....model import Array, Rows
from .problem import WordProblem
from .tanner_graph import TannerGraph

_MOST_COLUMNS = 8192
_MOST_ELEMENTS = 2048  # of the group, that are listed
_MOST_MISSING_CHECKS = 16


@dataclass(frozen=True, eq=False)
class Group:
    orbits: Array
    """For each column, the least column that a symmetry maps it to."""
    elements: Array
    """Some of the symmetries, one to a row, without the identity."""

    @classmethod
    def trivial(cls, length: int) -> Group:
        return cls(np.arange(length), np.zeros((0, length), np.int64))

    @classmethod
    def generated_by(cls, generators: list[Array], length: int) -> Group:
        identity = np.arange(length)
        elements, seen = [identity], {identity.tobytes()}
        for element in elements:  # which grows meanwhile
            for product in (generator[element] for generator in generators):
                if len(elements) <= _MOST_ELEMENTS and product.tobytes() not in seen:
                    seen.add(product.tobytes())
                    elements.append(product)
        return cls(orbits_under(generators, length), np.array(elements[1:], np.int64).reshape(-1, length))


def orbits_under(generators: list[Array], length: int) -> Array:
    """For each column, the least one in its orbit."""
    least = np.arange(length)
    while True:
        before = least
        for generator in generators:
            least = np.minimum(least, least[generator])
            least[generator] = np.minimum(least[generator], least)
        least = least[least]
        if (least == before).all():
            return least


def group_of(problem: WordProblem, checks: Rows, stop: Stop) -> Group:
    """`checks` are the problem's own, perhaps with more that follow from them."""
    if problem.length > _MOST_COLUMNS or problem.syndrome.any():
        return Group.trivial(problem.length)
    tester = _Tester(problem, stop)
    candidates = TannerGraph(checks, problem.costs).automorphisms(orbits_under, stop)
    generators = [each for each in candidates if tester.maps_to(problem, each)]
    for shift in _shifts(problem.length):  # a cyclic code is seldom given by checks that show it
        orbits = orbits_under(generators, problem.length)
        if (orbits[shift] != orbits).any() and tester.maps_to(problem, shift):
            generators.append(shift)
    return Group.generated_by(generators, problem.length)


def are_equivalent(problems: tuple[WordProblem, WordProblem], checks: tuple[Rows, Rows], stop: Stop) -> bool:
    """Whether a permutation was found that maps the wanted words of one onto those of the other."""
    first, second = problems
    if first.length != second.length or first.length > _MOST_COLUMNS or checks[0].height != checks[1].height:
        return False
    isomorphism = TannerGraph(checks[0], first.costs).isomorphism_to(TannerGraph(checks[1], second.costs), stop)
    return isomorphism is not None and _Tester(first, stop).maps_to(second, isomorphism)


class _Tester:
    """Tells whether a permutation maps a problem's words onto another's, and its trivial words too."""

    def __init__(self, problem: WordProblem, stop: Stop) -> None:
        self._costs = problem.costs
        self._stop = stop
        self._spans = self._spans_of(problem, np.arange(problem.length))

    def maps_to(self, other: WordProblem, permutation: Array) -> bool:
        if (other.costs[permutation] != self._costs).any():
            return False
        spans = self._spans_of(other, permutation)
        return len(spans) == len(self._spans) and all(map(np.array_equal, spans, self._spans))

    def _spans_of(self, problem: WordProblem, columns: Array) -> list[Array]:
        """Two matrices span the same space just if their reduced echelon forms are equal."""
        matrices = [problem.checks]
        if problem.observables is not None:
            matrices.append(Rows.stacked([problem.checks, problem.observables], problem.length))
        return [dense.echelon(dense.packed(rows.only(columns)), self._stop)[0] for rows in matrices]


def _shifts(length: int) -> Iterator[Array]:
    """Those of a cyclic code, of an extended one, and of a quasi-cyclic one in blocks or interleaved."""
    columns = np.arange(length)
    yield np.append(np.roll(columns[:-1], 1), length - 1)
    yield np.append(0, np.roll(columns[1:], 1))
    for period in (each for each in range(length, 2, -1) if length % each == 0):
        yield np.roll(columns.reshape(-1, period), 1, axis=1).ravel()
        if period < length:
            yield np.roll(columns, length // period)


def completed(checks: Rows, stop: Stop) -> Rows:
    """The checks, with any that seem to have been left out because they follow from the others.

    Leaving such checks out is common. It hides the symmetry of the Tanner graph, and weakens the search by clusters.
    A missing check lies on the columns that have fewer checks than the rest.
    """
    degrees = np.bincount(checks.columns, minlength=checks.width)
    if checks.width > _MOST_COLUMNS or not checks.height or degrees.min() == degrees.max():
        return checks
    lacking = degrees.max() - degrees
    order = np.argsort(lacking > 0, kind="stable")
    reduced, pivots = dense.echelon(dense.packed(checks.only(order)), stop)
    within = reduced[pivots >= np.count_nonzero(lacking == 0)]  # the sums of checks that have no other column
    if len(within) > _MOST_MISSING_CHECKS:
        return checks
    sums = np.zeros((1, reduced.shape[1]), np.uint64)
    for row in within:
        sums = np.vstack([sums, sums ^ row])
    known = {tuple(sorted(check)) for check in checks.lists()}
    added = []
    for row in sums[np.bitwise_count(sums).sum(axis=1) == checks.sizes.max()]:
        check = np.sort(order[np.flatnonzero(bits.unpack(row, checks.width))])
        if tuple(check.tolist()) not in known and lacking[check].all():
            lacking[check] -= 1
            added.append(check.tolist())
    return Rows.stacked([checks, Rows.of_lists(added, checks.width)], checks.width)
