"""The most presses that any board of a game needs, and how many boards need each number. Costs play no part."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from math import comb, prod
from typing import Any

import numpy as np

from ... import _kernels
from ..._kernels import Stop, Stopped
from ...algebra import ModularSystem, ParitySystem, bits
from ...core import caps
from ...core.errors import BackendError, InputError
from ...encoders.flip.encoder import FlipEncoding
from ...model import Array, Rows
from ...puzzles.flip.boards import before
from .basics import system_for
from .figures import Figures

_LONGEST_DISTRIBUTION = 2600
_MOST_PROFILES = 2_000_000
_HIGHEST_NULLITY = 8
_PATIENCE = 60.0  # seconds for the integer program, unless the user has set a limit


def add_worst_case(analysis: Figures, has_time_limit: bool, stop: Stop) -> None:
    flip, states = analysis.puzzle, analysis.states
    encoding = FlipEncoding(replace(flip.game, costs=None))
    system, buttons = system_for(encoding, stop), encoding.structure.buttons
    variables, is_uniform = encoding.model.variables, flip.game.goal is None
    distribution: list[int] | None = None
    if system.kernel_size == 1:
        values = np.full(variables, states - 1)
        analysis.worst_case = buttons * (states - 1)
        if analysis.worst_case <= _LONGEST_DISTRIBUTION:
            distribution = _spread_out([1], buttons, states)
    elif variables <= 4096 and states ** min(variables - system.nullity, 64) <= caps.WORST_CASE_BOARDS:
        values, distribution = _by_table(encoding, states, stop)
        analysis.worst_case = len(distribution) - 1
    elif isinstance(system, ParitySystem) and system.nullity <= _HIGHEST_NULLITY:
        values, distribution = _by_classes(system, buttons, has_time_limit, stop)
        analysis.worst_case = int(values.sum())
    else:
        raise _too_large()
    analysis.worst_board = before(flip, encoding.decode(values).presses)
    if (
        distribution is not None
    ):  # boards that differ only in free lights, or by a step of all under uniform, need alike
        alike = states ** (analysis.lights - encoding.model.constraints + is_uniform)
        analysis.distribution = [boards * alike for boards in distribution]


def _too_large() -> InputError:
    return InputError(
        f"the worst case is too large to compute: that takes at most {caps.WORST_CASE_BOARDS:,} solvable boards, "
        f"or two states and a nullity of at most {_HIGHEST_NULLITY}"
    )


def _spread_out(counts: list[int], buttons: int, states: int) -> list[int]:
    """The distribution with further buttons, each of which adds 0 to states − 1 presses."""
    result = np.array(counts, object)
    for _ in range(buttons):
        sums = np.cumsum(np.concatenate([result, np.zeros(states - 1, object)]))
        result = sums - np.concatenate([np.zeros(states, object), sums])[: len(sums)]
    return list(result)


def _by_table(encoding: FlipEncoding, states: int, stop: Stop) -> tuple[Array, list[int]]:
    """Relaxes a table of all solvable boards, a button at a time. Independent buttons are its axes."""
    rows, is_uniform = encoding.structure.matrix.rows(), encoding.model.variables > encoding.structure.buttons
    matrix = np.zeros((rows.height, rows.width), np.uint64)
    matrix[rows.row_of_entries(), rows.columns] = rows.coefficients
    form, pivots = _kernels.howell_form(matrix, states, stop)
    form, axes = form.view(np.int64), len(form)
    if states**axes > caps.WORST_CASE_BOARDS:
        raise _too_large()
    kind = np.min_scalar_type(2 * (axes + 1) * states)
    far, weights = np.iinfo(kind).max // 2, [1] * encoding.structure.buttons + [0] * is_uniform
    is_axis = {pivot: form[axis, pivot] == 1 for axis, pivot in enumerate(pivots.tolist())}
    lines = [
        np.arange(states) * weights[p] if whole else np.minimum(np.arange(states), 1) * far
        for p, whole in is_axis.items()
    ]
    halves = slice(0, axes // 2), slice(axes // 2, axes)
    high, low = (np.minimum(_outer_sum(lines[half]), far).astype(kind) for half in halves)
    table = np.minimum(high[:, None] + low, far) if not all(is_axis.values()) else high[:, None] + low

    for button in (button for button in range(rows.width) if not is_axis.get(button)):
        times = 1
        while times < states:  # pressing more often than needed is never the cheapest, so doubling may overshoot
            stop.check()
            moved = [
                _outer_sum(
                    [(np.arange(states) + step) % states * states**place for place, step in enumerate(steps[::-1])][
                        ::-1
                    ]
                )
                for steps in ((form[half, button] * -times % states).tolist() for half in halves)
            ]
            for_more = table.take(moved[0], axis=0).take(moved[1], axis=1)
            for_more += times * weights[button]
            np.minimum(table, for_more, out=table)
            times *= 2

    flat = table.ravel()
    counts = _histogram(flat)[:far]
    counts = counts[: np.flatnonzero(counts)[-1] + 1]
    board = np.array(np.unravel_index((flat == len(counts) - 1).argmax(), (states,) * axes), np.int64)
    values = ModularSystem(Rows.of_dense(form), states, stop).solve(board, stop)
    assert values is not None
    return values, [count // (states if is_uniform else 1) for count in counts.tolist()]


def _outer_sum(lines: list[Array]) -> Array:
    return reduce(lambda sums, line: (sums[:, None] + line).ravel(), lines, np.zeros(1, np.int64))


def _histogram(values: Array) -> Array:
    """Bytes are counted in pairs, which halves the work."""
    if values.itemsize > 1 or len(values) % 2 or len(values) < 1 << 18:
        return np.bincount(values)
    pairs = values.view(np.uint16)
    chunks = (
        np.bincount(pairs[first : first + (1 << 18)], minlength=1 << 16) for first in range(0, len(pairs), 1 << 18)
    )
    square = reduce(np.add, chunks).reshape(256, 256)
    return square.sum(axis=0) + square.sum(axis=1)  # type: ignore[no-any-return]


def _by_classes(system: ParitySystem, buttons: int, has_time_limit: bool, stop: Stop) -> tuple[Array, list[int] | None]:
    """Presses are a best solution if no quiet pattern holds more than half of them, and only their number in each
    class of buttons with equal null columns matters. So the worst case is a small integer program."""
    columns = system.null_columns(stop)[:buttons]
    firsts, classes = bits.distinct_rows(columns)
    sizes = np.bincount(classes)
    holds = np.array([bits.dots(columns[firsts], z) for z in range(1 << system.nullity)], np.int64)
    moves = holds.any(axis=0)
    try:
        patience = Stop(float("inf") if has_time_limit else _PATIENCE, stop)
        from ...runtime.workers import call

        pressed, _ = call(
            _most_pressed, (holds.tolist(), sizes.tolist()), print, patience, imports=("ortools.sat.python.cp_model",)
        )
    except Stopped:
        stop.check()
        raise InputError(
            f"the worst case is too large to prove in {_PATIENCE:g} s; allow more with --time-limit"
        ) from None
    values = np.zeros(system.variables, np.int64)
    for index, count in enumerate(pressed):
        values[np.flatnonzero(classes == index)[:count]] = 1
    if prod((sizes[moves] + 1).tolist()) > _MOST_PROFILES or buttons > _LONGEST_DISTRIBUTION:
        return values, None

    own_sizes = sizes[moves].tolist()
    weights = [
        _outer_sum([np.arange(size + 1)[:: -1 if turned else 1] for size, turned in zip(own_sizes, row, strict=True)])
        for row in holds[:, moves].tolist()
    ]
    ways = reduce(
        np.multiply.outer,
        [np.array([comb(size, n) for n in range(size + 1)], object) for size in own_sizes],
        np.ones((), object),
    )
    least = reduce(np.minimum, weights)
    counts = np.zeros(least.max() + 1, object)
    np.add.at(counts, least, np.ravel(ways))
    return values, _spread_out([count >> system.nullity for count in counts], int(sizes[~moves].sum()), 2)


def _most_pressed(holds: list[list[int]], sizes: list[int], report: Callable[[Any], None]) -> list[int]:
    from ortools.sat.python import cp_model

    program = cp_model.CpModel()
    pressed = [program.new_int_var(0, size, "") for size in sizes]
    for row in holds[1:]:
        half = sum(size for size, is_held in zip(sizes, row, strict=True) if is_held) // 2
        program.add(cp_model.LinearExpr.weighted_sum(pressed, row) <= half)
    program.maximize(cp_model.LinearExpr.sum(pressed))
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 8  # its portfolio of searches, which proves these far sooner than any one
    solver.parameters.catch_sigint_signal = False
    if solver.solve(program) != cp_model.OPTIMAL:
        raise BackendError("CP-SAT did not prove the worst case")
    return [solver.value(variable) for variable in pressed]
