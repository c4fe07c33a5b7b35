"""Covers with `Contacts`, such as tilings in which two pieces must touch.

First the cover's own solutions are *sifted*: each is tested for its contacts. That costs little more than the cover
alone if it has few. If it has many, the task becomes tasks of plain covers, which `cases.py` makes.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, compress, count, islice, product
from random import Random
from threading import Lock

import numpy as np

from ...._kernels import Ceiling, Stop, Stopped
from ....model import Array, Model
from ...protocol import Bound, Counted, Emit, Event, Found, Limits, Note, Refuted, Task
from ..family import Family
from . import CoverFamily
from .cases import Cases
from .partition import RunningCount, quickest_exhaustive, run_part
from .searches import PreparedCover, Search

_MOST_SIFTED = 1 << 19  # options, in all the solutions that are tested
_FIRST_TRY = 0.01  # seconds for a case, in the first round of a search for one solution
_FIRST_CASES = 4  # in that round; both double with each round
_BY_CASES = "plain covers, one for each case of the contacts"


class ContactFamily(Family):
    """Covers whose linear rows are `Contacts`."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        cases = Cases(model)
        if task.goal == "count":
            _count(cases, task, limits, emit)
        elif task.goal == "all":
            _list(cases, task, limits, emit)
        elif task.goal == "sample":
            _sample(cases, task, limits, emit)
        else:
            _Finder(model, cases, task, limits, emit).run()

    def breaks_down(self, model: Model, task: Task) -> bool:
        return True

    def can_sample(self, model: Model, task: Task) -> bool:
        return True

    def preload(self, model: Model) -> None:
        CoverFamily().preload(Cases(model).relaxed)


def _sift(
    cases: Cases, task: Task, uses_symmetry: bool, visit: Callable[[list[int], int], None], limits: Limits, emit: Emit
) -> bool:
    """Visits solutions, each with the number that it stands for. Returns whether they were few enough to visit all."""
    if not all(map(len, cases.demands)):
        return True
    uses_costs = task.optimum is not None
    # Only the model's own symmetries are known to preserve the contacts.
    uses_symmetry = uses_symmetry and cases.relaxed.symmetries is not None
    prepared = PreparedCover(cases.relaxed, uses_costs, uses_symmetry, limits.workers, limits.stop)
    if not prepared.starts:
        return True
    ceiling = Ceiling(0 if task.optimum is None else prepared.ceiling_for(task.optimum))
    methods = prepared.exhaustive_methods(not uses_costs, only_counts=False)
    quickest = quickest_exhaustive(prepared, methods, ceiling, not uses_costs, limits.stop)
    emit(Note("method", f"{quickest.method.name}, testing each solution's contacts"))
    weights = dict(prepared.starts)
    lock = Lock()
    sifted = 0

    def found(taken: Array) -> None:
        nonlocal sifted
        chosen = prepared.variables[taken].tolist()
        with lock:
            sifted += len(chosen)
            if sifted > _MOST_SIFTED:
                raise _TooMany
            if cases.accepts(chosen):
                [start] = weights.keys() & taken.tolist() or [-1]
                visit(chosen, weights[start])

    partition = quickest.partition(prepared.starts, 1)
    search = Search(ceiling, found=found)
    try:
        run_part(partition, prepared.starts, search, (0, 1), limits, RunningCount(_ignore), _ignore)
    except _TooMany:
        return False
    return True


class _TooMany(Exception):
    """Ends the sifting of a cover that has too many solutions."""


def _ignore(_: Event) -> None:
    """Drops an event that is about a plain cover, and not about the model."""


def _counted(cover: Model, task: Task, limits: Limits) -> Counted:
    counts: list[Counted] = []

    def listen(event: Event) -> None:
        if isinstance(event, Counted) and event.complete:
            counts.append(event)

    CoverFamily().run(cover, replace(task, goal="count"), limits, listen)
    return counts[-1]


def _count(cases: Cases, task: Task, limits: Limits, emit: Emit) -> None:
    if task.breakdown == "variables":
        _count_by_variable(cases, task, limits, emit)
        return
    by_cost: Counter[int] = Counter()
    costs = cases.relaxed.costs if task.breakdown else None

    def add(chosen: list[int], weight: int) -> None:
        by_cost[0 if costs is None else cases.relaxed.offset + sum(costs[chosen].tolist())] += weight

    try:
        is_complete = _sift(cases, task, True, add, limits, emit)
    finally:
        emit(Counted(by_cost.total(), complete=False))
    if not is_complete:
        emit(Note("method", "all the covers, less those without a contact"))
        by_cost.clear()
        for sign, cover in _signed_covers(cases, cases.relaxed, cases.demands):
            counted = _counted(cover, task, limits)
            for cost, solutions in (counted.by_cost or {0: counted.count}).items():
                by_cost[cost] += sign * solutions
    emit(Counted(by_cost.total(), by_cost=dict(+by_cost) if task.breakdown else None))


