"""Each rule of a tiling as sums over the placements, with a range for each sum."""

from __future__ import annotations

from collections.abc import Sequence
from functools import singledispatch
from typing import Any, NamedTuple

import numpy as np

from ..._kernels import Stop
from ...geometry.grid import Index
from ...model import Array, Linear, Rows
from ...puzzles.tiling.rules import Apart, FaultFree, InRegion, NoCrossings, Rule, Touch, Uncrossed
from .inventory import Inventory

_NORTH_WEST, _NORTH_EAST, _SOUTH_WEST, _SOUTH_EAST = 1, 2, 4, 8
_WAYS = (0b0011, 0b1100)  # through a junction, as bits of its four cells


class Overlaps(NamedTuple):
    """The pairs of a set of cells and a candidate that have a cell in common, as three parallel arrays."""

    sets: Array
    candidates: Array
    shared: Array  # which of the set's cells the candidate has: bit i for the ith


class Candidates:
    """The placements that a rule's sums range over.

    The first `free` may be chosen. The rest, up to `count`, are the pieces that the puzzle has already placed. Here the
    cells are numbered in reading order.
    """

    def __init__(self, inventory: Inventory, open_cells: Array, placements: Sequence[Array], stop: Stop) -> None:
        self.inventory = inventory
        self.stop = stop
        layout = inventory.layout
        self.positions = np.argwhere(layout.cells)
        self.index = Index(self.positions)
        numbers = self.index.of(open_cells)
        tables = [numbers[rows] for rows in placements]
        tables += [self.index.of(np.array(cells))[None] for _, cells in layout.placed]
        classes = [
            *(block.number for block in inventory.blocks),
            *(inventory.classes.index(inventory.class_of[name]) for name, _ in layout.placed),
        ]
        self.cells = Rows.stacked(list(map(Rows.of_table, tables)), len(self.positions))
        self.classes = np.repeat(np.array(classes, np.int64), list(map(len, tables)))
        self.count = len(self.classes)
        self.free = self.count - len(layout.placed)

    def of_group(self, names: frozenset[str]) -> Array:
        """The candidates that lay one of the named pieces."""
        return np.flatnonzero(
            np.array([piece_class.label in names for piece_class in self.inventory.classes], bool)[self.classes]
        )

    def overlaps(self, sets: Rows, among: Array) -> Overlaps:
        """Where the candidates `among` overlap the sets of cells in the rows of `sets`."""
        bits = 1 << (np.arange(len(sets.columns)) - np.repeat(sets.starts[:-1], sets.sizes))
        own = self.cells.select(among)
        hits = Rows(sets.starts, sets.columns, sets.width, bits).transposed().select(own.columns)
        owners = np.repeat(among[own.row_of_entries()], hits.sizes)
        pairs, places = np.unique(owners * sets.height + hits.columns, return_inverse=True)
        candidates, which = np.divmod(pairs, max(1, sets.height))
        return Overlaps(which, candidates, np.bincount(places, hits.coefficients, len(pairs)).astype(np.int64))

    def sums(self, rows: Array, candidates: Array, height: int, least: int, most: int | Array) -> Linear:
        """`height` sums with the given range, in which row rows[i] counts candidates[i]."""
        lower, upper = (np.zeros(height, np.int64) + limit for limit in (least, most))
        return Linear(Rows.of_entries(rows, candidates, (height, self.count)), lower, upper)


@singledispatch
def sums_of(rule: Rule, candidates: Candidates) -> Linear:
    """The rule as linear constraints on the candidates.

    Columns past the candidates are the rule's helpers: auxiliary variables, 0 or 1, which the placements determine.
    """
    raise NotImplementedError


@sums_of.register
def _in_region(rule: InRegion, candidates: Candidates) -> Linear:
    cells, own = candidates.cells, candidates.of_group(rule.groups[0])
    is_inside = np.zeros(cells.width, bool)
    is_inside[candidates.index.of(np.array(list(rule.region)))] = True
    inside = cells.sums(is_inside[cells.columns])
    holds = {"within": inside == cells.sizes, "outside": inside == 0, "meets": inside > 0}[rule.relation][own]
    if rule.limits:
        counted = own[holds]
        least, most = rule.limits
    else:  # every piece of the group must obey, so none may disobey
        counted = own[~holds]
        least, most = 0, 0
    beyond = cells.width + 1  # no board holds so many pieces
    most = beyond if most is None else min(most, beyond)
    return candidates.sums(np.zeros_like(counted), counted, 1, min(least, beyond), most)


@sums_of.register
def _apart(rule: Apart, candidates: Candidates) -> Linear:
    """For each clique of neighboring cells, at most one piece of the group has a cell in it."""
    here, there = candidates.inventory.layout.grid.neighbors(candidates.positions, rule.corners)
    cliques = _cliques(here, there, candidates.cells.width, candidates.stop)
    which, own, bits = candidates.overlaps(cliques, candidates.of_group(rule.groups[0]))
    leaves_room = bits < (1 << cliques.sizes[which]) - 1
    return candidates.sums(which[leaves_room], own[leaves_room], cliques.height, 0, 1)


