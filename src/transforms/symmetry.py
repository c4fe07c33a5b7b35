"""Uses of a cover's symmetry group: breaking the symmetry, and the fixed points that Burnside's lemma counts.

A symmetry is a permutation of the items, and so of the options. An orbit is a set of items, or of options, that the
symmetries map to each other.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..model import Array, Clauses, Covering, Hints, Model, Rows
from .reduction import Keeps, Reduction


@dataclass(frozen=True)
class Anchor:
    """The options of an item that every solution covers once and every symmetry fixes, such as a unique piece.

    Every solution holds exactly one of `options`. `representatives` has one from each of their orbits, so every
    solution is the image of one that holds a representative, and a search needs to try no others.
    """

    options: Array
    representatives: Array
    orbit_sizes: Array


def _images(items: Array, symmetries: Array) -> Array:
    """For each symmetry and each row of `items`, the index of the row that the symmetry maps it to."""
    keys = (1 << items.astype(np.int64) % 63).sum(axis=1)
    if symmetries.shape[1] < 63 and np.bitwise_count(keys).sum() == items.size:  # each row is a set that fits a word
        wanted = (1 << symmetries)[:, items].sum(axis=2)
    else:
        keys, wanted = (
            np.ascontiguousarray(np.sort(rows, axis=-1), ">i4").view(f"S{4 * items.shape[1]}")[..., 0]
            for rows in (items, symmetries[:, items])
        )
    order = np.argsort(keys)
    images: Array = order[np.searchsorted(keys[order], wanted).clip(max=len(keys) - 1)]
    if (keys[images] != wanted).any():
        raise AssertionError("a hinted symmetry does not map the options to themselves")
    return images


def find_anchor(model: Model) -> Anchor | None:
    """The anchor with the fewest options, among the items that are not cells. None if no item can serve."""
    cover, symmetries = model.cover, model.symmetries
    if cover is None or symmetries is None or len(symmetries) < 2:
        return None
    permuted = np.arange(symmetries.shape[1])
    uses = np.bincount(cover.options.columns, minlength=len(cover.lower))
    is_usable = (cover.lower == 1) & (cover.upper == 1) & (uses > 0)
    items = np.flatnonzero((symmetries == permuted).all(axis=0) & is_usable[permuted] & (permuted >= model.hints.cells))
    if not len(items):
        return None
    item = items[uses[items].argmin()]
    options = np.searchsorted(cover.options.starts, np.flatnonzero(cover.options.columns == item), "right") - 1
    rows = cover.options.select(options).only(permuted)
    if (rows.sizes != rows.sizes[0]).any():
        return None
    # The earliest option of each orbit stands for it, since it meets the search soonest.
    table = rows.columns.reshape(len(options), -1)
    order = np.argsort(table.sum(axis=1), kind="stable")
    representatives, sizes = np.unique(_images(table[order], symmetries).min(axis=0), return_counts=True)
    return Anchor(options, options[order[representatives]], sizes)


def break_symmetry(model: Model) -> Reduction:
    """Holds at 0 the options that a search for one solution, or for a best one, can do without."""
    anchor = find_anchor(model)
    if anchor is None:
        return Reduction(model)
    upper = model.upper.copy()
    upper[np.setdiff1d(anchor.options, anchor.representatives)] = 0
    return Reduction(replace(model, upper=upper), keeps=Keeps.OPTIMUM | Keeps.ORBITS)


def fixed_by(model: Model, symmetry: Array) -> Model:
    """A model with one solution for each of `model`'s that the symmetry maps to itself.

    Such a solution takes all of an orbit of options or none, so each orbit becomes one variable. It covers all
    items of an orbit equally often, so the least of them stands for the rest. Items with colors must lie beyond
    those that the symmetry permutes.
    """
    cover = model.cover
    assert cover is not None
    permuted = np.arange(len(symmetry))
    items = np.append(permuted[_least_of_orbit(symmetry) == permuted], np.arange(len(symmetry), len(cover.lower)))
    images = option_images(cover.options.only(permuted), symmetry)
    representatives, orbit_of = np.unique(_least_of_orbit(images), return_inverse=True)
    uses = cover.options.transposed().select(items)
    shape = len(representatives), len(items)
    options = _merged_colors(Rows.of_entries(orbit_of[uses.columns], uses.row_of_entries(), shape, uses.values))

    # An orbit whose options overlap each other can never be taken.
    pairs, times = np.unique(options.row_of_entries() * len(items) + options.columns, return_counts=True)
    is_possible = np.ones(len(representatives), bool)
    is_possible[pairs[times > cover.upper[items][pairs % len(items)]] // len(items)] = False
    kept = np.flatnonzero(is_possible)
    variable_of = np.where(is_possible, np.cumsum(is_possible) - 1, -1)[orbit_of]

    def added_up(costs: Array | None) -> Array | None:
        if costs is None:
            return None
        sums = np.zeros(len(representatives), np.int64)
        np.add.at(sums, orbit_of, costs)
        return sums[kept]

    equations, linear = model.equations, model.linear
    if equations:
        equations = replace(equations, matrix=_substituted(equations.matrix.rows(), variable_of, equations.modulus))
    if linear:
        linear = replace(linear, rows=_substituted(linear.rows, variable_of, 0))
    return Model(
        upper=model.upper[representatives[kept]],
        equations=equations,
        cover=Covering(options.select(kept), cover.lower[items], cover.upper[items]),
        costs=added_up(model.costs),
        offset=model.offset,
        hints=Hints(cells=int((items < model.hints.cells).sum())),
        clauses=_substituted_clauses(model.clauses.literals, variable_of) if model.clauses else None,
        linear=linear,
        charges=added_up(model.charges),
    )


def _merged_colors(options: Rows) -> Rows:
    """The options, of which each mentions an item only once with any one color. Other colors still overlap."""
    if options.values is None:
        return options
    entries = np.column_stack([options.row_of_entries(), options.columns, options.values])
    is_kept = options.values == 0
    is_kept[np.unique(entries, axis=0, return_index=True)[1]] = True
    return Rows.of_sizes(options.sums(is_kept), options.columns[is_kept], options.width, options.values[is_kept])


def option_images(options: Rows, symmetry: Array) -> Array:
    """The image of each option. A variable that covers nothing maps to itself, so the options must determine it."""
    images = np.arange(options.height)
    for size in np.unique(options.sizes[options.sizes > 0]):
        alike = np.flatnonzero(options.sizes == size)
        images[alike] = alike[_images(options.select(alike).columns.reshape(-1, size), symmetry[None])[0]]
    return images


def _least_of_orbit(permutation: Array) -> Array:
    """For each element, the least element of its cycle."""
    least = np.arange(len(permutation))
    power = permutation
    while (power != np.arange(len(permutation))).any():
        least = np.minimum(least, power)
        power = permutation[power]
    return least


def _substituted(rows: Rows, variable_of: Array, modulus: int) -> Rows:
    """The rows with each variable v replaced by variable_of[v], where −1 stands for the constant 0."""
    width = int(variable_of.max(initial=-1)) + 1
    columns = variable_of[rows.columns]
    keys, places = np.unique((rows.row_of_entries() * width + columns)[columns >= 0], return_inverse=True)
    sums = np.zeros(len(keys), np.int64)
    np.add.at(sums, places, rows.coefficients[columns >= 0])
    if modulus:
        sums %= modulus
    row, column = np.divmod(keys[sums != 0], max(width, 1))
    return Rows.of_entries(row, column, (rows.height, width), sums[sums != 0])


def _substituted_clauses(literals: Rows, variable_of: Array) -> Clauses:
    clauses = []
    for variables, signs in zip(literals.lists(variable_of[literals.columns]), literals.value_lists(), strict=True):
        pairs = set(zip(variables, signs, strict=True))
        if (-1, -1) not in pairs:  # which is true, as a variable that is gone is 0
            clauses.append(sorted(sign * (variable + 1) for variable, sign in pairs if variable >= 0))
    return Clauses.of(clauses, int(variable_of.max(initial=-1)) + 1)


def conjugacy_classes(symmetries: Array) -> Iterator[tuple[Array, int]]:
    """Yields one symmetry from each conjugacy class except the identity's, with the size of the class.

    Conjugate symmetries fix equally many solutions, so Burnside's lemma needs only one count for each class.
    """
    inverses = np.argsort(symmetries, axis=1)
    seen = {np.arange(symmetries.shape[1]).astype(symmetries.dtype).tobytes()}
    for symmetry in symmetries:
        if symmetry.tobytes() not in seen:
            alike = {row.tobytes() for row in np.take_along_axis(symmetries, symmetry[inverses], axis=1)}
            seen |= alike
            yield symmetry, len(alike)
