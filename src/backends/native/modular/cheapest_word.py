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
class InformationSet:
    """The coset with its variables in another order, which gives it other pivots."""

    order: Array
    coset: Coset
    budget: int = -1  # every word whose pivots cost at most this has been tried
    tried: int = 1  # how many words that took,
    growth: float = 1.0  # and how many times more than the time before


class CheapestWord:
    """A search for the cheapest word of one coset. It holds the incumbent, which several threads may improve."""

    def __init__(self, coset: Coset, report: Callable[[Array | None, int], None], limits: Limits, emit: Emit) -> None:
        """`report` gets each better word, or else None and a new lower bound."""
        self._coset = coset
        self._report = report
        self._limits = limits
        self._emit = emit
        self._word = coset.start
        self._cost = coset.cost(coset.start)
        self._lock = Lock()
        fits_32_bits = int(coset.weights.sum()) * coset.modulus < (1 << 31) - 1
        self._can_scan = coset.modulus <= _kernels.MOST_SCANNED_STATES and fits_32_bits
        seconds_per_entry = timings.WALK_NARROW_ENTRY if coset.modulus < 128 else timings.WALK_WIDE_ENTRY
        self._seconds_per_step = timings.WALK_WORD + len(coset.start) * seconds_per_entry  # of a walk
        self._seconds_per_word = (
            timings.COSET_SCAN_WORD * coset.modulus**2 if self._can_scan else self._seconds_per_step
        )

    def _offer(self, word: Array) -> int:
        """Keeps the word if it is the cheapest so far. Returns the cost to beat from now on."""
        cost = self._coset.cost(word)
        with self._lock:
            if cost < self._cost:
                self._word = word
                self._cost = cost
                self._report(word, 0)
        return self._cost

    def find(self) -> int:
        """Searches until the incumbent is proved, and returns its cost."""
        search_seconds = min(self._coset.size, 1 << 200) * self._seconds_per_word
        if search_seconds > _JOB_SECONDS:
            self._emit(Note("method", "information sets"))
            if self._prove_by_sets(search_seconds / 10 if search_seconds < LONGEST_SEARCH else float("inf")):
                return self._cost
        self._emit(Note("method", "scan" if self._can_scan else "enumeration"))
        self._try_all(search_seconds)
        return self._cost

    def _try_all(self, seconds: float) -> None:
        """Tries every word, which is expected to take so many seconds.

        Each job fixes the multiples of the first few rows of the basis, and searches the coset of the others.
        """
        coset = self._coset
        orders = self._coset.orders
        fixed = 0
        while seconds > _JOB_SECONDS and fixed < len(orders) - 1 and prod(orders[: fixed + 1]) <= 1024:
            seconds /= orders[fixed]
            fixed += 1

        def search_under(head: tuple[int, ...], stop: Stop) -> None:
            start = np.array(head, object) @ coset.basis[:fixed].astype(object) + coset.start if head else coset.start
            start = (start % coset.modulus).astype(np.uint64)
            self._search(replace(coset, basis=coset.basis[fixed:], pivots=coset.pivots[fixed:], start=start), stop)

        spread_with_progress(search_under, list(product(*map(range, orders[:fixed]))), self._limits, self._emit)

    def _search(self, coset: Coset, stop: Stop) -> None:
        if self._can_scan and coset.size > 500:  # a smaller coset is walked before a scan is set up
            _kernels.scan_coset(coset, self._cost, self._offer, stop)
        else:
            _kernels.walk_coset(coset, ANY_COST, self._cost, self._offer, stop)

    def _information_set(self, order: Array) -> InformationSet:
        coset = self._coset
        basis, pivots = _kernels.howell_form(coset.basis[:, order], coset.modulus, self._limits.stop)
        start = _kernels.reduce(coset.start[order], basis, pivots, coset.modulus)
        return InformationSet(order, replace(coset.on(order, basis, pivots), start=start))

    def _disjoint_sets(self, random: np.random.Generator, seconds: float) -> list[InformationSet]:
        """At least one information set, and as many as time allows. No variable with a cost is a pivot of two."""
        basis = self._coset.basis
        weights = self._coset.weights
        most = min(seconds / (basis.size * timings.HOWELL_ENTRY), MOST_SET_BYTES / basis.nbytes)
        is_taken = np.zeros(len(weights), bool)
        sets: list[InformationSet] = []
        while len(sets) < most or not sets:
            order = np.lexsort([random.random(len(weights)), -weights.view(np.int64), is_taken])
            info_set = self._information_set(order)  # those not taken come first, and of those the dearest
            pivots = order[info_set.coset.pivots]
            if is_taken[pivots].any() or (sets and not weights[pivots].any()):
                break
            is_taken[pivots] = weights[pivots] > 0
            sets.append(info_set)
        return sets

    def _prove_by_sets(self, seconds: float) -> bool:
        """Raises the sets' budgets for about so long (after Brouwer and Zimmermann). True if that gave a proof."""
        random = np.random.default_rng(self._limits.seed)
        sets = self._disjoint_sets(random, seconds / 2)
        spent = 0.0
        spent_near = 0.0
        # In every set, the pivots of a word not yet tried cost more than the budget. The sets are disjoint and no
        # cost is negative, so the word costs at least the sum.
        while (bound := sum(info_set.budget + 1 for info_set in sets)) < self._cost:
            self._report(None, bound)
            info_set = min(sets, key=lambda info_set: info_set.tried * info_set.growth + info_set.budget)
            if spent + info_set.tried * info_set.growth * self._seconds_per_step > seconds:
                return False
            spent += self._raise_budget(info_set, self._cost - bound)
            # Once the proof has taken 0.2 s, as much time again goes to looking for better words.
            while spent_near < spent - 0.2 and self._can_scan:
                self._search_near_best(random)
                spent_near += _NEAR_SECONDS
        return True

    def _raise_budget(self, info_set: InformationSet, gap: int) -> float:
        """Raises the set's budget and tries the words within it. Returns about the seconds that it took.

        The step is no more than the gap between the bound and the incumbent.
        """
        info_set.budget += min(gap, 1 + max(info_set.budget, 0) // len(self._coset.basis))
        back = np.argsort(info_set.order)
        stop = self._limits.stop
        tried = _kernels.walk_coset(
            info_set.coset, info_set.budget, self._cost, lambda word: self._offer(word[back]), stop
        )
        info_set.tried, info_set.growth = max(tried, 1), max(1.0, tried / info_set.tried)
        return timings.WALK_CALL + tried * self._seconds_per_step

    def _search_near_best(self, random: np.random.Generator) -> None:
        """Searches a random small coset through the best word. This proves nothing."""
        info_set = self._information_set(np.argsort(random.random(len(self._word)) * 3 - (self._word > 0)))
        rows = 1
        orders = info_set.coset.orders
        while rows < len(orders) and prod(orders[: rows + 1]) * self._seconds_per_word < _NEAR_SECONDS:
            rows += 1
        basis = info_set.coset.basis[:rows, np.argsort(info_set.order)]
        near = replace(self._coset, basis=basis, pivots=info_set.order[info_set.coset.pivots[:rows]], start=self._word)
        self._search(near, self._limits.stop)