def _signed_covers(cases: Cases, cover: Model, demands: list[Array]) -> Iterator[tuple[int, Model]]:
    """By inclusion and exclusion: covers whose solutions, each with its sign, add up to those that meet the demands."""
    for is_broken in product((False, True), repeat=len(demands)):
        steps = np.concatenate([np.zeros(0, np.int64), *compress(demands, is_broken)])
        if term := cases.without_contacts(cover, steps):
            yield (-1) ** sum(is_broken), term


def _count_by_variable(cases: Cases, task: Task, limits: Limits, emit: Emit) -> None:
    options = len(cases.options)
    total = 0
    uses = np.zeros(len(cases.values([])), object)

    def add(chosen: list[int], _: int) -> None:
        nonlocal total
        total += 1
        uses[np.flatnonzero(cases.values(chosen))] += 1

    if not _sift(cases, task, False, add, limits, emit):
        emit(Note("method", _BY_CASES))
        total = 0
        uses[:] = 0
        for sign, cover in _signed_covers(cases, cases.relaxed, cases.demands):
            counted = _counted(cover, task, limits)
            assert counted.by_variable is not None
            total += sign * counted.count
            uses[:options] += sign * np.array(counted.by_variable[:options], object)
        # A helper is 1 where its step is a contact, which meets that step's own demand.
        for own, steps in enumerate(cases.demands):
            others = cases.demands[:own] + cases.demands[own + 1 :]
            for step in steps.tolist():
                for sign, cover in _signed_covers(cases, cases.with_contacts((step,)), others):
                    uses[options + step] += sign * _counted(cover, replace(task, breakdown=None), limits).count
    emit(Counted(total, by_variable=uses.tolist()))


def _list(cases: Cases, task: Task, limits: Limits, emit: Emit) -> None:
    sifted: set[frozenset[int]] = set()
    listed = 0

    def give(chosen: list[int]) -> None:
        nonlocal listed
        listed += 1
        emit(Found(cases.values(chosen)))

    def visit(chosen: list[int], _: int) -> None:
        sifted.add(frozenset(chosen))
        give(chosen)

    def listen(event: Event) -> None:
        if isinstance(event, Found) and frozenset(chosen := cases.chosen(event.values)) not in sifted:
            give(chosen)

    if not _sift(cases, task, task.up_to_symmetry, visit, replace(limits, workers=1), emit):
        emit(Note("method", _BY_CASES))
        for cover in filter(None, map(cases.with_first_contacts, cases.choices())):
            CoverFamily().run(cover, replace(task, up_to_symmetry=False), limits, listen)
    emit(Counted(listed))


def _sample(cases: Cases, task: Task, limits: Limits, emit: Emit) -> None:
    random = Random(limits.seed)
    solutions: list[list[int]] = []
    if _sift(cases, task, False, lambda chosen, _: solutions.append(sorted(chosen)), limits, emit):
        solutions.sort()  # the order of the search depends on timings
        drawn = [random.choice(solutions) for _ in range(task.samples if solutions else 0)]
    else:
        emit(Note("method", _BY_CASES))
        drawn = _draw_by_rejection(cases, task, random, limits)
        if len(drawn) < task.samples:
            drawn += _draw_by_cases(cases, replace(task, samples=task.samples - len(drawn)), random, limits)
    if not drawn:
        emit(Refuted())
    for chosen in drawn:
        limits.stop.check()
        emit(Found(cases.values(chosen)))


def _draw_by_rejection(cases: Cases, task: Task, random: Random, limits: Limits) -> list[list[int]]:
    """The samples of the cover alone that have the contacts. They are fewer than wanted if those are rare."""
    drawn: list[list[int]] = []
    rejected = 0  # options, in all the samples without the contacts

    def listen(event: Event) -> None:
        nonlocal rejected
        if isinstance(event, Found):
            chosen = cases.chosen(event.values)
            if cases.accepts(chosen):
                drawn.append(chosen)
            else:
                rejected += len(chosen) + 1

    batch = 2 * task.samples
    while len(drawn) < task.samples and rejected < _MOST_SIFTED:
        seeded = replace(limits, seed=random.getrandbits(31))
        CoverFamily().run(cases.relaxed, replace(task, samples=batch), seeded, listen)
        batch *= 4
    return drawn[: task.samples]


