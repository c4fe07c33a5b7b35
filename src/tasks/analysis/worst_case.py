"""The worst case of a flip game: the most presses that any solvable board needs. Costs play no part.

In the words of coding theory, the quiet patterns are a linear code, and the solutions of a board are one of its
cosets. A shortest solution is a coset leader, and the worst case is the covering radius. The distribution says
how many boards need each number of presses.
"""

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

_LONGEST_DISTRIBUTION = 2600  # entries
_MOST_PROFILES = 2_000_000  # see `_distribution_by_classes`
_MOST_TABLE_VARIABLES = 4096  # since the table needs the matrix in dense form
_HIGHEST_NULLITY = 8  # the integer program has a constraint for each of the 2^nullity quiet patterns
_DEFAULT_SECONDS = 60.0  # seconds for the integer program, unless the user has set a limit


def add_worst_case(analysis: Figures, has_time_limit: bool, stop: Stop) -> None:
    """Fills in the worst case, a board that needs it, and the distribution where that is within reach."""
    flip, states = analysis.puzzle, analysis.states
    encoding = FlipEncoding(replace(flip.game, costs=None))
    system = system_for(encoding, stop)
    buttons = encoding.structure.buttons
    variables = encoding.model.variables
    distribution: list[int] | None = None
    if system.kernel_size == 1:  # each board has one solution, so the worst presses every button all it can
        values = np.full(variables, states - 1)
        analysis.worst_case = buttons * (states - 1)
        if analysis.worst_case <= _LONGEST_DISTRIBUTION:
            distribution = _with_free_buttons([1], buttons, states)
    elif variables <= _MOST_TABLE_VARIABLES and states ** min(variables - system.nullity, 64) <= caps.WORST_CASE_BOARDS:
        values, distribution = _by_table(encoding, states, stop)
        analysis.worst_case = len(distribution) - 1
    elif isinstance(system, ParitySystem) and system.nullity <= _HIGHEST_NULLITY:
        values, distribution = _by_classes(system, buttons, has_time_limit, stop)
        analysis.worst_case = int(values.sum())
    else:
        raise _too_large()
    analysis.worst_board = before(flip, encoding.decode(values).presses)
    if distribution is not None:
        # Boards need equally many presses if they differ only in free lights or, where any one state may be the
        # goal, by a step of all lights.
        is_uniform = flip.game.goal is None
        alike = states ** (analysis.lights - encoding.model.constraints + is_uniform)
        analysis.distribution = [boards * alike for boards in distribution]


def _too_large() -> InputError:
    return InputError(
        f"the worst case is too large to compute: that takes at most {caps.WORST_CASE_BOARDS:,} solvable boards, "
        f"or two states and a nullity of at most {_HIGHEST_NULLITY}"
    )


def _with_free_buttons(counts: list[int], buttons: int, states: int) -> list[int]:
    """The distribution with further buttons, each of which adds 0 to states − 1 presses.

    Each is a convolution with a run of ones, done as a difference of running sums.
    """
    result = np.array(counts, object)
    for _ in range(buttons):
        sums = np.cumsum(np.concatenate([result, np.zeros(states - 1, object)]))
        result = sums - np.concatenate([np.zeros(states, object), sums])[: len(sums)]
    return list(result)


