"""Perfect matchings by determinants, held to a listing, to the frontier count and to published formulas."""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from random import Random

import numpy as np
import pytest

import xomino
from xomino._kernels import Stop, Stopped
from xomino.backends import native
from xomino.backends.native import matchings
from xomino.backends.native.matchings.exact import Matchings
from xomino.backends.native.matchings.graph import Graph, graph_of
from xomino.backends.native.matchings.matrix import KasteleynMatrix, kasteleyn_matrix
from xomino.backends.native.matchings.primes import odd_primes
from xomino.backends.protocol import Counted, Found, Limits, Note, Refuted, Task
from xomino.model import Covering, Model, Rows

DOMINOES = [{"set": "dominoes", "count": "any"}]


@pytest.fixture
def at_any_size(monkeypatch):
    monkeypatch.setattr(matchings, "_suits_frontier", lambda graph: False)


def grid_edges(rows, columns):
    across = [(r * columns + c, r * columns + c + 1) for r in range(rows) for c in range(columns - 1)]
    return across + [(cell, cell + columns) for cell in range((rows - 1) * columns)]


def model_of(edges, extra_ranges=()):
    vertices = 1 + max(max(edge[:2]) for edge in edges)
    lower, upper = np.array([(1, 1)] * vertices + list(extra_ranges)).T.copy()
    return Model(np.ones(len(edges), np.int64), cover=Covering(Rows.of_lists(edges, len(lower)), lower, upper))


def events_of(model, task, **limits):
    events = []
    native.Native().run(model, task, Limits(Stop(), **limits), events.append)
    return events


def listing(edges, left):
    """Each perfect matching of these vertices, as a set of the edges' indices."""
    if not left:
        return [frozenset()]
    first = min(left)
    usable = [index for index, edge in enumerate(edges) if first in edge and left.issuperset(edge)]
    return [rest | {index} for index in usable for rest in listing(edges, left.difference(edges[index]))]


def random_graph(seed):
    """Part of a grid, with holes, bridges, components and parallel edges, and with its vertices in any order."""
    random = Random(seed)
    edges = grid_edges(random.randint(3, 6), random.choice([4, 6]))
    cells = list(range(1 + max(map(max, edges))))
    holes = set(random.sample(cells, random.choice([0, 0, 2, 2, 4])))
    edges = [edge for edge in edges if holes.isdisjoint(edge) and random.random() < 0.85]
    edges += random.sample(edges, 2)
    kept = sorted({cell for edge in edges for cell in edge})
    if seed % 2:
        random.shuffle(kept)
    return [(kept.index(tail), kept.index(head)) for tail, head in edges], set(range(len(kept)))


def aztec(order):
    offsets = [abs(2 * index + 1 - 2 * order) for index in range(2 * order)]
    board = ["".join("#" if row + column <= 2 * order else "." for column in offsets) for row in offsets]
    return xomino.Tiling(board=board, pieces=DOMINOES)


def test_counts_and_frequencies_are_those_of_a_listing(at_any_size):
    solvable = 0
    for seed in range(80):
        edges, vertices = random_graph(seed)
        listed = listing(edges, vertices)
        used = Counter(edge for matching in listed for edge in matching)
        events = events_of(model_of(edges), Task("count", breakdown="variables"))
        assert Note("method", "determinant") in events
        assert events[-1] == Counted(len(listed), by_variable=[used[edge] for edge in range(len(edges))])
        solvable += bool(listed)
    assert 25 < solvable < 80


def test_each_matching_has_one_rank_even_where_small_primes_divide_the_counts():
    checked = 0
    for seed in range(60):
        edges, vertices = random_graph(seed)
        listed = listing(edges, vertices)
        if not 0 < len(listed) < 300:
            continue
        matrix = kasteleyn_matrix(Graph(len(vertices), np.sort(edges, axis=1)))
        orders = []
        for least_prime in 3, 1 << 61:
            exact = Matchings(matrix, Limits(Stop()), least_prime)
            assert exact.count(lambda _: None) == len(listed)
            assert sum(exact.frequencies(len(listed))) == len(listed) * len(vertices) // 2
            orders.append([frozenset(each.tolist()) for each in exact.with_ranks(len(listed), range(len(listed)))])
        assert orders[0] == orders[1]
        assert Counter(orders[0]) == Counter(listed)
        checked += 1
    assert checked > 15


