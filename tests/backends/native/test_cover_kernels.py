"""Each cover search on its own, whole and in parts, against brute force."""

from dataclasses import replace

import oracle
import pytest
from hypothesis import assume, given
from puzzle_strategies import built, covers, tilings

import xomino
from xomino._kernels import Ceiling, Stop
from xomino.backends import Limits, Task
from xomino.backends.native import Native, timings
from xomino.backends.native.cover import counting
from xomino.backends.native.cover.searches import Method, PreparedCover, Search
from xomino.backends.native.cover.structure import structured
from xomino.core import caps
from xomino.engine.findings import Findings
from xomino.kinds import encode
from xomino.transforms.symmetry import fixed_by


def narrowing(prepared):
    """Even where the cover is so small that it would not be offered."""
    kernel = prepared.kernel
    runs = {"narrowing": kernel.count_by_narrowing, "gaps last": kernel.count_with_gaps_last}
    return [Method(name, run, None, 0) for name, run in runs.items() if kernel.suits_narrowing]


def counts_by_every_method(model, uses_symmetry, parts=1, depth=0):
    model = model if model.hints.cells else structured(model, Stop())
    prepared, stop = PreparedCover(model, False, uses_symmetry, 1, Stop()), Stop()
    searches = [Search(Ceiling(0), part=part, parts=parts, split_depth=depth) for part in range(parts)]
    counts = {}
    for method in (*prepared.methods(False), prepared.fewest_options(True), *narrowing(prepared)):
        outcomes = [
            (method.run(replace(each, first_option=first), stop), weight)
            for each in searches
            for first, weight in prepared.starts
        ]
        assert all(outcome.is_complete for outcome, _ in outcomes)
        counts[method.name] = sum(outcome.solutions * weight for outcome, weight in outcomes)
    if prepared.first_cell and prepared.starts:
        counts["frontier"] = sum(
            counting._count_by_frontier(prepared, prepared.starts, each, stop)[0] for each in searches
        )
    return counts


def model_of(puzzle):
    return encode(puzzle).model


@pytest.mark.parametrize(("parts", "depth"), [(1, 0), (3, 1), (2, 2)])
def test_every_method_counts_covers(isa, parts, depth):
    @given(covers())
    def check(fields):
        counts = counts_by_every_method(model_of(xomino.Cover(**fields)), True, parts, depth)
        assert set(counts.values()) == {len(oracle.cover_solutions(fields))}, counts

    check()


@pytest.mark.parametrize("uses_symmetry", [False, True])
def test_every_method_counts_tilings(isa, uses_symmetry):
    @given(tilings())
    def check(fields):
        puzzle, truth = built("tiling", **fields), oracle.tiling_solutions(fields)[0]
        assume(truth)
        model = model_of(puzzle)
        assert set(counts_by_every_method(model, uses_symmetry, 2, 1).values()) == {len(truth)}
        for symmetry in model.symmetries[1:4]:
            assert len(set(counts_by_every_method(fixed_by(model, symmetry), False).values())) == 1

    check()


@pytest.mark.parametrize("size", [(3, 30), (2, 3, 10)])
def test_wide_states_and_parts_agree(isa, size):
    pieces = "one-sided-pentominoes" if len(size) == 2 else "pentominoes"
    prepared = PreparedCover(model_of(xomino.Tiling(size=size, pieces=pieces)), False, True, 1, Stop())
    parts = [
        counting._count_by_frontier(prepared, prepared.starts, Search(Ceiling(0), part=part, parts=2), Stop())[0]
        for part in range(2)
    ]
    assert sum(parts) == (184 if len(size) == 2 else 96)


@pytest.mark.parametrize(("name", "count"), [("pentominoes-3x20", 8), ("hexiamonds", 624), ("soma", 11520)])
def test_sets_that_narrow_keep_the_count(isa, name, count):
    counts = counts_by_every_method(model_of(xomino.load(f"problems/tiling/{name}.toml")), True, 3, 2)
    assert counts["narrowing"] == counts["frontier"] == count


