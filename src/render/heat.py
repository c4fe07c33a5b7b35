"""Heat maps: boards whose cells are shaded by a share of the solutions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import isqrt
from typing import Any

import numpy as np

from ..core.fields import Array
from ..geometry import Grid, Square
from . import palette
from .plan import Plan
from .scene import Box, Label, Pixels, Scene, caption, flowed, titled

_RAMP = np.array([palette.rgb(color) for color in ("#fffbe0", "#fde68a", "#f59e0b", "#dc2626", "#581c3c")])
_MOST_CELLS_DRAWN = 15_000  # as shapes, in all the panels together; beyond that, each cell is a pixel
_MOST_PANELS = 60
_WIDTH = 900
_SCALE_WIDTH = 240
_SCALE_STEPS = 48


def heat_panels(
    grid: Grid, is_cell: Array, shares: Mapping[str, Array], meaning: str, key: Callable[[str], Scene] | None = None
) -> Scene:
    """A board for each title in `shares`, all on one scale, which is drawn below them with its `meaning`.

    `key` draws what a title stands for, to go below that board.
    """
    shown = dict(list(shares.items())[:_MOST_PANELS])
    most = max((float(each.max()) for each in shown.values()), default=0) or 1
    room = 520 if len(shown) == 1 else 200
    panels = [
        titled(colored_board(grid, is_cell, _shades(each / most), room, len(shown)), title[:40])
        for title, each in shown.items()
    ]
    if key:
        panels = [flowed([panel, key(title)], 0, 4) for panel, title in zip(panels, shown, strict=True)]
    if len(shares) > len(shown):
        panels.append(caption(f"and {len(shares) - len(shown):,} more", 120))
    return flowed([flowed(panels, _WIDTH), _scale(most, meaning)], 0)


def shares_of(
    titles: Sequence[str], rows: Sequence[dict[str, Any]], total: int, shape: tuple[int, ...]
) -> dict[str, Array]:
    """For each title, the counts of its rows on each cell, as a share of the total."""
    shares: defaultdict[str, Array] = defaultdict(lambda: np.zeros(shape))
    for title, row in zip(titles, rows, strict=True):
        shares[title][tuple(zip(*row["cells"], strict=True))] += row["count"] / total
    return shares


def numbered_heat(rows: Sequence[Mapping[str, Any]], total: int, noun: str, numbers: range) -> Scene:
    """For things that lie on no board: a square for each of the `numbers`, in reading order.

    The rows are those of `by_placements`, which hold their number under `noun`. Each `side` gets its own panel.
    """
    across = max(1, min(len(numbers), 10 * max(1, isqrt(len(numbers)) // 7)))
    height = max(1, -(-len(numbers) // across))
    is_cell = np.arange(height * across).reshape(height, across) < max(1, len(numbers))
    shares: defaultdict[str, Array] = defaultdict(lambda: np.zeros(is_cell.shape))
    for row in rows:
        side = f"{row['side']}: " if "side" in row else ""
        title = f"{side}{noun}s from {numbers.start}, {across} in a row"
        shares[title].flat[row[noun] - numbers.start] = row["count"] / total
    return heat_panels(Square(2), is_cell, shares, f"share of the solutions that use the {noun}")


def colored_board(grid: Grid, is_cell: Array, colors: Array, room: float, boards: int = 1) -> Scene:
    """One of so many `boards`, about `room` pixels across. `colors` has red, green and blue for each position."""
    colors = colors.round().astype(np.uint8)
    if boards * is_cell.sum() > _MOST_CELLS_DRAWN:
        colors[~is_cell] = palette.rgb(palette.PAPER)
        layers = colors.reshape(-1, *colors.shape[-3:])
        scale = max(1, room // max(is_cell.shape))
        width, height = is_cell.shape[-1] * scale, is_cell.shape[-2] * scale
        return flowed([Scene(width, height, [Pixels(0, 0, layer, scale)]) for layer in layers], _WIDTH)
    plan = Plan(grid, is_cell, room / len(is_cell) if is_cell.ndim == 3 else room, (2, 36))
    for cell in plan.cells:
        fill = _written(colors[cell])
        plan.add(cell, plan.tile(cell, 1, fill, palette.PAPER if plan.size >= 14 else fill, 0.6))
    return plan.scene(has_titles=boards == 1)


def _shades(shares: Array) -> Array:
    """The color of each number from 0 to 1. Only 0 itself is gray, so that never differs from seldom."""
    stops = np.linspace(0, 1, len(_RAMP))
    colors = np.stack([np.interp(shares, stops, channel) for channel in _RAMP.T], axis=-1)
    colors[shares == 0] = palette.rgb(palette.EMPTY)
    return colors


def _written(color: Array) -> str:
    return "#" + "".join(f"{round(channel):02x}" for channel in color.tolist())


def _scale(most: float, meaning: str) -> Scene:
    scene = Scene(_SCALE_WIDTH, 30)
    step = _SCALE_WIDTH / _SCALE_STEPS
    for index, color in enumerate(_shades(np.linspace(0, 1, _SCALE_STEPS))):
        scene.add(Box(index * step, 0, step + 0.5, 12, _written(color)))
    scene.add(Label(0, 22, "0", 11, palette.FAINT, "start"))
    scene.add(Label(_SCALE_WIDTH, 22, f"{100 * most:.3g}%", 11, palette.FAINT, "end"))
    return flowed([caption(meaning, 640, 12), scene], 0, 3)
