"""A tiling as /v1/read shows it, so that a client needs no parser."""

from __future__ import annotations

from typing import Any

import numpy as np

from ...pieces import Shape
from .fields import LEAVE_GAPS
from .layout import Layout
from .puzzle import Tiling

_MOST_CELLS, _MOST_PIECES = 200 * 200, 200


def _is_drawable(layout: Layout) -> bool:
    longest = max(max(map(max, piece.cells)) for piece in layout.pieces)
    return layout.cells.size <= _MOST_CELLS and len(layout.pieces) <= _MOST_PIECES and longest < 100


def view(tiling: Tiling) -> dict[str, Any] | None:
    layout = tiling.layout
    if not _is_drawable(layout) or not layout.grid.has_alike_axes or layout.grid.periods or tiling.started:
        return None
    if layout.rules or layout.goal in ("most-pieces", "cheapest"):  # which a view does not hold
        return None
    symbols = np.array(["#", *layout.color_names[1:]])
    optional = layout.optional & (layout.goal not in LEAVE_GAPS)

    def piece_view(piece: Shape) -> dict[str, Any]:
        count = "any" if piece.most is None else piece.most if piece.least == piece.most else [piece.least, piece.most]
        cells = [[*(0, *cell)[-3:], str(symbols[color])] for cell, color in zip(piece.cells, piece.colors, strict=True)]
        return {"name": piece.name, "cells": cells, "count": count, "orient": piece.orient}

    return {
        "shape": layout.cells.shape,
        "cells": np.where(layout.cells, symbols[layout.colors], ".").ravel().tolist(),
        "optional": np.flatnonzero(optional).tolist(),
        "pieces": [piece_view(piece) for piece in layout.pieces],
    }
