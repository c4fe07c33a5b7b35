"""A count by placements as a heat map of the board."""

from __future__ import annotations

from typing import cast

import numpy as np

from ...core.result import Result
from ...render import palette
from ...render.heat import colored_board, heat_panels, shares_of
from ...render.scene import Scene, caption, flowed
from .bearings import COLORS, bearings_of
from .puzzle import Tiling


def heat_map(result: Result) -> Scene:
    """For each piece, how often it covers each cell. If there is only one piece, for each way that it lies."""
    layout = cast(Tiling, result.puzzle).layout
    rows = result.by_placements or []
    total = result.count or 1
    names = [row["piece"] for row in rows]
    if len(set(names)) != 1:
        shares = shares_of(names, rows, total, layout.cells.shape)
        meaning = "share of the solutions in which the piece covers the cell"
        return heat_panels(layout.grid, layout.cells, shares, meaning)

    bearings = bearings_of(layout.grid, [list(map(tuple, row["cells"])) for row in rows])
    shares = shares_of([f"way {bearing + 1}" for bearing in bearings], rows, total, layout.cells.shape)
    shares = {f"way {number}": shares[f"way {number}"] for number in range(1, len(shares) + 1)}
    meaning = "share of the solutions in which a piece that lies this way covers the cell"
    panels = heat_panels(layout.grid, layout.cells, shares, meaning)
    if len(shares) > len(COLORS):
        return panels
    weights = np.stack([*shares.values(), 1 - sum(shares.values())], axis=-1)
    colors = np.array([palette.rgb(color) for color in (*COLORS[: len(shares)], palette.EMPTY)])
    blend = colored_board(layout.grid, layout.cells, weights @ colors, 640)
    words = caption("Each way that the piece lies has a color. Where that is pure, the solutions agree.", 640, 12)
    return flowed([blend, words, panels], 0)
