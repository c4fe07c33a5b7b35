"""Short proofs that a tiling is impossible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import gcd
from typing import NamedTuple

import numpy as np

from ...core.numbers import counted
from ...model import Array, Rows
from .inventory import Inventory, PieceClass

_MOST_COPIES_SUMMED = 2048
_SHIFTS_TRIED = 3  # along each axis, which is as long as any coloring takes to repeat
_SMALLEST_RING = 6  # of hexagons; on the other grids it takes more cells to enclose one


def by_area(inventory: Inventory) -> str | None:
    """Why the pieces' areas cannot add up to the board's, or None if they may."""
    least = sum(piece_class.least * piece_class.smallest for piece_class in inventory.classes)
    most = sum(piece_class.most * piece_class.largest for piece_class in inventory.classes)
    needed = inventory.area - inventory.most_empty
    board = f"the board has {inventory.area:,} cells" + (" left" if inventory.layout.placed else "")
    if least > inventory.area:
        area = f"at least {least:,}" if inventory.sizes_vary else f"{least:,}"
        return f"the pieces have an area of {area}, but {board.replace('has', 'has only')}"
    if inventory.most_empty:
        board = f"at least {needed:,} cells must be covered"
    # The area grows from the least by a further copy, or by a larger shape.
    steps = [each.smallest for each in inventory.classes if each.most > each.least]
    steps += [size - each.smallest for each in inventory.classes if each.most for size in each.sizes]
    step = gcd(*steps)
    if step and least + (inventory.area - least) // step * step < needed:
        start = f"{least:,} plus " if least else ""
        return f"the area that the pieces cover is {start}a multiple of {step}, but {board}"
    if most < needed:
        are_single = all(piece.most == 1 for piece in inventory.layout.pieces)
        advice = "; there is one of each piece, unless its `count` or --copies gives more" if are_single else ""
        return f"the pieces can cover an area of only {most:,}, but {board}{advice}"
    return None


def by_placements(inventory: Inventory, positions: Array, placements: list[Array]) -> str | None:
    """Why these placements cannot tile the board, or None if no simple argument shows that.

    `placements` has a table of cell numbers for each block, and `positions` has the position of each number.
    """
    layout = inventory.layout
    at = tuple(positions.T)
    is_reached = layout.optional[at] & bool(inventory.most_empty)
    fitting = {block.piece_class for block, rows in zip(inventory.blocks, placements, strict=True) if len(rows)}
    for piece_class in inventory.classes:
        if piece_class.least and piece_class not in fitting:
            return f"piece {piece_class.label} fits nowhere on the board"
    for rows in placements:
        is_reached[rows] = True
    if not is_reached.all():
        return f"no piece can cover cell {positions[is_reached.argmin()].tolist()}"

    if holed := _with_unfillable_hole(inventory, positions, placements):
        return f"wherever piece {holed.label} lies, it encloses a cell that no other piece can cover"

    return _by_coloring(inventory, positions, positions, placements)


def may_be_by_coloring(inventory: Inventory, positions: Array) -> bool:
    """Whether `by_placements` is likely to find that the colors do not balance. This lists only a few shifts."""
    grid = inventory.layout.grid
    shifts = np.array([step for step in np.ndindex((_SHIFTS_TRIED,) * grid.dimensions) if grid.is_shift(step)])
    shifted = [each.orientations[0][:, None] + shifts[:, None] for each in inventory.blocks]
    cells = np.concatenate([each.reshape(-1, grid.dimensions) for each in shifted])
    ends = np.cumsum([each.size // grid.dimensions for each in shifted])
    tables = np.split(np.arange(len(cells)), ends[:-1])
    placements = [table.reshape(-1, each.size) for table, each in zip(tables, inventory.blocks, strict=True)]
    return _by_coloring(inventory, positions, cells, placements) is not None


def _by_coloring(inventory: Inventory, positions: Array, placed: Array, placements: list[Array]) -> str | None:
    """The argument of the mutilated chessboard: under some coloring, the pieces cannot cover the board's colors.

    The numbers in `placements` are of the positions in `placed`, which usually are those of the board.
    """
    layout = inventory.layout
    at = tuple(positions.T)
    on_placed = _colorings(inventory, positions) if placed is positions else layout.grid.colorings(placed)
    for (is_marked, coloring), (is_placed_marked, _) in zip(_colorings(inventory, positions), on_placed, strict=False):
        covers: dict[PieceClass, list[tuple[int, int]]] = {}
        for block, rows in zip(inventory.blocks, placements, strict=True):
            for count in np.bincount(is_placed_marked[rows].sum(axis=1)).nonzero()[0].tolist():
                covers.setdefault(block.piece_class, []).append((block.size, count))
        supplies = [_Supply(piece_class.least, piece_class.most, own) for piece_class, own in covers.items()]
        if inventory.most_empty and layout.optional[at].any():
            supplies.append(
                _Supply(0, inventory.most_empty, [(1, count) for count in set(is_marked[layout.optional[at]].tolist())])
            )
        marked = int(is_marked.sum())
        if inventory.area and (covered := _imbalance(supplies, inventory.area, marked, coloring)):
            return (
                f"the pieces' colors do not balance the board's: {coloring.opening} has "
                f"{counted(marked, f'{coloring.marked} cell')} and "
                f"{counted(inventory.area - marked, f'{coloring.other} one')}, "
                f"but however the pieces are laid, {covered}"
            )
    return None


def _with_unfillable_hole(inventory: Inventory, positions: Array, placements: list[Array]) -> PieceClass | None:
    """A class that must be used, and all of whose placements enclose a single cell that no piece can fill."""
    grid, classes = inventory.layout.grid, inventory.classes
    tables = [(block.piece_class, rows) for block, rows in zip(inventory.blocks, placements, strict=True)]
    holed = [(each, rows) for each, rows in tables if each.least and len(each.sizes) == 1 and _has_hole(each)]
    if not holed or inventory.most_empty:
        return None
    if not all(piece_class.smallest > 1 and piece_class.is_connected for piece_class in classes):
        return None
    around = Rows.of_entries(*grid.neighbors(positions), (inventory.area, inventory.area))
    for piece_class, rows in holed:
        near = around.select(rows.ravel())
        pairs, times = np.unique(
            near.row_of_entries() // rows.shape[1] * inventory.area + near.columns, return_counts=True
        )
        row, cell = np.divmod(pairs, inventory.area)
        is_enclosed = (times == around.sizes[cell]) & (rows[row] != cell[:, None]).all(axis=1)
        if len(np.unique(row[is_enclosed])) == len(rows):
            return piece_class
    return None


def _has_hole(piece_class: PieceClass) -> bool:
    grid, cells = piece_class.grid, piece_class.pieces[0].cells
    if len(cells) < _SMALLEST_RING:
        return False
    touched = Counter(near for cell in cells for near in grid.around(cell))
    return any(touched[near] == len(grid.steps()) for near in touched.keys() - cells)


class _Coloring(NamedTuple):
    """The words for a two-coloring in a reason: how its sentence opens, and the names of the two colors."""

    opening: str
    marked: str
    other: str

    def excess(self, difference: int) -> str:
        if not difference:
            return f"as many {self.marked} cells as {self.other} ones"
        return f"{abs(difference):,} {'more' if difference > 0 else 'fewer'} {self.marked} than {self.other}"


class _Supply(NamedTuple):
    """What a class of pieces, or the gaps, can cover under one coloring."""

    least: int
    most: int
    covers: list[tuple[int, int]]  # for each way to lay a copy: how many cells it covers, and how many marked ones


def _colorings(inventory: Inventory, positions: Array) -> Iterator[tuple[Array, _Coloring]]:
    for is_dark, how in inventory.layout.grid.colorings(positions):
        yield is_dark, _Coloring(f"colored {how}, it", "dark", "light")
    colors = inventory.layout.colors[tuple(positions.T)]
    for color, name in enumerate(inventory.layout.color_names[1:9], 1):
        yield (colors == color).astype(np.int64), _Coloring("it", name, "other")


def _imbalance(supplies: list[_Supply], area: int, marked: int, coloring: _Coloring) -> str | None:
    """Says in words how the pieces' colors must differ from the board's, or returns None if they may agree."""
    are_few = sum(supply.most for supply in supplies) <= _MOST_COPIES_SUMMED
    if are_few and (nearest := _nearest_differences(supplies, 2 * marked - area)):
        return f"the nearest that they come is to cover {', or '.join(map(coloring.excess, nearest))}"
    covers = [cover for supply in supplies for cover in supply.covers]
    if all(own * area > marked * size for size, own in covers):
        return f"each covers a larger share of {coloring.marked} cells than that"
    if all(own * area < marked * size for size, own in covers):
        return f"each covers a smaller share of {coloring.marked} cells than that"
    return None


def _nearest_differences(supplies: list[_Supply], wanted: int) -> list[int]:
    """The reachable totals of (marked cells − other cells) just above and below `wanted`; empty if it is reachable.

    This is subset sum by dynamic programming, with the set of reachable totals held in the bits of an integer.
    """
    reachable, base = 1, 0  # bit base + d says that d can be reached
    for least, most, covers in supplies:
        largest = max(size for size, _ in covers)
        for copy in range(most):
            earlier = reachable
            reachable = earlier << largest if copy >= least else 0  # a copy past the least may be left out
            for size, marked in covers:
                reachable |= earlier << (largest + 2 * marked - size)
            base += largest
    place = max(0, base + wanted)
    below = reachable & ((1 << place) - 1)
    above = (reachable >> place) << place
    nearest = [bits.bit_length() - 1 - base for bits in (above & -above, below) if bits]
    return [] if wanted in nearest else nearest
