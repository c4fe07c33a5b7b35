"""A tiling's pieces as classes of identical ones, each with its orientations, and the board that is left to cover."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from propcache import cached_property

from ...core.fields import Position
from ...geometry import Grid
from ...model import Array
from ...pieces import Placement, Placements, Shape
from ...puzzles.tiling.layout import Layout

_COLOR_BITS, _AXIS_BITS = 9, 18


class Role(NamedTuple):
    """What may tell two pieces of one shape apart."""

    cost: int
    in_groups: tuple[bool, ...]  # of the rules


@dataclass(eq=False)
class PieceClass:
    """Pieces that no solution can tell apart. The counts are of those not yet placed."""

    grid: Grid
    keys: Array  # by form, by whether the colors are turned, by motion and by cell: a position and a color in one
    allowed: list[int]  # the motions that the first of the pieces may make
    pieces: list[Shape] = field(default_factory=list)
    spare: dict[str, tuple[int, int]] = field(default_factory=dict)
    least: int = 0
    most: int = 0

    @property
    def size(self) -> int:
        return len(self.pieces[0].cells)

    @property
    def label(self) -> str:
        return self.pieces[0].name

    def orientations_after(self, motion: int, turns: bool) -> frozenset[bytes]:
        """The orientations after a motion of the whole board, which `turns` the colors or not."""
        after, reflects = self.grid.motions.after[motion], self.grid.motions.reflects
        return frozenset(form[reflects[own] != turns][after[own]] for form in self._bytes for own in self.allowed)

    @cached_property
    def _bytes(self) -> list[list[list[bytes]]]:
        return list(self.keys.view(f"V{8 * self.size}")[..., 0].tolist())

    @cached_property
    def orientations(self) -> tuple[Array, Array]:
        """By distinct orientation and cell: the positions, in reading order, and the colors."""
        keys = np.frombuffer(b"".join(sorted(self.orientations_after(0, False))), np.int64).reshape(-1, self.size)
        shifts = _COLOR_BITS + _AXIS_BITS * np.arange(self.grid.dimensions)[::-1]
        return keys[:, :, None] >> shifts & (1 << _AXIS_BITS) - 1, keys & (1 << _COLOR_BITS) - 1


class Stock:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.open = layout.cells.copy()
        for _, cells in layout.placed:
            self.open[tuple(zip(*cells, strict=True))] = False
        self.area = int(self.open.sum())
        spare_cells = int((self.open & layout.optional).sum())
        self.most_empty = spare_cells if layout.max_empty is None else min(spare_cells, layout.max_empty)

        down = Counter(name for name, _ in layout.placed)
        self.by_orientations: dict[frozenset[bytes], dict[Role, PieceClass]] = {}
        self.classes: list[PieceClass] = []
        self.class_of: dict[str, PieceClass] = {}
        for piece in layout.pieces:
            if piece.most == 0:
                continue
            own = PieceClass(layout.grid, _keys(piece, layout), layout.grid.motions.allowed(piece.orient), [piece])
            alike = self.by_orientations.setdefault(own.orientations_after(0, False), {})
            members = self.class_of[piece.name] = alike.setdefault(self.role(piece), own)
            if members is own:
                self.classes.append(own)
            else:
                members.pieces.append(piece)
            least = max(0, piece.least - down[piece.name])
            most = max(least, self.area) if piece.most is None else piece.most - down[piece.name]
            members.spare[piece.name] = least, most
            members.least += least
            members.most = max(members.least, min(members.most + most, self.area // members.size))

    def role(self, piece: Shape) -> Role:
        groups = (group for rule in self.layout.rules for group in rule.groups)
        return Role(piece.cost if self.layout.goal == "cheapest" else 1, tuple(piece.name in each for each in groups))

    def solution(self, laid: Iterable[tuple[PieceClass, tuple[Position, ...]]]) -> Placements:
        """Hands a class's placements to its pieces: to each what it needs, and then the rest as they fit."""
        laid = list(laid)
        names = {}
        for members, count in Counter(members for members, _ in laid if len(members.pieces) > 1).items():
            extra, order = count - members.least, []
            for name, (least, most) in members.spare.items():
                more = max(0, min(extra, most - least))
                order += [name] * (least + more)
                extra -= more
            names[members] = iter(order + [members.label] * extra)
        given = [Placement(*placed) for placed in self.layout.placed]
        found = [Placement(next(names[members]) if members in names else members.label, at) for members, at in laid]
        return Placements((*given, *found), len(given))


def _keys(piece: Shape, layout: Layout) -> Array:
    grid, cells = layout.grid, np.array(piece.cells)
    images = np.array([grid.images(form) for form in ([cells] if piece.orient == "fixed" else grid.forms(cells))])
    places = images @ (1 << _COLOR_BITS + _AXIS_BITS * np.arange(grid.dimensions)[::-1])
    colors = np.array([piece.colors, [layout.backs[color] for color in piece.colors]])
    keys: Array = np.ascontiguousarray(places[:, None] + colors[:, None, :])
    keys.sort(axis=-1)
    return keys
