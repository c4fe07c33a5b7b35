"""The transfer-matrix count, and the distributions, frequencies and samples of covers, held to a listing."""

from collections import Counter
from functools import cache

import numpy as np
import pytest

import xomino
from xomino._kernels import Stop
from xomino.backends.native import Native
from xomino.backends.native.cover import CoverFamily, transfer
from xomino.backends.native.cover.counting import Planner
from xomino.backends.native.cover.digits import from_digits, to_digits
from xomino.backends.native.cover.searches import PreparedCover
from xomino.backends.protocol import Counted, Found, Limits, Refuted, Task
from xomino.kinds import encode

SHAPES = [["#"], ["##"], ["###"], ["##", "#."], ["###", ".#."], ["###", "#.."], ["##", "##"], ["#.#"]]


def any_number(pieces, *size):
    return xomino.Tiling(size=size, pieces=[{"set": pieces, "count": "any"}])


def random_model(seed):
    random = np.random.default_rng(seed)
    size = [(3, 4), (2, 7), (4, 4), (2, 2, 3), (3, 5)][seed % 5]
    counts = ["any", "any", 1, 2, [0, 2], [1, 3]]
    shapes = random.choice(len(SHAPES), random.integers(2, 5), replace=False)
    pieces = [{"shape": SHAPES[shape], "count": counts[random.integers(len(counts))]} for shape in shapes]
    pieces[0]["count"] = "any"
    fields = {"goal": ["cheapest", "most-cells", "most-pieces", "cheapest"][seed % 4]}
    if fields["goal"] == "cheapest":
        for piece in pieces:
            piece["cost"] = int(random.integers(0, 5 if seed % 8 else 5000))
        pieces[0]["cost"] += 1
    else:
        size = (3, 3)
        pieces = [piece | {"count": 3} for piece in pieces] if fields["goal"] == "most-pieces" else pieces
    if seed % 3 == 0:
        fields["blocked"] = [random.integers(0, size).tolist()]
    return encode(xomino.Tiling(size=size, pieces=pieces, **fields)).model


def events_of(model, task, seed=0):
    events = []
    CoverFamily().run(model, task, Limits(Stop(), seed=seed), events.append)
    return events


def listing(model, optimum=None):
    found = [event.values for event in events_of(model, Task("all", optimum)) if isinstance(event, Found)]
    return np.array(found, np.int64).reshape(len(found), model.variables)


@cache
def small_models():
    models = map(random_model, range(70))
    return [(model, listing(model)) for model in models if events_of(model, Task("count"))[-1].count < 4000]


@pytest.mark.parametrize("by_frontier", [True, False])
def test_distributions_and_frequencies_are_those_of_a_listing(by_frontier, monkeypatch):
    if not by_frontier:
        monkeypatch.setattr(Planner, "prefers_frontier", lambda _: False)
    solvable = 0
    for model, solutions in small_models():
        costs = Counter(map(model.objective, solutions))
        assert events_of(model, Task("count", breakdown="cost"))[-1] == Counted(len(solutions), by_cost=costs)
        expected = Counted(len(solutions), by_variable=solutions.sum(axis=0).tolist())
        assert events_of(model, Task("count", breakdown="variables"))[-1] == expected
        if costs:
            solvable += 1
            best = listing(model, min(costs))
            counted = events_of(model, Task("count", min(costs), breakdown="variables"))[-1]
            assert counted == Counted(len(best), by_variable=best.sum(axis=0).tolist())
        else:
            assert events_of(model, Task("sample", samples=1))[-1] == Refuted()
    assert solvable > 30


@pytest.mark.parametrize("most_bytes", [1 << 30, 150_000])
def test_each_rank_has_a_solution_of_its_own_in_one_segment_or_in_many(most_bytes):
    model = encode(any_number("tetrominoes", 4, 8)).model
    prepared = PreparedCover(model, False, False, 1, Stop())
    total = 40899
    ranks = to_digits(list(range(total)), 2)
    uses, solutions = prepared.first_cell.walk_diagram(prepared.starts, True, ranks, most_bytes, Stop())
    assert len(set(map(frozenset, solutions))) == total
    options = prepared.cover.options
    assert all((np.bincount(options.select(np.array(each)).columns)[:32] == 1).all() for each in solutions[::500])
    used = np.bincount(np.concatenate(solutions), minlength=options.height)
    assert list(map(from_digits, uses.reshape(-1, 2))) == used.tolist()


