"""Finds automorphisms of a cover's matrix by individualization and refinement, as nauty does (McKay).

Items and options are the vertices of a bipartite graph, and are divided into classes of vertices that look alike. To
*refine* is to split the classes whose members have different neighbors. To *individualize* a vertex is to give it a
class of its own. Two such partitions in which every item is alone suggest an automorphism. Unlike nauty, this never
backtracks, so it may find only a subgroup.

Classes are represented by hashes, which may collide, so each automorphism is checked on the matrix before it is used.
One that is missed costs only time.
"""

from __future__ import annotations

import numpy as np

from .._kernels import Stop
from ..model import Array, Model
from .symmetry import Anchor

_MOST_ENTRIES_REFINED = 1 << 23  # over all rounds
_Partition = tuple[Array, Array]  # a partition into classes: a hash for each item, and for each option
_ITEMS, _OPTIONS = 0, 1


def discover_anchor(model: Model, stop: Stop) -> Anchor | None:
    """Picks an item that is covered exactly once, and finds the orbits of its options under symmetries that fix it.

    This does the job of `symmetry.find_anchor` for a model that is only a cover, with costs or not, and declares no
    symmetries. Returns None if no item suits, or if no two of its options are found to be symmetric.
    """
    cover = model.cover
    assert cover is not None
    uses = np.bincount(cover.options.columns, minlength=len(cover.lower))
    items = np.flatnonzero((cover.lower == 1) & (cover.upper == 1) & (uses > 1))
    items = items[items >= model.hints.cells]  # a piece, since a board's symmetries move its cells
    if not len(items) or cover.options.values is not None:
        return None
    graph = _Graph(model, stop)
    item = items[uses[items].argmin()]
    options = cover.options.row_of_entries()[cover.options.columns == item]
    classes = graph.refined(_individualized(graph.initial_classes, item))
    roots = _orbit_roots(graph, classes, options)
    sizes = np.bincount(roots[options], minlength=model.variables)
    if sizes.max() == 1:
        return None
    # Each orbit is represented by its option with the least sum of item indices, which the search reaches soonest.
    by_place = options[np.argsort(cover.options.sums(cover.options.columns)[options], kind="stable")]
    representatives = by_place[np.sort(np.unique(roots[by_place], return_index=True)[1])]
    return Anchor(options, representatives, sizes[roots[representatives]])


def _orbit_roots(graph: _Graph, classes: _Partition, options: Array) -> Array:
    """For each of these options, the least option of its orbit under the automorphisms that were found."""
    hashes = classes[_OPTIONS]
    roots = np.arange(len(hashes))
    tried: dict[int, int] = {}  # the first option of each class
    for option in options.tolist():
        first = tried.setdefault(int(hashes[option]), option)
        if roots[first] == roots[option] or graph.is_spent:
            continue
        images = graph.automorphism(
            _individualized(classes, first, _OPTIONS), _individualized(classes, option, _OPTIONS)
        )
        if images is not None and np.isin(images[options], options).all():
            roots = _joined(roots, options, images[options])
    return roots


def _joined(roots: Array, options: Array, images: Array) -> Array:
    """Union-find on whole arrays: merges each option's set with that of its image."""
    while (roots[options] > roots[images]).any() or (roots[roots] != roots).any():
        np.minimum.at(roots, roots[options], roots[images])
        roots = roots[roots]
    return roots


def _mixed(hashes: Array) -> Array:
    """Scrambles 64-bit hashes, with the multipliers of SplitMix64."""
    hashes = (hashes ^ hashes >> np.uint64(31)) * np.uint64(0xBF58476D1CE4E5B9) + np.uint64(0x9E3779B97F4A7C15)
    hashes = (hashes ^ hashes >> np.uint64(29)) * np.uint64(0x94D049BB133111EB)
    mixed: Array = hashes ^ hashes >> np.uint64(32)
    return mixed


def _individualized(classes: _Partition, index: int, side: int = _ITEMS) -> _Partition:
    """With one item, or one option, in a class of its own."""
    marked = classes[0].copy(), classes[1].copy()
    marked[side][index : index + 1] = _mixed(~marked[side][index : index + 1])
    return marked


class _Graph:
    """The cover's bipartite graph, with a budget for the work of refining it."""

    def __init__(self, model: Model, stop: Stop) -> None:
        assert model.cover is not None
        self._cover = model.cover
        self._stop = stop
        self._budget = _MOST_ENTRIES_REFINED
        self._options = model.cover.options
        self._options_of_items = model.cover.options.transposed()
        self._costs = np.zeros(model.variables, np.int64) if model.costs is None else model.costs
        lower, upper = model.cover.lower.astype(np.uint64), model.cover.upper.astype(np.uint64)
        self.initial_classes = _mixed(_mixed(lower) + upper), _mixed(self._costs.astype(np.uint64))

    @property
    def is_spent(self) -> bool:
        return self._budget <= 0

    def refined(self, classes: _Partition) -> _Partition:
        """Tells apart what has different neighbors, until that splits no more classes of items."""
        items, options = classes
        # A sum of the neighbors' hashes is a hash of their multiset, since it does not depend on their order.
        before, now = 0, len(np.unique(items))
        while before < now and not self.is_spent:
            self._stop.check()
            self._budget -= len(self._options.columns) + 1000  # a round has a fixed cost too
            items = _mixed(items + self._options_of_items.sums(options[self._options_of_items.columns]))
            options = _mixed(options + self._options.sums(items[self._options.columns]))
            items = _mixed(items + self._options_of_items.sums(options[self._options_of_items.columns]))
            before, now = now, len(np.unique(items))
        return items, options

    def automorphism(self, left: _Partition, right: _Partition) -> Array | None:
        """The options' images under an automorphism that maps each class of `left` to that of `right` with its hash.

        While a class has several items, its first on each side is individualized. No other choice is tried, so None
        does not prove that there is no such automorphism.
        """
        while not self.is_spent:
            left, right = self.refined(left), self.refined(right)
            sources = np.argsort(left[_ITEMS], kind="stable")
            targets = np.argsort(right[_ITEMS], kind="stable")
            if (left[_ITEMS][sources] != right[_ITEMS][targets]).any():
                break
            ties = np.flatnonzero(np.diff(left[_ITEMS][sources]) == 0)
            if not len(ties):
                items = _matching(left[_ITEMS], right[_ITEMS])
                options = _matching(left[_OPTIONS], right[_OPTIONS])
                return options if self._keeps_cover(items, options) else None
            left, right = _individualized(left, sources[ties[0]]), _individualized(right, targets[ties[0]])
        return None

    def _keeps_cover(self, items: Array, options: Array) -> bool:
        """Whether the two permutations preserve the matrix, the items' ranges and the costs."""
        cover, rows, columns = self._cover, self._options.row_of_entries(), self._options.columns
        # Each entry of the matrix as one number, before and after the permutations.
        before = rows * len(items) + columns
        after = options[rows] * len(items) + items[columns]
        kept = (cover.lower, items), (cover.upper, items), (self._costs, options)
        return np.array_equal(np.sort(before), np.sort(after)) and all((each[to] == each).all() for each, to in kept)


def _matching(left: Array, right: Array) -> Array:
    """The permutation that maps each element on the left to the one with the same hash on the right."""
    images = np.empty(len(left), np.int64)
    images[np.argsort(left, kind="stable")] = np.argsort(right, kind="stable")
    return images
