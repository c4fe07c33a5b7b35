"""Maps between Tanner graphs, by color refinement and individualization, as in McKay's nauty.

A Tanner graph joins each check to its columns. A *coloring* gives each vertex a hash of what is known of it, so that a
map must keep colors. Hashes can collide, so a map that is found here is only a candidate.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ...._kernels import Stop
from ....model import Array, Rows

_MOST_STEPS = 200  # refinements, in the search for one map
_MOST_DEPTH = 3  # columns that are fixed in turn, to find the symmetries that keep them
_MOST_MISSES = 24  # columns in a row that are unlike all before them, after which the graph is taken to be rigid


def _mixed(values: Array) -> Array:
    """A step of the SplitMix64 hash (Steele, Lea and Flood)."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    mixed: Array = values ^ values >> np.uint64(27)
    return mixed


class TannerGraph:
    def __init__(self, checks: Rows, costs: Array) -> None:
        self._columns = checks.width
        vertices = checks.width + checks.height
        by_column = checks.transposed()
        sizes = np.concatenate([by_column.sizes, checks.sizes])
        self._neighbors = Rows.of_sizes(sizes, np.append(by_column.columns + checks.width, checks.columns), vertices)
        self._coloring = self._refined(np.append(costs, np.zeros(checks.height, np.int64)).astype(np.uint64))
        self._steps_left = 0

    def automorphisms(self, orbits_under: Callable[[list[Array], int], Array], stop: Stop) -> list[Array]:
        """Permutations of the columns that generate a group of them. `orbits_under` gives each column's orbit."""
        found: list[Array] = []
        coloring = self._coloring
        for _ in range(_MOST_DEPTH):
            if not len(alike := self._alike_columns(coloring)):
                break
            found += self._keeping(coloring, alike, orbits_under, stop)
            coloring = self._fixing(coloring, int(alike[0]))
        return found

    def isomorphism_to(self, other: TannerGraph, stop: Stop) -> Array | None:
        """For each column, its image among the other's."""
        self._steps_left = _MOST_STEPS
        return self._extended(self._coloring, other, other._coloring, stop)

    def _keeping(
        self, coloring: Array, columns: Array, orbits_under: Callable[[list[Array], int], Array], stop: Stop
    ) -> list[Array]:
        """Maps that keep the coloring, and join these columns into as few orbits as can be found."""
        found: list[Array] = []
        orbits = np.arange(self._columns)
        fixed_before: dict[bytes, Array] = {}
        misses = 0
        for column in columns.tolist():
            if orbits[column] != column:
                continue
            stop.check()
            fixed = self._fixing(coloring, column)
            earlier = fixed_before.setdefault(np.sort(fixed).tobytes(), fixed)
            self._steps_left = _MOST_STEPS
            permutation = None if earlier is fixed else self._extended(earlier, self, fixed, stop)
            if permutation is None:
                misses += 1
                if misses == _MOST_MISSES:
                    break
            else:
                misses = 0
                found.append(permutation)
                orbits = orbits_under(found, self._columns)
        return found

    def _extended(self, coloring: Array, other: TannerGraph, others: Array, stop: Stop) -> Array | None:
        """A map that takes each column to one of its color."""
        stop.check()
        if not np.array_equal(np.sort(coloring), np.sort(others)):
            return None
        alike = self._alike_columns(coloring)
        if not len(alike):
            permutation = np.empty(self._columns, np.int64)
            permutation[np.argsort(coloring[: self._columns])] = np.argsort(others[: self._columns])
            return permutation
        fixed = self._fixing(coloring, int(alike[0]))
        for image in np.flatnonzero(others[: self._columns] == coloring[alike[0]]).tolist():
            self._steps_left -= 1
            if self._steps_left < 0:
                break
            extended = self._extended(fixed, other, other._fixing(others, image), stop)
            if extended is not None:
                return extended
        return None

    def _alike_columns(self, coloring: Array) -> Array:
        """Those that share their color with another."""
        _, classes, sizes = np.unique(coloring[: self._columns], return_inverse=True, return_counts=True)
        return np.flatnonzero(sizes[classes] > 1)

    def _fixing(self, coloring: Array, column: int) -> Array:
        """The coloring once that column has a color of its own."""
        marked = coloring.copy()
        marked[column] = ~marked[column]
        return self._refined(marked)

    def _refined(self, coloring: Array) -> Array:
        """Each color takes in those of the neighbors, until that tells no more vertices apart."""
        colors = 0
        while True:
            own = _mixed(coloring + np.uint64(0x9E3779B97F4A7C15))
            coloring = _mixed(own) + self._neighbors.sums(own[self._neighbors.columns])
            ordered = np.sort(coloring)
            more = int(np.count_nonzero(ordered[1:] != ordered[:-1])) + 1
            if more <= colors:
                return coloring
            colors = more
