"""Puzzles with rules of their own."""

from __future__ import annotations

import os
from collections.abc import Iterator
from random import Random

import numpy as np

import xomino

from .covers import counting, tiling
from .measure import Row, duration, faster, random_board, solving, within

_LIMIT = 30  # seconds, for the peer on one board


def shapeshifter(seed: int, side: int = 6, states: int = 3, pieces: int = 14) -> xomino.Flip:
    """Each piece has 3 to 8 cells, grown at random in a box of 4×4, and is taken off the board at a random place."""
    random, lights, shapes = Random(seed), np.zeros((side, side), np.int64), []
    for _ in range(pieces):
        cells, size = {(random.randrange(4), random.randrange(4))}, random.randint(3, 8)
        while len(cells) < size:
            (row, column), (down, right) = (
                random.choice(sorted(cells)),
                random.choice([(0, 1), (1, 0), (0, -1), (-1, 0)]),
            )
            if 0 <= row + down < 4 and 0 <= column + right < 4:
                cells.add((row + down, column + right))
        shape = np.array(sorted(cells)) - np.min(list(cells), axis=0)
        lights[tuple((shape + [random.randrange(side - reach) for reach in shape.max(axis=0).tolist()]).T)] -= 1
        shapes.append({"cells": shape.tolist()})
    return xomino.Flip(board=lights % states, states=states, pieces=shapes)


def rules() -> Iterator[Row]:
    """Rules"""
    plain = tiling("pentominoes-6x10")
    unruled = counting(plain, 9356)
    for words, rule in (
        ("with no crossings", "no-crossings"),
        ("with F, I and L apart", {"apart": ["F", "I", "L"]}),
        ("with X, Y and Z apart", {"apart": ["X", "Y", "Z"]}),
    ):
        ruled = plain.model_copy(update={"rules": [rule]})
        count = sum(bool(xomino.check(ruled, solution)) for solution in xomino.solutions(plain))
        yield within(f"pentominoes 6×10 {words} ({count:,})", counting(ruled, count), "no rule", unruled, 3)

    boards = [shapeshifter(seed) for seed in range(10)]
    ours = sum(solving(board, "feasible") for board in boards)
    peer = sum(xomino.solve(board, "cpsat", workers=1, time_limit=_LIMIT).seconds for board in boards)
    work = "Shapeshifter, 6×6 with three states and 14 pieces, ten boards together"
    yield faster(work, ours, f"CP-SAT, cut off at {_LIMIT} s each", peer, 10)

    board = random_board(39, 3)
    weight = solving(board.model_copy(update={"objective": "buttons"}))
    yield within(
        "the least Hamming weight, three states, random 39×39", weight, "the fewest presses", solving(board), 3
    )


def touching() -> Iterator[Row]:
    """Pieces that touch"""
    plain = tiling("pentominoes-6x10")
    unruled = counting(plain, 9356)
    for first, second in ("UX", "LP"):
        ruled = plain.model_copy(update={"rules": [{"touch": [first, second]}]})
        count = sum(bool(xomino.check(ruled, solution)) for solution in xomino.solutions(plain))
        work = f"pentominoes 6×10 with {first} touching {second} ({count:,})"
        yield within(work, counting(ruled, count), "no rule", unruled, 3)


def variable_cells() -> Iterator[Row]:
    """Solids with many variable cells"""
    path = os.environ.get("XOMINO_ARNES_CUBE")  # Alfons Eyckmans' design is not ours to bundle
    if path:
        result = xomino.count(xomino.load(path), "native", distinct=True, workers=1)
        assert result.distinct == 352, result  # as BurrTools stored in the file
        yield Row(
            "the 352 assemblies of Arne's Cube, with 216 variable cells",
            duration(result.seconds),
            is_met=result.seconds <= 60,
        )
