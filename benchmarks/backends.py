"""Choosing among backends and SAT encodings, and scaling out on Dask."""

from __future__ import annotations

import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean

from clusters import cluster

import xomino
from xomino.render.words import duration
from xomino.runtime.cluster import connect
from xomino.tasks.compare import plots
from xomino.tasks.compare.comparison import cells_of

from .covers import langford, queens, tiling
from .measure import Row, best_of, faster, random_board, within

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
    hindsight = mean(min(by[name] for name in names[:-1]) for by in times)
    work = f"PAR-2 of auto on {len(puzzles)} problems, bundled and generated, at {_LIMIT} s"
    yield within(work, mean(by["auto"] for by in times), "the best for each, with hindsight", hindsight, 1.2)
    allowed = [2 * min(by[name] for name in names[:-1]) + _HEAD_START for by in times]
    bundled = [each for each in zip(times, allowed, puzzles, strict=True) if each[2].source]
    by, most, worst = max(bundled, key=lambda each: each[0]["auto"] / each[1])
    work = f"auto on the bundled problem that suits it least: {Path(worst.source).stem}"
    yield within(work, by["auto"], "twice the best backend, and the head start", most, 1)
    yield _dominoes_with_holes()
    for each in comparison.ranking:
        yield Row(
            f"PAR-2 of {each.backend}, which solves {each.solved} problems by its own search", duration(each.par2)
        )
    (Path(__file__).parent.parent / "docs/cactus.svg").write_text(plots.svg_of(plots.figures(comparison)["cactus"]))


def _dominoes_with_holes() -> Row:
    def seconds(blocked: list[tuple[int, int]]) -> float:
        pieces = [{"shape": "##", "count": "any"}]
        result = xomino.solve(
            xomino.Tiling(size=(100, 100), pieces=pieces, goal="most-cells", blocked=blocked), workers=1
        )
        assert (result.status, result.objective) == ("optimal", len(blocked)), result
        return result.seconds

    holed, plain = best_of(lambda: seconds([(10, 20), (71, 55)])), best_of(lambda: seconds([]))
    return within("the most dominoes on 100×100 with two holes of one color", holed, "with no holes", plain, 10)


def encodings() -> Iterator[Row]:
    """SAT encodings: PAR-2 of pysat at 3 s, each setting on its own few problems"""
    few = [{"set": "tetrominoes", "count": 2}]
    trials = {
        "cut=3 cut=4 cut=5 cut=6": [random_board(14, seed=1), random_board(16), random_board(23), random_board(29)],
        "amo=pairwise amo=sequential amo=product": [
            tiling(name) for name in ("01-kass", "02-dudeney", "03-luers", "pentominoes-6x10", "scott")
        ],
        "card=totalizer card=sequential card=network card=modulo": [
            xomino.Tiling(size=size, pieces=few, goal="pack") for size in ((5, 8), (4, 10), (6, 7))
        ],
        "symmetry=on symmetry=off": [
            tiling("soma"),
            tiling("scott"),
            xomino.Tiling(size=(2, 2, 7), pieces="soma", goal="most-cells"),
        ],
    }
    for settings, puzzles in trials.items():
        times = defaultdict(list)
        for result in xomino.compare(puzzles, [f"pysat:{each}" for each in settings.split()], time_limit=3, workers=1):
            times[result.backend.removeprefix("pysat:")].append(6 if result.stopped else result.seconds)
        yield from (Row(f"`{name}`", duration(mean(own))) for name, own in times.items())


def dask() -> Iterator[Row]:
    """Dask, on loopback"""
    puzzle = tiling("pentominoes-3x4x5")
    local = min(xomino.count(puzzle, workers=1).seconds for _ in range(2))
    with tempfile.TemporaryDirectory() as folder, cluster(folder, 2) as (address, _):
        connect(address).wait_for_workers(2)
        xomino.count(puzzle, scheduler=address)  # in which the workers import Xomino
        result = xomino.count(puzzle, scheduler=address)
        connect(address).close()
    assert result.count == 31520
    yield faster(
        "counting the pentominoes 3×4×5 on two workers", result.seconds, "one worker here, with no cluster", local, 1.4
    )
