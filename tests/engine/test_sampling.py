"""Samples and counts by placements, held to full listings."""

import json
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import chisquare
from typer.testing import CliRunner

import xomino
from xomino import Code, CoinStrategy, Cover, Flip, Formula, InputError, LimitReached, Tiling
from xomino.cli.commands import app
from xomino.core.numbers import from_json
from xomino.service import work
from xomino.service.messages import SolveRequest

DOMINOES = [{"name": "D", "shape": "##", "count": "any"}]
HAMMING = ["1010101", "0110011", "0001111"]
PUZZLES = {
    "parity": Flip(size=(4, 4)),
    "one solution": Flip(size=(3, 3)),
    "uniform": Flip(size=(5, 5), goal="uniform"),
    "modulo 3": Flip(size=(4, 4), states=3),
    "modulo 4": Flip(board="000\n000", states=4),
    "modulo 6": Flip(board="00\n00", states=6),
    "modulo 12": Flip(board="000\n000", states=12),
    "paid once": Flip(size=(4, 4), states=3, objective="buttons"),
    "counters": Flip(board="00\n00", goal="33\n33", states="unbounded"),
    "code": Code(checks=HAMMING),
    "syndrome": Code(checks=HAMMING, syndrome=[1, 0, 1]),
    "logicals": Code(checks=HAMMING, logicals=["1111111"]),
    "unequal sides": Code(x_checks=["11111"], z_checks=["11000", "01100"]),
    "dominoes": Tiling(size=(4, 4), pieces=DOMINOES),
    "placed": Tiling(size=(4, 4), pieces=DOMINOES, placed=[{"piece": "D", "cells": [[0, 0], [0, 1]]}]),
    "gaps": Tiling(size=(2, 3), pieces=DOMINOES, goal="most-cells"),
    "helpers": Tiling(
        size=(2, 3),
        pieces=[{"name": "A", "shape": "##"}, {"name": "B", "shape": "#"}, {"name": "C", "shape": "#", "count": 3}],
        rules=[{"touch": ["A", "B"]}],
    ),
    "laid on lights": Flip(board="0000\n0000", pieces=[{"name": "A", "shape": "##", "count": 2}]),
    "lozenges": Tiling(grid="triangle", size="hexagon:2", pieces=[{"shape": "^v", "count": "any"}]),
    "solid": Tiling(size=(2, 2, 2), pieces=DOMINOES),
    "cover": Cover(primary=["a", "b", "c"], options=[["a"], ["b"], ["c"], ["a", "b"], ["b", "c"], ["a", "b", "c"]]),
    "formula": Formula(variables=4, clauses=[[1, 2], [-1, 3, 4]], xors=[[2, 3]]),
}
each_puzzle = pytest.mark.parametrize("puzzle", PUZZLES.values(), ids=PUZZLES)


def assert_uniform(samples, solutions):
    seen = Counter(samples)
    assert set(seen) == set(solutions)
    assert len(solutions) == 1 or chisquare([seen[each] for each in solutions]).pvalue > 1e-3


def used_by(solution):
    fields = solution.to_dict()
    if "placements" in fields:
        return fields["placements"]
    if "presses" in fields:
        return [{"button": at} for at in np.argwhere(solution.presses).tolist()]
    if "support" in fields:
        side = {"side": fields["side"]} if "side" in fields else {}
        return [side | {"column": column} for column in fields["support"]]
    if "options" in fields:
        return [{"option": option} for option in fields["options"]]
    return [{"variable": index + 1} for index, value in enumerate(solution.values) if value]


@each_puzzle
@pytest.mark.parametrize("optimal", [False, True])
@pytest.mark.filterwarnings("ignore:the puzzle has no objective")
def test_samples_are_uniform(puzzle, optimal):
    solutions = list(xomino.solutions(puzzle, optimal=optimal))
    assert_uniform(xomino.sample(puzzle, 25 * len(solutions), optimal=optimal, seed=1), solutions)


@each_puzzle
@pytest.mark.parametrize("optimal", [False, True])
@pytest.mark.filterwarnings("ignore:the puzzle has no objective")
def test_placements_agree_with_a_listing(puzzle, optimal):
    solutions = list(xomino.solutions(puzzle, optimal=optimal))
    result = xomino.count(puzzle, by="placements", optimal=optimal)
    assert (result.count, result.complete) == (len(solutions), True)
    assert "<svg" in result._repr_svg_()
    assert ("share" in str(result)) == bool(result.by_placements)
    found = {}
    for row in result.by_placements:
        count = row.pop("count")
        found[json.dumps(row)] = count
    assert found == Counter(used for solution in solutions for used in set(map(json.dumps, used_by(solution))))


@pytest.mark.parametrize("states", [3, 4, 6, 12])
@pytest.mark.parametrize("objective", ["presses", "buttons"])
def test_costs_modulo_k_agree_with_a_listing(states, objective, monkeypatch):
    monkeypatch.setattr("xomino.backends.native.modular.statistics._MOST_INNER_WORDS", 6)
    random = np.random.default_rng(states)
    for size in [(2, 2), (2, 3), (4, 4), (1, 5)]:
        puzzle = Flip(
            board=np.zeros(size, int),
            pressed=np.argwhere(random.integers(0, 2, size)).tolist(),
            costs=random.integers(0, 4, size),
            states=states,
            objective=objective,
        )
        costs = Counter(map(puzzle.replay, xomino.solutions(puzzle)))
        rows = [{"cost": cost, "count": count} for cost, count in sorted(costs.items())]
        assert xomino.count(puzzle, by="cost").by_cost == rows
        assert xomino.count(puzzle, by="cost", optimal=True).by_cost == rows[:1]