def _cliques(here: Array, there: Array, cells: int, stop: Stop) -> Rows:
    """A greedy edge clique cover: few sets of mutual neighbors that together hold every pair of neighbors."""
    around = list(map(set, Rows.of_entries(here, there, (cells, cells)).lists()))
    uncovered = [set(others) for others in around]
    cliques = []
    for cell in range(cells):
        stop.check()
        while uncovered[cell]:
            clique, common = [cell], around[cell]
            while common:
                clique.append(min((common & uncovered[cell]) or common))
                common = common & around[clique[-1]]
            for member in clique:
                uncovered[member].difference_update(clique)
            cliques.append(clique)
    return Rows.of_lists(cliques, cells)


@sums_of.register
def _no_crossings(rule: NoCrossings, candidates: Candidates) -> Linear:
    """Four pieces meet at a point if each of the four cells round it belongs to a piece that has no other of them."""
    cells, layout = candidates.cells, candidates.inventory.layout
    fours = candidates.index.of(candidates.positions[:, None] + np.array([(0, 0), (0, 1), (1, 0), (1, 1)]))
    fours = fours[(fours >= 0).all(axis=1)]
    point, own, bits = candidates.overlaps(Rows.of_table(fours, cells.width), np.arange(candidates.count))

    # As a rule two opposite cells suffice: if they are alone, so are the others. But not if one of those may stay
    # empty, or one piece may have both. Nor beside a piece that is down, where that would break symmetry.
    needs_all: Any = (layout.optional | ~candidates.inventory.open)[layout.cells][fours].any(axis=1)
    needs_all[point[bits == _NORTH_EAST | _SOUTH_WEST]] = True
    counts = np.where(needs_all[point], np.bitwise_count(bits) == 1, (bits == _NORTH_WEST) | (bits == _SOUTH_EAST))
    return candidates.sums(point[counts], own[counts], len(fours), 0, np.where(needs_all, 3, 1))


@sums_of.register
def _uncrossed(rule: Uncrossed, candidates: Candidates) -> Linear:
    """At most one piece passes through each junction. One that has a third cell there leaves no way for another."""
    fours = candidates.inventory.layout.grid.junctions(candidates.positions)
    point, own, bits = candidates.overlaps(Rows.of_table(fours, candidates.cells.width), np.arange(candidates.count))
    passes = np.isin(bits, _WAYS)
    return candidates.sums(point[passes], own[passes], len(fours), 0, 1)


@sums_of.register
def _fault_free(rule: FaultFree, candidates: Candidates) -> Linear:
    """Every straight line between two rows, columns or layers must be crossed by at least one piece."""
    cells = candidates.cells
    crossing: list[list[int]] = []
    for coordinates in candidates.positions.T:
        first = np.minimum.reduceat(coordinates[cells.columns], cells.starts[:-1])
        last = np.maximum.reduceat(coordinates[cells.columns], cells.starts[:-1])
        for line in np.unique(coordinates)[1:]:
            crossing.append(np.flatnonzero((first < line) & (line <= last)).tolist())
    rows = Rows.of_lists(crossing, candidates.count)
    return candidates.sums(rows.row_of_entries(), rows.columns, rows.height, 1, cells.width)


@sums_of.register
def _touch(rule: Touch, candidates: Candidates) -> Linear:
    """Each step from a cell to a neighbor has a helper: it leaves a piece of one group, and enters one of the other.

    The rows are in the order that `Contacts` states.
    """
    pairs = np.column_stack(candidates.inventory.layout.grid.neighbors(candidates.positions))
    steps = len(pairs)
    width = candidates.count + steps
    helpers = candidates.count + np.arange(steps)

    def pieces_at(end: int) -> Array:
        """Two rows: steps, and candidates of the group `end` that cover that end of the step and not the other."""
        met = candidates.overlaps(Rows.of_table(pairs, candidates.cells.width), candidates.of_group(rule.groups[end]))
        return np.array([met.sets, met.candidates])[:, met.shared == 1 << end]

    def helper_or_one_more(pieces: Array) -> Linear:
        """0 ≤ pieces − helper ≤ 1, for each step."""
        rows, columns = np.hstack([pieces, [np.arange(steps), helpers]])
        matrix = Rows.of_entries(rows, columns, (steps, width), np.where(columns < candidates.count, 1, -1))
        return Linear(matrix, np.zeros(steps, np.int64), np.ones(steps, np.int64))

    leaves, enters = pieces_at(0), pieces_at(1)  # each sums to 0 or 1, so these three make the helper their product
    product = map(helper_or_one_more, (leaves, enters, np.hstack([leaves, enters])))
    some_helper = Linear(Rows.of_table(helpers[None]), np.array([1]), np.array([steps + 1]))
    return Linear.stacked([some_helper, *product], width)
