"""Numbers a board's open cells, and finds where the pieces fit."""

from __future__ import annotations

import numpy as np

from ..._kernels import Stop
from ...core import caps
from ...model import Array, Packing, Rows
from .inventory import Block, Inventory

_CELLS_TRIED_AT_ONCE = 1 << 21
_MOST_ORIENTATIONS = 48  # the rotations and reflections of a cube


class PlacementFinder:
    """Lists the placements of each class of pieces: the sets of open cells that a piece of it can cover.

    The cells are numbered in the order that the grid finds good for a search. `positions` gives the position of each
    number, and `numbers` the number at each position, or −1.
    """

    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._grid = inventory.layout.grid
        positions = np.argwhere(inventory.open)
        shape = inventory.open.shape
        self.positions = positions[self._grid.sweep(positions)] if len(positions) else positions
        self._extent = np.ptp(positions, axis=0) + 1 if len(positions) else np.zeros(len(shape), np.int64)
        self.numbers = np.full(shape, -1, np.int32)
        self.numbers[tuple(self.positions.T)] = np.arange(inventory.area)
        self._colors = inventory.layout.colors[tuple(self.positions.T)]
        self._phases = self._grid.phases(self.positions)

        # In a box of twice the sides, a step from any cell is one addition: past an edge it lands in the second
        # half, which is empty, or a copy of the first where the board wraps.
        doubled = self.numbers
        for axis, period in enumerate(self._grid.periods or [0] * len(shape)):
            doubled = np.concatenate([doubled, doubled if period else np.full_like(doubled, -1)], axis)
        self._number_at = doubled.ravel()
        self._strides = np.cumprod([1, *doubled.shape[:0:-1]])[::-1]
        self._places = self.positions @ self._strides

    def packing(self) -> Packing:
        """The same problem with its placements left unlisted, and without its colors. No piece's size may vary."""
        inventory = self._inventory
        grid = self._grid
        least, most = np.array(inventory.ranges, np.int64).reshape(-1, 2).T
        has_gap = len(least) > len(inventory.classes)
        near_origin = np.moveaxis(np.indices((grid.phase_period,) * grid.dimensions), 0, -1)
        return Packing(
            self.positions,
            grid.periods or (0,) * grid.dimensions,
            grid.phases(near_origin),
            Rows.of_entries(*grid.neighbors(self.positions), (inventory.area, inventory.area)),
            [block.orientations[0] for block in inventory.blocks],
            least,
            most,
            inventory.layout.optional[tuple(self.positions.T)] if has_gap else None,
        )

    def _fitting(self, block: Block) -> Array:
        """A mask of the orientations that are not too long for the board."""
        is_within = np.ptp(block.orientations[0], axis=1) < self._extent
        if self._grid.periods:
            is_within |= np.array(self._grid.periods) > 0
        fits: Array = is_within.all(axis=1) & (block.piece_class.most > 0)
        return fits

    def all_placements(self, stop: Stop) -> list[Array]:
        """For each block, a table with a row of cell numbers for each placement. Refuses if they pass the limit."""
        inventory = self._inventory
        if inventory.area * _MOST_ORIENTATIONS * sum(block.size for block in inventory.blocks) > caps.PLACEMENT_CELLS:
            cells = sum(map(self._most_cells, inventory.blocks))
            caps.enforce(cells, caps.PLACEMENT_CELLS, "cells in all placements of the pieces", "pieces")
        return [self._placements(block, stop) for block in inventory.blocks]

    def _most_cells(self, block: Block) -> int:
        """An upper bound on the total number of cells in the block's placements."""
        shifts = (self._extent - np.ptp(block.orientations[0][self._fitting(block)], axis=1)).prod(axis=1)
        area = self._inventory.area
        return (len(shifts) * area if self._grid.periods else int(np.minimum(shifts, area).sum())) * block.size

    def _placements(self, block: Block, stop: Stop) -> Array:
        """A row of cell numbers for each way to lay a piece of the block."""
        fits = self._fitting(block)
        cells, colors = block.orientations[0][fits], block.orientations[1][fits]
        steps = self._grid.wrapped(cells - cells[:, :1]) @ self._strides
        phases = self._grid.phases(cells[:, 0])
        found = [np.zeros((0, block.size), np.int32)]
        chunk = max(1, _CELLS_TRIED_AT_ONCE // max(1, steps.size))
        for first in range(0, len(self._places), chunk):
            stop.check()
            starts = slice(first, first + chunk)
            covered = self._number_at[self._places[starts, None, None] + steps]
            is_good = covered >= 0
            if colors.any():
                is_good &= self._inventory.layout.meets[colors, self._colors[covered]]
            found.append(covered[is_good.all(axis=2) & (self._phases[starts, None] == phases)])
        rows = np.concatenate(found)
        if self._grid.periods:  # a piece may reach round onto itself, or cover the same cells from two starts
            rows = np.unique(np.sort(rows, axis=1), axis=0)
            return rows[(np.diff(rows, axis=1) > 0).all(axis=1)]
        differ_only_in_color = len({row.tobytes() for row in cells}) < len(cells)
        return np.unique(rows, axis=0) if differ_only_in_color else rows
