"""Finds in a plain cover what a tiling's encoder would have said: its pieces, and a good order of its cells."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from .... import _kernels
from ...._kernels import Ceiling, Stop
from ....model import Array, Covering, Hints, Model, Rows
from .searches import Search

_MOST_PAIRS, _MOST_PAIRS_AN_ENTRY = 1 << 23, 64  # of items within one option, over all options
_MOST_PIECES = 64  # as many as the first-cell search has bits for
_NODES_FOR_PIECES = 200
_CORNERS, _MOST_CELLS_SWEPT = 8, 4096
_NEAR = 2 / 3  # neighbors share at least this part of the most options that either shares with any cell


def structured(model: Model, stop: Stop) -> Model:
    """The same variables, with the items in a new order: the cells first, as the hints then say."""
    cover = model.cover
    assert cover is not None
    options, is_exact = cover.options, (cover.lower == 1) & (cover.upper == 1)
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
    width, mates = options.width, options.select(options.row_of_entries())
    pairs = np.repeat(options.columns.astype(np.int64), mates.sizes) * width + mates.columns
    pairs, times = np.unique(pairs, return_counts=True)
    item, other = np.divmod(pairs, width)
    return Rows.of_entries(item[item != other], other[item != other], (width, width), times[item != other])


def _pieces(options: Rows, shared: Rows, stop: Stop) -> Array:
    """Items that each meet many others, and of which every option has just one. That is an exact cover itself."""
    candidates, best = np.flatnonzero(2 * shared.sizes >= options.width), np.zeros(0, np.int64)
    users, once = options.transposed().select(candidates), np.ones(options.height, np.int64)
    ceiling = Ceiling(0)

    def found(chosen: Array) -> None:
        nonlocal best
        if len(chosen) <= min(_MOST_PIECES, options.width // 2):
            best, ceiling.value = candidates[chosen], -1

    if len(candidates) and options.sizes.min() > 1:  # so that every option keeps a cell
        turned = _kernels.CoverMatrix(users, once, once, np.zeros(len(candidates), np.int64))
        turned.search(Search(ceiling, max_nodes=_NODES_FOR_PIECES, found=found), stop)
    return best


def _neighbors(shared: Rows) -> Rows:
    cell, times, most = shared.row_of_entries(), shared.coefficients, np.zeros(shared.height, np.int64)
    np.maximum.at(most, cell, times)
    is_near = times >= _NEAR * np.minimum(most[cell], most[shared.columns])
    return Rows.of_sizes(shared.sums(is_near), shared.columns[is_near], shared.width)


def _orders(near: Rows, stop: Stop) -> Iterator[Array]:
    """The given order; Cuthill and McKee's, which fans out from a corner; and some that sweep from a side."""
    neighbors, fan = list(near.lists()), dict[int, int]()
    yield np.arange(near.height)
    for cell in range(near.height):
        if cell not in fan:  # each part starts where a first walk through it ended, which is at a far corner
            fan |= _distances(neighbors, next(reversed(_distances(neighbors, cell))))
    stop.check()
    yield np.array(list(fan))
    # Cells that are equally far from two corners together form a line beside the side between those.
    for corner in np.argsort(near.sizes, kind="stable")[: _CORNERS * (near.height <= _MOST_CELLS_SWEPT)].tolist():
        stop.check()
        other = _distances(neighbors, corner)
        sums = [distance + other.get(cell, 2 * near.height) for cell, distance in fan.items()]
        yield np.array(list(fan))[np.argsort(sums, kind="stable")]


def _distances(neighbors: list[list[int]], start: int) -> dict[int, int]:
    """Of the cells that can be reached, in the order of a breadth-first walk."""
    queue, distances = [start], {start: 0}
    for cell in queue:
        for other in neighbors[cell]:
            if other not in distances:
                distances[other] = distances[cell] + 1
                queue.append(other)
    return distances


def _span(options: Rows, order: Array) -> int:
    """How far the options reach in this order; squared, since the longest decide the size of a state."""
    places, starts = np.argsort(order)[options.columns], options.starts[:-1]
    spans = np.maximum.reduceat(places, starts) - np.minimum.reduceat(places, starts)
    return int(spans @ spans)