@pytest.mark.parametrize("by_frontier", [True, False])
def test_samples_are_uniform_also_where_symmetry_restores_most_solutions(by_frontier, monkeypatch):
    from scipy.stats import chisquare

    if not by_frontier:
        monkeypatch.setattr(Planner, "prefers_frontier", lambda _: False)
    pieces = [{"shape": ["#"]}, {"shape": ["##"], "count": "any"}]
    model = encode(xomino.Tiling(size=(3, 3), pieces=pieces)).model
    assert PreparedCover(model, False, True, 1, Stop()).is_anchored
    found = [event.values for event in events_of(model, Task("sample", samples=3600)) if isinstance(event, Found)]
    seen = Counter(values.tobytes() for values in found)
    assert set(seen) == {values.astype(np.uint8).tobytes() for values in listing(model)}
    assert seen.total() == 3600
    assert chisquare(list(seen.values())).pvalue > 0.001


def test_transfer_matrices_count_as_a_listing_does():
    for model, solutions in small_models():
        prepared = PreparedCover(model, False, True, 1, Stop())
        if prepared.starts:
            assert transfer.count(prepared, Limits(Stop()), lambda _: None) == len(solutions)


@pytest.mark.parametrize(
    "puzzle",
    [
        any_number("tetrominoes", 8, 9),
        any_number("trominoes", 6, 60),
        any_number("dominoes", 4, 4, 4),
        xomino.Tiling(
            size=(6, 12), pieces=[{"shape": ["#" * 12], "count": "any"}, {"set": "trominoes", "count": "any"}]
        ),
        xomino.Tiling(size=(8, 8), pieces=[{"shape": ["#"]}, {"set": "trominoes", "count": "any"}]),
        xomino.Tiling(size=(6, 6), wrap=True, pieces=[{"set": "trominoes", "count": "any"}]),
    ],
)
def test_the_two_frontier_counts_agree_on_any_number_of_threads(puzzle):
    planner = Planner(encode(puzzle).model, None, Limits(Stop()))
    expected = planner.count_part(None, (0, 1), lambda _: None)
    for limits in (Limits(Stop()), Limits(Stop(), 3)):
        assert transfer.count_by_exponent(planner.prepared, np.zeros(0), limits, lambda _: None) == [expected]


def test_a_frontier_that_outgrows_its_memory_is_split_and_stays_exact():
    """Its frontier grows to some megabytes, and the least room is one."""
    puzzle = xomino.Tiling(size=(15, 15), pieces=[{"shape": ["####", ".#.."], "count": "any"}])
    prepared = PreparedCover(encode(puzzle).model, False, True, 1, Stop())
    for limits in (Limits(Stop(), 2), Limits(Stop(), 2, memory_bytes=1)):
        assert transfer.count(prepared, limits, lambda _: None) == 1696


def test_a_long_strip_follows_its_recurrence():
    """Dominoes on 3×2n: a(n) = 4·a(n − 1) − a(n − 2)."""
    before, count = 1, 3
    for _ in range(399):
        before, count = count, 4 * count - before
    assert events_of(encode(any_number("dominoes", 3, 800)).model, Task("count"))[-1].count == count


def test_the_monomer_dimer_polynomial_of_a_board_too_large_to_list():
    pieces = [{"shape": ["#"], "count": "any", "cost": 1}, {"shape": ["##"], "count": "any", "cost": 0}]
    result = xomino.count(xomino.Tiling(size=(12, 12), pieces=pieces, goal="cheapest"), by="cost")
    counts = {row["cost"]: row["count"] for row in result.by_cost}
    assert (counts[0], counts[142], counts[144]) == (53060477521960000, 2 * 12 * 11, 1)
    assert result.count == xomino.count(result.puzzle).count > 1 << 128


def test_a_short_count_is_split_into_few_parts_and_resumes_with_as_many():
    model, limits = encode(xomino.load("problems/tiling/pentominoes-6x10.toml")).model, Limits(Stop())
    tasks = Native().split(model, Task("count"), 32, limits)
    assert 1 < len(tasks) <= 8
    assert Native().split(model, Task("count", partition=tasks[0].partition), 32, limits) == tasks
    assert sum(events_of(model, task)[-1].count for task in tasks) == 9356
