"""Short proofs that a tiling is impossible."""

from __future__ import annotations

from collections.abc import Iterator
from math import gcd

import numpy as np

from ..model import Array
from .tiling_stock import Stock

_MOST_COPIES_SUMMED = 2048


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

    for counted, name in _colorings(stock, positions):
        stocks = [
            (members.size, members.least, members.most, np.bincount(counted[rows].sum(axis=1)).nonzero()[0].tolist())
            for members, rows in zip(stock.classes, placements, strict=True)
            if len(rows)
        ]
        if stock.most_empty and layout.optional[at].any():
            stocks.append((1, 0, stock.most_empty, sorted(set(counted[layout.optional[at]].tolist()))))
        total = int(counted.sum())
        if stock.area and not _can_balance(stocks, stock.area, total):
            return (
                f"the colors do not balance: {name}, the board has {total:,} cells of one and "
                f"{stock.area - total:,} of the other, and no placements of the pieces cover those numbers"
            )
    return None


def _colorings(stock: Stock, positions: Array) -> Iterator[tuple[Array, str]]:
    yield positions.sum(axis=1) % 2, "colored like a checkerboard"
    colors = stock.layout.colors[tuple(positions.T)]
    for color, name in enumerate(stock.layout.color_names[1:9], 1):
        yield (colors == color).astype(np.int64), f"counting {name} against the rest"


def _can_balance(stocks: list[tuple[int, int, int, list[int]]], area: int, total: int) -> bool:
    """Each stock is a size, a range of copies, and how many counted cells a copy can cover."""
    if all(values[0] * area > total * size for size, _, _, values in stocks):
        return False
    if all(values[-1] * area < total * size for size, _, _, values in stocks):
        return False
    if sum(most for _, _, most, _ in stocks) > _MOST_COPIES_SUMMED:
        return True
    # The sums of (counted − other) cells that the copies can reach, as bits offset by `base`.
    reachable, base = 1, 0
    for size, least, most, values in stocks:
        for copy in range(most):
            earlier, reachable = reachable, reachable << size if copy >= least else 0
            for value in values:
                reachable |= earlier << 2 * value
            base += size
    wanted = base + 2 * total - area
    return wanted >= 0 and bool(reachable >> wanted & 1)