def _by_table(encoding: FlipEncoding, states: int, stop: Stop) -> tuple[Array, list[int]]:
    """Presses that solve a worst board, and the distribution, from a table of the fewest presses of every board.

    The matrix is brought to Howell form, the echelon form modulo any number. A solvable board is then a syndrome,
    with one digit for each row of the form. The table starts with what the pivot buttons reach alone, and takes in
    the other buttons one at a time, as dynamic programming does for a knapsack.
    """
    rows = encoding.structure.matrix.rows()
    is_uniform = encoding.model.variables > encoding.structure.buttons
    matrix = np.zeros((rows.height, rows.width), np.uint64)
    matrix[rows.row_of_entries(), rows.columns] = rows.coefficients
    form, pivots = _kernels.howell_form(matrix, states, stop)
    form = form.view(np.int64)
    digits = len(form)
    if states**digits > caps.WORST_CASE_BOARDS:
        raise _too_large()
    dtype = np.min_scalar_type(2 * (digits + 1) * states)
    unreached = np.iinfo(dtype).max // 2  # so that the sum of two cannot overflow
    weights = [1] * encoding.structure.buttons
    if is_uniform:
        weights.append(0)  # the last variable chooses the goal's state, and is no press

    # A button whose pivot is 1 sets its own digit to any value. Any other is taken in below, with the rest.
    is_unit = {pivot: form[digit, pivot] == 1 for digit, pivot in enumerate(pivots.tolist())}
    digit_costs = [
        np.arange(states) * weights[pivot] if unit else np.minimum(np.arange(states), 1) * unreached
        for pivot, unit in is_unit.items()
    ]
    # Rows are indexed by the high digits and columns by the low ones, so a shift needs only two short index arrays.
    halves = slice(0, digits // 2), slice(digits // 2, digits)
    high, low = (np.minimum(_outer_sum(digit_costs[half]), unreached).astype(dtype) for half in halves)
    table = high[:, None] + low
    if not all(is_unit.values()):
        table = np.minimum(table, unreached)

    for button in range(rows.width):
        if is_unit.get(button):
            continue
        # 1, 2, 4, ... presses add up to any number. They may overshoot, but needless presses are never the fewest.
        times = 1
        while times < states:
            stop.check()
            from_rows, from_columns = (_shifted(form[half, button] * -times % states, states) for half in halves)
            with_presses = table.take(from_rows, axis=0).take(from_columns, axis=1)
            with_presses += times * weights[button]
            np.minimum(table, with_presses, out=table)
            times *= 2

    flat = table.ravel()
    counts = _histogram(flat)[:unreached]
    counts = counts[: np.flatnonzero(counts)[-1] + 1]
    syndrome = np.array(np.unravel_index((flat == len(counts) - 1).argmax(), (states,) * digits), np.int64)
    values = ModularSystem(Rows.of_dense(form), states, stop).solve(syndrome, stop)
    assert values is not None
    return values, [count // (states if is_uniform else 1) for count in counts.tolist()]


def _shifted(steps: Array, states: int) -> Array:
    """For each number in base `states`, the number that it becomes when each digit takes its step, with no carry."""
    places = range(len(steps) - 1, -1, -1)
    return _outer_sum(
        [
            (np.arange(states) + step) % states * states**place
            for place, step in zip(places, steps.tolist(), strict=True)
        ]
    )


def _outer_sum(lines: list[Array]) -> Array:
    """Every sum of one entry from each array, with the last array running fastest."""
    return reduce(lambda sums, line: (sums[:, None] + line).ravel(), lines, np.zeros(1, np.int64))


def _histogram(values: Array) -> Array:
    """How often each value occurs. Many bytes are counted in pairs, which halves the work."""
    if values.itemsize > 1 or len(values) % 2 or len(values) < 1 << 18:
        return np.bincount(values)
    pairs = values.view(np.uint16)
    chunks = (
        np.bincount(pairs[first : first + (1 << 18)], minlength=1 << 16) for first in range(0, len(pairs), 1 << 18)
    )
    square = reduce(np.add, chunks).reshape(256, 256)
    return square.sum(axis=0) + square.sum(axis=1)  # type: ignore[no-any-return]


def _by_classes(system: ParitySystem, buttons: int, has_time_limit: bool, stop: Stop) -> tuple[Array, list[int] | None]:
    """Presses that solve a worst board of two states, and the distribution if it is within reach.

    Presses are a shortest solution if they fill no more than half of any quiet pattern, since adding that pattern
    would otherwise shorten them. Buttons that lie in the same quiet patterns form a class, and only the number
    pressed in each class matters. So the worst case is a small integer program.
    """
    columns = system.null_columns(stop)[:buttons]
    firsts, classes = bits.distinct_rows(columns)
    sizes = np.bincount(classes)
    # holds[pattern, class] is 1 if that quiet pattern presses the buttons of that class.
    holds = np.array([bits.dots(columns[firsts], z) for z in range(1 << system.nullity)], np.int64)
    try:
        deadline = Stop(float("inf") if has_time_limit else _DEFAULT_SECONDS, stop)
        from ...runtime.workers import call

        pressed, _ = call(
            _most_pressed, (holds.tolist(), sizes.tolist()), print, deadline, imports=("ortools.sat.python.cp_model",)
        )
    except Stopped:
        stop.check()
        raise InputError(
            f"the worst case is too large to prove in {_DEFAULT_SECONDS:g} s; allow more with --time-limit"
        ) from None
    values = np.zeros(system.variables, np.int64)
    for index, count in enumerate(pressed):
        values[np.flatnonzero(classes == index)[:count]] = 1
    if buttons > _LONGEST_DISTRIBUTION:
        return values, None
    return values, _distribution_by_classes(holds, sizes, system.nullity)


def _distribution_by_classes(holds: Array, sizes: Array, nullity: int) -> list[int] | None:
    """The distribution, or None if there are too many profiles: ways to say how many of each class are pressed.

    Adding a quiet pattern turns n presses into size − n in each class that it holds. The least total over all the
    patterns is what the boards of that profile need. Each board is met once for each of its 2^nullity solutions.
    """
    is_held_at_all = holds.any(axis=0)
    if prod((sizes[is_held_at_all] + 1).tolist()) > _MOST_PROFILES:
        return None
    own_sizes = sizes[is_held_at_all].tolist()
    weights = [
        _outer_sum([np.arange(size + 1)[:: -1 if turned else 1] for size, turned in zip(own_sizes, row, strict=True)])
        for row in holds[:, is_held_at_all].tolist()
    ]
    ways = reduce(
        np.multiply.outer,
        [np.array([comb(size, n) for n in range(size + 1)], object) for size in own_sizes],
        np.ones((), object),
    )
    least = reduce(np.minimum, weights)
    counts = np.zeros(least.max() + 1, object)
    np.add.at(counts, least, np.ravel(ways))
    return _with_free_buttons([count >> nullity for count in counts], int(sizes[~is_held_at_all].sum()), 2)


def _most_pressed(holds: list[list[int]], sizes: list[int], report: Callable[[Any], None]) -> list[int]:
    """Solves the integer program of `_by_classes`, in a worker. Gives how many of each class are pressed."""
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
