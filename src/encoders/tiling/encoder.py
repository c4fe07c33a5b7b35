"""A tiling as a cover. The items are the cells and the classes of pieces; the options are the placements.

A cell that stays empty is covered by an option of its own, so that every cell is covered exactly once,
and one more item counts those options. The items of the rules come after these.
"""

from __future__ import annotations

from functools import lru_cache
from math import prod
from operator import itemgetter

import numpy as np
from propcache import cached_property

from ..._kernels import Stop
from ...core.fields import Position
from ...model import Array, Covering, Hints, Model, Rows
from ...pieces import Placement, Placements
from ...puzzles.tiling.puzzle import Tiling
from ..encoding import Encoding, Shortcuts, Verdict
from . import packing, reasons
from .objective import with_objective
from .placer import Placer
from .ruling import Ruling
from .stock import PieceClass, Stock
from .symmetry import symmetries

_LARGE_AREA = 1024
_MOST_REMEMBERED = 1 << 16  # placements, which a listing decodes again and again
_LARGEST_GROUP = 1 << 19  # shifts round a wrapped board, times its cells


class TilingEncoding(Encoding):
    exhausted = "a complete search found no way to lay the pieces"

    def __init__(self, stock: Stock, placer: Placer, placements: list[Array], ruling: Ruling | None) -> None:
        self._stock, self._placer, self._ruling = stock, placer, ruling
        cover = _cover(stock, placer, placements)
        self._options, self._laid = cover.options, lru_cache(_MOST_REMEMBERED)(self._laid_by)
        self._block_of = cover.options.columns[cover.options.starts[1:] - 1] - stock.area  # by its last item
        model = Model(np.ones(cover.options.height, np.int64), cover=cover, hints=_hints(stock, placer))
        model = with_objective(model, stock, self._block_of)
        self.model = ruling.imposed(model) if ruling else model
        periods = stock.layout.grid.periods
        if not periods or prod(period or 1 for period in periods) * stock.layout.cells.size <= _LARGEST_GROUP:
            self.model = self.model.with_symmetries(symmetries(stock, placer.numbers, len(cover.lower)))

    @cached_property
    def _positions(self) -> list[Position]:
        return list(map(tuple, self._placer.positions.tolist()))

    def _cells(self, variable: int) -> tuple[Position, ...]:
        positions = self._positions
        return tuple([positions[cell] for cell in self._options[variable][:-1].tolist()])

    def decode(self, values: Array) -> Placements:
        laid = filter(None, map(self._laid, (values[: self._options.height] != 0).nonzero()[0].tolist()))
        return self._stock.solution(sorted(laid, key=itemgetter(1)))

    def _laid_by(self, variable: int) -> tuple[PieceClass, tuple[Position, ...]] | None:
        """None for a gap."""
        classes, block = self._stock.classes, self._block_of[variable]
        return (classes[block], self._cells(variable)) if block < len(classes) else None

    def variable_of(self, placement: Placement) -> int:
        """For a placement from one of this model's solutions."""
        first, wanted = self._placer.numbers[placement.cells[0]], self._stock.class_of[placement.piece]
        variables = self._users[first].tolist()
        return int(next(each for each in variables if self._laid(each) == (wanted, placement.cells)))

    @cached_property
    def _users(self) -> Rows:
        return self._options.transposed()

    def move(self, variable: int) -> Placement | None:
        laid = self._laid(variable)
        return laid and Placement(laid[0].label, laid[1])

    def cell(self, item: int) -> Position | None:
        return self._positions[item] if item < self._stock.area else None

    def describe(self, variable: int) -> str:
        if variable >= self._options.height:
            return "a helper of a rule"
        cells = " ".join(str(list(cell)) for cell in self._cells(variable))
        return f"piece {move.piece} on {cells}" if (move := self.move(variable)) else f"a gap at {cells}"

    def describe_item(self, item: int) -> str:
        index = item - self._stock.area
        if self._ruling and item >= self._options.width:
            return self._ruling.item_titles[item - self._options.width]
        if index < 0:
            return f"cell {list(self._positions[item])}"
        return f"piece {self._stock.classes[index].label}" if index < len(self._stock.classes) else "the gaps"


def _cover(stock: Stock, placer: Placer, placements: list[Array]) -> Covering:
    area, classes, blocks = stock.area, stock.classes, list(placements)
    ranges = [(1, 1)] * area + [(members.least, members.most) for members in classes]
    most_empty = min(stock.most_empty, area - sum(members.least * members.size for members in classes))
    if most_empty > 0:
        least_empty = area - sum(members.most * members.size for members in classes)
        ranges.append((min(max(0, least_empty), most_empty), most_empty))
        blocks.append(np.flatnonzero(stock.layout.optional[tuple(placer.positions.T)])[:, None])
    elif len(classes) == 1 and classes[0].most > 1 and area == classes[0].most * classes[0].size:
        ranges[-1] = 0, max(classes[0].most, len(blocks[0]))  # the area alone settles the count

    tables = [np.column_stack([rows, np.full(len(rows), area + index)]).ravel() for index, rows in enumerate(blocks)]
    sizes = np.repeat(np.array([block.shape[1] + 1 for block in blocks], np.int64), list(map(len, blocks)))
    options = Rows.of_sizes(sizes, np.concatenate([np.zeros(0, np.int32), *tables]), len(ranges))
    return Covering(options, *np.array(ranges, np.int64).reshape(-1, 2).T.copy())


def _hints(stock: Stock, placer: Placer) -> Hints:
    grid, area = stock.layout.grid, stock.area
    if not all(grid.is_connected(members.pieces[0].cells) for members in stock.classes):
        return Hints(cells=area)
    return Hints(cells=area, neighbors=Rows.of_entries(*grid.neighbors(placer.positions), (area, area)))


def encode(tiling: Tiling, shortcuts: Shortcuts, stop: Stop) -> TilingEncoding | Verdict:
    stock = Stock(tiling.layout)
    if shortcuts and (reason := reasons.by_area(stock)):
        return Verdict(reason)
    if verdict := _built(stock, shortcuts, stop):
        return verdict
    placer = Placer(stock)
    placements = placer.all_placements(stop)
    if shortcuts and (reason := reasons.by_placements(stock, placer.positions, placements)):
        return Verdict(reason)
    stop.check()
    ruling = Ruling(stock, placer.positions, placements, stop) if stock.layout.rules else None
    if ruling and shortcuts and (reason := next(ruling.reasons(), None)):
        return Verdict(reason)
    return TilingEncoding(stock, placer, ruling.allowed if ruling else placements, ruling)


def _built(stock: Stock, shortcuts: Shortcuts, stop: Stop) -> Verdict | None:
    goal, is_large = stock.layout.goal, stock.area >= _LARGE_AREA
    wanted = Shortcuts.LARGE_CONSTRUCTIONS if is_large else Shortcuts.CONSTRUCTIONS
    suits_goal = goal == "pack" or (is_large and goal in ("fill", "most-cells"))
    if shortcuts < wanted or stock.layout.rules or not suits_goal:
        return None
    if goal == "pack" and (laid := packing.in_blocks(stock)) is not None:
        return Verdict("there is room to give each piece a block of its own", stock.solution(laid))
    if (laid := packing.greedily(stock, goal == "most-cells", stop)) is not None:
        return Verdict("laying each piece in the first place where it fits is enough", stock.solution(laid))
    return None