def test_samples_are_uniform_round_a_hole(at_any_size):
    kept = [cell for cell in range(25) if cell != 12]
    edges = [(kept.index(tail), kept.index(head)) for tail, head in grid_edges(5, 5) if 12 not in (tail, head)]
    listed = listing(edges, set(range(24)))
    assert len(listed) == 196
    events = events_of(model_of(edges), Task("sample", samples=20 * 196), seed=1)
    seen = Counter(frozenset(np.flatnonzero(each.values).tolist()) for each in events if isinstance(each, Found))
    assert set(seen) == set(listed)
    assert seen.total() == 20 * 196
    chi_square = sum((times - 20) ** 2 / 20 for times in seen.values())
    assert 139 < chi_square < 262  # the 0.1% points at each end, for 195 degrees of freedom


def test_samples_of_a_large_board_are_matchings_and_depend_on_the_seed_alone():
    edges = grid_edges(24, 24)
    model = model_of(edges)

    def drawn(**limits):
        events = events_of(model, Task("sample", samples=3), **limits)
        assert Note("method", "determinant") in events
        return [tuple(np.flatnonzero(each.values)) for each in events if isinstance(each, Found)]

    samples = drawn(seed=5)
    assert len(set(samples)) == 3
    assert all(sorted(cell for edge in sample for cell in edges[edge]) == list(range(576)) for sample in samples)
    assert samples == drawn(seed=5, workers=2) != drawn(seed=6)


def test_no_sample_is_a_refutation(at_any_size):
    balanced_but_blocked = [(0, 1), (0, 2), (0, 3), (3, 4), (3, 5)]
    for edges in balanced_but_blocked, grid_edges(3, 3):
        assert events_of(model_of(edges), Task("sample", samples=1))[-1] == Refuted()


