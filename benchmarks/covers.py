"""Counting tilings and exact covers, beside programs that visit each solution."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from statistics import median

import xomino
from xomino.formats.tatham import SeededRandom
from xomino.tasks.generate.edges import cut_at_random

from . import needs
from .measure import COMMAND, counting, running, solving
from .peers import packers
from .peers.common import cpsat, middle, model_of
from .peers.covers import exact_cover
from .puzzles import langford, queens, tiling
from .rows import Row, baseline


def _shuffled_matrix(puzzle: xomino.Puzzle) -> xomino.Cover:
    """The puzzle's exact cover, with its items and options in random order, so that no geometry shows."""
    rows = model_of(puzzle).cover.options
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


def exact_covers() -> Iterator[Row]:
    """Beside exact-cover solvers"""
    tetrasticks = xomino.Tiling(size=(5, 5), pieces=[{"set": "tetrasticks", "count": [0, 1]}])
    y_pentominoes = xomino.Tiling(size=(15, 15), pieces=[{"shape": ["####", ".#.."], "count": 45}])
    for words, puzzle, count, target in (
        ("pentominoes on 6×10", tiling("pentominoes-6x10"), 9356, 120),
        ("pentominoes in 2×5×6", tiling("pentominoes-2x5x6"), 2112, 60),
        ("45 Y pentominoes on 15×15", y_pentominoes, 1696, 10),
        ("Luers' checkerboard", tiling("03-luers"), 12026, 60),
        ("Soma", tiling("soma"), 11520, 60),
        ("hexiamonds on a rhombus", tiling("hexiamonds"), 624, 20),
        ("the Kanoodle pyramid", tiling("kanoodle-pyramid"), 2448, 20),
        ("15 of the 16 tetrasticks on 5×5", tetrasticks, 14360, 10),
        ("MacMahon's 24 squares on 4×6", xomino.load("problems/edge-matching/macmahon.toml"), 106624, 20),
        ("13 queens", queens(13), 73712, 5),
        ("Langford pairs of 12", langford(12), 216288, 5),
        ("pentominoes on 6×10, as a shuffled matrix", _shuffled_matrix(tiling("pentominoes-6x10")), 9356, 25),
        ("hexiamonds on a rhombus, as a shuffled matrix", _shuffled_matrix(tiling("hexiamonds")), 624, 10),
    ):
        ours = counting(puzzle, count)
        yield Row(f"counting {words} ({count:,})", ours, exact_cover(puzzle, count, max(25, 12 * ours)), target)


def packings() -> Iterator[Row]:
    """Beside polycube and BurrTools"""
    needs.programs("polycube", "burrTxt")
    # Polycube leaves its tuning to the user, and these settings did well among the few that we tried. -R lays the
    # restricted piece first, -V drops the placements that wall off an impossible region, and -m, -e and -b change the
    # method.
    for words, name, count, distinct, up_to_rotation, settings, is_quick in (
        ("Soma", "soma", 11520, 240, 480, "", True),
        ("pentominoes on 6×10", "pentominoes-6x10", 9356, 2339, 2339, "-R -V -b11", True),
        ("pentominoes in 2×5×6", "pentominoes-2x5x6", 2112, 264, 528, "-R -V -b11", True),
        ("pentominoes in 3×4×5", "pentominoes-3x4x5", 31520, 3940, 7880, "-R -V -b11", False),
        ("Bedlam", "bedlam", 460464, 19186, 19186, "-R -m12 -e8 -b4", False),
    ):
        puzzle, work = tiling(name), f"counting {words} ({distinct:,} distinct)"
        ours = counting(puzzle, count, distinct)
        yield Row(work, ours, packers.polycube_count(puzzle, up_to_rotation, settings), 1)
        if is_quick:
            yield Row(work, ours, packers.burrtools_count(puzzle, distinct), 1)
    peer = packers.polycube_count(tiling("pentominoes-6x10"), 2339, "-R -V -b11")
    ours = running([*COMMAND, "count", "problems/tiling/pentominoes-6x10.toml", "--distinct", "--workers", 1])
    yield Row("pentominoes on 6×10, as a whole command", ours, peer)


def other_kinds() -> Iterator[Row]:
    """Other kinds"""
    blank = xomino.EdgeMatching(size=(7, 7), tiles=["aaaa"] * 49, border="x")
    puzzles = [cut_at_random(blank, 8, SeededRandom(str(seed))) for seed in range(5)]
    ours, peer = median(solving(each, "feasible") for each in puzzles), middle([cpsat(each, 10) for each in puzzles])
    yield Row("edge matching on a random 7×7 with 8 colors: the median of five", ours, peer, 10)
    large, small = (solving(_ring(options), "feasible") for options in (100_000, 10_000))
    yield Row("an exact cover of a ring, with 100,000 options", large, baseline("10,000 options", small), 1 / 15)


def rules() -> Iterator[Row]:
    """With rules"""
    plain = tiling("pentominoes-6x10")
    unruled, solutions = baseline("no rule", counting(plain, 9356)), list(xomino.solutions(plain))
    for words, rule in (
        ("no crossings", "no-crossings"),
        ("F, I and L apart", {"apart": ["F", "I", "L"]}),
        ("X, Y and Z apart", {"apart": ["X", "Y", "Z"]}),
        ("U touching X", {"touch": ["U", "X"]}),
        ("L touching P", {"touch": ["L", "P"]}),
    ):
        ruled = plain.model_copy(update={"rules": [rule]})
        count = sum(bool(xomino.check(ruled, solution)) for solution in solutions)
        yield Row(f"pentominoes on 6×10 with {words} ({count:,})", counting(ruled, count), unruled, 1 / 3)
