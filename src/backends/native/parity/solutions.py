"""From a parity system's null space to codes. A *direction* is a null vector, as its bits in the null basis."""

from __future__ import annotations

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra import ParitySystem, bits
from ....model import Array, Model, Stencil
from .code import Code, restricted, systematic


class Solutions:
    """Each solution is the start, plus one word of each code, plus any sum of `free` directions, which cost nothing.

    No two codes share a term, so each is searched on its own. They come in order of rank.
    """

    def __init__(self, model: Model, system: ParitySystem, start: Array, stop: Stop) -> None:
        self._start, self._columns, nullity = start, system.null_columns(stop), system.nullity
        variables, weights, labels, mirrors = _terms(model, start, self._columns, nullity)
        terms = len(variables)
        self._start_cost, self._start_score = model.objective(start), int(weights.sum())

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
            columns, own_pivots = _kernels.transpose(basis[members], terms)[own], np.searchsorted(own, pivots[members])
            groups = None if labels is None else labels[own]
            self.codes.append(Code(columns, own_pivots, weights[own], groups, restricted(mirrors, own)))
            self._bases.append([directions[member] for member in members])

    def cost(self, score: int) -> int:
        """The least cost of a solution whose codes score at most this together."""
        return self._start_cost - (score - self._start_score) // 2

    def direction(self, index: int, z: int) -> int:
        """Of a word of one of the codes."""
        total = 0
        for place, direction in enumerate(self._bases[index]):
            total ^= direction * (z >> place & 1)
        return total

    def values(self, direction: int) -> Array:
        return self._start ^ bits.dots(self._columns, direction)


def _terms(model: Model, start: Array, columns: Array, nullity: int) -> tuple[Array, Array, Array | None, Array | None]:
    """Merges variables with equal columns. Gives a variable of each term, the weights, the labels and the mirrors."""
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
        np.maximum.at(highest, classes, groups[moving] << 6 | groups[moving] >> 2)
        labels = (highest >> 6 | highest << 2)[kept]
    mirrors = _mirrors(model, moving, firsts, classes) if nullity > 48 else None
    return moving[firsts[kept]], weights[kept], labels, restricted(mirrors, kept)


def _mirrors(model: Model, moving: Array, firsts: Array, classes: Array) -> Array | None:
    """What the reflections and rotations of a whole grid do to the classes of equal columns, if they keep them."""
    matrix = model.equations and model.equations.matrix
    if not isinstance(matrix, Stencil) or matrix.has_variable is not None or matrix.shared:
        return None
    class_of = np.full(model.variables, -1)
    class_of[moving] = classes
    grid = class_of.reshape(matrix.shape)
    views = [side[::down, ::right] for side in (grid, grid.T) for down in (1, -1) for right in (1, -1)]
    moved = [view.ravel() for view in views if view.shape == grid.shape]
    images = [(view[moving[firsts]], view) for view in moved]
    return np.array([image for image, view in images if (np.append(image, -1)[class_of] == view).all()])
