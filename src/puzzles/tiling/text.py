"""A tiling in the terminal, with outlines that can be read without color."""

from __future__ import annotations

from itertools import zip_longest
from typing import cast

import numpy as np

from ...core.result import Result
from ...render.palette import rgb, shaded
from ...render.text import styled
from ...render.words import position, printable, wrapped
from .layout import Layout
from .look import EMPTY, OFF_BOARD, View, placements_of, view_of
from .puzzle import Tiling

_JOINTS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by the bits up, right, down and left
_WIDEST, _TALLEST, _MOST_LISTED = 30, 60, 40


def lines(result: Result, color: bool) -> list[str]:
    layout, placements = cast(Tiling, result.puzzle).layout, placements_of(result)
    shape = layout.cells.shape
    if shape[-1] > _WIDEST or shape[-2] > _TALLEST or layout.cells.size > 4000:
        found = [styled(f"(the board is {'×'.join(map(str, shape))}; --picture draws it)", "faint", color)]
    else:
        found = picture(layout, view_of(layout, placements), color)
    if result.hint is not None:
        hint = result.hint
        return found + (
            wrapped(f"Hint: lay {printable(hint['piece'])} on", map(position, hint["cells"])) if hint else []
        )
    if result.solution is None:
        return found
    if len(placements) > _MOST_LISTED:
        return [*found, f"Lay {len(placements):,} pieces; --json lists them."]
    labels = view_of(layout, placements).labels
    names = [
        printable(name) + f" ({label})" * (label != name) for (name, _), label in zip(placements, labels, strict=True)
    ]
    width = max(map(len, names), default=0)
    for name, (_, cells) in zip(names, placements, strict=True):
        shown = (
            [*map(position, sorted(cells))] if len(cells) <= 12 else [f"{len(cells)} cells from", position(min(cells))]
        )
        found += wrapped(f"  {name:>{width}} on", shown)
    return found


def picture(layout: Layout, view: View, color: bool) -> list[str]:
    """The layers side by side, as many as fit."""
    layers = [_layer(layout, view, z, color) for z in range(len(view.owners))]
    if len(layers) == 1:
        return [line.rstrip() for line in layers[0]]
    width = 4 * view.owners.shape[2] + 1
    titled = [[f"layer {z}".ljust(width), *layer] for z, layer in enumerate(layers)]
    step = max(1, 110 // (width + 3))
    groups = (titled[first : first + step] for first in range(0, len(titled), step))
    return ["   ".join(parts).rstrip() for group in groups for parts in zip_longest(*group, fillvalue="")]


def _layer(layout: Layout, view: View, z: int, color: bool) -> list[str]:
    owners = np.pad(view.owners[z], 1, constant_values=OFF_BOARD).tolist()
    colors = layout.colors.reshape(view.owners.shape)[z].tolist()
    is_optional = layout.optional.reshape(view.owners.shape)[z]

    def painted(text: str, owner: int, board_color: int = 0) -> str:
        if owner < 0:
            return styled(text, "faint", color) if text.strip() else text
        red, green, blue = (
            round(part / 51) for part in rgb(shaded(view.colors[owner], board_color, layout.color_names))
        )
        return styled(text, f"38;5;16;48;5;{16 + 36 * red + 6 * green + blue}", color)

    found: list[str] = []
    for r in range(len(owners) - 1):
        edge, middle = "", ""
        for c in range(len(owners[0]) - 1):
            above_left, above, left, own = (owners[r][c], owners[r][c + 1], owners[r + 1][c], owners[r + 1][c + 1])
            joint = (above_left != above) | (above != own) << 1 | (left != own) << 2 | (above_left != left) << 3
            edge += _JOINTS[joint] if joint else painted(" ", own)
            middle += "│" if left != own else painted(" ", own)
            if c < len(owners[0]) - 2:
                edge += "───" if above != own else painted("   ", own)
                shade = colors[r][c] if own != OFF_BOARD else 0
                mark = "" if own != EMPTY else layout.color_names[shade] or ("·" if is_optional[r, c] else "#")
                middle += painted((view.labels[own] if own >= 0 else mark).center(3), own, shade)
        found += edge, middle
    return found[:-1]
