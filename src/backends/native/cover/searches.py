"""A cover made ready for the kernels, and the searches that can run on it.

A *ceiling* is the most that a solution may cost, in the reduced costs that the kernels are given. Searches in several
threads share one, and a negative one ends them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import gcd

import numpy as np
from propcache import cached_property

from .... import _kernels
from ...._kernels import Ceiling, Outcome, Stop
from ....core import caps
from ....model import Array, Model, digest_of
from ....transforms.automorphisms import discover_anchor
from ....transforms.symmetry import Anchor, find_anchor
from .. import timings

UNLIMITED = (1 << 62) - 1  # as a ceiling, or as a number of nodes
FIRST_CELL = "first cell"  # the name of that method
_SCALE = 720720  # divisible by 1 to 16, so that a cost divides evenly among the cells of a usual piece
_COLOR_MEMO_BYTES = 64 << 20

Start = tuple[int, int]  # a first option, or −1 for none, and how many solutions each one found stands for


@dataclass(frozen=True)
class Search:
    """The settings of one run of a kernel; see Search in kernels/cover/cover.hpp."""

    ceiling: Ceiling
    first_option: int = -1
    part: int = 0
    parts: int = 1
    split_depth: int = 0
    max_nodes: int = UNLIMITED
    seed: int = 0
    found: Callable[[Array], None] | None = None
    trace: Callable[[int, int], None] | None = None
    progress: Callable[[list[int], float], None] | None = None
    partial: Callable[[Array], None] | None = None  # gets ever more options that do not clash, from a search that tells


@dataclass(frozen=True)
class Method:
    """One complete search of one cover.

    `estimate` takes a ceiling and a number of random descents, and gives Knuth's estimate of the nodes at each depth.
    """

    name: str  # checkpoints store it, in the key of a partition
    run: Callable[[Search, Stop], Outcome]
    estimate: Callable[[int, int, Stop], list[float]]
    seconds_per_node: float


def _anchor(model: Model, stop: Stop) -> Anchor | None:
    """The piece whose placements break the cover's symmetry: by the model's own symmetries, or by those found."""
    if model.symmetries is None and model.hints.cells:
        return discover_anchor(model, stop)
    return find_anchor(model)


class PreparedCover:
    """A cover as the kernels get it: only the options that can be of use, with reduced costs that bound well.

    A search starts from each of `starts` in turn. Symmetry supplies them, unless every solution has to be seen.
    `variables` gives the model's variable for each option that is kept.
    """

    def __init__(self, model: Model, uses_costs: bool, uses_symmetry: bool, workers: int, stop: Stop) -> None:
        assert model.cover is not None
        self._model = model
        self._stop = stop
        self.memo_bytes = caps.MEMO_BYTES // workers
        cover = model.cover
        is_kept = np.ones(model.variables, bool)
        if model.hints.neighbors is not None and model.hints.cells:
            whole = _kernels.CoverMatrix(cover.options, cover.lower, cover.upper, np.zeros(model.variables, np.int64))
            is_kept = whole.find_orphaning(model.hints.neighbors, stop) == 0
        anchor = _anchor(model, stop) if uses_symmetry else None
        self.is_anchored = anchor is not None
        self.starts = [(-1, 1)]
        if anchor:  # of the options of one piece, only one from each orbit is kept, and each is a start
            useful = is_kept[anchor.representatives]
            is_kept[anchor.options] = False
            is_kept[anchor.representatives[useful]] = True
            firsts = np.cumsum(is_kept)[anchor.representatives[useful]] - 1
            self.starts = list(zip(firsts.tolist(), anchor.orbit_sizes[useful].tolist(), strict=True))
        self.variables = np.flatnonzero(is_kept)
        self.cover = replace(cover, options=cover.options.select(self.variables))
        # A solution's objective is offset + (base + the kernel's costs) / scale. Less the offset, `unit` divides it.
        self._costs = np.zeros(len(self.variables), np.int64)
        self._scale = 1
        self._base = 0
        self._unit = 1
        if uses_costs and model.costs is not None and len(self.variables):
            self._reduce_costs(model.costs[self.variables])
        self.kernel = _kernels.CoverMatrix(self.cover.options, cover.lower, cover.upper, self._costs)

    def _reduce_costs(self, costs: Array) -> None:
        """Charges each item of a fixed count the least that covering it can cost, and options only the excess.

        So no cost is negative in the end, if every option has such an item.
        """
        options = self.cover.options
        cover = self.cover
        self._unit = gcd(*np.unique(costs).tolist()) or 1
        self._scale = _SCALE if int(abs(costs).sum()) * _SCALE < UNLIMITED // 2 else 1
        is_priced = cover.lower == cover.upper
        if self._model.hints.cells:
            is_priced[self._model.hints.cells :] = False
        shares = costs * self._scale // np.maximum(options.sums(is_priced[options.columns]), 1)
        prices = np.full(options.width, UNLIMITED)
        np.minimum.at(prices, options.columns, np.repeat(shares, options.sizes))
        prices[~is_priced | (prices == UNLIMITED)] = 0
        self._costs = costs * self._scale - options.sums(prices[options.columns])
        self._base = sum(price * count for price, count in zip(prices.tolist(), cover.lower.tolist(), strict=True))

    @property
    def least_cost(self) -> int:
        """A lower bound on the objective."""
        units = -(-self._base // (self._scale * self._unit))  # rounded up
        return self._model.offset + units * self._unit

    def ceiling_for(self, cost: int) -> int:
        """The kernels' ceiling that allows solutions up to this cost."""
        attainable = (cost - self._model.offset) // self._unit * self._unit
        return max(-1, min(UNLIMITED, attainable * self._scale - self._base))

    def values(self, chosen: Array) -> Array:
        """The model's variables, for the options that a kernel chose."""
        values = np.zeros(self._model.variables, np.uint8)
        values[self.variables[chosen]] = 1
        return values

    @cached_property
    def first_cell(self) -> _kernels.FirstCell | None:
        """The tables of the first-cell search and of the frontier count, or None if the cover does not suit them."""
        hints = self._model.hints
        if not hints.cells:
            return None
        first_options = [option for option, _ in self.starts if option >= 0]
        try:
            return _kernels.FirstCell(self.kernel, hints.cells, hints.neighbors, first_options, self._stop)
        except (OverflowError, MemoryError):
            return None

    def fewest_options(self, only_counts: bool) -> Method:
        """The search that branches on the item with the fewest options. It takes any cover."""
        options = self.cover.options
        if only_counts and self.kernel.suits_bit_sets:
            name = "fewest options, on bit sets"
            return Method(name, self.kernel.count_by_bit_sets, self.kernel.estimate, timings.BIT_SET_NODE)
        entries = len(options.columns)
        # Taking an option hides the other options of each of its items.
        removals = (entries / max(1, options.width)) * (entries / max(1, options.height))
        seconds = timings.FEWEST_NODE + options.width * timings.FEWEST_ITEM + removals * timings.FEWEST_REMOVAL
        return Method("fewest options", self.kernel.search, self.kernel.estimate, seconds)

    @cached_property
    def narrowing(self) -> Method | None:
        """The same branching on bit sets that shrink as options die, if the cover suits it. It ignores costs."""
        if self.kernel.suits_bit_sets or not self.kernel.suits_narrowing:
            return None

        def estimate(_: int, descents: int, stop: Stop) -> list[float]:
            return self.kernel.estimate_narrowing(False, descents, stop)

        name = "fewest options, on narrowing bit sets"
        return Method(name, self.kernel.count_by_narrowing, estimate, timings.NARROWING_NODE)

    @cached_property
    def gaps_last(self) -> Method | None:
        """Narrowing that branches first on the items that no gap can cover, if the cover has gaps."""
        if not self.narrowing or not self.kernel.has_gaps:
            return None

        def estimate(_: int, descents: int, stop: Stop) -> list[float]:
            return self.kernel.estimate_narrowing(True, descents, stop)

        return Method(
            "fewest options, with gaps last", self.kernel.count_with_gaps_last, estimate, timings.NARROWING_NODE
        )

    @cached_property
    def color_fills(self) -> list[Method]:
        """The search that looks up what fits a cell by the colors around it, in each of its orders of the cells.

        There are none unless the cover has the form that kernels/cover/color_fill.hpp describes, and no costs.
        """
        cells = self._model.hints.cells
        if self.cover.options.values is None or self._costs.any() or not self.kernel.suits_color_fill(cells):
            return []
        memo_bytes = min(self.memo_bytes, _COLOR_MEMO_BYTES)

        def method(name: str, is_tightest_first: bool) -> Method:
            def run(search: Search, stop: Stop) -> Outcome:
                return self.kernel.fill_by_colors(cells, is_tightest_first, search, memo_bytes, stop)

            def estimate(_: int, descents: int, stop: Stop) -> list[float]:
                return self.kernel.estimate_color_fill(cells, is_tightest_first, descents, stop)

            return Method(name, run, estimate, timings.COLOR_FILL_NODE)

        return [method("colors, cell by cell", False), method("colors, tightest cell first", True)]

    def methods(self, only_counts: bool) -> list[Method]:
        """The searches that respect costs, unless `only_counts`. The first-cell search, if there is one, is first."""
        return self.color_fills or self._general_methods(only_counts)

    def _general_methods(self, only_counts: bool) -> list[Method]:
        fewest = self.fewest_options(only_counts)
        tables = self.first_cell
        if not tables:
            return [fewest]

        def run(search: Search, stop: Stop) -> Outcome:
            return tables.search(search, self.memo_bytes // 4, stop)

        return [Method(FIRST_CELL, run, tables.estimate, timings.FIRST_CELL_NODE), fewest]

    def exhaustive_methods(self, ignores_costs: bool, only_counts: bool) -> list[Method]:
        """The searches that are worth a forecast for going through all the solutions, in the order of `methods`."""
        *first_cell, fewest = self.methods(ignores_costs and only_counts)
        if not ignores_costs or not self.narrowing:
            return [*first_cell, fewest]
        # Narrowing is quicker for each node, and has the same tree unless an item that is not exact is needed.
        has_same_tree = (self.cover.upper[self.cover.lower > 0] == 1).all()
        return [*first_cell, self.narrowing] if has_same_tree else [*first_cell, fewest, self.narrowing]

    def counting_methods(self, ignores_costs: bool) -> Iterator[Method]:
        """Every search that can count this cover. A checkpoint may name one that would not be chosen now."""
        yield from self.color_fills
        yield from self._general_methods(ignores_costs)
        if ignores_costs:
            yield from filter(None, [self.narrowing, self.gaps_last])

    def fingerprint(self) -> str:
        """A digest of all that the kernels are given, and so of the trees that they search."""
        hints = self._model.hints
        return digest_of([self.cover, self._costs, self.starts, hints.cells, hints.neighbors])
