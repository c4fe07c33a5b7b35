"""From a parity system's null space to codes. A *direction* is a null vector, as its bits in the null basis."""

from __future__ import annotations

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import ParitySystem, bits
from ....model import Array, Model, Stencil
from .code import Code, restricted, systematic

_SYMMETRY_NULLITY = 48  # up to this, the groups are scanned too quickly for symmetry to pay


class Solutions:
    """All the solutions of a parity system, as a direct sum of codes.

    Each solution is the start, plus one word of each code, plus any sum of `free` directions, which cost nothing. No
    two codes share a term, so each is searched on its own. They come in order of rank.
    """

    def __init__(self, model: Model, system: ParitySystem, start: Array, stop: Stop) -> None:
        self._start = start
        self._columns = system.null_columns(stop)
        nullity = system.nullity
        variables, weights, labels, permutations = _terms(model, start, self._columns, nullity)
        terms = len(variables)
        self._start_cost = model.objective(start)
        self._start_score = int(weights.sum())

        # A new basis, whose first `rank` vectors move terms and whose others move none. The unit vectors ride
        # along as further columns, to show which direction each vector of the new basis is.
        units = np.zeros((nullity, self._columns.shape[1]), np.uint64)
        units[np.arange(nullity), np.arange(nullity) // 64] = np.uint64(1) << np.arange(nullity, dtype=np.uint64) % 64
        both, pivots = systematic(np.concatenate([self._columns[variables], units]), np.arange(terms), stop)
        directions = [bits.to_int(row) for row in _kernels.transpose(both[terms:], nullity)]
        rank = int((pivots < terms).sum())
        self.free = directions[rank:]

        # Basis words that share a term, directly or through others, belong to one code.
        basis = _kernels.transpose(both[:terms], rank)
        self.codes: list[Code] = []
        self._bases: list[list[int]] = []  # for each code, the direction of each bit of z
        for support, members in sorted(bits.overlapping(list(map(bits.to_int, basis))), key=lambda part: len(part[1])):
            stop.check()
            own = np.flatnonzero(bits.unpack(bits.to_words(support, basis.shape[1]), terms))
            columns = _kernels.transpose(basis[members], terms)[own]
            own_pivots = np.searchsorted(own, pivots[members])
            groups = None if labels is None else labels[own]
            self.codes.append(Code(columns, own_pivots, weights[own], groups, restricted(permutations, own)))
            self._bases.append([directions[member] for member in members])

    def cost(self, score: int) -> int:
        """The least cost of a solution whose codes score at most this together."""
        return self._start_cost - (score - self._start_score) // 2

    def direction(self, index: int, z: int) -> int:
        """The direction of word z of the code with this index."""
        total = 0
        for place, direction in enumerate(self._bases[index]):
            if (z >> place) & 1:
                total ^= direction
        return total

    def values(self, direction: int) -> Array:
        """The solution that lies in this direction from the start."""
        return self._start ^ bits.dots(self._columns, direction)


def _terms(model: Model, start: Array, columns: Array, nullity: int) -> tuple[Array, Array, Array | None, Array | None]:
    """Merges variables with equal columns into terms.

    Returns a variable of each term, the terms' weights, their labels of groups, and the candidates for symmetries.
    """
    assert model.costs is not None
    moving = np.flatnonzero(columns.any(axis=1))
    firsts, classes = bits.distinct_rows(columns[moving])
    weights = np.zeros(len(firsts), np.int64)
    np.add.at(weights, classes, np.where(start[moving], -model.costs[moving], model.costs[moving]))
    kept = np.flatnonzero(weights)  # a class whose costs cancel changes no score
    labels = None
    if (groups := model.hints.groups) is not None:
        # Any partition of the terms is sound. The highest group, and then subgroup, is a choice that keeps symmetry.
        highest = np.zeros(len(firsts), np.uint8)
        # A label has the group in its lowest two bits. Rotating the byte makes those the most significant, and back.
        np.maximum.at(highest, classes, (groups[moving] << 6) | (groups[moving] >> 2))
        labels = ((highest >> 6) | (highest << 2))[kept]
    permutations = _grid_permutations(model, moving, firsts, classes) if nullity > _SYMMETRY_NULLITY else None
    return moving[firsts[kept]], weights[kept], labels, restricted(permutations, kept)


def _grid_permutations(model: Model, moving: Array, firsts: Array, classes: Array) -> Array | None:
    """The reflections and rotations of a whole grid, as permutations of the classes of equal columns.

    One that would split a class is left out. `moving` is the variables whose columns are not zero, `classes` gives the
    class of each, and `firsts` one of them for each class.
    """
    assert model.equations is not None
    matrix = model.equations.matrix
    if not isinstance(matrix, Stencil) or matrix.has_variable is not None or matrix.shared:
        return None
    class_of = np.full(model.variables, -1)
    class_of[moving] = classes
    grid = class_of.reshape(matrix.shape)
    views = [side[::down, ::right] for side in (grid, grid.T) for down in (1, -1) for right in (1, -1)]
    moved = [view.ravel() for view in views if view.shape == grid.shape]
    images = [(view[moving[firsts]], view) for view in moved]
    return np.array([image for image, view in images if (np.append(image, -1)[class_of] == view).all()])