def test_gaps_are_left_for_last_when_a_forecast_proves_wrong(monkeypatch, tmp_path):
    inside = [[row, column] for row in (1, 2, 3) for column in (1, 2, 3, 4)]
    tiling = xomino.Tiling(size=(5, 6), pieces="pentominoes:LNPUY", optional=inside)
    truth = xomino.count(tiling, "native").count
    assert truth > 0
    monkeypatch.setattr(PreparedCover, "first_cell", None)
    monkeypatch.setattr("xomino.backends.native.cover.partition._TESTED_NODES", 10)
    monkeypatch.setattr("xomino.engine.parts.HEAD_START", 1e-9)
    for options in ({}, {"checkpoint": tmp_path / "parts"}):
        counted = xomino.count(tiling, "native", **options)
        assert counted.count == truth
    assert xomino.count(tiling, "native").stats["method"] == "fewest options, with gaps last"
    assert len(set(xomino.solutions(tiling, "native"))) == truth


def test_a_very_long_piece_needs_several_words(isa):
    tiling = xomino.Tiling(size=(12, 13), pieces=[{"shape": ["#" * 12], "count": "any"}])
    assert set(counts_by_every_method(model_of(tiling), False).values()) == {3}


def test_the_count_is_exact_when_the_memo_fills(monkeypatch):
    monkeypatch.setattr(caps, "MEMO_BYTES", 1 << 14)
    assert xomino.count(xomino.Tiling(size=(6, 10), pieces="pentominoes")).count == 9356
    assert xomino.count(xomino.Tiling(size=(2, 5, 6), pieces="pentominoes")).count == 2112


def test_a_part_that_would_cut_differently_is_refused(monkeypatch):
    model, limits = model_of(xomino.load("problems/tiling/pentominoes-5x12.toml")), Limits(Stop())
    task = Native().split(model, Task("count"), 4, limits)[0]
    monkeypatch.setattr(PreparedCover, "first_cell", None)
    with pytest.raises(xomino.BackendError, match="split the search differently"):
        Native().run(model, task, limits, print)


def counted(model, task):
    Native().run(model, task, Limits(Stop()), (findings := Findings(model, task)).emit)
    assert findings.is_counted
    return findings.count


@pytest.mark.parametrize("searches_first", [False, True])
def test_a_count_resumes_by_its_cut_after_the_timings_change(monkeypatch, searches_first):
    model = model_of(xomino.load("problems/tiling/pentominoes-5x12.toml"))

    def split(favors_search, cut=""):
        monkeypatch.setattr(timings, "FRONTIER_NODE", 1.0 if favors_search else 1e-15)
        return Native().split(model, Task("count", partition=cut), 4, Limits(Stop()))

    tasks = split(searches_first)
    assert tasks[0].partition.startswith("fewest options") == searches_first
    before = sum(counted(model, task) for task in tasks[:2])
    assert split(not searches_first) != tasks
    assert split(not searches_first, tasks[0].partition) == tasks
    assert before + sum(counted(model, task) for task in tasks[2:]) == 4040


def test_a_cut_that_does_not_fit_is_refused_by_a_part_and_replaced_by_split(monkeypatch):
    monkeypatch.setattr(timings, "FRONTIER_NODE", 1.0)
    models = [model_of(xomino.load(f"problems/tiling/pentominoes-{size}.toml")) for size in ("5x12", "6x10")]
    task, other = (Native().split(model, Task("count"), 4, Limits(Stop()))[0] for model in models)
    for cut in (
        other.partition,
        "",
        task.partition.replace("fewest", "most"),
        task.partition.replace("pieces ", "pieces 0"),
    ):
        with pytest.raises(xomino.BackendError, match="split the search differently"):
            counted(models[0], replace(task, partition=cut))
        assert Native().split(models[0], Task("count", partition=cut), 4, Limits(Stop()))[0] == task


def test_counts_of_any_length():
    fibonacci = [1, 1]
    while len(fibonacci) <= 900:
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    assert (
        xomino.count(xomino.Tiling(size=(2, 900), pieces=[{"set": "dominoes", "count": 900}])).count == fibonacci[900]
    )


@pytest.mark.parametrize("parts", [2, 5, 32])
@pytest.mark.parametrize(
    ("path", "count"),
    [("tiling/pentominoes-5x12", 4040), ("tiling/dominoes-8x8", 12988816), ("cover/queens-8", 92), ("cover/sudoku", 1)],
)
def test_split_tasks_add_up(path, count, parts):
    model, total = model_of(xomino.load(f"problems/{path}.toml")), 0
    for index, task in enumerate(Native().split(model, Task("count"), parts, Limits(Stop()))):
        Native().run(model, task, Limits(Stop(), 1 + index % 3), (findings := Findings(model, task)).emit)
        assert findings.is_counted
        total += findings.count
    assert total == count
