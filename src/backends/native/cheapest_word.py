"""The cheapest word of a coset modulo k: by information sets if it is light, or else by trying them all."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from math import prod
from threading import Lock

import numpy as np

from ... import _kernels
from ..._kernels import Stop
from ...algebra.modular import Coset
from ...model import Array
from ...runtime.threads import spread
from ..protocol import Emit, Limits, Note, Progress

UNLIMITED = 1 << 127
_LONGEST_SEARCH = 3600.0  # seconds; beyond this, good words and a bound are of more use than part of a search
_MOST_SET_BYTES = 256 << 20


@dataclass
class InformationSet:
    """The coset with its variables reordered, so that its pivots are costly in no other such set."""

    order: Array
    coset: Coset
    budget: int = -1  # every word whose pivots cost at most this has been tried
    tried: int = 1
    growth: float = 1.0


class CheapestWord:
    def __init__(self, coset: Coset, report: Callable[[Array | None, int], None], limits: Limits, emit: Emit) -> None:
        """`report` gets each better word, or else None and a new lower bound."""
        self._coset, self._report, self._limits, self._emit = coset, report, limits, emit
        self._word, self._cost, self._lock = coset.start, coset.cost(coset.start), Lock()
        self._can_scan = (
            coset.modulus <= _kernels.MOST_SCANNED_STATES and int(coset.weights.sum()) * coset.modulus < (1 << 31) - 1
        )
        self._seconds_a_walk = 2e-8 + len(coset.start) * (2e-10 if coset.modulus < 128 else 2e-9)
        self._seconds_a_word = 6e-11 * coset.modulus**2 if self._can_scan else self._seconds_a_walk

    def _offer(self, word: Array) -> int:
        cost = self._coset.cost(word)
        with self._lock:
            if cost < self._cost:
                self._word, self._cost = word, cost
                self._report(word, 0)
        return self._cost

    def _offer_reordered(self, order: Array, word: Array) -> int:
        return self._offer(word[order])

    def find(self) -> int:
        """The least cost."""
        by_search = min(self._coset.size, 1 << 200) * self._seconds_a_word
        if by_search > 0.02:
            self._emit(Note("method", "information sets"))
            if self._try_light_words(by_search):
                return self._cost
        self._emit(Note("method", "scan" if self._can_scan else "enumeration"))
        orders, outer = self._coset.orders, 0
        while by_search > 0.02 and outer < len(orders) - 1 and prod(orders[: outer + 1]) <= 1024:
            by_search /= orders[outer]
            outer += 1
        heads, done = list(product(*map(range, orders[:outer]))), 0

        def search_under(head: tuple[int, ...], stop: Stop) -> None:
            nonlocal done
            coset = self._coset
            start = np.array(head, object) @ coset.basis[:outer].astype(object) + coset.start if head else coset.start
            start = (start % coset.modulus).astype(np.uint64)
            self._search(replace(coset, basis=coset.basis[outer:], pivots=coset.pivots[outer:], start=start), stop)
            done += 1
            self._emit(Progress(done / len(heads)))

        spread(search_under, heads, self._limits)
        return self._cost

    def _search(self, coset: Coset, stop: Stop) -> None:
        if self._can_scan and coset.size > 500:
            _kernels.scan_coset(coset, self._cost, self._offer, stop)
        else:
            _kernels.walk_coset(coset, UNLIMITED, self._cost, self._offer, stop)

    def _reordered(self, order: Array) -> InformationSet:
        coset = self._coset
        basis, pivots = _kernels.howell_form(coset.basis[:, order], coset.modulus, self._limits.stop)
        start = _kernels.reduce(coset.start[order], basis, pivots, coset.modulus)
        return InformationSet(order, Coset(basis, pivots, start, coset.weights[order], coset.modulus))

    def _disjoint_sets(self, random: np.random.Generator, most: float) -> list[InformationSet]:
        weights = self._coset.weights
        is_taken, sets = np.zeros(len(weights), bool), list[InformationSet]()
        while len(sets) < min(most, _MOST_SET_BYTES / self._coset.basis.nbytes) or not sets:
            order = np.lexsort([random.random(len(weights)), -weights.view(np.int64), is_taken])
            each = self._reordered(order)
            pivots = order[each.coset.pivots]
            if is_taken[pivots].any() or (sets and not weights[pivots].any()):
                break
            is_taken[pivots] = weights[pivots] > 0
            sets.append(each)
        return sets

    def _try_light_words(self, by_search: float) -> bool:
        """A word not yet tried costs more than the budget in every set. False when a full search would be quicker."""
        coset, stop, random = self._coset, self._limits.stop, np.random.default_rng(self._limits.seed)
        allowance = by_search / 10 if by_search < _LONGEST_SEARCH else float("inf")
        sets = self._disjoint_sets(random, allowance / 2 / (1e-4 + coset.basis.size * 3e-8))
        spent = improved_at = 0.0
        while (bound := sum(each.budget + 1 for each in sets)) < self._cost:
            self._report(None, bound)
            each = min(sets, key=lambda each: each.tried * each.growth + each.budget)
            if spent + each.tried * each.growth * self._seconds_a_walk > allowance:
                return False
            needed = each.budget + self._cost - bound
            each.budget = min(needed, each.budget + 1 + max(each.budget, 0) // len(coset.basis))
            offer = partial(self._offer_reordered, np.argsort(each.order))
            tried = _kernels.walk_coset(each.coset, each.budget, self._cost, offer, stop)
            each.tried, each.growth = max(tried, 1), max(1.0, tried / each.tried)
            spent += 3e-5 + coset.basis.size * 3e-9 + tried * self._seconds_a_walk
            while improved_at < spent - 0.2 and self._can_scan:
                improved_at += self._improve(random)
        return True

    def _improve(self, random: np.random.Generator) -> float:
        """Scans a random small coset through the best word, and says about how long that took."""
        each = self._reordered(np.argsort(random.random(len(self._word)) * 3 - (self._word > 0)))
        rows, orders = 1, each.coset.orders
        while rows < len(orders) and prod(orders[: rows + 1]) * self._seconds_a_word < 0.01:
            rows += 1
        basis = each.coset.basis[:rows, np.argsort(each.order)]
        near = replace(self._coset, basis=basis, pivots=each.order[each.coset.pivots[:rows]], start=self._word)
        self._search(near, self._limits.stop)
        return 0.01
