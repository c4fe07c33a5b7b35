"""Short proofs that a tiling is impossible."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from math import gcd
from typing import NamedTuple

import numpy as np

from ...core.numbers import counted
from ...model import Array, Rows
from .stock import PieceClass, Stock

_MOST_COPIES_SUMMED = 2048
_SMALLEST_RING = 6  # of hexagons; on the other grids it takes more cells to enclose one


def by_area(stock: Stock) -> str | None:
    least = sum(members.least * members.size for members in stock.classes)
    most = sum(members.most * members.size for members in stock.classes)
    needed = stock.area - stock.most_empty
    board = f"the board has {stock.area:,} cells" + (" left" if stock.layout.placed else "")
    if least > stock.area:
        return f"the pieces have an area of {least:,}, but {board.replace('has', 'has only')}"
    if stock.most_empty:
        board = f"at least {needed:,} cells must be covered"
    step = gcd(*(members.size for members in stock.classes if members.most > members.least))
    if step and least + (stock.area - least) // step * step < needed:
        start = f"{least:,} plus " if least else ""
        return f"the area that the pieces cover is {start}a multiple of {step}, but {board}"
    if most < needed:
        return f"the pieces can cover an area of only {most:,}, but {board}"
    return None


def by_placements(stock: Stock, positions: Array, placements: list[Array]) -> str | None:
    """`placements` holds each class's as rows of cell numbers, and `positions` each cell's position."""
    layout = stock.layout
    at = tuple(positions.T)
    is_reached = layout.optional[at] & bool(stock.most_empty)
    for members, rows in zip(stock.classes, placements, strict=True):
        if members.least and not len(rows):
            return f"piece {members.label} fits nowhere on the board"
        is_reached[rows] = True
    if not is_reached.all():
        return f"no piece can cover cell {positions[is_reached.argmin()].tolist()}"

    if holed := _with_unfillable_hole(stock, positions, placements):
        return f"wherever piece {holed.label} lies, it encloses a cell that no other piece can cover"

    for is_marked, coloring in _colorings(stock, positions):
        shares = [
            _Share(
                members.size,
                members.least,
                members.most,
                np.bincount(is_marked[rows].sum(axis=1)).nonzero()[0].tolist(),
            )
            for members, rows in zip(stock.classes, placements, strict=True)
            if len(rows)
        ]
        if stock.most_empty and layout.optional[at].any():
            shares.append(_Share(1, 0, stock.most_empty, sorted(set(is_marked[layout.optional[at]].tolist()))))
        marked = int(is_marked.sum())
        if stock.area and (covered := _imbalance(shares, stock.area, marked, coloring)):
            return (
                f"the pieces' colors do not balance the board's: {coloring.opening} has "
                f"{counted(marked, f'{coloring.marked} cell')} and "
                f"{counted(stock.area - marked, f'{coloring.other} one')}, but however the pieces are laid, {covered}"
            )
    return None


def _with_unfillable_hole(stock: Stock, positions: Array, placements: list[Array]) -> PieceClass | None:
    grid, classes = stock.layout.grid, stock.classes
    holed = [pair for pair in zip(classes, placements, strict=True) if pair[0].least and _has_hole(pair[0])]
    if not holed or stock.most_empty:
        return None
    if not all(members.size > 1 and grid.is_connected(members.pieces[0].cells) for members in classes):
        return None
    around = Rows.of_entries(*grid.neighbors(positions), (stock.area, stock.area))
    for members, rows in holed:
        near = around.select(rows.ravel())
        pairs, times = np.unique(near.row_of_entries() // members.size * stock.area + near.columns, return_counts=True)
        row, cell = np.divmod(pairs, stock.area)
        is_enclosed = (times == around.sizes[cell]) & (rows[row] != cell[:, None]).all(axis=1)
        if len(np.unique(row[is_enclosed])) == len(rows):
            return members
    return None


def _has_hole(members: PieceClass) -> bool:
    grid, cells = members.grid, members.pieces[0].cells
    if len(cells) < _SMALLEST_RING:
        return False
    touched = Counter(near for cell in cells for near in grid.around(cell))
    return any(touched[near] == len(grid.steps()) for near in touched.keys() - cells)


class _Coloring(NamedTuple):
    opening: str
    marked: str
    other: str

    def excess(self, difference: int) -> str:
        if not difference:
            return f"as many {self.marked} cells as {self.other} ones"
        return f"{abs(difference):,} {'more' if difference > 0 else 'fewer'} {self.marked} than {self.other}"


class _Share(NamedTuple):
    """A class of pieces, or the gaps."""

    size: int
    least: int
    most: int
    marked: list[int]  # how many marked cells a copy can cover, ascending


def _colorings(stock: Stock, positions: Array) -> Iterator[tuple[Array, _Coloring]]:
    for is_dark, how in stock.layout.grid.colorings(positions):
        yield is_dark, _Coloring(f"colored {how}, it", "dark", "light")
    colors = stock.layout.colors[tuple(positions.T)]
    for color, name in enumerate(stock.layout.color_names[1:9], 1):
        yield (colors == color).astype(np.int64), _Coloring("it", name, "other")


def _imbalance(shares: list[_Share], area: int, marked: int, coloring: _Coloring) -> str | None:
    """What the pieces cover in place of the board's colors; None if they may cover just those."""
    are_few = sum(share.most for share in shares) <= _MOST_COPIES_SUMMED
    if are_few and (nearest := _nearest_differences(shares, 2 * marked - area)):
        return f"the nearest that they come is to cover {', or '.join(map(coloring.excess, nearest))}"
    if all(share.marked[0] * area > marked * share.size for share in shares):
        return f"each covers a larger share of {coloring.marked} cells than that"
    if all(share.marked[-1] * area < marked * share.size for share in shares):
        return f"each covers a smaller share of {coloring.marked} cells than that"
    return None


def _nearest_differences(shares: list[_Share], wanted: int) -> list[int]:
    """The sums of marked less other cells that the copies can reach, next to the wanted one; none if that is one."""
    reachable, base = 1, 0  # bit base + d says that d can be reached
    for size, least, most, values in shares:
        for copy in range(most):
            earlier, reachable = reachable, reachable << size if copy >= least else 0
            for value in values:
                reachable |= earlier << 2 * value
            base += size
    place = max(0, base + wanted)
    below, above = reachable & (1 << place) - 1, reachable >> place << place
    nearest = [bits.bit_length() - 1 - base for bits in (above & -above, below) if bits]
    return [] if wanted in nearest else nearest
