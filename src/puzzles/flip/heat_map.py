"""A count by placements as a heat map of a flip game's buttons, or of its pieces."""

from __future__ import annotations

from math import prod
from typing import cast

import numpy as np

from ...core.result import Result
from ...render.heat import heat_panels, numbered_heat, shares_of
from ...render.scene import Scene
from .puzzle import Flip


def heat_map(result: Result) -> Scene:
    game = cast(Flip, result.puzzle).game
    rows = result.by_placements or []
    total = result.count or 1
    if game.grid is None or len(game.button_shape) == 1:
        return numbered_heat(rows, total, "button", range(prod(game.button_shape)))
    is_cell = np.ones(game.lights.shape, bool) if game.holes is None else ~game.holes
    if game.pieces:
        shares = shares_of([row["piece"] for row in rows], rows, total, is_cell.shape)
        return heat_panels(game.grid, is_cell, shares, "the shares of the piece's placements on the cell, added up")
    pressed = np.zeros(is_cell.shape)
    for row in rows:
        pressed[tuple(row["button"])] = row["count"] / total
    return heat_panels(game.grid, is_cell, {"": pressed}, "share of the solutions that press the button")
