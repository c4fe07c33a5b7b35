"""Edge matching."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from time import perf_counter

import xomino
from xomino.formats.tatham import SeededRandom
from xomino.tasks.generate.edges import cut_at_random

from .measure import Row, best_of, faster, solving
from .peers import model_of

_CUT_OFF = 20  # seconds for each run of a peer
_MACMAHON = Path(__file__).parent.parent / "problems/edge-matching/macmahon.toml"
_MACMAHON_COUNT = 106_624

_Option = list[tuple[int, int]]  # items, each with its color or 0


def _matrix(puzzle: xomino.Puzzle) -> tuple[list[int], list[int], list[_Option]]:
    """The primary items, the secondary ones and the options, without the marks that only state the symmetry."""
    cover = model_of(puzzle).cover
    rows = zip(cover.options.lists(), cover.options.value_lists(), strict=True)
    options = [[(item, color) for item, color in zip(*row, strict=True) if color or cover.lower[item]] for row in rows]
    secondary = sorted({item for option in options for item, color in option if color})
    return cover.lower.nonzero()[0].tolist(), secondary, options


def _by_miniexact(primary: list[int], secondary: list[int], options: list[_Option]) -> Iterator[object]:
    import miniexact

    solver = miniexact.miniexacts_c()
    numbers = {item: solver.primary(f"i{item}") for item in primary}
    numbers |= {item: solver.secondary(f"i{item}") for item in secondary}
    colors = {color: solver.color(f"c{color}") for option in options for _, color in option if color}
    for option in options:
        for item, color in option:
            solver.add(numbers[item], colors.get(color, 0))
        solver.add(0)
    while solver.solve() == 10:
        yield None


def _by_xcover(primary: list[int], secondary: list[int], options: list[_Option]) -> Iterator[object]:
    import xcover

    named = [[f"i{item}:c{color}" if color else f"i{item}" for item, color in option] for option in options]
    return xcover.covers(named, [f"i{item}" for item in primary], [f"i{item}" for item in secondary], colored=True)


def _listing(solutions: Iterator[object]) -> tuple[int, float]:
    """How many solutions a peer lists until it ends or is cut off, and its seconds."""
    started = perf_counter()
    found = 0
    for _ in solutions:
        found += 1
        if perf_counter() - started > _CUT_OFF:
            break
    return found, perf_counter() - started


def _macmahon() -> Row:
    puzzle = xomino.load(_MACMAHON)

    def count() -> float:
        result = xomino.count(puzzle, "native", workers=1)
        assert result.count == _MACMAHON_COUNT, result
        return result.seconds

    matrix = _matrix(puzzle)
    with warnings.catch_warnings(action="ignore"):
        list(_by_xcover([0], [1], [[(0, 0), (1, 1)]]))  # it compiles itself on first use
        runs = {"miniexact": _listing(_by_miniexact(*matrix)), "xcover": _listing(_by_xcover(*matrix))}
    name = max(runs, key=lambda name: runs[name][0] / runs[name][1])
    found, seconds = runs[name]
    assert found == _MACMAHON_COUNT or seconds > _CUT_OFF
    if found < _MACMAHON_COUNT:
        name += f", cut off after {found:,} solutions"
    return faster(
        "MacMahon's 24 squares on 4×6, with a border of one color (106,624)", best_of(count), name, seconds, 20
    )


def _random_boards() -> Row:
    blank = xomino.EdgeMatching(size=(7, 7), tiles=["aaaa"] * 49, border="x")
    puzzles = [cut_at_random(blank, 8, SeededRandom(str(seed))) for seed in range(5)]
    ours = median(solving(puzzle, "feasible") for puzzle in puzzles)
    results: list[xomino.Result] = []
    for puzzle in puzzles:
        if sum(result.solution is None for result in results) < 3:  # after three cut-offs, the median is one
            results.append(xomino.solve(puzzle, "cpsat", workers=1, time_limit=_CUT_OFF))
    peer = sorted(result.seconds if result.solution else _CUT_OFF for result in results)[2]
    row = faster(
        "one solution of a random 7×7 with 8 colors and a border: the median of five", ours, "CP-SAT", peer, 10
    )
    return replace(row, peer=row.peer.replace("CP-SAT", "CP-SAT, cut off")) if peer == _CUT_OFF else row


def edge_matching() -> Iterator[Row]:
    """Edge matching"""
    yield _macmahon()
    yield _random_boards()
