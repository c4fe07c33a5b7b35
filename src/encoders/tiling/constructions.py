"""Easy tilings, built at once and not searched for. Failing to build one proves nothing."""

from __future__ import annotations

from itertools import product
from math import prod
from operator import add

import numpy as np

from ..._kernels import Stop
from ...core.fields import Position
from .inventory import Inventory, PieceClass

Laid = list[tuple[PieceClass, tuple[Position, ...]]]


def in_blocks(inventory: Inventory) -> Laid | None:
    """Gives every piece a block of its own, on a plain box whose cells may all stay empty."""
    layout = inventory.layout
    needed = [piece_class for piece_class in inventory.classes if piece_class.least]
    covered = sum(piece_class.least * piece_class.smallest for piece_class in needed)
    if (
        not (inventory.open & layout.optional).all()
        or layout.colors.any()
        or inventory.area - covered > inventory.most_empty
    ):
        return None
    if not needed:
        return []
    choices = [piece_class.orientations(piece_class.smallest)[0].tolist() for piece_class in needed]
    for direction in (1, -1):  # first with every piece at its flattest, and then at its narrowest
        orientations = [min(each, key=lambda orientation: _extent(orientation)[::direction]) for each in choices]
        block = [max(sides) for sides in zip(*map(_extent, orientations), strict=True)]
        for axis, step in enumerate(np.diag(block).tolist()):
            if not layout.grid.is_shift(step):  # every block must start in the same phase
                block[axis] += -block[axis] % layout.grid.phase_period
        ranges = [range(0, side - step + 1, step) for side, step in zip(layout.cells.shape, block, strict=True)]
        if prod(map(len, ranges)) >= sum(piece_class.least for piece_class in needed):
            corners = product(*ranges)
            return [
                (piece_class, tuple([tuple(map(add, cell, corner)) for cell in orientation]))
                for piece_class, orientation in zip(needed, orientations, strict=True)
                for _, corner in zip(range(piece_class.least), corners, strict=False)
            ]
    return None


def _extent(orientation: list[list[int]]) -> list[int]:
    return [max(axis) + 1 for axis in zip(*orientation, strict=True)]


class _Board:
    """A board that is being filled. Each cell is one number, its place, so an orientation is a list of steps to add."""

    def __init__(self, inventory: Inventory, stop: Stop) -> None:
        layout = inventory.layout
        shape = np.array(layout.cells.shape)
        positions = np.argwhere(inventory.open)
        strides = np.cumprod([1, *(2 * shape[:0:-1])])[::-1]  # with a margin, so that no step wraps onto a cell
        self.places: list[int] = (positions @ strides).tolist()
        stop.check()
        self._where = dict(zip(self.places, map(tuple, positions.tolist()), strict=True))
        stop.check()
        self._color_of = dict(zip(self.places, layout.colors[inventory.open].tolist(), strict=True))
        self._grid = layout.grid
        self._meets = layout.meets.tolist()
        self._is_plain = not layout.colors.any()
        self._orientations = {
            piece_class: [
                (layout.grid.phase(cells[0]), ((cells - cells[0]) @ strides).tolist(), colors.tolist())
                for size in reversed(piece_class.sizes)
                for cells, colors in zip(*piece_class.orientations(size), strict=True)
                if (cells < shape).all()
            ]
            for piece_class in inventory.classes
        }
        self.free = set(self.places)
        self.laid: Laid = []

    def lay(self, piece_class: PieceClass, place: int) -> bool:
        """Lays a piece of the class with its first cell at `place`, if an orientation fits. Returns whether one did."""
        own_phase, free = self._grid.phase(self._where[place]), self.free
        for phase, steps, colors in self._orientations[piece_class]:
            if phase == own_phase and all(place + step in free for step in steps):
                cells = [place + step for step in steps]
                if self._is_plain or self._match(colors, cells):
                    free.difference_update(cells)
                    self.laid.append((piece_class, tuple([self._where[cell] for cell in cells])))
                    return True
        return False

    def _match(self, colors: list[int], cells: list[int]) -> bool:
        return all(self._meets[own][self._color_of[cell]] for own, cell in zip(colors, cells, strict=True))


def greedily(inventory: Inventory, must_fill: bool, stop: Stop) -> Laid | None:
    """Goes through the cells once, and covers each with the fitting piece that has the most area still to lay."""
    board = _Board(inventory, stop)
    used = dict.fromkeys(inventory.classes, 0)
    still_needed = sum(piece_class.least for piece_class in inventory.classes)
    empties = 0
    for place, is_optional in zip(board.places, inventory.layout.optional[inventory.open].tolist(), strict=True):
        if place not in board.free:
            continue
        stop.check()
        may_skip = is_optional and not must_fill and empties < inventory.most_empty
        wanted = [each for each in inventory.classes if used[each] < (each.least if may_skip else each.most)]
        wanted.sort(key=lambda piece_class: (used[piece_class] - piece_class.least) * piece_class.largest)
        piece_class = next((piece_class for piece_class in wanted if board.lay(piece_class, place)), None)
        if piece_class is not None:
            if used[piece_class] < piece_class.least:
                still_needed -= 1
            used[piece_class] += 1
        elif may_skip:
            empties += 1
        else:
            return None
    return None if still_needed else board.laid
