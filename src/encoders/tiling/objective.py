"""What a tiling's goal makes each option cost."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...model import Array, Model
from .inventory import Inventory


def with_objective(model: Model, inventory: Inventory, blocks: Array) -> Model:
    """The model with the goal's costs. `blocks` has each option's class, or for a gap the number of classes."""
    layout = inventory.layout
    placed = len(layout.placed)
    is_piece = (blocks < len(inventory.classes)).astype(np.int64)
    match layout.goal:
        case "most-cells":
            return replace(model, costs=1 - is_piece)
        case "fewest-pieces":
            return replace(model, costs=is_piece, offset=placed)
        case "most-pieces":  # minimizes the number of pieces that are left over
            left = sum(piece.most or 0 for piece in layout.pieces) - placed
            return replace(model, costs=-is_piece, offset=left, floor=left - _most_by_area(inventory))
        case "cheapest":
            costs = np.array([piece_class.pieces[0].cost for piece_class in inventory.classes] + [0])
            paid = sum(inventory.class_of[name].pieces[0].cost for name, _ in layout.placed)
            return replace(model, costs=costs[blocks], offset=paid)
    return model


def _most_by_area(inventory: Inventory) -> int:
    """An upper bound on the number of pieces that fit: take the smallest first, as if they left no gaps."""
    room = inventory.area
    pieces = 0
    for piece_class in sorted(inventory.classes, key=lambda piece_class: piece_class.smallest):
        taken = min(piece_class.most, room // piece_class.smallest)
        room -= taken * piece_class.smallest
        pieces += taken
    return pieces
