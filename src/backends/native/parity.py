"""Parity systems: one solution by elimination, and the rest as that one plus the null space."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import chain, product
from math import prod
from operator import xor

import numpy as np

from ... import _kernels, algebra
from ..._kernels import Stop
from ...algebra import bits
from ...core.errors import BackendError
from ...model import Array, Model, Stencil, digest_of
from ..protocol import Bound, Counted, Emit, Found, Limits, Note, Refuted, Task
from .code import LOWEST, ORIGIN, Code, Leader, restricted, systematic

_SCANNED_AT_ONCE = 20  # a nullity for which merging terms and splitting the code do not pay
_SPLIT_RANKS = range(32, 56)


class Solutions:
    """All the solutions, as independent codes and some free directions that change no cost."""

    def __init__(self, model: Model, start: Array, columns: Array, nullity: int, stop: Stop) -> None:
        assert model.costs is not None
        self._start, self._columns, self._start_cost = start, columns, model.objective(start)
        moving = np.flatnonzero(columns.any(axis=1))
        firsts, classes = bits.distinct_rows(columns[moving])
        weights = np.zeros(len(firsts), np.int64)
        np.add.at(weights, classes, np.where(start[moving], -model.costs[moving], model.costs[moving]))
        labels = None
        if model.hints.groups is not None:  # a term in several groups may count in any; this choice is symmetric
            labels = np.zeros(len(firsts), np.uint8)
            np.maximum.at(labels, classes, model.hints.groups[moving] << 6 | model.hints.groups[moving] >> 2)
            labels = (labels >> 6 | labels << 2)[weights != 0]
        mirrors = restricted(_mirrors(model, moving, firsts, classes) if nullity > 48 else None, weights.nonzero()[0])
        terms, weights = moving[firsts[weights != 0]], weights[weights != 0]

        # The unit vectors ride along, to show what each vector of the new basis is in the old.
        units = np.zeros((nullity, columns.shape[1]), np.uint64)
        units[np.arange(nullity), np.arange(nullity) // 64] = np.uint64(1) << np.arange(nullity, dtype=np.uint64) % 64
        both, pivots = systematic(np.concatenate([columns[terms], units]), np.arange(len(terms)), stop)
        self._old_basis = [bits.to_int(row) for row in _kernels.transpose(both[len(terms) :], nullity)]
        rank = int((pivots < len(terms)).sum())
        self.free = self._old_basis[rank:]
        rows = _kernels.transpose(both[: len(terms)], rank)
        self.codes: list[Code] = []
        self._bits: list[list[int]] = []
        for support, members in sorted(bits.overlapping(list(map(bits.to_int, rows))), key=lambda part: len(part[1])):
            stop.check()
            own = np.flatnonzero(bits.unpack(bits.to_words(support, rows.shape[1]), len(terms)))
            groups = None if labels is None else labels[own]
            columns = _kernels.transpose(rows[members], len(terms))[own]
            own_pivots = np.searchsorted(own, pivots[members])
            self.codes.append(Code(columns, own_pivots, weights[own], groups, restricted(mirrors, own)))
            self._bits.append(members)
        self._start_score = sum(int(code.weights.sum()) for code in self.codes)

    def cost(self, score: int) -> int:
        """The least cost of a solution whose codes score at most this together."""
        return self._start_cost - (score - self._start_score) // 2

    def direction(self, index: int, z: int) -> int:
        """A word of one of the codes, in the null basis."""
        total = 0
        for place, member in enumerate(self._bits[index]):
            total ^= self._old_basis[member] * (z >> place & 1)
        return total

    def values(self, direction: int) -> Array:
        return self._start ^ bits.dots(self._columns, direction)


def _mirrors(model: Model, moving: Array, firsts: Array, classes: Array) -> Array | None:
    """What the reflections and rotations of a whole grid do to the classes of equal columns, if they keep them."""
    matrix = model.equations and model.equations.matrix
    if not isinstance(matrix, Stencil) or matrix.has_variable is not None or matrix.shared:
        return None
    class_of = np.full(model.variables, -1)
    class_of[moving] = classes
    grid = class_of.reshape(matrix.shape)
    views = [side[::down, ::right] for side in (grid, grid.T) for down in (1, -1) for right in (1, -1)]
    moved = [view.ravel() for view in views if view.shape == grid.shape]
    images = [(view[moving[firsts]], view) for view in moved]
    return np.array([image for image, view in images if (np.append(image, -1)[class_of] == view).all()])


def run(model: Model, task: Task, limits: Limits, emit: Emit) -> None:
    assert model.equations is not None
    assert model.costs is not None
    stop, lists_all = limits.stop, task.goal in ("count", "all")
    system = algebra.parity_system(model.equations.matrix, stop)
    start = system.solve(model.equations.sides, stop)
    emit(Note("nullity", nullity := system.nullity))
    if start is None:
        emit(Counted(0) if lists_all else Refuted())
    elif task.goal == "count" and task.optimum is None:
        emit(Counted(system.kernel_size))
    elif lists_all:
        _list(model, task, start, system.null_columns(stop), nullity, limits, emit)
    elif task.goal == "any" or not nullity:
        emit(Found(start))
        if not nullity:
            emit(Bound(model.objective(start)))
    elif nullity <= _SCANNED_AT_ONCE and model.variables < 1 << 14:
        columns = system.null_columns(stop)[:, 0]
        z, _ = _kernels.scan(columns, np.where(start, -model.costs, model.costs), nullity, ORIGIN, LOWEST, 1, stop)
        emit(Found(best := start ^ np.bitwise_count(columns & z) & 1))
        emit(Bound(model.objective(best)))
    else:
        emit(Found(start))
        _minimize(Solutions(model, start, system.null_columns(stop), nullity, stop), task, limits, emit)


def _minimize(solutions: Solutions, task: Task, limits: Limits, emit: Emit) -> None:
    from . import best_word

    directions, leaders = [0] * len(solutions.codes), list[Leader]()
    current, caps, is_quiet = 0, 0, True

    def report(has_improved: bool) -> None:
        leader = leaders[current]
        if has_improved:
            directions[current] = solutions.direction(current, leader.code.z_of(leader.word))
        if has_improved and not is_quiet:
            emit(Found(solutions.values(reduce(xor, directions, 0))))
        if not is_quiet and task.part is None:
            emit(Bound(solutions.cost(caps + max(leader.cap, leader.score))))

    leaders += (Leader(code, report) for code in solutions.codes)
    caps = sum(leader.cap for leader in leaders)
    for current, leader in enumerate(leaders):  # noqa: B007
        caps -= leader.cap
        if is_quiet and leader.code.rank > best_word.PLAINLY_SCANNED:  # small codes are many, and come first
            is_quiet = False
            report(True)
        if task.part and leader is leaders[-1]:
            if task.cut != _cut(leader.code):
                raise BackendError("a part would cut the scan differently from the others; do all run the same Xomino?")
            best_word.scan(leader, limits, emit, task.part)
        else:
            best_word.find(leader, limits, emit)
        caps += leader.score
    emit(Found(solutions.values(reduce(xor, directions, 0))))
    emit(Bound(solutions.cost(caps)))


def _list(model: Model, task: Task, start: Array, columns: Array, nullity: int, limits: Limits, emit: Emit) -> None:
    choices, free = list[list[int]](), [1 << place for place in range(nullity)]
    if task.optimum is not None and nullity:
        solutions = Solutions(model, start, columns, nullity, limits.stop)
        if task.goal == "count":
            emit(Counted(prod(_count_best_words(code, limits) for code in solutions.codes) << len(solutions.free)))
            return
        choices = [
            [solutions.direction(i, z) for z in _best_words(code, limits)] for i, code in enumerate(solutions.codes)
        ]
        free = solutions.free
    for directions in product(*choices) if task.goal == "all" else ():
        direction = reduce(xor, directions, 0)
        for change in chain([0], _gray_walk(free)):
            limits.stop.check()
            direction ^= change
            emit(Found(start ^ bits.dots(columns, direction)))
    emit(Counted(prod(map(len, choices)) << len(free)))


def _gray_walk(directions: list[int]) -> Iterator[int]:
    return (directions[(step & -step).bit_length() - 1] for step in range(1, 1 << len(directions)))


def _count_best_words(code: Code, limits: Limits) -> int:
    from . import best_word, group_lists, trellis

    by_scan = group_lists.seconds_to_scan(code.rank, len(code.weights))
    if code.rank > best_word.PLAINLY_SCANNED and 3 * trellis.seconds_for(code, limits.stop) < by_scan:
        return trellis.count_best_words(code, limits.stop)
    return len(_best_words(code, limits))


def _best_words(code: Code, limits: Limits) -> list[int]:
    from . import best_word

    leader = Leader(code, lambda _: None)
    best_word.find(leader, limits, lambda _: None)
    inner, words = min(code.rank, 24), list[int]()
    for high in range(1 << code.rank - inner):
        words += code.scan(high << inner, 0, inner, leader.score, 1 << inner, limits.stop)
        if len(words) > 1 << 24:
            raise MemoryError
    return words


def split(model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
    """Only a full scan is split; the other methods gain more from working together."""
    from . import trellis
    from .low_rank_groups import groups_of

    assert model.equations is not None
    stop = limits.stop
    system = algebra.parity_system(model.equations.matrix, stop)
    start = system.solve(model.equations.sides, stop)
    if task.goal != "best" or start is None or system.nullity < _SPLIT_RANKS.start:
        return [task]
    codes = Solutions(model, start, system.null_columns(stop), system.nullity, stop).codes
    if (
        not codes
        or codes[-1].rank not in _SPLIT_RANKS
        or groups_of(codes[-1], limits)
        or trellis.seconds_for(codes[-1], stop) < 60
    ):
        return [task]
    parts = 1 << parts.bit_length() - 1
    return [replace(task, part=(index, parts), cut=_cut(codes[-1])) for index in range(parts)]


def _cut(code: Code) -> str:
    """A part is the words with given highest bits, which means the same only in the same basis."""
    return f"highest bits of {digest_of([code.columns, code.weights])[:16]}"
