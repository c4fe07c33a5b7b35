"""Programs that solve flip games."""

from __future__ import annotations

import ctypes
from collections import deque
from collections.abc import Iterator
from random import Random
from time import perf_counter

import numpy as np

import xomino
from xomino.model import Array

from .common import compiled, model_of


def m4ri(rows: Array) -> float:
    """Gaussian elimination by M4RI, of a matrix over GF(2) with 64 columns to a word."""
    eliminate = compiled("m4ri_peer.c", "-lm4ri").seconds_to_eliminate
    eliminate.restype, eliminate.argtypes = ctypes.c_double, [ctypes.c_void_p, ctypes.c_int, ctypes.c_int]
    return eliminate(rows.ctypes.data, *rows.shape)


def m4ri_on(puzzle: xomino.Flip) -> float:
    """M4RI on a game's full matrix. Only the elimination is timed, and not building the matrix."""
    equations = model_of(puzzle).equations
    rows = equations.matrix.rows()
    packed = np.zeros((rows.height, rows.width // 64 + 1), np.uint64)
    np.bitwise_or.at(
        packed, (rows.row_of_entries(), rows.columns // 64), np.uint64(1) << (rows.columns % 64).astype(np.uint64)
    )
    packed[:, -1] |= equations.sides.astype(np.uint64) << np.uint64(63)
    return m4ri(packed)


def cryptominisat(puzzle: xomino.Flip) -> float:
    """XOR clauses, and a totalizer whose bound tightens."""
    from pycryptosat import Solver
    from pysat.card import ITotalizer

    equations, started = model_of(puzzle).equations, perf_counter()
    rows, solver = equations.matrix.rows(), Solver(threads=1)
    for columns, side in zip(rows.lists(), equations.sides.tolist(), strict=True):
        solver.add_xor_clause([column + 1 for column in columns], bool(side))
    best = sum(solver.solve()[1][1:])
    counter = ITotalizer(list(range(1, rows.width + 1)), best, rows.width)
    solver.add_clauses(counter.cnf.clauses)
    while True:
        solver.add_clause([-counter.rhs[best - 1]])
        is_better, values = solver.solve()
        if not is_better:
            assert best == xomino.solve(puzzle).objective
            return perf_counter() - started
        best = sum(values[1 : rows.width + 1])


def elimination_and_walk(puzzle: xomino.Flip) -> float:
    """What twenty lines of Python do with the buttons' bit masks: eliminate, and walk the null space by Gray's code."""
    equations = model_of(puzzle).equations
    masks = [sum(1 << light for light in lights) for lights in equations.matrix.rows().transposed().lists()]
    board = sum(side << light for light, side in enumerate(equations.sides.tolist()))
    started, pivots, quiet = perf_counter(), {}, []

    def reduced(lights: int, presses: int) -> tuple[int, int]:
        while lights.bit_length() in pivots:
            other_lights, other_presses = pivots[lights.bit_length()]
            lights, presses = lights ^ other_lights, presses ^ other_presses
        return lights, presses

    for button, mask in enumerate(masks):
        lights, presses = reduced(mask, 1 << button)
        if lights:
            pivots[lights.bit_length()] = lights, presses
        else:
            quiet.append(presses)
    presses = reduced(board, 0)[1]
    best = presses.bit_count()
    for step in range(1, 1 << len(quiet)):
        presses ^= quiet[(step & -step).bit_length() - 1]
        if (weight := presses.bit_count()) < best:
            best = weight
    seconds = perf_counter() - started
    assert best == xomino.solve(puzzle).objective
    return seconds


def gray_walk(length: int = 1521, rank: int = 32, sampled: int = 22) -> float:
    """A walk through a random code in Gray-code order, scaled up from its first 2^sampled steps."""
    random = Random(0)
    basis, word, best = [random.getrandbits(length) for _ in range(rank)], random.getrandbits(length), length
    started = perf_counter()
    for step in range(1, 1 << sampled):
        word ^= basis[(step & -step).bit_length() - 1]
        if (weight := word.bit_count()) < best:
            best = weight
    return (perf_counter() - started) * 2 ** (rank - sampled)


def polynomial_method(board: Array) -> Array:
    """The presses for a square board of nullity 0, on Python's integers, checked by playing them."""
    size = len(board)
    mask = (1 << size) - 1
    rows = [int.from_bytes(row, "little") for row in np.packbits(board, axis=1, bitorder="little")]

    def chase(first: int) -> list[int]:
        presses = [0, first]
        for row in rows:
            presses.append((row ^ presses[-2] ^ presses[-1] ^ presses[-1] << 1 ^ presses[-1] >> 1) & mask)
        return presses

    # Polynomials over GF(2), one bit to a coefficient. With f the Chebyshev polynomial of this size, chasing
    # multiplies the first row by f(x + 1) modulo f(x). Euclid's algorithm then inverts that factor.
    modulus, before = 1, 0
    value, earlier = 1, 0
    for _ in range(size):
        modulus, before = modulus << 1 ^ before, modulus
        value, earlier = value << 1 ^ value ^ earlier, value
    inverse, other = 0, 1
    while value:
        while (shift := modulus.bit_length() - value.bit_length()) >= 0:
            modulus, inverse = modulus ^ value << shift, inverse ^ other << shift
        modulus, value, inverse, other = value, modulus, other, inverse
    left_over, first = chase(0)[-1], 0
    for digit in bin(inverse)[2:]:
        first = (first << 1 ^ first >> 1) & mask ^ (left_over if digit == "1" else 0)
    packed = np.frombuffer(b"".join(row.to_bytes(-(-size // 8), "little") for row in chase(first)[1:-1]), np.uint8)
    presses = np.unpackbits(packed.reshape(size, -1), axis=1, count=size, bitorder="little")

    lights = board ^ presses
    lights[1:] ^= presses[:-1]
    lights[:-1] ^= presses[1:]
    lights[:, 1:] ^= presses[:, :-1]
    lights[:, :-1] ^= presses[:, 1:]
    assert not lights.any()
    return presses


def breadth_first_distribution(size: int = 5) -> list[int]:
    """How many boards need each number of presses, by breadth-first search over all of them."""
    rows = model_of(xomino.Flip(size=(size, size))).equations.matrix.rows()
    moves, seen = [sum(1 << column for column in row) for row in rows.lists()], np.zeros(1 << size * size, bool)
    level, counts = np.zeros(1, np.int32), []
    while len(level):
        counts.append(len(level))
        seen[level] = True
        reached = np.zeros_like(seen)
        for move in moves:
            reached[level ^ move] = True
        level = np.flatnonzero(reached & ~seen).astype(np.int32)
    return counts


def chase_and_flint(board: Array, states: int) -> Array:
    """The presses for a square board with a prime number of states, checked by playing them.

    Chasing the lights makes each press a linear function of the first row's, and FLINT solves for that row.
    """
    import flint

    size = len(board)

    def chase(first: Array, lights: Array) -> Iterator[Array]:
        """The presses of each row, and then of one below the board. Each column of `first` is a separate chase."""
        above, row = np.zeros_like(first), first
        for line in lights:
            yield row
            changed = line + above + row
            changed[1:] += row[:-1]
            changed[:-1] += row[1:]
            above, row = row, -changed % states
        yield row

    [effects] = deque(chase(np.eye(size, dtype=np.int8), np.zeros(size, np.int8)), 1)
    [left_over] = deque(chase(np.zeros(size, np.int8), board), 1)
    echelon, rank = flint.nmod_mat(np.column_stack([effects, -left_over]).tolist(), states).rref()
    first, column = np.zeros(size, np.int8), 0
    for row in range(rank):
        while not echelon[row, column]:
            column += 1
        first[column] = int(echelon[row, size])
    presses = np.array(list(chase(first, board))[:-1])

    around = np.pad(presses, 1)
    lights = board + presses + around[:-2, 1:-1] + around[2:, 1:-1] + around[1:-1, :-2] + around[1:-1, 2:]
    assert not (lights % states).any()
    return presses
