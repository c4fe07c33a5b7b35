"""Lays a tiling's pieces by its rules, to check an answer. Shares nothing with the encoder."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter

import numpy as np

from ...core.errors import Violation, quoted, unknown
from ...core.fields import Array, Position
from ...geometry import plain
from ...pieces import Shape
from .layout import Layout
from .rules import Laid, Occupancy

_MOST_REMEMBERED = 1 << 16


class Referee:
    """Checks placements against one tiling's rules.

    It remembers the placements that it has found to be right, since a listing brings the same ones again.
    """

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._pieces = {piece.name: piece for piece in layout.pieces}
        self._board = dict(zip(_cells_of(layout.cells), layout.colors[layout.cells].tolist(), strict=True))
        self._meets = layout.meets.tolist()
        self._needed = [piece for piece in layout.pieces if piece.least]
        self._right: set[Laid] = set()
        # `plain.orientations` has a cache too, but a bounded one. With more pieces than that holds, each would be
        # evicted before its next use, and checking would take seven times as long.
        self._orientations: dict[str, plain.Orientations] = {}

    def replay(self, placements: Sequence[Laid]) -> int | None:
        """The objective of placements that reach the goal, or None if it has none. Raises `Violation` otherwise."""
        layout = self._layout
        used, covered = self.lay(placements)
        for piece in self._needed:
            if used[piece.name] < piece.least:
                raise Violation(f"piece {piece.name} is used {used[piece.name]} times, but is needed {piece.least}")
        if layout.placed:
            laid = {(name, frozenset(cells)) for name, cells in placements}
            for name, cells in layout.placed:
                if (name, frozenset(cells)) not in laid:
                    raise Violation(f"the placed piece {name} has moved")
        empty = len(self._board) - len(covered)
        if empty:
            for cell in _cells_of(layout.cells & ~layout.optional):
                if cell not in covered:
                    raise Violation(f"cell {list(cell)} is left empty")
        if layout.max_empty is not None and empty > layout.max_empty:
            raise Violation(f"{empty} cells are left empty, but at most {layout.max_empty} may be")
        if layout.rules:
            self._check_rules(placements)
        return self._objective(used, empty)

    def lay(self, placements: Sequence[Laid]) -> tuple[Counter[str], set[Position]]:
        """Checks placements that need not be complete. Returns how often each piece is used, and the cells covered."""
        used = Counter(map(itemgetter(0), placements))
        for name, times in used.items():
            if name not in self._pieces:
                raise Violation(unknown("piece", name, self._pieces))
            most = self._pieces[name].most
            if most is not None and times > most:
                raise Violation(f"piece {name} is used {times} times, but its count is at most {most}")
        cells = list(chain.from_iterable(map(itemgetter(1), placements)))
        covered = set(cells)
        if len(covered) < len(cells):
            raise _overlap(placements)
        for placement in placements:
            if placement not in self._right:
                self._check_placement(*placement)
                if len(self._right) < _MOST_REMEMBERED:
                    self._right.add(placement)
        return used, covered

    def _check_placement(self, name: str, cells: Sequence[Position]) -> None:
        board = self._board
        meets = self._meets
        for cell in cells:
            if cell not in board:
                raise Violation(f"piece {name} lies off the board at {quoted(list(cell))}")
        if name not in self._orientations:
            self._orientations[name] = orientations_of(self._pieces[name], self._layout)
        colorings = plain.colorings_on(self._layout.grid, self._orientations[name], cells) if cells else []
        if not colorings:
            raise Violation(f"piece {name} has the wrong shape, or is turned as it may not be")
        if not any(all(meets[color][board[at]] for at, color in each.items() if color) for each in colorings):
            raise Violation(f"piece {name} lies on the wrong colors")

    def _check_rules(self, placements: Sequence[Laid]) -> None:
        occupancy = Occupancy(self._layout.grid, list(self._board), placements)
        for rule in self._layout.rules:
            breach = next(rule.breaches(occupancy), None)
            if breach is not None:
                raise Violation(f"{rule.title} is broken: {breach}")

    def _objective(self, used: Counter[str], empty: int) -> int | None:
        match self._layout.goal:
            case "most-cells":
                return empty
            case "most-pieces":
                return sum(piece.most or 0 for piece in self._layout.pieces) - used.total()
            case "fewest-pieces":
                return used.total()
            case "cheapest":
                return sum(self._pieces[name].cost * times for name, times in used.items())
        return None


def _cells_of(mask: Array) -> list[Position]:
    return list(zip(*(axis.tolist() for axis in np.nonzero(mask)), strict=True))


def _overlap(placements: Sequence[Laid]) -> Violation:
    """The violation that names the first two pieces that overlap."""
    covered: dict[Position, str] = {}
    for name, cells in placements:
        for cell in cells:
            if cell in covered:
                return Violation(f"pieces {covered[cell]} and {name} overlap at {list(cell)}")
            covered[cell] = name
    raise AssertionError("no two pieces overlap")


def orientations_of(piece: Shape, layout: Layout) -> plain.Orientations:
    """The orientations of all the piece's shapes."""
    if not piece.others:
        return plain.orientations(layout.grid, piece.cells, piece.colors, piece.orient, layout.backs)
    merged: plain.Orientations = {}
    for variant in piece.variants():
        for outline, colorings in orientations_of(variant, layout).items():
            merged.setdefault(outline, set()).update(colorings)
    return merged


def likeness_of(piece: Shape, layout: Layout) -> Hashable:
    """A key that is equal for two pieces just if each can lie wherever the other can."""
    return frozenset((outline, frozenset(colorings)) for outline, colorings in orientations_of(piece, layout).items())


def mirror_image(piece: Shape, layout: Layout) -> Shape:
    def mirrored(cells: Sequence[Position]) -> tuple[Position, ...]:
        return tuple(plain.mirrored(layout.grid, at) for at in cells)

    others = tuple((mirrored(cells), colors) for cells, colors in piece.others)
    return replace(piece, cells=mirrored(piece.cells), others=others)
