"""A packing as the beam's kernel takes it: in a flat box, where a step from any cell is one addition."""

from __future__ import annotations

from math import prod

import numpy as np

from ....model import Array, Packing

_MOST_PLACES = 1 << 24
_MOST_CELLS = 1 << 15  # each state has a copy of the board
_MOST_PAIRS = 1 << 22  # of cells within a shape, over all shapes; the tables grow with those
_LONGEST_REACH = 2048  # places that a shape can reach round one of its cells


class Box:
    """The fields of `Packing` in kernels/beam/beam.hpp."""

    def __init__(self, packing: Packing) -> None:
        positions = packing.positions
        margins = 2 * _reach(packing)
        corner = positions.min(axis=0) - margins
        axes = np.ogrid[tuple(map(slice, corner, positions.max(axis=0) + margins + 1))]
        numbers = np.full(np.maximum(positions.max(axis=0) + 2, packing.periods), -1, np.int32)
        numbers[tuple(positions.T)] = np.arange(len(positions))
        # Past an edge that does not wrap, every place reads the last slice of `numbers`, which has no cell.
        on_board = [
            axis % period if period else axis.clip(-1, side - 1)
            for axis, period, side in zip(axes, packing.periods, numbers.shape, strict=True)
        ]
        self.number_at = numbers[tuple(on_board)]
        self.phase_at = packing.phases[tuple(map(np.mod, axes, packing.phases.shape))]
        strides = np.cumprod([1, *self.number_at.shape[:0:-1]])[::-1]
        self.places = (positions - corner) @ strides
        self.neighbors = packing.neighbors

        shapes = list(packing.shapes)
        self.gap = -1
        self.may_be_empty = np.zeros(len(positions), bool)
        if packing.may_be_empty is not None:
            _, firsts = np.unique(self.phase_at.ravel()[self.places], return_index=True)
            self.gap = len(shapes)
            self.may_be_empty = packing.may_be_empty
            shapes.append(positions[firsts][:, None])
        self.pieces = len(shapes)
        self.shape_pieces = np.repeat(np.arange(len(shapes)), list(map(len, shapes)))
        self.sizes = np.array([piece.shape[1] for piece in shapes])
        self.shape_starts = np.append(0, np.cumsum(self.sizes[self.shape_pieces]))
        self.steps = np.concatenate([((piece - piece[:, :1]) @ strides).ravel() for piece in shapes])
        first_cells = np.concatenate([piece[:, 0] for piece in shapes])
        self.shape_phases = packing.phases[tuple((first_cells % packing.phases.shape).T)]


def fits_a_box(packing: Packing) -> bool:
    """Whether the board and the kernel's tables are small enough."""
    pairs = sum(len(piece) * piece.shape[1] ** 2 for piece in packing.shapes)
    if not 0 < len(packing.positions) <= _MOST_CELLS or not 0 < pairs <= _MOST_PAIRS:
        return False
    reach = _reach(packing)
    sides = np.ptp(packing.positions, axis=0) + 1 + 4 * reach
    return prod(sides.tolist()) <= _MOST_PLACES and prod((2 * reach + 1).tolist()) <= _LONGEST_REACH


def _reach(packing: Packing) -> Array:
    """Along each axis, the longest step between two cells of a shape."""
    reach: Array = np.concatenate([np.ptp(piece, axis=1) for piece in packing.shapes]).max(axis=0)
    return reach
