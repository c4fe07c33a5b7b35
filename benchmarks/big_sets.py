"""One tiling by a set of dozens or hundreds of pieces."""

from __future__ import annotations

from collections.abc import Iterator
from statistics import median

import xomino

from . import needs
from .measure import memory
from .peers.common import cpsat
from .peers.packers import polycube_first
from .rows import Row, baseline

_LIMIT = 20  # seconds, for a peer
_OCTOMINO_HOLES = {
    (51, 58): [(17, 14), (17, 28), (17, 43), (33, 14), (33, 29), (33, 43)],
    (29, 102): [(9, 25), (9, 50), (9, 76), (19, 25), (19, 50), (19, 77)],
    (34, 87): [(11, 21), (11, 43), (11, 66), (22, 21), (22, 43), (22, 66)],
}


def _seconds(puzzle: xomino.Tiling, seed: int = 0) -> float:
    result = xomino.solve(puzzle, workers=1, seed=seed, time_limit=600)
    assert result.solution, result
    assert not result.stopped, result
    return result.seconds


def _typical(puzzle: xomino.Tiling) -> float:
    """The median of five seeds, since the time to a first solution is partly luck."""
    return median(_seconds(puzzle, seed) for seed in range(5))


def big_sets() -> Iterator[Row]:
    """Dozens of pieces"""
    needs.programs("polycube")
    # No rectangle holds the hexominoes, but one with a cell added may.
    hexominoes = xomino.Tiling(board=[*["#" * 19] * 11, "#".center(19, ".")], pieces="hexominoes")
    one_sided = xomino.Tiling(size=(15, 24), pieces="one-sided-hexominoes")
    pentacubes = xomino.Tiling(size=(5, 5, 6), pieces=["pentacubes", {"shape": ["#####"]}])
    heptominoes = xomino.Tiling(size=(11, 69), pieces="heptominoes", blocked=[(5, 17), (5, 34), (5, 51)])
    for work, puzzle, settings in (
        ("the 35 hexominoes on 11×19 and one cell", hexominoes, "-m35 -b8"),
        ("the 60 one-sided hexominoes on 15×24", one_sided, "-v1 -o x"),
        ("the 29 pentacubes and one more in 5×5×6", pentacubes, ""),
        ("the 108 heptominoes on 11×69 with three holes", heptominoes, "-v1 -o x"),
    ):
        ours = _typical(puzzle)
        yield Row(work, ours, polycube_first(puzzle, settings, _LIMIT), 1)
        if puzzle is hexominoes:
            yield Row(work, ours, cpsat(puzzle, _LIMIT), 10)


def giant_sets() -> Iterator[Row]:
    """Hundreds of pieces"""
    needs.programs("polycube")
    hexacubes = xomino.Tiling(
        size=(10, 10, 10), pieces="hexacubes", blocked=[(0, 0, 0), (0, 0, 9), (0, 9, 0), (0, 9, 9)]
    )
    yield Row(
        "the 166 hexacubes in 10×10×10 less four corners", _typical(hexacubes), polycube_first(hexacubes, "", _LIMIT)
    )

    boards = [xomino.Tiling(size=size, pieces="octominoes", blocked=holes) for size, holes in _OCTOMINO_HOLES.items()]
    first = _typical(boards[0])
    yield Row("the 369 octominoes on 51×58 with six holes", first, polycube_first(boards[0], "-o x", 40), 1)
    scale = baseline("the octominoes on 51×58", first)
    for board in boards[1:]:
        yield Row("the same on {}×{}".format(*board.size), _typical(board), scale)
    most_cells = xomino.Tiling(size=(51, 58), pieces="octominoes", goal="most-cells")
    yield Row("the most cells of 51×58 by the octominoes, proved; one seed", _seconds(most_cells), scale)
    yield memory("the same proof", f"solve(xomino.loads({xomino.export(most_cells, 'json')!r}), workers=1)")

    # 36 nonominoes enclose one cell, and one encloses two. The 45 cells that are then still spare leave the last row.
    holes = [(row, column) for row in range(10, 85, 14) for column in range(10, 120, 21)] + [(45, 62), (45, 63)]
    holes += [(90, column) for column in range(45)]
    nonominoes = xomino.Tiling(size=(91, 128), pieces="nonominoes", blocked=holes)
    yield Row("the 1,285 nonominoes on 91×128, with holes; one seed", _seconds(nonominoes), scale)
