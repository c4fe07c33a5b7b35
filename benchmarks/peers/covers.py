"""Programs that count exact covers, and a determinant for dominoes and lozenges."""

from __future__ import annotations

import ctypes
import multiprocessing
import warnings
from collections.abc import Callable, Iterator
from functools import cache, partial
from time import perf_counter
from typing import NamedTuple

import numpy as np

import xomino

from ..measure import timed
from ..rows import Peer, baseline
from .common import compiled, least, model_of


class Matrix(NamedTuple):
    """An exact cover. An option lists items, each with its color or 0."""

    primary: list[int]
    secondary: list[int]
    options: list[list[tuple[int, int]]]

    @property
    def is_colored(self) -> bool:
        return any(color for option in self.options for _, color in option)


class Listing(NamedTuple):
    """How far a peer got."""

    found: int
    seconds: float
    is_whole: bool


def matrix_of(puzzle: xomino.Puzzle) -> tuple[Matrix, int]:
    """The plain matrix, and how many of its covers stand for one solution.

    The peers take no counts of pieces. So two equal pieces are told apart, and a larger count is left out: on the
    boards here, it follows from the area.
    """
    cover = model_of(puzzle).cover
    rows = cover.options.lists()
    is_kept = cover.upper <= 2
    if isinstance(puzzle, xomino.EdgeMatching):
        # Its secondary items without a color only state the symmetry.
        pairs = (zip(*row, strict=True) for row in zip(rows, cover.options.value_lists(), strict=True))
        options = [[(item, color) for item, color in row if color or cover.lower[item]] for row in pairs]
    else:
        options = [[(item, 0) for item in row if is_kept[item]] for row in rows]
    primary = np.flatnonzero(is_kept & (cover.lower > 0)).tolist()
    doubled = np.flatnonzero(cover.upper == 2).tolist()
    for twin, item in enumerate(doubled, len(cover.upper)):
        primary.append(twin)
        options += [[*option[:-1], (twin, 0)] for option in options if option[-1][0] == item]
    secondary = sorted({item for option in options for item, _ in option} - set(primary))
    return Matrix(primary, secondary, options), 2 ** len(doubled)


def _miniexact(matrix: Matrix) -> Iterator[object]:
    import miniexact

    solver = miniexact.miniexacts_c() if matrix.is_colored else miniexact.miniexacts_x()
    numbers = {item: solver.primary(f"i{item}") for item in matrix.primary}
    numbers |= {item: solver.secondary(f"i{item}") for item in matrix.secondary}
    colors = {color: solver.color(f"c{color}") for option in matrix.options for _, color in option if color}
    for option in matrix.options:
        for item, color in option:
            solver.add(numbers[item], colors.get(color, 0))
        solver.add(0)
    while solver.solve() == 10:
        yield None


def _xcover(matrix: Matrix) -> Iterator[object]:
    import xcover

    options = [[f"i{item}:c{color}" if color else f"i{item}" for item, color in option] for option in matrix.options]
    primary, secondary = ([f"i{item}" for item in items] for items in (matrix.primary, matrix.secondary))
    return xcover.covers(options, primary, secondary, colored=matrix.is_colored)


@cache
def _warm_up() -> None:
    """Imports both, and lets xcover compile itself."""
    with warnings.catch_warnings(action="ignore"):
        for solver in (_miniexact, _xcover):
            for color in (0, 1):
                list(solver(Matrix([0, 1], [2], [[(0, 0), (2, color)], [(1, 0)]])))


def _listing(solver: Callable[[Matrix], Iterator[object]], matrix: Matrix, limit: float) -> Listing:
    """The solver has a process of its own, since it cannot be stopped between solutions."""
    _warm_up()
    context = multiprocessing.get_context("fork")
    found, seconds = context.RawValue("q"), context.RawValue("d")

    def run() -> None:
        started = perf_counter()
        for number, _ in enumerate(solver(matrix), 1):
            found.value = number
        seconds.value = perf_counter() - started

    process = context.Process(target=run, daemon=True)
    process.start()
    process.join(limit)
    assert process.exitcode in (None, 0)
    process.kill()
    process.join()
    return Listing(found.value, seconds.value or limit, bool(seconds.value))


def exact_cover(puzzle: xomino.Puzzle, count: int, limit: float = 60) -> Peer:
    """The faster of miniexact and xcover at listing all solutions."""
    matrix, covers_per_solution = matrix_of(puzzle)

    def run(name: str, solver: Callable[[Matrix], Iterator[object]], limit: float) -> Peer:
        found, seconds, is_whole = _listing(solver, matrix, limit)
        assert not is_whole or found == count * covers_per_solution
        return Peer(name, seconds, not is_whole)

    first = least(partial(run, "xcover", _xcover, limit))
    second = least(partial(run, "miniexact", _miniexact, first.figure))
    if first.is_cut_off and second.is_cut_off:
        return Peer("miniexact and xcover", limit, is_cut_off=True)
    return first if second.is_cut_off else second


def plain_frontier(puzzle: xomino.Tiling, count: int) -> Peer:
    model = model_of(puzzle)
    cells = model.hints.cells
    placements = sorted(sorted(option) for option in model.cover.options.only(np.arange(cells)).lists())
    masks = np.array([sum(1 << cell - each[0] for cell in each) for each in placements], np.uint64)
    starts = np.searchsorted([each[0] for each in placements], np.arange(cells + 1))
    digits = np.zeros(2, np.uint64)
    count_tilings = compiled("plain_frontier.cpp").count_tilings
    count_tilings.argtypes = [ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p]
    started = perf_counter()
    count_tilings(masks.ctypes.data, starts.ctypes.data, cells, digits.ctypes.data)
    seconds = perf_counter() - started
    assert int.from_bytes(digits.tobytes(), "little") == count
    return baseline("the plain frontier count", seconds)


def kasteleyn(puzzle: xomino.Tiling, count: int) -> Peer:
    """FLINT's determinant of Kasteleyn's matrix, for a board of squares or triangles without holes.

    On squares, the upright dominoes of every other column get a minus sign. Lozenges need none. Only the determinant is
    timed.
    """
    import flint

    cells = np.argwhere(puzzle.layout.cells).tolist()
    dark, light = ([index for index, cell in enumerate(cells) if sum(cell) % 2 == side] for side in (0, 1))
    weights = np.zeros((len(cells), len(cells)), np.int8)
    for first, second in model_of(puzzle).cover.options.only(np.arange(len(cells))).lists():
        column = cells[first][1]
        is_negative = puzzle.layout.grid.name == "square" and column == cells[second][1] and column % 2
        weights[first, second] = weights[second, first] = -1 if is_negative else 1
    matrix = flint.fmpz_mat(weights[np.ix_(dark, light)].tolist())

    def determinant() -> None:
        assert abs(matrix.det()) == count

    return Peer("FLINT", timed(determinant))
