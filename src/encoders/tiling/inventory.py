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

_COLOR_BITS, _AXIS_BITS = 9, 18  # a cell's key has its color in the low bits, and its coordinates above them


class Role(NamedTuple):
    """What may tell two pieces of one shape apart."""

    cost: int
    in_groups: tuple[bool, ...]  # of the rules


@dataclass(eq=False)
class PieceClass:
    """Pieces that no solution can tell apart: they have the same orientations and the same `Role`.

    The model has one item for a whole class, so that swapping two such pieces is not a new solution. A solution lays
    from `least` to `most` of them, besides those that the puzzle has already placed.
    """

    grid: Grid
    keys: list[Array]  # for each shape; see `_orientation_keys`
    allowed: list[int]  # the motions that the first of the pieces may make
    pieces: list[Shape] = field(default_factory=list)
    remaining: dict[str, tuple[int, int]] = field(default_factory=dict)  # each piece's own least and most
    least: int = 0
    most: int = 0

    @cached_property
    def sizes(self) -> list[int]:
        """The numbers of cells that its shapes have, rising."""
        return sorted({keys.shape[-1] for keys in self.keys})

    @property
    def smallest(self) -> int:
        return self.sizes[0]

    @property
    def largest(self) -> int:
        return self.sizes[-1]

    @property
    def label(self) -> str:
        return self.pieces[0].name

    @property
    def is_connected(self) -> bool:
        return all(self.grid.is_connected(variant.cells) for variant in self.pieces[0].variants())

    def orientations_after(self, motion: int, turns: bool) -> frozenset[bytes]:
        """The set of orientations after a motion of the whole board. With `turns`, colors change to their backs."""
        after, reflects = self.grid.motions.after[motion], self.grid.motions.reflects
        return frozenset(form[reflects[own] != turns][after[own]] for form in self._bytes for own in self.allowed)

    @cached_property
    def _bytes(self) -> list[list[list[bytes]]]:
        return [form for keys in self.keys for form in keys.view(f"V{8 * keys.shape[-1]}")[..., 0].tolist()]

    def orientations(self, size: int) -> tuple[Array, Array]:
        """The positions and the colors of the cells, by distinct orientation of this size and then by cell."""
        own = sorted(each for each in self.orientations_after(0, False) if len(each) == 8 * size)
        keys = np.frombuffer(b"".join(own), np.int64).reshape(-1, size)
        shifts = _COLOR_BITS + _AXIS_BITS * np.arange(self.grid.dimensions)[::-1]
        positions = (keys[:, :, None] >> shifts) & ((1 << _AXIS_BITS) - 1)
        colors = keys & ((1 << _COLOR_BITS) - 1)
        return positions, colors


@dataclass(eq=False)
class Block:
    """The ways to lay a class of pieces on `size` cells, which fit in one table.

    A class has one block, unless its shapes differ in size. `number` is the index of the class.
    """

    piece_class: PieceClass
    number: int
    size: int

    @cached_property
    def orientations(self) -> tuple[Array, Array]:
        return self.piece_class.orientations(self.size)


class Inventory:
    """What is left to do in a tiling once its placed pieces are down.

    `open` marks the cells that are still uncovered, `area` is their number, and `most_empty` of them may stay empty.
    `classes` holds the pieces that are left to cover them with. Placements come in a table for each of the `blocks`.
    """

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.open = layout.cells.copy()
        for _, cells in layout.placed:
            self.open[tuple(zip(*cells, strict=True))] = False
        self.area = int(self.open.sum())
        spare_cells = int((self.open & layout.optional).sum())
        self.most_empty = spare_cells if layout.max_empty is None else min(spare_cells, layout.max_empty)

        placed_copies = Counter(name for name, _ in layout.placed)
        self.by_orientations: dict[frozenset[bytes], dict[Role, PieceClass]] = {}
        self.classes: list[PieceClass] = []
        self.class_of: dict[str, PieceClass] = {}
        for piece in layout.pieces:
            if piece.most == 0:
                continue
            keys = [_orientation_keys(variant, layout) for variant in piece.variants()]
            own = PieceClass(layout.grid, keys, layout.grid.motions.allowed(piece.orient), [piece])
            by_role = self.by_orientations.setdefault(own.orientations_after(0, False), {})
            piece_class = self.class_of[piece.name] = by_role.setdefault(self.role(piece), own)
            if piece_class is own:
                self.classes.append(own)
            else:
                piece_class.pieces.append(piece)
            least = max(0, piece.least - placed_copies[piece.name])
            most = max(least, self.area) if piece.most is None else piece.most - placed_copies[piece.name]
            piece_class.remaining[piece.name] = least, most
            piece_class.least += least
            piece_class.most = max(piece_class.least, min(piece_class.most + most, self.area // piece_class.smallest))
        self.blocks = [Block(each, number, size) for number, each in enumerate(self.classes) for size in each.sizes]

    @property
    def sizes_vary(self) -> bool:
        """Whether some piece has shapes of different sizes."""
        return len(self.blocks) > len(self.classes)

    @cached_property
    def ranges(self) -> list[tuple[int, int]]:
        """The least and the most uses of each class; and last of the gap, if any cell may stay empty."""
        classes = self.classes
        ranges = [(piece_class.least, piece_class.most) for piece_class in classes]
        most_empty = min(self.most_empty, self.area - sum(each.least * each.smallest for each in classes))
        if most_empty > 0:
            least_empty = self.area - sum(each.most * each.largest for each in classes)
            ranges.append((min(max(0, least_empty), most_empty), most_empty))
        return ranges

    def role(self, piece: Shape) -> Role:
        groups = (group for rule in self.layout.rules for group in rule.groups)
        return Role(piece.cost if self.layout.goal == "cheapest" else 1, tuple(piece.name in each for each in groups))

    def solution(self, laid: Iterable[tuple[PieceClass, tuple[Position, ...]]]) -> Placements:
        """The tiling with the placed pieces, and then these placements of classes.

        A class's placements go to its pieces: first the least that each needs, and then as many more as each allows.
        """
        laid = list(laid)
        names = {}
        for piece_class, count in Counter(
            piece_class for piece_class, _ in laid if len(piece_class.pieces) > 1
        ).items():
            extra = count - piece_class.least
            order = []
            for name, (least, most) in piece_class.remaining.items():
                more = max(0, min(extra, most - least))
                order += [name] * (least + more)
                extra -= more
            names[piece_class] = iter(order + [piece_class.label] * extra)
        given = [Placement(*placed) for placed in self.layout.placed]
        found = [
            Placement(next(names[piece_class]) if piece_class in names else piece_class.label, at)
            for piece_class, at in laid
        ]
        return Placements((*given, *found), len(given))


def _orientation_keys(piece: Shape, layout: Layout) -> Array:
    """The piece's cells in every orientation, each cell as one integer that holds its position and its color.

    The axes are the piece's form on the grid, whether the colors are the backs, the motion, and the cell. The cells are
    sorted, so equal orientations have equal bytes.
    """
    grid = layout.grid
    cells = np.array(piece.cells)
    forms = [cells] if piece.orient == "fixed" else grid.forms(cells)
    images = np.array([grid.images(form) for form in forms])
    places = images @ (1 << (_COLOR_BITS + _AXIS_BITS * np.arange(grid.dimensions)[::-1]))
    colors = np.array([piece.colors, [layout.backs[color] for color in piece.colors]])
    keys: Array = np.ascontiguousarray(places[:, None] + colors[:, None, :])
    keys.sort(axis=-1)
    return keys
