"""A tiling as a cover. The items are the cells and the classes of pieces; the options are the placements.

A cell that stays empty is covered by an option of its own, so that every cell is covered exactly once,
and one more item counts those options. The items of the rules come after these.
"""

from __future__ import annotations

from functools import lru_cache
from math import prod
from operator import itemgetter
from typing import Any

import numpy as np
from propcache import cached_property

from ..._kernels import Stop
from ...core.fields import Position
from ...model import Array, Covering, Hints, Model, Rows
from ...pieces import Placement, Placements
from ...puzzles.tiling.puzzle import Tiling
from ..encoding import Encoding, Shortcuts, Verdict
from . import constructions, reasons
from .constraints import RuleConstraints
from .inventory import Inventory, PieceClass
from .needed import needed_classes
from .objective import with_objective
from .placements import PlacementFinder
from .symmetry import rotations, symmetries

_LARGE_AREA = 1024  # from this many cells, a construction is tried for more goals, as a search may be hopeless
_MOST_REMEMBERED = 1 << 16  # placements, which a listing decodes again and again
_LARGEST_GROUP = 1 << 19  # the most translations of a wrapped board, times its cells, for listing symmetries


class TilingEncoding(Encoding):
    """The cover of a tiling. Its options come in blocks: one for each class of pieces, and then one for the gaps."""

    exhausted = "a complete search found no way to lay the pieces"

    def __init__(
        self,
        inventory: Inventory,
        finder: PlacementFinder,
        placements: list[Array],
        constraints: RuleConstraints | None,
    ) -> None:
        self._inventory = inventory
        self._finder = finder
        self._constraints = constraints
        cover = _cover(inventory, finder, placements)
        self._options = cover.options
        self._laid = lru_cache(_MOST_REMEMBERED)(self._laid_by)
        self._block_of = cover.options.columns[cover.options.starts[1:] - 1] - inventory.area  # by its last item
        model = Model(np.ones(cover.options.height, np.int64), cover=cover, hints=_hints(inventory, finder))
        model = with_objective(model, inventory, self._block_of)
        self.model = constraints.added_to(model) if constraints else model
        periods = inventory.layout.grid.periods
        if not periods or prod(period or 1 for period in periods) * inventory.layout.cells.size <= _LARGEST_GROUP:
            self.model = self.model.with_symmetries(symmetries(inventory, finder.numbers, len(cover.lower)))

    def model_under_rotations(self) -> Model:
        group = self.model.symmetries
        if group is None:
            return self.model
        return self.model.with_symmetries(rotations(self._inventory, self._finder.numbers, group.shape[1]))

    @cached_property
    def _positions(self) -> list[Position]:
        return list(map(tuple, self._finder.positions.tolist()))

    def _cells(self, variable: int) -> tuple[Position, ...]:
        positions = self._positions
        return tuple([positions[cell] for cell in self._options[variable][:-1].tolist()])

    def decode(self, values: Array) -> Placements:
        laid = filter(None, map(self._laid, (values[: self._options.height] != 0).nonzero()[0].tolist()))
        return self._inventory.solution(sorted(laid, key=itemgetter(1)))

    def _laid_by(self, variable: int) -> tuple[PieceClass, tuple[Position, ...]] | None:
        """The class and the cells of the placement that a variable stands for, or None if it stands for a gap."""
        classes, block = self._inventory.classes, self._block_of[variable]
        return (classes[block], self._cells(variable)) if block < len(classes) else None

    def variable_of(self, placement: Placement) -> int:
        """The variable of a placement, which must come from one of this model's solutions."""
        first = self._finder.numbers[placement.cells[0]]
        wanted = self._inventory.class_of[placement.piece]
        variables = self._options_of_item[first].tolist()
        return int(next(each for each in variables if self._laid(each) == (wanted, placement.cells)))

    @cached_property
    def _options_of_item(self) -> Rows:
        return self._options.transposed()

    def move(self, variable: int) -> Placement | None:
        laid = self._laid(variable)
        return None if laid is None else Placement(laid[0].label, laid[1])

    def placement(self, variable: int) -> dict[str, Any] | None:
        move = self.move(variable) if variable < self._options.height else None
        return move.to_dict() if move else None

    def uses(self, counts: list[int], total: int) -> list[dict[str, Any]]:
        given = [Placement(*placed).to_dict() | {"count": total} for placed in self._inventory.layout.placed]
        return given + super().uses(counts, total)

    def cell(self, item: int) -> Position | None:
        return self._positions[item] if item < self._inventory.area else None

    def describe(self, variable: int) -> str:
        if variable >= self._options.height:
            return "a helper of a rule"
        cells = " ".join(str(list(cell)) for cell in self._cells(variable))
        move = self.move(variable)
        return f"piece {move.piece} on {cells}" if move else f"a gap at {cells}"

    def describe_item(self, item: int) -> str:
        index = item - self._inventory.area
        if self._constraints and item >= self._options.width:
            return self._constraints.item_titles[item - self._options.width]
        if index < 0:
            return f"cell {list(self._positions[item])}"
        return f"piece {self._inventory.classes[index].label}" if index < len(self._inventory.classes) else "the gaps"


