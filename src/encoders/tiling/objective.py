"""What a tiling's goal makes each option cost."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ...model import Array, Model
from .stock import Stock


def with_objective(model: Model, stock: Stock, blocks: Array) -> Model:
    """`blocks` has the class of each option, or for a gap the number of classes."""
    layout, placed = stock.layout, len(stock.layout.placed)
    is_piece = (blocks < len(stock.classes)).astype(np.int64)
    match layout.goal:
        case "most-cells":
            return replace(model, costs=1 - is_piece)
        case "fewest-pieces":
            return replace(model, costs=is_piece, offset=placed)
        case "most-pieces":
            left = sum(piece.most or 0 for piece in layout.pieces) - placed
            return replace(model, costs=-is_piece, offset=left, floor=left - _most_by_area(stock))
        case "cheapest":
            costs = np.array([members.pieces[0].cost for members in stock.classes] + [0])
            paid = sum(stock.class_of[name].pieces[0].cost for name, _ in layout.placed)
            return replace(model, costs=costs[blocks], offset=paid)
    return model


def _most_by_area(stock: Stock) -> int:
    """No more pieces fit than if the smallest were taken first, and left no gaps."""
    room, pieces = stock.area, 0
    for members in sorted(stock.classes, key=lambda members: members.size):
        taken = min(members.most, room // members.size)
        room, pieces = room - taken * members.size, pieces + taken
    return pieces
