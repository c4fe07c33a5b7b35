"""Easy tilings, built at once and not searched for. Failing to build one proves nothing."""

from __future__ import annotations

from itertools import product
from math import prod
from operator import add

import numpy as np

from ..._kernels import Stop
from ...core.fields import Position
from .stock import PieceClass, Stock

Laid = list[tuple[PieceClass, tuple[Position, ...]]]


def in_blocks(stock: Stock) -> Laid | None:
    """Gives every piece a block of its own, on a plain box whose cells may all stay empty."""
    layout, needed = stock.layout, [members for members in stock.classes if members.least]
    covered = sum(members.least * members.size for members in needed)
    if not (stock.open & layout.optional).all() or layout.colors.any() or stock.area - covered > stock.most_empty:
        return None
    if not needed:
        return []
    for direction in (1, -1):
        orientations = [
            min(members.orientations[0].tolist(), key=lambda orientation: _extent(orientation)[::direction])
            for members in needed
        ]
        block = [max(sides) for sides in zip(*map(_extent, orientations), strict=True)]
        if not layout.grid.is_shift([0, block[-1]]) or not layout.grid.is_shift([block[-2], 0]):
            block[-2:] = [side + side % 2 for side in block[-2:]]  # so that every block starts in the same phase
        ranges = [range(0, side - step + 1, step) for side, step in zip(layout.cells.shape, block, strict=True)]
        if prod(map(len, ranges)) >= sum(members.least for members in needed):
            corners = product(*ranges)
            return [
                (members, tuple([tuple(map(add, cell, corner)) for cell in orientation]))
                for members, orientation in zip(needed, orientations, strict=True)
                for _, corner in zip(range(members.least), corners, strict=False)
            ]
    return None


def _extent(orientation: list[list[int]]) -> list[int]:
    return [max(axis) + 1 for axis in zip(*orientation, strict=True)]


class _Floor:
    """The cells that are still free, each as one number, so that an orientation is a list of steps to add."""

    def __init__(self, stock: Stock, stop: Stop) -> None:
        layout, shape, positions = stock.layout, np.array(stock.layout.cells.shape), np.argwhere(stock.open)
        strides = np.cumprod([1, *(2 * shape[:0:-1])])[::-1]  # with a margin, so that no step wraps onto a cell
        self.places: list[int] = (positions @ strides).tolist()
        stop.check()
        self._where = dict(zip(self.places, map(tuple, positions.tolist()), strict=True))
        stop.check()
        self._color_of = dict(zip(self.places, layout.colors[stock.open].tolist(), strict=True))
        self._grid, self._meets, self._is_plain = layout.grid, layout.meets.tolist(), not layout.colors.any()
        self._orientations = {
            members: [
                (layout.grid.phase(cells[0]), ((cells - cells[0]) @ strides).tolist(), colors.tolist())
                for cells, colors in zip(*members.orientations, strict=True)
                if (cells < shape).all()
            ]
            for members in stock.classes
        }
        self.free = set(self.places)
        self.laid: Laid = []

    def lay(self, members: PieceClass, place: int) -> bool:
        """Whether some orientation fits with its first cell there."""
        own_phase, free = self._grid.phase(self._where[place]), self.free
        for phase, steps, colors in self._orientations[members]:
            if phase == own_phase and all(place + step in free for step in steps):
                cells = [place + step for step in steps]
                if self._is_plain or self._match(colors, cells):
                    free.difference_update(cells)
                    self.laid.append((members, tuple([self._where[cell] for cell in cells])))
                    return True
        return False

    def _match(self, colors: list[int], cells: list[int]) -> bool:
        return all(self._meets[own][self._color_of[cell]] for own, cell in zip(colors, cells, strict=True))


def greedily(stock: Stock, must_fill: bool, stop: Stop) -> Laid | None:
    """Goes through the cells once, and covers each with the piece that is most wanted of those that fit."""
    floor, used = _Floor(stock, stop), dict.fromkeys(stock.classes, 0)
    owed, empties = sum(members.least for members in stock.classes), 0
    for place, is_optional in zip(floor.places, stock.layout.optional[stock.open].tolist(), strict=True):
        if place not in floor.free:
            continue
        stop.check()
        may_skip = is_optional and not must_fill and empties < stock.most_empty
        wanted = [m for m in stock.classes if used[m] < (m.least if may_skip else m.most)]
        wanted.sort(key=lambda members: (used[members] - members.least) * members.size)
        members = next((members for members in wanted if floor.lay(members, place)), None)
        if members is not None:
            owed -= used[members] < members.least
            used[members] += 1
        elif may_skip:
            empties += 1
        else:
            return None
    return None if owed else floor.laid
