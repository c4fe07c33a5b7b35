"""What a cover's symmetries allow: searching one option of each orbit, and counting what a symmetry fixes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..model import Array, Clauses, Covering, Equations, Hints, Model, Rows
from .reduction import Keeps, Reduction


@dataclass(frozen=True)
class Anchor:
    """Every solution holds one of `options`, and is the image of one that holds a representative."""

    options: Array
    representatives: Array
    orbit_sizes: Array


def _images(items: Array, symmetries: Array) -> Array:
    """By symmetry and row of `items`, the row that it maps to."""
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
    """The exact item, fixed by every symmetry and no cell, whose options leave the least to search."""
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
    items of an orbit equally often, so the least of them stands for the rest.
    """
    cover = model.cover
    assert cover is not None
    permuted = np.arange(len(symmetry))
    items = np.append(permuted[_least_of_orbit(symmetry) == permuted], np.arange(len(symmetry), len(cover.lower)))
    images = _option_images(cover.options.only(permuted), symmetry)
    leaders, orbit_of = np.unique(_least_of_orbit(images), return_inverse=True)
    uses = cover.options.transposed().select(items)
    options = Rows.of_entries(orbit_of[uses.columns], uses.row_of_entries(), (len(leaders), len(items)))

    # An orbit whose options overlap each other can never be taken.
    pairs, times = np.unique(options.row_of_entries() * len(items) + options.columns, return_counts=True)
    is_possible = np.ones(len(leaders), bool)
    is_possible[pairs[times > cover.upper[items][pairs % len(items)]] // len(items)] = False
    kept = np.flatnonzero(is_possible)
    variable_of = np.where(is_possible, np.cumsum(is_possible) - 1, -1)[orbit_of]

    def added_up(costs: Array | None) -> Array | None:
        if costs is None:
            return None
        sums = np.zeros(len(leaders), np.int64)
        np.add.at(sums, orbit_of, costs)
        return sums[kept]

    equations, clauses, linear = model.equations, model.clauses, model.linear
    return Model(
        model.upper[leaders[kept]],
        equations
        and Equations(
            _substituted(equations.matrix.rows(), variable_of, equations.modulus), equations.sides, equations.modulus
        ),
        Covering(options.select(kept), cover.lower[items], cover.upper[items]),
        added_up(model.costs),
        model.offset,
        Hints(cells=int((items < model.hints.cells).sum())),
        clauses and _substituted_clauses(clauses.literals, variable_of),
        linear and replace(linear, rows=_substituted(linear.rows, variable_of, 0)),
        added_up(model.charges),
    )


def _option_images(options: Rows, symmetry: Array) -> Array:
    """A variable that covers nothing stays where it is: the options must decide it."""
    images = np.arange(options.height)
    for size in np.unique(options.sizes[options.sizes > 0]):
        alike = np.flatnonzero(options.sizes == size)
        images[alike] = alike[_images(options.select(alike).columns.reshape(-1, size), symmetry[None])[0]]
    return images


def _least_of_orbit(permutation: Array) -> Array:
    least, power = np.arange(len(permutation)), permutation
    while (power != np.arange(len(permutation))).any():
        least, power = np.minimum(least, power), permutation[power]
    return least


def _substituted(rows: Rows, variable_of: Array, modulus: int) -> Rows:
    """The rows over new variables, where −1 stands for the constant 0."""
    width, columns = int(variable_of.max(initial=-1)) + 1, variable_of[rows.columns]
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
    """One symmetry of each class but the identity's, and the size of the class. All in a class fix equally many."""
    inverses = np.argsort(symmetries, axis=1)
    seen = {np.arange(symmetries.shape[1]).astype(symmetries.dtype).tobytes()}
    for symmetry in symmetries:
        if symmetry.tobytes() not in seen:
            alike = {row.tobytes() for row in np.take_along_axis(symmetries, symmetry[inverses], axis=1)}
            seen |= alike
            yield symmetry, len(alike)
