"""Choosing among backends and SAT encodings."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from statistics import mean

import xomino
from xomino.tasks.compare import plots
from xomino.tasks.compare.comparison import cells_of

from .measure import best_of
from .page import DOCS
from .puzzles import langford, queens, random_board, tiling
from .rows import Row, baseline

_LIMIT, _HEAD_START = 5, 0.15


def _generated() -> Iterator[xomino.Puzzle]:
    yield from (random_board(size, states) for size, states in ((9, 2), (16, 2), (23, 2), (8, 3), (9, 4)))
    yield from (xomino.generate("tiling", size=(side, side), checkered=side % 2 == 0) for side in (6, 7, 8, 9, 10))
    yield from (queens(30), queens(60), langford(10), langford(19), xomino.CoinStrategy(coins=5, messages=4))
    yield xomino.Tiling(size=(7, 7), pieces=[{"set": "pentominoes"}], goal="most-cells")
    yield xomino.Tiling(size=(9, 9), pieces=[{"shape": ".#.\n###\n.#.", "count": "any"}], goal="most-cells")
    yield xomino.Tiling(size=(10, 10), pieces=[{"shape": "###\n.#.", "count": 25}])


def choosing() -> Iterator[Row]:
    """Choosing a backend"""
    puzzles, names = [*xomino.load_all("problems"), *_generated()], ["native", "cpsat", "pysat", "mip", "auto"]
    comparison = xomino.compare(puzzles, names, time_limit=_LIMIT)
    assert not comparison.disagreements, comparison.disagreements
    times = [
        {name: cell.penalty for name, cell in cells_of(results, comparison.plan).items()}
        for results in comparison.by_problem()
    ]
    auto, work = mean(by["auto"] for by in times), f"PAR-2 of `auto` on {len(puzzles)} problems"
    hindsight = mean(min(by[name] for name in names[:-1]) for by in times)
    yield Row(work, auto, baseline("the best backend for each, with hindsight", hindsight), 1 / 1.2)
    for name in names[:-1]:
        yield Row(work, auto, baseline(f"`{name}` alone", mean(by[name] for by in times)), 1)
    bundled = [
        (by["auto"], min(by[name] for name in names[:-1]), Path(puzzle.source).stem)
        for by, puzzle in zip(times, puzzles, strict=True)
        if puzzle.source
    ]
    # `auto` may take twice the best backend's time, after the native search's head start.
    auto, best, name = max(bundled, key=lambda each: each[0] / (2 * each[1] + _HEAD_START))
    work = f"`auto` on the bundled problem that suits it least, `{name}`"
    yield Row(work, auto, baseline("the best backend", best), best / (2 * best + _HEAD_START))
    yield _dominoes_with_holes()
    (DOCS / "cactus.svg").write_text(plots.svg_of(plots.figures(comparison)["cactus"]), "utf-8")


def _dominoes_with_holes() -> Row:
    def seconds(blocked: list[tuple[int, int]]) -> float:
        pieces = [{"shape": "##", "count": "any"}]
        result = xomino.solve(
            xomino.Tiling(size=(100, 100), pieces=pieces, goal="most-cells", blocked=blocked), workers=1
        )
        assert (result.status, result.objective) == ("optimal", len(blocked)), result
        return result.seconds

    holed, plain = best_of(lambda: seconds([(10, 20), (71, 55)])), best_of(lambda: seconds([]))
    return Row("the most dominoes on 100×100 with two holes of one color", holed, baseline("no holes", plain), 1 / 10)


def encodings() -> Iterator[Row]:
    """SAT encodings"""
    few = [{"set": "tetrominoes", "count": 2}]
    trials = {  # The first setting of each is the default.
        "cut=5 cut=3 cut=4 cut=6": [random_board(14, seed=1), random_board(16), random_board(23), random_board(29)],
        "amo=product amo=pairwise amo=sequential": [
            tiling(name) for name in ("01-kass", "02-dudeney", "03-luers", "pentominoes-6x10", "scott")
        ],
        "card=sequential card=totalizer card=network card=modulo": [
            xomino.Tiling(size=size, pieces=few, goal="pack") for size in ((5, 8), (4, 10), (6, 7))
        ],
        "symmetry=on symmetry=off": [
            tiling("soma"),
            tiling("scott"),
            xomino.Tiling(size=(2, 2, 7), pieces="soma", goal="most-cells"),
        ],
    }
    for settings, puzzles in trials.items():
        comparison = xomino.compare(puzzles, [f"pysat:{each}" for each in settings.split()], time_limit=3, workers=1)
        assert not comparison.disagreements, comparison.disagreements
        par2 = {each.backend.removeprefix("pysat:"): each.par2 for each in comparison.ranking}
        default, *others = settings.split()
        yield from (Row(f"`{name}`", par2[name], baseline(f"`{default}`", par2[default])) for name in others)
