"""One tiling by a big set, plain covers, and counts that take long."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from random import Random
from statistics import median

import xomino
from xomino.render.words import duration

from . import peers
from .covers import counting, tiling
from .measure import Row, faster, peak_megabytes, solving, within


def _big_sets() -> Iterator[xomino.Tiling]:
    """Seven boards for sets of 30 to 60 pieces."""
    for width in (11, 19):  # no rectangle holds the hexominoes, but one with a cell added may
        rows = ["#" * width] * (209 // width)
        yield xomino.Tiling(
            board=[*rows, "#".center(width, ".")] if width == 19 else [*rows, ".#" + "." * 9], pieces="hexominoes"
        )
    for size in ((15, 24), (18, 20)):
        yield xomino.Tiling(size=size, pieces="one-sided-hexominoes")
    for size in ((5, 5, 6), (3, 5, 10), (2, 5, 15)):
        yield xomino.Tiling(size=size, pieces=["pentacubes", {"shape": ["#####"]}])


def big_sets() -> Iterator[Row]:
    """One tiling by a big set"""
    puzzles = list(_big_sets())
    seconds = median(solving(puzzle, "feasible") for puzzle in puzzles)
    yield Row(f"hexominoes and pentacubes: the median of {len(puzzles)}", duration(seconds))
    heptominoes = xomino.Tiling(size=(11, 69), pieces="heptominoes", blocked=[(5, 17), (5, 34), (5, 51)])
    yield Row("the 108 heptominoes on 11×69 with three holes", duration(solving(heptominoes, "feasible")))


def giant_sets() -> Iterator[Row]:
    """The largest sets"""
    boards = {
        (51, 58): [(17, 14), (17, 28), (17, 43), (33, 14), (33, 29), (33, 43)],
        (29, 102): [(9, 25), (9, 50), (9, 76), (19, 25), (19, 50), (19, 77)],
        (34, 87): [(11, 21), (11, 43), (11, 66), (22, 21), (22, 43), (22, 66)],
    }
    for (rows, columns), holes in boards.items():
        puzzle = xomino.Tiling(size=(rows, columns), pieces="octominoes", blocked=holes)
        times = [_tiling_seconds(puzzle, seed) for seed in range(5)]
        work = f"the 369 octominoes on {rows}×{columns} with six holes: the median and the worst of five seeds"
        yield Row(work, f"{duration(median(times))}; {duration(max(times))}", is_met=max(times) < 60)
    most_cells = xomino.Tiling(size=(51, 58), pieces="octominoes", goal="most-cells")
    yield Row("the most cells of 51×58 by the octominoes, proved", duration(_tiling_seconds(most_cells, 0)))
    code = f"import xomino; xomino.solve(xomino.loads({xomino.export(most_cells, 'json')!r}), workers=1)"
    yield Row("the most cells of 51×58: peak memory", f"{peak_megabytes([sys.executable, '-c', code])} MB")
    hexacubes = xomino.Tiling(size=(10, 10, 10), pieces="hexacubes", goal="pack")
    yield Row("the 166 hexacubes in 10×10×10", duration(_tiling_seconds(hexacubes, 0)))

    # 36 nonominoes enclose one cell, and one encloses two. The 45 cells that are then still spare leave the last row.
    holes = [(row, column) for row in range(10, 85, 14) for column in range(10, 120, 21)] + [(45, 62), (45, 63)]
    holes += [(90, column) for column in range(45)]
    nonominoes = xomino.Tiling(size=(91, 128), pieces="nonominoes", blocked=holes)
    yield Row("the 1,285 nonominoes on 91×128, with holes", duration(_tiling_seconds(nonominoes, 0)))


def _tiling_seconds(puzzle: xomino.Tiling, seed: int) -> float:
    result = xomino.solve(puzzle, workers=1, seed=seed, time_limit=600)
    assert result.solution, result
    assert not result.stopped, result
    return result.seconds


def _shuffled_matrix(puzzle: xomino.Puzzle) -> xomino.Cover:
    """The puzzle's exact cover, with its items and options in random order, so that no geometry shows."""
    rows = peers.model_of(puzzle).cover.options
    items = list(map(str, range(rows.width)))
    options = [list(map(str, row)) for row in rows.lists()]
    random = Random(0)
    for each in (items, options, *options):
        random.shuffle(each)
    return xomino.Cover(primary=items, options=options)


def _ring(options: int) -> xomino.Cover:
    """Items in a circle, each with an option for itself and one for it and its neighbor."""
    size = options // 2
    pairs = [[str(item), str((item + 1) % size)] for item in range(size)]
    return xomino.Cover(
        primary=[pair[0] for pair in pairs], options=[pair[:length] for pair in pairs for length in (1, 2)]
    )


def plain_covers() -> Iterator[Row]:
    """Plain covers"""
    for words, name, count, target in (
        ("pentominoes 6×10", "pentominoes-6x10", 9356, 25),
        ("hexiamonds on the 6×6 rhombus", "hexiamonds", 624, 10),
    ):
        cover = _shuffled_matrix(tiling(name))
        yield faster(f"{words}, as a shuffled matrix", counting(cover, count), *peers.exact_cover(cover, count), target)
    large, small = (solving(_ring(options), "feasible") for options in (100_000, 10_000))
    yield within("one cover of a ring of 100,000 options", large, "10,000 options", small, 15)


def long_counts() -> Iterator[Row]:
    """Long counts"""
    yield Row("Bedlam (460,464; 19,186 distinct)", duration(counting(tiling("bedlam"), 460464, 19186)))
    seconds = counting(tiling("obeirne"), 1494228, 124519)
    yield Row("O'Beirne's hexagon (1,494,228; 124,519 distinct)", duration(seconds))
