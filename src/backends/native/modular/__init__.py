"""Equations modulo k: one solution by elimination, and the rest as a coset of the whole kernel."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from .... import _kernels, algebra
from ...._kernels import Stop
from ....algebra import bits
from ....algebra.modular import Coset
from ....model import Array, Model
from ...protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task
from ..distributions import convolved
from ..family import SMALL_SYSTEM, Family, preload_set_routines
from . import statistics
from .cheapest_word import ANY_COST, CheapestWord


class ModularFamily(Family):
    """Equations modulo k."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        assert model.equations is not None
        assert model.costs is not None
        stop = limits.stop
        modulus = model.equations.modulus
        lists_all = task.goal in ("count", "all")
        system = algebra.modular_system(model.equations.matrix, modulus, stop)
        start = system.solve(model.equations.sides, stop)
        emit(Note("nullity", system.nullity))
        if start is None:
            emit(Counted(0) if lists_all else Refuted())
            return
        if task.goal == "count" and task.optimum is None and task.breakdown is None:
            emit(Counted(system.kernel_size))
            return
        if task.goal in ("any", "best"):
            emit(Found(start))
        if task.goal == "any" and system.nullity:
            return
        weights = (model.costs if model.charges is None else model.charges).astype(np.uint64)
        whole = Coset(*system.kernel(stop), start.view(np.uint64), weights, modulus, model.charges is not None)
        if task.goal == "sample":
            for word in statistics.samples(whole, task.samples, limits.seed, stop):
                emit(Found(word))
        elif task.breakdown == "variables":
            emit(Counted(whole.size, by_variable=statistics.frequencies(whole)))
        elif task.breakdown == "cost" and task.optimum is None:
            emit(Counted(whole.size, by_cost=_by_cost(whole, model.offset, stop)))
        elif lists_all and task.optimum is None:
            emit(Counted(_walk(whole, ANY_COST, lambda word: emit(Found(word.view(np.int64))), stop)))
        elif not lists_all:
            _minimize(model, whole, limits, emit, emit)
        elif task.goal == "count":
            parts = _minimize(model, whole, limits, emit, lambda _: None)
            count = prod(_count(part.coset, part.least + 1, stop) for part in parts)
            assert task.optimum is not None
            emit(Counted(count, by_cost={task.optimum: count} if task.breakdown else None))
        else:
            _list_cheapest(start, _minimize(model, whole, limits, emit, lambda _: None), stop, emit)

    def breaks_down(self, model: Model, task: Task) -> bool:
        if task.breakdown == "variables":
            return task.optimum is None
        return task.optimum is not None or statistics.has_few_costs(model)

    def can_sample(self, model: Model, task: Task) -> bool:
        return task.optimum is None

    def preload(self, model: Model) -> None:
        if model.variables > SMALL_SYSTEM:
            preload_set_routines()
            import numpy.random  # noqa: F401


class _Part(NamedTuple):
    """Variables that move independently of all others, and the coset of their values."""

    variables: Array
    coset: Coset
    least: int  # the cost of its cheapest word


def _minimize(model: Model, whole: Coset, limits: Limits, emit: Emit, emit_answer: Emit) -> list[_Part]:
    """Finds the cheapest word of each independent part in turn.

    `emit_answer` gets the better solutions and the bounds, and `emit` the notes and the progress.
    """
    values = whole.start.view(np.int64).copy()
    parts = list(_independent_parts(whole))
    done: list[_Part] = []
    fixed = np.ones(len(values), bool)
    for variables, _ in parts:
        fixed[variables] = False
    bound = model.objective(values * fixed)

    def report(variables: Array, bound_of_the_rest: int, word: Array | None, least: int) -> None:
        if word is None:
            emit_answer(Bound(bound_of_the_rest + least))
        else:
            values[variables] = word
            emit_answer(Found(values.copy()))

    for variables, coset in parts:
        least = CheapestWord(coset, partial(report, variables, bound), limits, emit).find()
        done.append(_Part(variables, coset, least))
        bound += least
    emit_answer(Bound(bound))
    return done


def _list_cheapest(start: Array, parts: list[_Part], stop: Stop, emit: Emit) -> None:
    """Emits every combination of one cheapest word from each part."""
    values = start.copy()
    choices = [list[Array]() for _ in parts]
    for part, words in zip(parts, choices, strict=True):
        _walk(part.coset, part.least + 1, words.append, stop)
    for choice in product(*choices):
        stop.check()
        for part, word in zip(parts, choice, strict=True):
            values[part.variables] = word
        emit(Found(values.copy()))
    emit(Counted(prod(map(len, choices))))


def _count(coset: Coset, limit: int, stop: Stop) -> int:
    """How many words cost less than the limit. Those that differ only where nothing costs are counted together."""
    punctured = _punctured(coset, stop)
    return _walk(punctured, limit, lambda _: None, stop) * (coset.size // punctured.size)


def _by_cost(whole: Coset, offset: int, stop: Stop) -> dict[int, int]:
    """The distribution of the costs is the convolution of those of the independent parts."""
    punctured = _punctured(whole, stop)
    fixed_cost = punctured.cost(punctured.start * ~punctured.basis.any(axis=0))
    counts = Counter({offset + fixed_cost: whole.size // punctured.size})
    for _, part in _independent_parts(punctured):
        counts = convolved(counts, statistics.by_cost(part, stop), stop)
    return counts


def _punctured(coset: Coset, stop: Stop) -> Coset:
    """The coset without the variables that cost nothing."""
    costly = coset.weights > 0
    basis, pivots = _kernels.howell_form(coset.basis[:, costly], coset.modulus, stop)
    return coset.on(costly, basis, pivots)


def _walk(coset: Coset, limit: int, visit: Callable[[Array], None], stop: Stop) -> int:
    """Visits and counts the words that cost less than the limit."""
    count = 0

    def found(word: Array) -> int:
        nonlocal count
        count += 1
        stop.check()
        visit(word)
        return limit

    _kernels.walk_coset(coset, ANY_COST, limit, found, stop)
    return count


def _independent_parts(whole: Coset) -> Iterator[tuple[Array, Coset]]:
    """Sets of variables that move together and with no others, the smallest first."""
    supports = bits.overlapping([bits.to_int(row) for row in bits.pack(whole.basis != 0)])
    for _, rows in sorted(supports, key=lambda part: len(part[1])):
        variables = np.flatnonzero(whole.basis[rows].any(axis=0))
        pivots = np.searchsorted(variables, whole.pivots[rows])
        basis = whole.basis[rows][:, variables]
        yield variables, whole.on(variables, basis, pivots)
