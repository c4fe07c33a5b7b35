"""Finds in a plain cover what a tiling's encoder would have said: its pieces, and a good order of its cells."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .... import _kernels
from ...._kernels import Ceiling, Stop
from ....model import Array, Covering, Hints, Model, Rows
from ..graphs import distances_from
from .searches import Search

# Pairs of items within one option, over all options. With more, the cells keep their given order.
_MOST_PAIRS = 1 << 23
_MOST_PAIRS_AN_ENTRY = 64
_MOST_PIECES = 64  # as many as the first-cell search has bits for
_NODES_FOR_PIECES = 200  # of the search for the items that are pieces
_CORNERS = 8  # the cells with the fewest neighbors that are tried as a second corner,
_MOST_CELLS_FOR_CORNERS = 4096  # unless there are more cells than this
_NEAR = 2 / 3  # neighbors share at least this part of the most options that either shares with any cell


def structured(model: Model, stop: Stop) -> Model:
    """The model with its items in a new order: the cells first, as its hints then say. The variables are the same."""
    cover = model.cover
    assert cover is not None
    options = cover.options
    is_exact = (cover.lower == 1) & (cover.upper == 1)
    if not options.height or not options.sums(is_exact[options.columns]).all():
        return model
    cells = np.flatnonzero(is_exact)
    if int(options.sizes @ options.sizes) <= min(_MOST_PAIRS, _MOST_PAIRS_AN_ENTRY * len(options.columns)):
        shared = _shared_options(options.only(cells))
        cells = np.delete(cells, _pieces(options.only(cells), shared, stop))
        rows = options.only(cells)
        near = _neighbors(_shared_options(rows))
        cells = cells[min(_orders(near, stop), key=lambda order: _span(rows, order))]
    order = np.concatenate([cells, np.setdiff1d(np.arange(options.width), cells)])
    renumbered = Rows(options.starts, np.argsort(order)[options.columns], options.width, options.values)
    return replace(
        model, cover=Covering(renumbered, cover.lower[order], cover.upper[order]), hints=Hints(cells=len(cells))
    )


def _shared_options(options: Rows) -> Rows:
    """For each item the others that are in an option with it, and in how many."""
    width = options.width
    mates = options.select(options.row_of_entries())
    pairs = np.repeat(options.columns.astype(np.int64), mates.sizes) * width + mates.columns
    pairs, times = np.unique(pairs, return_counts=True)
    item, other = np.divmod(pairs, width)
    return Rows.of_entries(item[item != other], other[item != other], (width, width), times[item != other])


def _pieces(options: Rows, shared: Rows, stop: Stop) -> Array:
    """The items that look like pieces: each meets many others, and every option has just one of them.

    Finding them is itself an exact cover, of the transposed matrix.
    """
    candidates = np.flatnonzero(2 * shared.sizes >= options.width)
    best = np.zeros(0, np.int64)
    users = options.transposed().select(candidates)
    once = np.ones(options.height, np.int64)
    ceiling = Ceiling(0)

    def found(chosen: Array) -> None:
        nonlocal best
        if len(chosen) <= min(_MOST_PIECES, options.width // 2):
            best = candidates[chosen]
            ceiling.value = -1

    if len(candidates) and options.sizes.min() > 1:  # so that every option keeps a cell
        transposed = _kernels.CoverMatrix(users, once, once, np.zeros(len(candidates), np.int64))
        transposed.search(Search(ceiling, max_nodes=_NODES_FOR_PIECES, found=found), stop)
    return best


def _neighbors(shared: Rows) -> Rows:
    """For each cell, the cells that share so many options with it that they are likely to lie beside it."""
    cell = shared.row_of_entries()
    times = shared.coefficients
    most = np.zeros(shared.height, np.int64)
    np.maximum.at(most, cell, times)
    is_near = times >= _NEAR * np.minimum(most[cell], most[shared.columns])
    return Rows.of_sizes(shared.sums(is_near), shared.columns[is_near], shared.width)


def _orders(near: Rows, stop: Stop) -> Iterator[Array]:
    """Orders of the cells to choose from: the given one, Cuthill and McKee's from a corner, and some from a side."""
    neighbors = list(near.lists())
    fan: dict[int, int] = {}
    yield np.arange(near.height)
    for cell in range(near.height):
        if cell not in fan:  # each part starts where a first walk through it ended, which is at a far corner
            fan |= distances_from(neighbors, next(reversed(distances_from(neighbors, cell))))
    stop.check()
    yield np.array(list(fan))
    if near.height > _MOST_CELLS_FOR_CORNERS:
        return
    # Cells that are equally far from two corners together form a line beside the side between those.
    for corner in np.argsort(near.sizes, kind="stable")[:_CORNERS].tolist():
        stop.check()
        other = distances_from(neighbors, corner)
        sums = [distance + other.get(cell, 2 * near.height) for cell, distance in fan.items()]
        yield np.array(list(fan))[np.argsort(sums, kind="stable")]


def _span(options: Rows, order: Array) -> int:
    """The sum of the squares of how far the options reach in this order. The longest decide the size of a state."""
    places = np.argsort(order)[options.columns]
    starts = options.starts[:-1]
    spans = np.maximum.reduceat(places, starts) - np.minimum.reduceat(places, starts)
    return int(spans @ spans)
