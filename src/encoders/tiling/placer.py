"""Numbers a board's open cells, and finds where the pieces fit."""

from __future__ import annotations

import numpy as np

from ..._kernels import Stop
from ...core import caps
from ...model import Array
from .stock import PieceClass, Stock

_CELLS_TRIED_AT_ONCE = 1 << 21
_MOST_POSES = 48


class Placer:
    """The cells are numbered in the order that the grid finds good for a search."""

    def __init__(self, stock: Stock) -> None:
        self._stock, self._grid = stock, stock.layout.grid
        positions, shape = np.argwhere(stock.open), stock.open.shape
        self.positions = positions[self._grid.sweep(positions)] if len(positions) else positions
        self._sides = np.ptp(positions, axis=0) + 1 if len(positions) else np.zeros(len(shape), np.int64)
        self.numbers = np.full(shape, -1, np.int32)
        self.numbers[tuple(self.positions.T)] = np.arange(stock.area)
        self._colors = stock.layout.colors[tuple(self.positions.T)]
        self._phases = self._grid.phases(self.positions)

        # In a box of twice the sides, a step from any cell is one addition: past an edge it lands in the second
        # half, which is empty, or a copy of the first where the board wraps.
        doubled = self.numbers
        for axis, period in enumerate(self._grid.periods or [0] * len(shape)):
            doubled = np.concatenate([doubled, doubled if period else np.full_like(doubled, -1)], axis)
        self._number_at, self._strides = doubled.ravel(), np.cumprod([1, *doubled.shape[:0:-1]])[::-1]
        self._places = self.positions @ self._strides

    def _fitting(self, members: PieceClass) -> Array:
        """By orientation, whether it may be no longer than the board. An orientation starts up to one cell from the
        origin.
        """
        is_within = members.orientations[0].max(axis=1) <= self._sides
        if self._grid.periods:
            is_within |= np.array(self._grid.periods) > 0
        fits: Array = is_within.all(axis=1) & (members.most > 0)
        return fits

    def all_placements(self, stop: Stop) -> list[Array]:
        """For each class."""
        stock = self._stock
        if stock.area * _MOST_POSES * sum(members.size for members in stock.classes) > caps.PLACEMENT_CELLS:
            cells = sum(map(self._most_cells, stock.classes))
            caps.enforce(cells, caps.PLACEMENT_CELLS, "cells in all placements of the pieces", "pieces")
        return [self._placements(members, stop) for members in stock.classes]

    def _most_cells(self, members: PieceClass) -> int:
        """At least as many cells as the class's placements have together."""
        shifts = (self._sides - np.ptp(members.orientations[0][self._fitting(members)], axis=1)).prod(axis=1)
        area = self._stock.area
        return (len(shifts) * area if self._grid.periods else int(np.minimum(shifts, area).sum())) * members.size

    def _placements(self, members: PieceClass, stop: Stop) -> Array:
        """A row of cell numbers for each way to lay a piece of the class."""
        fits = self._fitting(members)
        cells, colors = members.orientations[0][fits], members.orientations[1][fits]
        steps, phases = self._grid.wrapped(cells - cells[:, :1]) @ self._strides, self._grid.phases(cells[:, 0])
        found = [np.zeros((0, members.size), np.int32)]
        chunk = max(1, _CELLS_TRIED_AT_ONCE // max(1, steps.size))
        for first in range(0, len(self._places), chunk):
            stop.check()
            starts = slice(first, first + chunk)
            covered = self._number_at[self._places[starts, None, None] + steps]
            is_good = covered >= 0
            if colors.any():
                is_good &= self._stock.layout.meets[colors, self._colors[covered]]
            found.append(covered[is_good.all(axis=2) & (self._phases[starts, None] == phases)])
        rows = np.concatenate(found)
        if self._grid.periods:  # a piece may reach round onto itself, or cover the same cells from two starts
            rows = np.unique(np.sort(rows, axis=1), axis=0)
            return rows[(np.diff(rows, axis=1) > 0).all(axis=1)]
        return np.unique(rows, axis=0) if len({row.tobytes() for row in cells}) < len(cells) else rows
