"""A board that is cut into parts, and the small changes by which a search goes from one cut to the next."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from ...core.fields import Position
from ...formats.tatham import SeededRandom
from ...geometry import Grid

Part: TypeAlias = frozenset[int]  # indices of cells
Cut: TypeAlias = tuple[Part, ...]  # a cell that is in no part is a hollow

_TRIES_FOR_A_MOVE = 50


class Cutter:
    """Changes the cuts of one board. Each part stays connected, and no two cross."""

    def __init__(self, grid: Grid, cells: list[Position], rng: SeededRandom) -> None:
        self.cells = cells
        self._rng = rng
        self._indices = {cell: index for index, cell in enumerate(cells)}
        self._neighbors = [
            sorted(self._indices[near] for near in grid.around(cell) if near in self._indices) for cell in cells
        ]
        self.inner = [
            index for index, cell in enumerate(cells) if len(self._neighbors[index]) == len(grid.around(cell))
        ]
        """The cells that cannot be seen from outside."""
        self._junctions: dict[int, list[list[int]]] = defaultdict(list)
        for four in grid.junctions(np.array(cells)).tolist():
            for cell in four:
                self._junctions[cell].append(four)

    def cut_of(self, regions: Sequence[Sequence[Position]]) -> Cut:
        return tuple(frozenset(self._indices[cell] for cell in region) for region in regions)

    def positions(self, part: Part) -> list[Position]:
        return [self.cells[index] for index in sorted(part)]

    def merged(self, cut: Cut, count: int) -> Cut | None:
        """The cut with its smallest parts joined to neighbors until `count` are left, or None if that cannot be."""
        while len(cut) > count:
            joined = next(self._joinings(cut), None)
            if joined is None:
                return None
            cut = joined
        return cut if len(cut) == count else None

    def _joinings(self, cut: Cut) -> Iterator[Cut]:
        by_size = sorted(cut, key=len)
        for part in by_size:
            around = {near for cell in part for near in self._neighbors[cell]}
            for host in by_size:
                if host is not part and not around.isdisjoint(host):
                    joined = tuple(each | part if each is host else each for each in cut if each is not part)
                    if not any(self._is_crossed(joined, cell) for cell in part):
                        yield joined

    def evened(self, cut: Cut) -> Cut:
        """The cut after cells have moved from larger parts to smaller ones."""
        for _ in range(10 * len(self.cells)):
            if max(map(len, cut)) - min(map(len, cut)) <= 1:
                break
            moved = self.moved(cut, range(1, len(self.cells) + 1))
            if _unevenness(moved) <= _unevenness(cut):
                cut = moved
        return cut

    def moved(self, cut: Cut, sizes: range, hollows: Sequence[int] = (), most_hollows: int = 0) -> Cut:
        """The cut with one random cell given to a neighboring part; or the same cut, if no such move turns up.

        No part shrinks or grows out of `sizes`. A cell among `hollows` may also be given to no part.
        """
        below = self._rng.below
        may_hollow = len(self.cells) - sum(map(len, cut)) < most_hollows
        for _ in range(_TRIES_FOR_A_MOVE):
            cell = below(len(self.cells))
            ways = len(self._neighbors[cell]) + (may_hollow and cell in hollows)
            if not ways:
                continue
            way = below(ways)
            giver = _owner(cut, cell)
            taker = None
            if way < len(self._neighbors[cell]):
                taker = _owner(cut, self._neighbors[cell][way])
                if taker is None or len(cut[taker]) >= sizes[-1]:
                    continue
            if giver == taker:
                continue
            parts = list(cut)
            if giver is not None:
                parts[giver] -= {cell}
                if len(parts[giver]) < sizes[0] or not self._is_connected(parts[giver]):
                    continue
            if taker is not None:
                parts[taker] |= {cell}
            if not self._is_crossed(parts, cell):
                return tuple(parts)
        return cut

    def _is_connected(self, part: Part) -> bool:
        unseen = set(part)
        waiting = [unseen.pop()]
        while waiting and unseen:
            reached = unseen.intersection(self._neighbors[waiting.pop()])
            unseen -= reached
            waiting += reached
        return not unseen

    def _is_crossed(self, cut: Sequence[Part], cell: int) -> bool:
        """Whether two parts run straight through a point at an end of this stick."""
        for four in self._junctions.get(cell, ()):
            first, second, third, fourth = (_owner(cut, each) for each in four)
            if first == second != third == fourth:
                return True
        return False


def sizes_near(cut: Cut) -> range:
    """The sizes that a search allows a part: within about a third of the mean."""
    mean = sum(map(len, cut)) / len(cut)
    play = max(1, mean / 3)
    return range(max(1, round(mean - play)), round(mean + play) + 1)


def _owner(cut: Sequence[Part], cell: int) -> int | None:
    for index, part in enumerate(cut):
        if cell in part:
            return index
    return None


def _unevenness(cut: Cut) -> int:
    return sum(len(part) ** 2 for part in cut)
