"""What a count can tell beyond its total: the solutions by cost, the frequency of each option, and random solutions.

All three come from the frontier's states where those merge, and otherwise from a search that meets each solution.
Either way only one placement of the anchor from each orbit is tried, and the symmetries then restore the rest.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from contextlib import suppress
from math import gcd
from random import Random

import numpy as np

from ....model import Array, Model
from ....transforms.symmetry import option_images
from ...protocol import Counted, Emit, Found, Limits, Note, Refuted, Task
from . import transfer
from .counting import Planner
from .digits import from_digits, to_digits
from .partition import quickest_exhaustive
from .searches import Search

_MOST_EXPONENT = 256  # of one option; a polynomial with wider steps would be mostly zeros
_MOST_VISITED = 10**9  # solutions, beyond which a search that meets each is no way out


def by_cost(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    assert model.costs is not None
    planner = Planner(model, task.optimum, limits)
    if task.optimum is not None:
        total = planner.count(emit)
        emit(Counted(total, by_cost={task.optimum: total}))
        return
    prepared = planner.prepared
    costs = model.costs[prepared.variables]
    counts: Counter[int] = Counter()
    polynomial = _as_exponents(model, prepared.variables) if planner.prefers_frontier() else None
    if polynomial:
        exponents, cost_of = polynomial
        by_exponent = transfer.count_by_exponent(prepared, exponents, limits, emit)
        counts.update({cost_of(exponent): count for exponent, count in enumerate(by_exponent) if count})
    else:

        def add(chosen: Array, weight: int) -> None:
            counts[model.offset + sum(costs[chosen].tolist())] += weight

        _visit_each(planner, add, limits, emit)
    emit(Counted(counts.total(), by_cost=dict(counts)))


def _as_exponents(model: Model, variables: Array) -> tuple[Array, Callable[[int], int]] | None:
    """Small exponents from 0 up for these options, and the cost of a solution whose exponents add up to a number.

    Every solution covers each cell once, so charging each cell the same price changes all solutions' costs alike.
    """
    assert model.cover is not None
    assert model.costs is not None
    cells = model.hints.cells
    options = model.cover.options.select(variables)
    costs = model.costs[variables].tolist()
    sizes = options.sums(options.columns < cells).tolist()
    if not costs:
        return None
    prices = [(0, 1)]  # as fractions
    if cells:
        prices.append(min(zip(costs, sizes, strict=True), key=lambda option: option[0] / option[1]))
    for numerator, denominator in prices:
        excesses = [cost * denominator - size * numerator for cost, size in zip(costs, sizes, strict=True)]
        unit = gcd(*excesses) or 1
        if min(excesses) >= 0 and max(excesses) <= _MOST_EXPONENT * unit:
            break
    else:
        return None
    exponents = np.array([excess // unit for excess in excesses], np.uint32)
    return exponents, lambda exponent: model.offset + (exponent * unit + cells * numerator) // denominator


def frequencies(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    planner = Planner(model, task.optimum, limits, discovers_symmetry=False)
    total = planner.count(emit)
    prepared = planner.prepared
    uses = np.zeros(len(prepared.variables), object)
    walked = _walk_diagram(planner, total, [], limits, emit)
    if walked:
        uses[:] = list(map(from_digits, walked[0].reshape(len(uses), -1)))
    elif total:

        def add(chosen: Array, weight: int) -> None:
            uses[chosen] += weight

        _visit_each(planner, add, limits, emit)
    by_variable = np.zeros(model.variables, object)
    images = _images(model, planner)
    for image in images:
        by_variable[image[prepared.variables]] += uses
    emit(Counted(total, by_variable=(by_variable // len(images)).tolist()))


def sample(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    """Looks up the solutions of random ranks, so they are as uniform as the ranks are."""
    planner = Planner(model, task.optimum, limits, discovers_symmetry=False)
    total = planner.count(lambda _: None)
    if not total:
        emit(Refuted())
        return
    random = Random(limits.seed)
    ranks = [random.randrange(total) for _ in range(task.samples)]
    walked = _walk_diagram(planner, total, ranks, limits, emit)
    solutions = walked[1] if walked else _look_up_by_search(planner, ranks, limits, emit)
    images = _images(model, planner)[:, planner.prepared.variables]
    for chosen in solutions:
        limits.stop.check()
        values = np.zeros(model.variables, np.uint8)
        values[random.choice(images)[chosen]] = 1
        emit(Found(values))


def _images(model: Model, planner: Planner) -> Array:
    """The image of each variable, under each of the symmetries that the planner's starts leave out."""
    assert model.cover is not None
    if not planner.prepared.is_anchored:
        return np.arange(model.variables)[None]
    assert model.symmetries is not None
    options = model.cover.options.only(np.arange(model.symmetries.shape[1]))
    return np.array([option_images(options, symmetry) for symmetry in model.symmetries])


def _walk_diagram(
    planner: Planner, total: int, ranks: list[int], limits: Limits, emit: Emit
) -> tuple[Array, list[list[int]]] | None:
    """The solutions of these ranks, or with no ranks the digits of the frequencies. None if a search must serve."""
    prepared = planner.prepared
    if not total or prepared.first_cell is None or not planner.prefers_frontier():
        return None
    emit(Note("method", "paths through the frontier's states"))
    rank_digits = to_digits(ranks, total.bit_length() // 64 + 1)
    most_bytes = transfer.usable_bytes(limits)
    try:
        return prepared.first_cell.walk_diagram(prepared.starts, not ranks, rank_digits, most_bytes, limits.stop)
    except MemoryError:
        if total > _MOST_VISITED:
            raise
        return None


def _look_up_by_search(planner: Planner, ranks: list[int], limits: Limits, emit: Emit) -> list[list[int]]:
    waiting = deque(sorted(range(len(ranks)), key=ranks.__getitem__))
    solutions: list[list[int]] = [[] for _ in ranks]
    passed = 0

    def take(chosen: Array, weight: int) -> None:
        nonlocal passed
        passed += weight
        while waiting and ranks[waiting[0]] < passed:
            solutions[waiting.popleft()] = chosen.tolist()
        if not waiting:
            raise _HasEnough

    with suppress(_HasEnough):
        _visit_each(planner, take, limits, emit)
    return solutions


class _HasEnough(Exception):
    """Ends a search early."""


def _visit_each(planner: Planner, visit: Callable[[Array, int], None], limits: Limits, emit: Emit) -> None:
    """Gives each solution that holds a start, with the number of solutions that it stands for."""
    prepared = planner.prepared
    methods = prepared.exhaustive_methods(planner.ignores_costs, only_counts=False)
    method = quickest_exhaustive(prepared, methods, planner.ceiling, planner.ignores_costs, limits.stop).method
    emit(Note("method", method.name))
    for option, weight in prepared.starts:

        def found(chosen: Array, weight: int = weight) -> None:
            visit(chosen, weight)

        if not method.run(Search(planner.ceiling, option, found=found), limits.stop).is_complete:
            limits.stop.check()
