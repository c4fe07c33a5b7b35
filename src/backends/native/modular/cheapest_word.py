"""The cheapest word of a coset modulo k: by information sets if it is cheap, or else by trying them all.

A word here is a vector of the coset, as in `Coset`. Its entries at the pivots decide it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import product
from math import prod
from threading import Lock

import numpy as np

from .... import _kernels
from ...._kernels import Stop
from ....algebra.modular import Coset
from ....model import Array
from ...protocol import Emit, Limits, Note
from .. import timings
from ..searching import LONGEST_SEARCH, MOST_SET_BYTES, spread_with_progress

ANY_COST = 1 << 127  # a limit or a budget that no word exceeds
_JOB_SECONDS = 0.02  # a search that takes no longer is simply run
_NEAR_SECONDS = 0.01  # for one look around the best word


@dataclass
class Reordering:
    """The coset with its variables in another order, which gives it other pivots: an information set."""

    order: Array
    coset: Coset
    budget: int = -1  # every word whose pivots cost at most this has been tried
    tried: int = 1  # how many words that took,
    growth: float = 1.0  # and how many times more than the time before


class CheapestWord:
    def __init__(self, coset: Coset, report: Callable[[Array | None, int], None], limits: Limits, emit: Emit) -> None:
        """`report` gets each better word, or else None and a new lower bound."""
        self._coset, self._report, self._limits, self._emit = coset, report, limits, emit
        self._word, self._cost, self._lock = coset.start, coset.cost(coset.start), Lock()
        fits_32_bits = int(coset.weights.sum()) * coset.modulus < (1 << 31) - 1
        self._can_scan = coset.modulus <= _kernels.MOST_SCANNED_STATES and fits_32_bits
        an_entry = timings.WALK_NARROW_ENTRY if coset.modulus < 128 else timings.WALK_WIDE_ENTRY
        self._seconds_a_step = timings.WALK_WORD + len(coset.start) * an_entry  # of a walk
        self._seconds_a_word = timings.COSET_SCAN_WORD * coset.modulus**2 if self._can_scan else self._seconds_a_step

    def _offer(self, word: Array) -> int:
        """Gives the cost to beat from now on."""
        cost = self._coset.cost(word)
        with self._lock:
            if cost < self._cost:
                self._word, self._cost = word, cost
                self._report(word, 0)
        return self._cost

    def find(self) -> int:
        """The least cost."""
        by_search = min(self._coset.size, 1 << 200) * self._seconds_a_word
        if by_search > _JOB_SECONDS:
            self._emit(Note("method", "information sets"))
            if self._prove_by_sets(by_search / 10 if by_search < LONGEST_SEARCH else float("inf")):
                return self._cost
        self._emit(Note("method", "scan" if self._can_scan else "enumeration"))
        self._try_all(by_search)
        return self._cost

    def _try_all(self, seconds: float) -> None:
        """Each job fixes the multiples of the first few rows of the basis, and searches the coset of the others."""
        coset, orders, fixed = self._coset, self._coset.orders, 0
        while seconds > _JOB_SECONDS and fixed < len(orders) - 1 and prod(orders[: fixed + 1]) <= 1024:
            seconds /= orders[fixed]
            fixed += 1

        def search_under(head: tuple[int, ...], stop: Stop) -> None:
            start = np.array(head, object) @ coset.basis[:fixed].astype(object) + coset.start if head else coset.start
            start = (start % coset.modulus).astype(np.uint64)
            self._search(replace(coset, basis=coset.basis[fixed:], pivots=coset.pivots[fixed:], start=start), stop)

        spread_with_progress(search_under, list(product(*map(range, orders[:fixed]))), self._limits, self._emit)

    def _search(self, coset: Coset, stop: Stop) -> None:
        if self._can_scan and coset.size > 500:
            _kernels.scan_coset(coset, self._cost, self._offer, stop)
        else:
            _kernels.walk_coset(coset, ANY_COST, self._cost, self._offer, stop)

    def _reordered(self, order: Array) -> Reordering:
        coset = self._coset
        basis, pivots = _kernels.howell_form(coset.basis[:, order], coset.modulus, self._limits.stop)
        start = _kernels.reduce(coset.start[order], basis, pivots, coset.modulus)
        return Reordering(order, replace(coset.on(order, basis, pivots), start=start))

    def _disjoint_sets(self, random: np.random.Generator, seconds: float) -> list[Reordering]:
        """At least one. No variable that costs anything is a pivot of two."""
        basis, weights = self._coset.basis, self._coset.weights
        most = min(seconds / (timings.HOWELL_CALL + basis.size * timings.HOWELL_ENTRY), MOST_SET_BYTES / basis.nbytes)
        is_taken, sets = np.zeros(len(weights), bool), list[Reordering]()
        while len(sets) < most or not sets:
            order = np.lexsort([random.random(len(weights)), -weights.view(np.int64), is_taken])
            each = self._reordered(order)  # those not taken come first, and of those the dearest
            pivots = order[each.coset.pivots]
            if is_taken[pivots].any() or (sets and not weights[pivots].any()):
                break
            is_taken[pivots] = weights[pivots] > 0
            sets.append(each)
        return sets

    def _prove_by_sets(self, seconds: float) -> bool:
        """Whether that proved the best word within about so many seconds."""
        random = np.random.default_rng(self._limits.seed)
        sets, spent, spent_near = self._disjoint_sets(random, seconds / 2), 0.0, 0.0
        # In every set, the pivots of a word not yet tried cost more than the budget. The sets are disjoint and no
        # cost is negative, so the word costs at least the sum.
        while (bound := sum(each.budget + 1 for each in sets)) < self._cost:
            self._report(None, bound)
            each = min(sets, key=lambda each: each.tried * each.growth + each.budget)
            if spent + each.tried * each.growth * self._seconds_a_step > seconds:
                return False
            spent += self._raise_budget(each, self._cost - bound)
            while spent_near < spent - 0.2 and self._can_scan:
                self._search_near_best(random)
                spent_near += _NEAR_SECONDS
        return True

    def _raise_budget(self, each: Reordering, gap: int) -> float:
        """By no more than the gap between the bound and the best cost. Gives about the seconds that it took."""
        each.budget += min(gap, 1 + max(each.budget, 0) // len(self._coset.basis))
        back, stop = np.argsort(each.order), self._limits.stop
        tried = _kernels.walk_coset(each.coset, each.budget, self._cost, lambda word: self._offer(word[back]), stop)
        each.tried, each.growth = max(tried, 1), max(1.0, tried / each.tried)
        return timings.WALK_CALL + self._coset.basis.size * timings.WALK_BASIS_ENTRY + tried * self._seconds_a_step

    def _search_near_best(self, random: np.random.Generator) -> None:
        """Searches a random small coset through the best word. This proves nothing."""
        each = self._reordered(np.argsort(random.random(len(self._word)) * 3 - (self._word > 0)))
        rows, orders = 1, each.coset.orders
        while rows < len(orders) and prod(orders[: rows + 1]) * self._seconds_a_word < _NEAR_SECONDS:
            rows += 1
        basis = each.coset.basis[:rows, np.argsort(each.order)]
        near = replace(self._coset, basis=basis, pivots=each.order[each.coset.pivots[:rows]], start=self._word)
        self._search(near, self._limits.stop)
