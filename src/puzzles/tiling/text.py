"""A tiling in the terminal, with outlines that can be read without color."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple, cast

import numpy as np

from ...core.numbers import counted
from ...core.result import Result
from ...pieces import Placement
from ...render.palette import rgb, shaded
from ...render.text import styled
from ...render.words import position, printable, wrapped
from .layout import Layout
from .look import Look, look_of, placements_of, shown_cells
from .puzzle import Tiling

_JOINTS = " ╵╶└╷│┌├╴┘─┴┐┤┬┼"  # by the bits up, right, down and left
_TWO_BENDS = {0b0011: "\\", 0b0110: "/"}  # that share a point, by the lesser one's bits
_STROKES = "│─|/\\_"
_WIDEST = 120
_TALLEST = 60
_TALLEST_EMPTY = 25  # lines, for a board with no piece on it
_MOST_LISTED = 40


def lines(result: Result, color: bool) -> list[str]:
    layout = cast(Tiling, result.puzzle).layout
    placements = placements_of(result)
    shape = layout.cells.shape
    summary = styled(f"(the board has {layout.cells.sum():,} cells; --picture draws it)", "faint", color)
    if shape[-1] * layout.grid.lettering.pitch[1] > _WIDEST or shape[-2] > _TALLEST or layout.cells.size > 4000:
        found = [summary]
    else:
        found = picture(layout, look_of(layout, placements), color)
    if result.solution is None and not placements and len(found) > _TALLEST_EMPTY:
        found = [summary]
    if layout.grid.periods:
        found.append(styled(_seams(layout), "faint", color))
    if result.lift:
        found.append(f"Hint: take back {counted(len(result.lift), 'piece')}")
        for name, cells in (layout.placed[index] for index in result.lift):
            found += wrapped(f"  {printable(name)} on", map(position, cells))
        return found
    if result.hint:
        hint = result.hint
        return found + wrapped(f"Hint: lay {printable(hint['piece'])} on", map(position, hint["cells"]))
    if result.hint is not None or result.solution is None:
        return found
    return found + _pieces(layout, placements) + (_moves(result, color) if result.moves else [])


def _moves(result: Result, color: bool) -> list[str]:
    from .steps import COMPASS, Steps  # here, since it imports the drawing of solids

    words = map(Steps(result).words, range(len(result.moves or ())))
    return [f"To take it apart {styled(f'({COMPASS})', 'faint', color)}:", *(f"  {each}" for each in words)]


def _pieces(layout: Layout, placements: Sequence[Placement]) -> list[str]:
    """A line for each placement, with its cells."""
    if len(placements) > _MOST_LISTED:
        return [f"Lay {len(placements):,} pieces; --json lists them."]
    labels = look_of(layout, placements).labels
    names = [
        printable(name) if label == name else f"{printable(name)} ({label})"
        for (name, _), label in zip(placements, labels, strict=True)
    ]
    width = max(map(len, names), default=0)
    found = []
    for index, (name, (_, cells)) in enumerate(zip(names, placements, strict=True)):
        if len(cells) <= 12:
            shown = [position(cell) for cell in sorted(cells)]
        else:
            shown = [f"{len(cells)} cells from", position(min(cells))]
        if index < len(layout.placed):
            shown.append("(given)")
        found += wrapped(f"  {name:>{width}} on", shown)
    return found


def _seams(layout: Layout) -> str:
    axes = zip(("layer", "row", "column")[-layout.cells.ndim :], layout.grid.periods, strict=True)
    return f"({', '.join(f'the last {name} joins the first' for name, period in axes if period)})"


def picture(layout: Layout, look: Look, color: bool) -> list[str]:
    """The layers side by side, as many as fit."""
    if layout.grid.has_junctions:
        return _jointed(layout, look, color)
    if layout.cells.ndim == 2 or len(layout.cells) == 1:
        return [line.rstrip() for line in _layer(layout, look, (0,) * (layout.cells.ndim - 2), color)]
    layers = [_layer(layout, look, (z,), color) for z in range(len(layout.cells))]
    width = len(_layer(layout, look, (0,), False)[0])
    titled = [[f"layer {z}".ljust(width), *layer] for z, layer in enumerate(layers)]
    step = max(1, 110 // (width + 3))
    groups = (titled[first : first + step] for first in range(0, len(titled), step))
    joined = ("   ".join(parts).rstrip() for group in groups for parts in zip(*group, strict=True))
    # Where the cells are far apart, an empty line is a row of the picture.
    return [line for line in joined if line or not layout.grid.is_layered]


def _label(layout: Layout, look: Look, cell: tuple[int, ...]) -> str:
    """What a cell shows: its piece; or its own label, its color, or that it may stay empty; or nothing."""
    if look.owners[cell] >= 0:
        return look.labels[int(look.owners[cell])]
    word = printable(layout.labels.get(cell, ""))[: layout.grid.lettering.label_width]
    return word or layout.color_names[layout.colors[cell]] or ("·" if layout.optional[cell] else "")


def _jointed(layout: Layout, look: Look, color: bool) -> list[str]:
    """A board of lines. Each shows its label, and each point shows which of its lines belong to one piece."""
    grid, shown = layout.grid, shown_cells(layout)
    width = grid.lettering.label_width
    marks: dict[tuple[int, int], str] = {}
    arms: dict[tuple[int, int], Counter[int]] = defaultdict(Counter)  # at each point, each piece's bits in `_JOINTS`
    for row, column in np.argwhere(shown).tolist():
        owner = int(look.owners[row, column])
        [line] = grid.lettering.cells[grid.phase((row, column))]
        label = _label(layout, look, (row, column))
        for right, mark in enumerate(label.center(width, line[0]) if label else line):
            shade = int(layout.colors[row, column])
            marks[row, 2 * column + right] = _painted(mark, look, owner, shade, layout.color_names, color)
        ends = {(row - 1, column): 4, (row + 1, column): 1} if row % 2 else {(row, column - 1): 2, (row, column + 1): 8}
        for point, bit in ends.items():
            arms[point][owner] += bit
    for (row, column), pieces in arms.items():
        joined = {bits: owner for owner, bits in pieces.items() if owner >= 0 and bits.bit_count() > 1}
        if len(joined) == 1:
            [(bits, owner)] = joined.items()
            marks[row, 2 * column + 1] = _painted(_JOINTS[bits], look, owner, 0, layout.color_names, color)
        else:
            marks[row, 2 * column + 1] = styled(_TWO_BENDS.get(min(joined, default=0), "+"), "faint", color)
    height, length = (max(axis) + 1 for axis in zip(*marks, strict=True))
    return ["".join(marks.get((row, at), " ") for at in range(length)).rstrip() for row in range(height)]


class _Spot(NamedTuple):
    """What one cell puts at one place of the text."""

    mark: str
    owner: int
    shade: int


def _spots(layout: Layout, look: Look, layer: tuple[int, ...]) -> dict[tuple[int, int], list[_Spot]]:
    """For each line and column of the text, what the cells of one layer put there."""
    lettering = layout.grid.lettering
    spots = defaultdict(list)
    for row, column in np.argwhere(shown_cells(layout)[layer]).tolist():
        cell = (*layer, row, column)
        owner = int(look.owners[cell])
        shade = int(layout.colors[cell])
        label = _label(layout, look, cell) or "#"
        top = row * lettering.pitch[0]
        left = column * lettering.pitch[1]
        for down, line in enumerate(lettering.cells[layout.grid.phase(cell)]):
            written = line.replace("L".ljust(lettering.label_width, "."), label.center(lettering.label_width, "."))
            for right, mark in enumerate(written):
                if mark != " ":
                    spots[top + down, left + right].append(_Spot(mark, owner, shade))
    return spots


def _layer(layout: Layout, look: Look, layer: tuple[int, ...], color: bool) -> list[str]:
    """One layer as lines of text. Every cell draws its lettering; a stroke between two of one piece is rubbed out."""
    lettering = layout.grid.lettering
    spots = _spots(layout, look, layer)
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
        if mark == "+":
            around = (row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)
            joint = sum((at in strokes) << bit for bit, at in enumerate(around))
            if joint:
                return _JOINTS[joint]
        return _painted(" " if mark in f".+{_STROKES}" else mark, look, owner, shade, layout.color_names, color)

    rows, columns = layout.cells.shape[-2:]
    height = (rows - 1) * lettering.pitch[0] + len(lettering.cells[0])
    width = (columns - 1) * lettering.pitch[1] + max(map(len, lettering.cells[0]))
    return ["".join(character(row, column) for column in range(width)) for row in range(height)]


def _painted(mark: str, look: Look, owner: int, shade: int, names: tuple[str, ...], color: bool) -> str:
    """One character on its piece's color."""
    if owner < 0 or not color:
        return styled(mark, "faint", color) if mark.strip() else mark
    # The 256-color palette has a cube of six levels, 51 apart, for each of red, green and blue, from index 16.
    red, green, blue = (round(part / 51) for part in rgb(shaded(look.colors[owner], shade, names)))
    return styled(mark, f"38;5;16;48;5;{16 + 36 * red + 6 * green + blue}", color)