def _cover(inventory: Inventory, finder: PlacementFinder, placements: list[Array]) -> Covering:
    """The items and options. Each option has its cells, and last the item of its class or of the gaps."""
    area, classes = inventory.area, inventory.classes
    blocks = list(placements)
    last_items = [area + block.number for block in inventory.blocks] + [area + len(classes)]
    ranges = [(1, 1)] * area + inventory.ranges
    if len(inventory.ranges) > len(classes):
        blocks.append(np.flatnonzero(inventory.layout.optional[tuple(finder.positions.T)])[:, None])
    elif len(blocks) == 1 and classes[0].most > 1 and area == classes[0].most * classes[0].smallest:
        ranges[-1] = 0, max(classes[0].most, len(blocks[0]))  # the area alone settles the count
    for index in needed_classes(inventory, finder.positions, placements):
        ranges[area + index] = 1, classes[index].most

    tables = [
        np.column_stack([rows, np.full(len(rows), item)]).ravel()
        for rows, item in zip(blocks, last_items, strict=False)
    ]
    sizes = np.repeat(np.array([block.shape[1] + 1 for block in blocks], np.int64), list(map(len, blocks)))
    options = Rows.of_sizes(sizes, np.concatenate([np.zeros(0, np.int32), *tables]), len(ranges))
    return Covering(options, *np.array(ranges, np.int64).reshape(-1, 2).T.copy())


def _hints(inventory: Inventory, finder: PlacementFinder) -> Hints:
    grid, area = inventory.layout.grid, inventory.area
    if not all(piece_class.is_connected for piece_class in inventory.classes):
        return Hints(cells=area)
    if inventory.sizes_vary:  # a packing has one size to a piece
        return Hints(cells=area, neighbors=Rows.of_entries(*grid.neighbors(finder.positions), (area, area)))
    packing = finder.packing()
    return Hints(cells=area, neighbors=packing.neighbors, packing=packing)


def encode(tiling: Tiling, shortcuts: Shortcuts, stop: Stop) -> TilingEncoding | Verdict:
    """The tiling's model, or a verdict if the `shortcuts` allow one. The cheapest tests come first."""
    inventory = Inventory(tiling.layout)
    if shortcuts and (reason := reasons.by_area(inventory)):
        return Verdict(reason)
    if verdict := _constructed(inventory, shortcuts, stop):
        return verdict
    finder = PlacementFinder(inventory)
    placements = finder.all_placements(stop)
    if shortcuts and (reason := reasons.by_placements(inventory, finder.positions, placements)):
        return Verdict(reason)
    stop.check()
    constraints = RuleConstraints(inventory, finder.positions, placements, stop) if inventory.layout.rules else None
    if constraints and shortcuts and (reason := next(constraints.reasons(), None)):
        return Verdict(reason)
    return TilingEncoding(inventory, finder, constraints.allowed if constraints else placements, constraints)


def _constructed(inventory: Inventory, shortcuts: Shortcuts, stop: Stop) -> Verdict | None:
    """A solution that was built directly, where the goal and the `shortcuts` allow that and it succeeds."""
    goal = inventory.layout.goal
    is_large = inventory.area >= _LARGE_AREA
    wanted = Shortcuts.LARGE_CONSTRUCTIONS if is_large else Shortcuts.CONSTRUCTIONS
    suits_goal = goal == "pack" or (is_large and goal in ("fill", "most-cells"))
    if shortcuts < wanted or inventory.layout.rules or not suits_goal:
        return None
    if goal == "pack" and (laid := constructions.in_blocks(inventory)) is not None:
        return Verdict("there is room to give each piece a block of its own", inventory.solution(laid))
    if (laid := constructions.greedily(inventory, goal == "most-cells", stop)) is not None:
        return Verdict("laying each piece in the first place where it fits is enough", inventory.solution(laid))
    return None