@pytest.mark.parametrize("name", ["parity", "modulo 12", "code", "dominoes", "formula"])
def test_the_seed_decides_the_samples(name):
    first, again, other = (xomino.sample(PUZZLES[name], 20, seed=seed) for seed in (1, 1, 2))
    assert first == again != other


def test_a_listing_that_is_too_long_to_keep_gives_the_same_samples(monkeypatch):
    puzzle = PUZZLES["dominoes"]
    monkeypatch.setattr("xomino.engine.sampler._BUCKETS", 7)
    kept = xomino.sample(puzzle, 900, "cpsat", seed=3)
    assert_uniform(kept, list(xomino.solutions(puzzle)))
    monkeypatch.setattr("xomino.engine.sampler._MOST_KEPT_BYTES", 1000)
    assert xomino.sample(puzzle, 900, "pysat", seed=3) == kept


def test_a_projection_is_uniform_over_the_shown_variables():
    puzzle = Formula(variables=5, clauses=[[1, 3], [1, 4], [1, 5], [1, 2]], show=[1, 2])
    assert_uniform([each.values[:2] for each in xomino.sample(puzzle, 150)], [(0, 1), (1, 0), (1, 1)])
    rows = xomino.count(puzzle, by="placements").by_placements
    assert rows == [{"variable": 1, "count": 2}, {"variable": 2, "count": 2}]


def test_a_huge_modulus_does_not_overflow():
    states = 3 * 2**60
    puzzle = Flip(board="00", states=states)
    assert len(set(xomino.sample(puzzle, 20))) == 20
    assert [row["count"] for row in xomino.count(puzzle, by="placements").by_placements] == [states - 1] * 2


def test_a_kind_with_no_placements_is_sampled_all_the_same():
    puzzle = CoinStrategy(coins=2, messages=2)
    assert_uniform(xomino.sample(puzzle, 100), list(xomino.solutions(puzzle)))
    with pytest.raises(InputError, match="no placements"):
        xomino.count(puzzle, by="placements")


def test_distinct_goes_beside_the_frequencies_of_all_solutions():
    result = xomino.count(PUZZLES["dominoes"], by="placements", distinct=True)
    assert (result.count, result.distinct) == (36, 9)
    assert sum(row["count"] for row in result.by_placements) == 36 * 8


def test_counts_of_thousands_of_digits_stay_exact():
    result = xomino.count(Code(checks={"columns": 4000, "rows": [[0, 1]]}), by="placements")
    assert {from_json(row["count"]) for row in result.to_dict()["by_placements"]} == {2**3998}
    assert str(2**3999 - 1) in str(result)
    assert str(2**3999 - 1) in "".join(ElementTree.fromstring(result._repr_svg_()).itertext()).replace("\n", "")


@pytest.mark.parametrize("puzzle", [Flip(board="1000\n0000\n0000\n0000"), Tiling(size=(3, 3), pieces=DOMINOES)])
def test_no_solution(puzzle):
    assert xomino.sample(puzzle, 3) == []
    result = xomino.count(puzzle, by="placements")
    assert (result.status, result.by_placements) == ("infeasible", [])
    answer = work.solve(SolveRequest(problem=puzzle.to_dict(), task="sample"), print)
    assert (answer["status"], answer["solutions"]) == ("infeasible", [])


def test_refusals_and_limits():
    for count in (0, 10**7, 1.5):
        with pytest.raises(InputError):
            xomino.sample(PUZZLES["parity"], count)
    with pytest.raises(InputError, match="infinitely many"):
        xomino.sample(Flip(board="000", goal="1??", states="unbounded"), 1)
    with pytest.raises(LimitReached, match="time limit"):
        xomino.sample(Flip(size=(30, 30)), 10**6, time_limit=0.05)


def test_the_command_the_service_and_the_library_agree(tmp_path):
    expected = [each.to_json() for each in xomino.sample(Flip(size=(4, 4)), 5, seed=7)]
    flags = ["--size", "4x4", "--count", "5", "--seed", "7", "--json", "--picture", str(tmp_path / "samples.svg")]
    lines = CliRunner().invoke(app, ["sample", *flags]).stdout.splitlines()
    assert [json.loads(line)["solution"] for line in lines] == expected
    assert "<svg" in (tmp_path / "samples.svg").read_text("utf-8")
    request = SolveRequest(problem={"kind": "flip", "size": [4, 4]}, task="sample", count=5, seed=7)
    answer = work.solve(request, print)
    assert (answer["status"], answer["samples"], answer["solutions"]) == ("feasible", 5, expected)
    assert "warnings" not in answer


@pytest.mark.parametrize("backend", ["auto", "pysat"])
def test_weights_go_beside_a_breakdown(backend):
    puzzle = Formula(variables=2, clauses=[[1, 2]], weights={1: 0.25, -1: 0.75}, soft=[{"clause": [1], "weight": 1}])
    result = xomino.count(puzzle, backend, by="placements")
    assert (result.weighted_count, [row["count"] for row in result.by_placements]) == (1.25, [2, 2])
    result = xomino.count(puzzle, backend, by="cost")
    assert (result.weighted_count, [row["count"] for row in result.by_cost]) == (1.25, [2, 1])


@pytest.mark.parametrize("wrap", [False, True])
def test_dominoes_lie_in_four_ways(wrap):
    picture = xomino.count(Tiling(size=(4, 4), pieces=DOMINOES, wrap=wrap), by="placements")._repr_svg_()
    assert "way 4" in picture
    assert "way 5" not in picture
