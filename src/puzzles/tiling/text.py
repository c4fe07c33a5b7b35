"""A tiling in the terminal, with outlines that can be read without color."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from ...core.result import Result
from ...pieces import Placement
from ...render.palette import rgb, shaded
from ...render.text import styled
from ...render.words import position, printable, wrapped
from .layout import Layout
from .look import Look, look_of, placements_of, shown_cells
from .puzzle import Tiling

_JOINTS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by the bits up, right, down and left
_STROKES = "│─|/\\_"
_WIDEST, _TALLEST, _MOST_LISTED = 120, 60, 40


def lines(result: Result, color: bool) -> list[str]:
    layout, placements = cast(Tiling, result.puzzle).layout, placements_of(result)
    shape = layout.cells.shape
    if shape[-1] * layout.grid.lettering.pitch[1] > _WIDEST or shape[-2] > _TALLEST or layout.cells.size > 4000:
        found = [styled(f"(the board has {layout.cells.sum():,} cells; --picture draws it)", "faint", color)]
    else:
        found = picture(layout, look_of(layout, placements), color)
    if layout.grid.periods:
        found.append(styled(_seams(layout), "faint", color))
    if result.hint is not None:
        hint = result.hint
        return found + (
            wrapped(f"Hint: lay {printable(hint['piece'])} on", map(position, hint["cells"])) if hint else []
        )
    if result.solution is None:
        return found
    return found + _pieces(layout, placements) + (_moves(result, color) if result.moves else [])


def _moves(result: Result, color: bool) -> list[str]:
    from . import steps

    steps = steps
    words = map(steps.Steps(result).words, range(len(result.moves or ())))
    return [f"To take it apart {styled(f'({steps.COMPASS})', 'faint', color)}:", *(f"  {each}" for each in words)]


def _pieces(layout: Layout, placements: Sequence[Placement]) -> list[str]:
    if len(placements) > _MOST_LISTED:
        return [f"Lay {len(placements):,} pieces; --json lists them."]
    labels = look_of(layout, placements).labels
    names = [
        printable(name) + f" ({label})" * (label != name) for (name, _), label in zip(placements, labels, strict=True)
    ]
    width, found = max(map(len, names), default=0), []
    for index, (name, (_, cells)) in enumerate(zip(names, placements, strict=True)):
        shown = (
            [*map(position, sorted(cells))] if len(cells) <= 12 else [f"{len(cells)} cells from", position(min(cells))]
        )
        found += wrapped(f"  {name:>{width}} on", [*shown, *["(given)"] * (index < len(layout.placed))])
    return found


def _seams(layout: Layout) -> str:
    axes = zip(("layer", "row", "column")[-layout.cells.ndim :], layout.grid.periods, strict=True)
    return f"({', '.join(f'the last {name} joins the first' for name, period in axes if period)})"


def picture(layout: Layout, look: Look, color: bool) -> list[str]:
    """The layers side by side, as many as fit."""
    if layout.cells.ndim == 2 or len(layout.cells) == 1:
        return [line.rstrip() for line in _layer(layout, look, (0,) * (layout.cells.ndim - 2), color)]
    layers = [_layer(layout, look, (z,), color) for z in range(len(layout.cells))]
    width = len(_layer(layout, look, (0,), False)[0])
    titled = [[f"layer {z}".ljust(width), *layer] for z, layer in enumerate(layers)]
    step = max(1, 110 // (width + 3))
    groups = (titled[first : first + step] for first in range(0, len(titled), step))
    joined = ("   ".join(parts).rstrip() for group in groups for parts in zip(*group, strict=True))
    return list(filter(None, joined))


class _Spot(NamedTuple):
    """What one cell puts at one place of the text."""

    mark: str
    owner: int
    shade: int


def _layer(layout: Layout, look: Look, layer: tuple[int, ...], color: bool) -> list[str]:
    """Every cell draws its lettering. A stroke that two cells of one piece both drew is rubbed out."""
    lettering, spots = layout.grid.lettering, defaultdict[tuple[int, int], list[_Spot]](list)
    for r, c in np.argwhere(shown_cells(layout)[layer]).tolist():
        cell = (*layer, r, c)
        owner, shade = int(look.owners[cell]), int(layout.colors[cell])
        word = printable(layout.labels.get(cell, ""))[: lettering.label_width]
        label = (
            look.labels[owner] if owner >= 0 else word or layout.color_names[shade] or "#·"[int(layout.optional[cell])]
        )
        for down, line in enumerate(lettering.cells[layout.grid.phase(cell)]):
            written = line.replace("L".ljust(lettering.label_width, "."), label.center(lettering.label_width, "."))
            for right, mark in enumerate(written):
                if mark != " ":
                    spots[r * lettering.pitch[0] + down, c * lettering.pitch[1] + right].append(
                        _Spot(mark, owner, shade)
                    )
    strokes = {
        at
        for at, own in spots.items()
        if own[0].mark in _STROKES and [each.owner for each in own] != [own[0].owner] * 2
    }

    def character(row: int, column: int) -> str:
        if (row, column) not in spots:
            return " "
        mark, owner, shade = spots[row, column][0]
        if (row, column) in strokes:
            return mark
        around = (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)
        if mark == "+" and (joint := sum((at in strokes) << bit for bit, at in enumerate(around))):
            return _JOINTS[joint]
        return _painted(" " if mark in f".+{_STROKES}" else mark, look, owner, shade, layout.color_names, color)

    rows, columns = layout.cells.shape[-2:]
    height = (rows - 1) * lettering.pitch[0] + len(lettering.cells[0])
    width = (columns - 1) * lettering.pitch[1] + max(map(len, lettering.cells[0]))
    return ["".join(character(row, column) for column in range(width)) for row in range(height)]


def _painted(mark: str, look: Look, owner: int, shade: int, names: tuple[str, ...], color: bool) -> str:
    if owner < 0 or not color:
        return styled(mark, "faint", color) if mark.strip() else mark
    red, green, blue = (round(part / 51) for part in rgb(shaded(look.colors[owner], shade, names)))
    return styled(mark, f"38;5;16;48;5;{16 + 36 * red + 6 * green + blue}", color)
