"""The cheapest solutions of a parity system. A solution is one of them when its word in every code is a best one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import product
from math import prod
from operator import xor

from ....algebra import ParitySystem, parity_system
from ....core.errors import BackendError
from ....model import Array, Model, digest_of
from ...protocol import Bound, Emit, Found, Limits, Task
from . import best_word, trellis
from .code import Code, Incumbent
from .group_lists import seconds_to_scan
from .low_rank_groups import groups_of
from .solutions import Solutions

_SPLIT_RANKS = range(32, 56)  # a smaller code is scanned at once, and a scan of a larger one would never end


def minimize(model: Model, system: ParitySystem, start: Array, task: Task, limits: Limits, emit: Emit) -> None:
    """Finds the best word of each code in turn, and emits the better solutions and the bounds on the way."""
    solutions = Solutions(model, system, start, limits.stop)
    settled = 0  # the direction of the best words of the codes that are done
    # The most that all codes but the current one can score: their best score if done, or else their total weight.
    others = sum(code.total_weight for code in solutions.codes)

    def direction() -> int:
        return settled ^ solutions.direction(index, code.z_of(incumbent.word))

    def report(has_improved: bool) -> None:
        if code.rank <= best_word.ALWAYS_SCANNED_RANK:  # such codes may be many, and each is soon done
            return
        if has_improved:
            emit(Found(solutions.values(direction())))
        if task.part is None:
            emit(Bound(solutions.cost(others + max(incumbent.upper_bound, incumbent.score))))

    for index, code in enumerate(solutions.codes):  # noqa: B007
        others -= code.total_weight
        incumbent = Incumbent(code, report)
        report(True)
        if task.part is None or code is not solutions.codes[-1]:
            best_word.find(incumbent, limits, emit)
        elif task.partition == _partition_key(code):
            best_word.scan(incumbent, limits, emit, task.part)
        else:
            raise BackendError("a part would split the scan differently from the others; do all run the same Xomino?")
        settled = direction()
        others = others + incumbent.score
    emit(Found(solutions.values(settled)))
    emit(Bound(solutions.cost(others)))


def count(model: Model, system: ParitySystem, start: Array, limits: Limits) -> int:
    """The number of cheapest solutions."""
    solutions = Solutions(model, system, start, limits.stop)
    return prod(_count_best_words(code, limits) for code in solutions.codes) << len(solutions.free)


def directions(model: Model, system: ParitySystem, start: Array, limits: Limits) -> tuple[Iterator[int], list[int]]:
    """The cheapest solutions: a direction for each choice of best words, and the free directions to add to each."""
    solutions = Solutions(model, system, start, limits.stop)
    choices = [[solutions.direction(i, z) for z in _best_words(code, limits)] for i, code in enumerate(solutions.codes)]
    return (reduce(xor, choice, 0) for choice in product(*choices)), solutions.free


def _count_best_words(code: Code, limits: Limits) -> int:
    scan_seconds = seconds_to_scan(code.rank, len(code.weights))
    if code.rank > best_word.ALWAYS_SCANNED_RANK and 3 * trellis.seconds_for(code, limits.stop) < scan_seconds:
        return trellis.count_best_words(code, limits.stop)
    return len(_best_words(code, limits))


def _best_words(code: Code, limits: Limits) -> list[int]:
    """The coordinates of all the best words: first the best score is proved, and then a scan collects them."""
    incumbent = Incumbent(code)
    best_word.find(incumbent, limits, lambda _: None)
    low_bits = min(code.rank, 24)
    words: list[int] = []
    for high in range(1 << (code.rank - low_bits)):
        words += code.scan(high << low_bits, 0, low_bits, incumbent.score, 1 << low_bits, limits.stop)
        if len(words) > 1 << 24:
            raise MemoryError
    return words


def split(model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
    """Splits the search for the cheapest solution into tasks that can run apart.

    Only a full scan of the largest code is split; the other methods gain more from sharing an incumbent.
    """
    assert model.equations is not None
    system = parity_system(model.equations.matrix, limits.stop)
    start = system.solve(model.equations.sides, limits.stop)
    if start is None or system.nullity < _SPLIT_RANKS.start:
        return [task]
    codes = Solutions(model, system, start, limits.stop).codes
    if not codes or codes[-1].rank not in _SPLIT_RANKS:
        return [task]
    key = _partition_key(codes[-1])
    # A task that already has this key is being resumed, and must be split as before whatever the timings now say.
    if task.partition != key and (groups_of(codes[-1], limits) or trellis.seconds_for(codes[-1], limits.stop) < 60):
        return [task]
    parts = 1 << (parts.bit_length() - 1)  # rounded down to a power of two
    return [replace(task, part=(index, parts), partition=key) for index in range(parts)]


def _partition_key(code: Code) -> str:
    """The text that says how a scan is partitioned. Checkpoints store it, so its form must not change.

    A part is the words with given highest bits, which means the same only in the same basis.
    """
    return f"highest bits of {digest_of([code.columns, code.weights])[:16]}"
