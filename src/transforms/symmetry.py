"""What a cover's symmetries allow: searching one option of each orbit, and counting what a symmetry fixes."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ..model import Array, Cover, Hints, Model, Rows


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
    cover, symmetries = model.cover, model.hints.symmetries
    if cover is None or symmetries is None or len(symmetries) < 2:
        return None
    uses = np.bincount(cover.options.columns, minlength=len(cover.lower))
    is_fixed = (symmetries == np.arange(len(uses))).all(axis=0)
    items = np.flatnonzero(is_fixed & (cover.lower == 1) & (cover.upper == 1) & (uses > 0))
    items = items[items >= model.hints.cells]
    if not len(items):
        return None
    item = items[uses[items].argmin()]
    options = np.searchsorted(cover.options.starts, np.flatnonzero(cover.options.columns == item), "right") - 1
    rows = cover.options.select(options)
    if (rows.sizes != rows.sizes[0]).any():
        return None
    # The earliest option of each orbit stands for it, since it meets the search soonest.
    table = rows.columns.reshape(len(options), -1)
    order = np.argsort(table.sum(axis=1), kind="stable")
    representatives, sizes = np.unique(_images(table[order], symmetries).min(axis=0), return_counts=True)
    return Anchor(options, options[order[representatives]], sizes)


def ruled_out(model: Model) -> Array:
    """Options that a search for one solution, or for a best one, can do without."""
    anchor = find_anchor(model)
    return np.setdiff1d(anchor.options, anchor.representatives) if anchor else np.zeros(0, np.int64)


def fixed_by(model: Model, symmetry: Array) -> Model:
    """A model with one solution for each of `model`'s that the symmetry maps to itself.

    Its options are the orbits of options, and its items are the orbits of items.
    """
    cover = model.cover
    assert cover is not None
    image = np.empty(model.variables, np.int64)
    for size in np.unique(cover.options.sizes):
        options = np.flatnonzero(cover.options.sizes == size)
        image[options] = options[_images(cover.options.select(options).columns.reshape(-1, size), symmetry[None])[0]]
    leaders, power = np.arange(len(symmetry)), symmetry
    while (power != np.arange(len(symmetry))).any():
        leaders, power = np.minimum(leaders, power), symmetry[power]
    kept = np.flatnonzero(leaders == np.arange(len(symmetry)))
    number = dict(zip(kept.tolist(), range(len(kept)), strict=True))

    rows, follows, upper = list(cover.options.lists()), image.tolist(), cover.upper[kept].tolist()
    orbits, items = [], []
    for option in range(model.variables):
        orbit = [option]
        while follows[orbit[-1]] > option:
            orbit.append(follows[orbit[-1]])
        if follows[orbit[-1]] == option:
            covered = [number[item] for member in orbit for item in rows[member] if item in number]
            if all(times <= upper[item] for item, times in Counter(covered).items()):
                orbits.append(orbit)
                items.append(covered)
    return replace(
        model,
        upper=np.ones(len(orbits), np.int64),
        cover=Cover(Rows.of_lists(items, len(kept)), cover.lower[kept], cover.upper[kept]),
        costs=None if model.costs is None else np.array([model.costs[orbit].sum() for orbit in orbits], np.int64),
        hints=Hints(cells=int((kept < model.hints.cells).sum())),
    )


def conjugacy_classes(symmetries: Array) -> list[tuple[Array, int]]:
    """One symmetry of each class but the identity's, and the size of the class. All in a class fix equally many."""
    inverses = np.argsort(symmetries, axis=1)
    seen, classes = {np.arange(symmetries.shape[1]).astype(symmetries.dtype).tobytes()}, []
    for symmetry in symmetries:
        if symmetry.tobytes() not in seen:
            alike = {row.tobytes() for row in np.take_along_axis(symmetries, symmetry[inverses], axis=1)}
            seen |= alike
            classes.append((symmetry, len(alike)))
    return classes