@pytest.mark.parametrize("order", [13, 30])
def test_aztec_diamonds(order):
    assert xomino.count(aztec(order), "native").count == 2 ** (order * (order + 1) // 2)  # Elkies and others


def test_lozenges_follow_macmahon():
    hexagon = xomino.Tiling(grid="triangle", size="hexagon:14", pieces=[{"shape": "^v", "count": "any"}])
    expected = prod(Fraction(sum(box) + 2, sum(box) + 1) for box in product(range(14), repeat=3))
    result = xomino.count(hexagon, "native", workers=2)
    assert (result.count, result.stats["method"]) == (expected, "determinant")


def holed_board(seed):
    cells = np.full((8, 10), "#")
    random = Random(seed)
    for color in 0, 1, 0, 1:
        cells[random.choice([cell for cell in np.ndindex(8, 10) if sum(cell) % 2 == color])] = "."
    return xomino.Tiling(board=["".join(row) for row in cells], pieces=DOMINOES)


@pytest.mark.parametrize(
    ("puzzle", "is_by_determinant"),
    [
        *((holed_board(seed), True) for seed in range(4)),
        (xomino.Tiling(size=(6, 6), pieces=[{"shape": "##", "count": 18}]), True),
        (xomino.Tiling(size=(4, 6), pieces=[{"name": name, "shape": "##", "count": "any"} for name in "AB"]), True),
        (
            xomino.Tiling(
                size=(6, 6),
                pieces=[{"name": "D", "shape": "##", "count": "any"}],
                placed=[{"piece": "D", "cells": [[2, 2], [2, 3]]}],
            ),
            True,
        ),
        (xomino.Tiling(size=(4, 4), pieces=[{"name": name, "shape": "##", "count": 4} for name in "AB"]), None),
        (xomino.Tiling(size=(4, 6), wrap=True, pieces=DOMINOES), False),
        (xomino.Tiling(size=(3, 3, 4), pieces=DOMINOES), False),
    ],
)
def test_tilings_agree_with_the_frontier_count(puzzle, is_by_determinant, monkeypatch):
    monkeypatch.setattr(matchings, "_suits_frontier", lambda graph: True)
    expected = xomino.count(puzzle, "native", distinct=True)
    monkeypatch.setattr(matchings, "_suits_frontier", lambda graph: False)
    result = xomino.count(puzzle, "native", distinct=True)
    assert (result.count, result.distinct) == (expected.count, expected.distinct)
    if is_by_determinant is not None:
        assert (xomino.count(puzzle, "native").stats["method"] == "determinant") == is_by_determinant


def test_an_item_that_may_rule_out_a_matching_is_not_ignored():
    square = [(0, 1, 4), (2, 3, 4), (0, 2), (1, 3)]
    assert graph_of(model_of(square, [(0, 2)]).cover) is not None
    for limited in (0, 1), (1, 2), (1, 1), (2, 2):
        assert graph_of(model_of(square, [limited]).cover) is None
    assert graph_of(model_of([(0, 1, 2, 2)], [(0, 1)]).cover) is None
    assert graph_of(model_of([(0, 0), (0, 1)]).cover) is None


def test_other_graphs_have_no_matrix():
    triangles = [(0, 1), (1, 2), (0, 2), (2, 3), (3, 4), (4, 5), (3, 5)]
    for edges in triangles, list(product(range(3), range(3, 6))):
        assert kasteleyn_matrix(Graph(6, np.array(edges))) is None


def test_narrow_boards_and_stored_parts_are_left_to_the_frontier():
    wide = model_of(grid_edges(20, 20)).cover
    task = Task("count")
    assert matchings.family_for(wide, task)
    for other in replace(task, partition="sweep"), replace(task, optimum=0), replace(task, breakdown="cost"):
        assert matchings.family_for(wide, other) is None
    assert matchings.family_for(model_of(grid_edges(300, 6)).cover, task) is None


def test_limits_are_kept():
    matrix = kasteleyn_matrix(Graph(900, np.array(grid_edges(30, 30))))
    assert isinstance(matrix, KasteleynMatrix)
    stop = Stop()
    exact = Matchings(matrix, Limits(stop, memory_bytes=50_000))
    count = exact.count(lambda _: None)
    with pytest.raises(MemoryError):
        next(exact.samples(count, 1))
    stop.set()
    with pytest.raises(Stopped):
        exact.count(lambda _: None)


def test_primes():
    primes = odd_primes(0)
    expected = [number for number in range(3, 3000) if all(number % divisor for divisor in range(2, number))]
    assert [next(primes) for _ in expected] == expected
    assert next(odd_primes(2**61 - 2)) == 2**61 - 1
    assert next(odd_primes(3825123056546413051)) != 3825123056546413051  # passes the test for each base up to 23


def test_planar_graphs_with_odd_cycles_and_a_free_boundary_count_as_a_listing_does(at_any_size):
    solvable = 0
    for seed in range(80):
        random = Random(seed)
        rows, columns = random.randint(2, 4), random.randint(3, 5)
        diagonals = [(cell, cell + columns + 1) for cell in range((rows - 1) * columns) if (cell + 1) % columns]
        edges = [edge for edge in grid_edges(rows, columns) + diagonals if random.random() < 0.8]
        edges += random.sample(edges, 2)
        border = [cell for cell in range(rows * columns) if cell < columns or cell % columns == 0]
        options = edges + [(cell,) for cell in random.choices(border, k=seed % 5)]
        model = model_of(options)
        listed = listing(options, set(range(len(model.cover.lower))))
        events = events_of(model, Task("count"))
        assert Note("method", "determinant") in events
        assert events[-1] == Counted(len(listed))
        assert events_of(model, Task("count", breakdown="variables"))[-1].count == len(listed)
        solvable += bool(listed)
    assert 40 < solvable < 80


def test_single_cells_that_no_one_face_has_are_left_to_the_frontier(at_any_size):
    model = model_of(grid_edges(4, 4) + [(cell,) for cell in range(16)])
    assert matchings.family_for(model.cover, Task("count")) is None


@pytest.mark.parametrize("order", [3, 6, 9])
def test_what_symmetries_fix_is_counted_as_by_the_frontier(order, monkeypatch):
    monkeypatch.setattr(matchings, "_suits_frontier", lambda graph: True)
    expected = xomino.count(aztec(order), "native", distinct=True).distinct
    monkeypatch.setattr(matchings, "_suits_frontier", lambda graph: False)
    assert xomino.count(aztec(order), "native", distinct=True).distinct == expected


def test_the_distinct_tilings_of_a_large_aztec_diamond():
    result = xomino.count(aztec(24), "native", distinct=True, time_limit=30)
    assert result.complete
    assert 0 < 8 * result.distinct - result.count < 1 << 200  # few of the 2^300 have a symmetry