def _draw_by_cases(cases: Cases, task: Task, random: Random, limits: Limits) -> list[list[int]]:
    """Each sample comes from a case that is drawn in proportion to its solutions."""
    choices = []
    counts = []
    for choice in cases.choices():
        if cover := cases.with_first_contacts(choice):
            choices.append(choice)
            counts.append(_counted(cover, task, limits).count)
    if not any(counts):
        return []
    ends = list(accumulate(counts))
    shares = Counter(bisect_right(ends, random.randrange(ends[-1])) for _ in range(task.samples))
    drawn = []

    def listen(event: Event) -> None:
        if isinstance(event, Found):
            drawn.append(cases.chosen(event.values))

    for index, share in shares.items():
        cover = cases.with_first_contacts(choices[index])
        assert cover is not None
        CoverFamily().run(cover, replace(task, samples=share), replace(limits, seed=random.getrandbits(31)), listen)
    random.shuffle(drawn)
    return drawn


class _Finder:
    """Finds one solution or the cheapest, in rounds of growing length, since any one search may be hopeless.

    A round tries the cover alone, whose bound holds for the model too; then sifting; then some of the cases.
    """

    def __init__(self, model: Model, cases: Cases, task: Task, limits: Limits, emit: Emit) -> None:
        self._model = model
        self._cases = cases
        self._task = task
        self._limits = limits
        self._emit = emit
        self._best: int | None = None
        self._bound = model.least_objective
        self._finish = Stop(parent=limits.stop)
        self._lock = Lock()

    def run(self) -> None:
        try:
            self._search()
        except Stopped:
            self._limits.stop.check()
        if self._best is None:
            self._emit(Refuted())
        elif self._task.goal == "best":
            self._emit(Bound(self._best))

    def _search(self) -> None:
        """Returns when the search is complete, and raises `Stopped` if the task is settled sooner."""
        cases = self._cases
        is_relaxed_solved = False
        may_sift = True
        solved: set[tuple[int, ...]] = set()
        for doublings in count():
            seconds, tried = _FIRST_TRY * 2**doublings, _FIRST_CASES * 2**doublings
            self._emit(Note("method", _BY_CASES))
            is_relaxed_solved = is_relaxed_solved or self._solve(cases.relaxed, seconds * tried)
            if may_sift:
                with suppress(Stopped):
                    limits = replace(self._limits, stop=Stop(seconds * tried, self._finish))
                    if _sift(cases, self._task, True, lambda chosen, _: self._offer(chosen), limits, self._emit):
                        return
                    may_sift = False
                self._finish.check()
            self._emit(Note("method", _BY_CASES))
            waiting = list(islice((choice for choice in cases.choices() if choice not in solved), tried))
            if not waiting:
                return
            solved.update(choice for choice in waiting if self._solve(cases.with_contacts(choice), seconds))

    def _solve(self, cover: Model, seconds: float) -> bool:
        """Searches a plain cover for so long at most. Returns whether it has nothing more to give."""
        stop = Stop(seconds, self._finish)
        is_relaxed = cover is self._cases.relaxed
        is_done = False

        def listen(event: Event) -> None:
            nonlocal is_done
            if isinstance(event, Found):
                chosen = self._cases.chosen(event.values)
                if self._cases.accepts(chosen):
                    self._offer(chosen)
            elif isinstance(event, Refuted) and is_relaxed:
                self._finish.set()
            elif isinstance(event, Bound):
                if is_relaxed and event.value > self._bound:
                    self._bound = event.value
                    self._emit(event)
                if self._best is not None and event.value >= self._best:
                    is_done = True
                    (self._finish if is_relaxed else stop).set()

        with suppress(Stopped):
            CoverFamily().run(cover, self._task, replace(self._limits, stop=stop), listen)
            is_done = True
        self._finish.check()
        return is_done

    def _offer(self, chosen: list[int]) -> None:
        values = self._cases.values(chosen)
        cost = self._model.objective(values)
        with self._lock:
            if self._best is None or (self._task.goal == "best" and cost < self._best):
                self._best = cost
                self._emit(Found(values))
                if self._task.goal == "any" or cost <= self._bound:
                    self._finish.set()
