"""A tiling by a giant set as a `Packing`, since its placements would take long to list, or too much memory."""

from __future__ import annotations

from dataclasses import replace
from math import gcd

import numpy as np

from ..._kernels import Stop
from ...model import Array, Model
from ...pieces import Placements
from ...puzzles.tiling.puzzle import Tiling
from ..encoding import Encoding
from . import constructions, reasons
from .inventory import Inventory
from .placements import PlacementFinder


class CompactEncoding(Encoding):
    def __init__(self, inventory: Inventory, finder: PlacementFinder) -> None:
        self._inventory = inventory
        self._packing = packing = finder.packing()
        self._shapes = [
            (piece_class, shape)
            for piece_class, shapes in zip(inventory.classes, packing.shapes, strict=True)
            for shape in shapes
        ]
        upper = np.full(inventory.area, len(self._shapes))
        if packing.may_be_empty is not None:
            upper = np.append(upper, packing.may_be_empty)
        self.model = Model(upper, packing=packing)
        if inventory.layout.goal == "most-cells":
            costs = (np.arange(len(upper)) >= inventory.area).astype(np.int64)
            self.model = replace(self.model, costs=costs, floor=_fewest_gaps(inventory))

    def decode(self, values: Array) -> Placements:
        laid = []
        for cell in np.flatnonzero(values[: self._inventory.area]).tolist():
            piece_class, shape = self._shapes[values[cell] - 1]
            positions = shape - shape[0] + self._packing.positions[cell]
            laid.append((piece_class, tuple(map(tuple, positions.tolist()))))
        return self._inventory.solution(sorted(laid, key=lambda placement: placement[1]))


def _fewest_gaps(inventory: Inventory) -> int:
    """The pieces cover no more than they have, and only multiples of what divides all their sizes."""
    unit = gcd(*(block.size for block in inventory.blocks))
    covered = sum(piece_class.most * piece_class.largest for piece_class in inventory.classes)
    return inventory.area - min(covered, inventory.area // unit * unit)


def encode_compactly(tiling: Tiling, stop: Stop) -> CompactEncoding | None:
    """None unless the board and the pieces are plain, and no short argument settles the puzzle."""
    layout = tiling.layout
    if layout.goal not in ("fill", "pack", "most-cells"):
        return None
    if layout.rules or layout.grid.periods or any(any(piece.all_colors()) for piece in layout.pieces):
        return None
    inventory = Inventory(layout)
    if not inventory.classes or not inventory.area or reasons.by_area(inventory):
        return None
    if inventory.sizes_vary or not all(piece_class.is_connected for piece_class in inventory.classes):
        return None
    if layout.goal != "fill" and constructions.greedily(inventory, layout.goal == "most-cells", stop) is not None:
        return None
    finder = PlacementFinder(inventory)
    return None if reasons.may_be_by_coloring(inventory, finder.positions) else CompactEncoding(inventory, finder)
