"""Distinct listings, counts by pieces, and labels."""

import tracemalloc
from collections import Counter
from itertools import islice

import pytest
import tiling_oracle as oracle
from conftest import ROOT

import xomino
from xomino import InputError, Tiling

DOMINOES = {"shape": ["##"], "count": "any"}
SYMMETRIC = [
    {"size": (4, 4), "pieces": [DOMINOES]},
    {"size": (3, 3), "pieces": [{"name": "M", "shape": ["#"]}, DOMINOES]},
    {"size": (4, 4), "pieces": "tetrominoes:ILLO"},
    {"size": (2, 2, 3), "pieces": [{"name": "V", "shape": ["##", "#."], "count": 4}]},
    {"size": (4, 4), "pieces": [{"set": "one-sided-tetrominoes", "count": [0, 2]}]},
    {"size": (3, 4), "pieces": "tetrominoes:TS", "goal": "pack"},
    {"size": (3, 4), "wrap": "columns", "pieces": [DOMINOES]},
    {"size": "hexagon:2", "grid": "hex", "pieces": [{"shape": ["#"]}, {"shape": ["# #"], "count": 3}]},
    {"size": (3, 4), "pieces": "tetrominoes:OLL", "rules": [{"touch": ["L", "L"]}]},
]


@pytest.mark.parametrize("fields", SYMMETRIC)
@pytest.mark.parametrize("backend", ["auto", "cpsat", "pysat"])
def test_a_distinct_listing_has_as_many_as_burnside_counts(fields, backend):
    puzzle = Tiling(**fields)
    listed = list(xomino.solutions(puzzle, backend, distinct=True))
    assert len(set(listed)) == len(listed) == xomino.count(puzzle, distinct=True).distinct


def test_no_two_listed_are_images_of_each_other():
    def least(solution):
        images = []
        for motion in oracle.motions(2):
            owners = {motion.move(cell): cells for _, cells in solution.placements for cell in cells}
            moved = oracle.shifted(owners)
            images.append(sorted(sorted(at for at in moved if moved[at] == own) for own in set(owners.values())))
        return str(min(images))

    puzzle = Tiling(size=(4, 4), pieces=[DOMINOES])
    listed = list(map(least, xomino.solutions(puzzle, distinct=True)))
    assert sorted(listed) == sorted(set(map(least, xomino.solutions(puzzle))))


def test_the_memory_of_a_distinct_listing_does_not_grow():
    stream = xomino.solutions(Tiling(size=(8, 8), pieces=[DOMINOES]), distinct=True)
    sum(1 for _ in islice(stream, 500))
    tracemalloc.start()
    assert sum(1 for _ in islice(stream, 3000)) == 3000
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 500_000


def test_the_command_lists_distinct_solutions(run):
    listing = "solve", "problems/tiling/pentominoes-3x20.toml", "--distinct"
    assert len(run(*listing, "--all", "--json").objects) == 2
    assert "8 solutions, 2 distinct" in run(*listing, "--all").out
    assert "goes with --all" in run(*listing).err
    assert run("solve", "--size", "3x3", "--all", "--distinct").status == 2


@pytest.mark.parametrize("backend", ["native", "cpsat"])
def test_each_choice_of_pieces_counts_as_it_does_alone(backend):
    stock = {"set": "one-sided-tetrominoes", "count": [0, 2]}
    result = xomino.count(Tiling(size=(3, 4), pieces=[stock]), backend, by="pieces", distinct=True)
    alone = xomino.count(Tiling(size=(3, 4), pieces=[stock]), distinct=True)
    assert (result.count, result.distinct) == (alone.count, alone.distinct)
    assert sum(choice["count"] for choice in result.by_pieces) == alone.count
    assert [choice["pieces"] for choice in result.by_pieces] == sorted(choice["pieces"] for choice in result.by_pieces)
    for choice in result.by_pieces:
        own = xomino.count(
            Tiling(size=(3, 4), pieces=f"one-sided-tetrominoes:{' '.join(choice['pieces'])}"), distinct=True
        )
        assert (own.count, own.distinct) == (choice["count"], choice["distinct"]), Counter(choice["pieces"])


def test_counting_by_pieces_where_it_cannot_be():
    assert xomino.count(Tiling(size=(3, 3), pieces=[DOMINOES]), by="pieces").by_pieces == []
    with pytest.raises(InputError, match="only tilings"):
        xomino.count(xomino.Flip(size=(2, 2)), by="pieces")
    with pytest.raises(InputError, match="did you mean 'pieces'"):
        xomino.count(Tiling(size=(2, 2), pieces=[DOMINOES]), by="piece")


WORDS = ["Jan Feb Mar", "1 2 3"]


@pytest.mark.parametrize(
    ("blocked", "cells"),
    [
        (["Feb", 3], [(0, 1), (1, 2)]),
        ("feb, 3", [(0, 1), (1, 2)]),
        ([["Feb", 3]], [(0, 1), (1, 2)]),
        (["1", "2"], [(1, 0), (1, 1)]),
        ([[1, 2]], [(1, 2)]),
        ([[1, 2], "Jan"], [(0, 0), (1, 2)]),
        ([3], [(1, 2)]),
    ],
)
def test_a_label_serves_as_a_position_but_a_listed_pair_is_one(blocked, cells):
    layout = Tiling(labels=WORDS, blocked=blocked, pieces=[DOMINOES]).layout
    assert [cell for cell in layout.labels if not layout.cells[cell]] == cells


def test_labels_serve_in_every_field():
    fields = {"size": (2, 3), "labels": [["Jan", "Feb", "Mar"], [1, 2, 3]], "pieces": [{"name": "D", **DOMINOES}]}
    assert xomino.count(Tiling(**fields, placed=[{"piece": "D", "cells": ["Jan", 1]}])).count == 2
    assert xomino.count(Tiling(**fields, optional=["Mar", 3])).count == 5
    assert xomino.count(Tiling(**fields, rules=[{"within": ["Jan", "1"], "min": 1}])).count == 2


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"size": (2, 3), "blocked": ["Jan"]}, "give the board `labels`"),
        ({"labels": WORDS, "blocked": ["Jam"]}, "did you mean 'Jan'"),
        ({"labels": ["a a"], "blocked": ["a"]}, "both .* have the label"),
        ({"size": (3, 3), "labels": WORDS}, "2 rows of labels"),
        ({"size": (2, 3), "labels": ["a b", "c d e f"]}, "row 1: it has 2 words"),
    ],
)
def test_bad_labels(fields, words):
    with pytest.raises(InputError, match=words):
        Tiling(**fields, pieces=[DOMINOES])


def test_the_calendar_ends_with_its_rarest_date(run):
    assert "7 solutions" in run("count", "problems/tiling/puzzle-a-day.toml", "--blocked", "Oct,6").out
    *_, most, fewest = run("count", ROOT / "examples/calendar.toml").out.splitlines()
    assert most == "Most solutions: 216 for blocked.0=Jan, blocked.1=25"
    assert fewest.startswith("Fewest: 7 for blocked.0=Oct, blocked.1=6;")


@pytest.mark.parametrize("collection", [set, frozenset, iter, list])
def test_positions_come_in_any_collection(collection):
    corners = [(0, 0), (1, 2)]
    tiling = Tiling(size=(2, 3), pieces=[DOMINOES], blocked=collection(corners))
    assert sorted(tiling.blocked) == corners
