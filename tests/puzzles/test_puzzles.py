"""Fields, their refusals, and the rules that replay answers."""

import pickle
import re

import networkx as nx
import numpy as np
import pytest

import xomino
from xomino import Coins, CoinStrategy, Cover, Flip, Tiling
from xomino.kinds import encode

D = {"name": "D", "shape": "##", "count": 2}


@pytest.mark.parametrize(
    ("kind", "fields", "words"),
    [
        (Flip, {}, "needs `board`"),
        (Flip, {"size": (0, 3)}, "size[0]: should be greater"),
        (Flip, {"size": (2, 2, 2, 2)}, "[layers, rows, columns]"),
        (Flip, {"size": (2, 2), "states": 1}, "states: 1 is out of range"),
        (Flip, {"size": (2, 2), "states": 0}, "states: 0 is out of range"),
        (Flip, {"size": (2, 2), "states": 2.5}, "states:"),
        (Flip, {"size": (2, 2), "rule": "pluss"}, "did you mean 'plus'"),
        (Flip, {"size": (2, 2), "rule": "11\n11"}, "odd sides"),
        (Flip, {"size": (2, 2), "goal": "111"}, "should be 2×2"),
        (Flip, {"size": (2, 2), "costs": [[1, -1], [1, 1]]}, "negative"),
        (Flip, {"size": (1, 2), "costs": [[2**60, 2**60]]}, "sum of the costs"),
        (Flip, {"size": (2, 2), "locked": [[2, 0]]}, "off the 2×2 board"),
        (Flip, {"size": (2, 2), "pressed": [3]}, "[row, column]"),
        (Flip, {"board": "1_", "pressed": [[0, 1]]}, "is a hole"),
        (Flip, {"board": "1?"}, "only in a goal"),
        (Flip, {"board": np.array([[0, 2]])}, "cell [0, 1]: state 2 is out of range"),
        (Flip, {"rule": "merlin", "pressed": "0"}, "keys are 1 to 9"),
        (Flip, {"lights": [1], "buttons": [[1]]}, "buttons[0]: there is no light 1"),
        (Flip, {"lights": [1], "buttons": [[0, 0]]}, "twice"),
        (Flip, {"lights": [1, 1], "edges": [[0, 2]]}, "edges[0]"),
        (Flip, {"size": (2, 2), "expect": {"objectiv": 1}}, "did you mean 'objective'"),
        (Tiling, {}, "pieces: this is missing"),
        (Tiling, {"size": (2, 2), "pieces": [{"name": "Ghost", "shape": ".."}]}, "'Ghost' is empty"),
        (Tiling, {"size": (2, 2), "pieces": "dominoes", "copies": 2}, "give the pieces a `count`"),
        (Tiling, {"size": (2, 2), "pieces": [{"shap": "#"}]}, "did you mean 'shape'"),
        (Tiling, {"size": (2, 2), "pieces": [D, D]}, "has this name"),
        (Tiling, {"size": (2, 2), "pieces": [D | {"count": [2, 1]}]}, "above its maximum"),
        (Tiling, {"size": (2, 2), "pieces": "soma"}, "the board is flat"),
        (Tiling, {"size": (2, 2), "pieces": [D], "orient": "fre"}, "did you mean 'free'"),
        (Tiling, {"size": (2, 2), "pieces": [D], "placed": [{"piece": "D", "cells": [[0, 0], [1, 1]]}]}, "wrong shape"),
        (Tiling, {"size": (2, 2), "pieces": [D], "placed": [{"piece": "D", "cells": [[0, 0], [0, 1]]}] * 2}, "overlap"),
        (Tiling, {"size": (2, 2), "pieces": [D], "placed": [{"piece": "E", "cells": [[0, 0]]}]}, "unknown piece 'E'"),
        (Tiling, {"board": " #\n# #", "pieces": [D]}, "write each gap"),
        (Cover, {"primary": ["a"], "options": [["a:R"]]}, "cannot have a color"),
        (Cover, {"primary": ["a", "a"], "options": []}, "named twice"),
        (Cover, {"primary": ["a"], "options": [["a"]], "costs": [1, 2]}, "2 costs for 1 options"),
        (Coins, {"board": "HT", "key": (1, 0)}, "off the 1×2 board"),
        (CoinStrategy, {"coins": 99, "messages": 2}, "coins: should be less"),
    ],
)
def test_bad_fields(kind, fields, words):
    with pytest.raises(xomino.InputError, match=re.escape(words)):
        kind(**fields)


def test_a_model_too_large_is_refused():
    with pytest.raises(xomino.InputError, match=r"too large.*placements"):
        xomino.count(Tiling(size=(1000, 1000), pieces=[{"set": "pentominoes", "count": "any"}]))


def test_networkx_graphs():
    assert xomino.solve(Flip(edges=nx.grid_2d_graph(5, 5))).objective == 15
    chain = Flip(graph=nx.DiGraph([("a", "b"), ("b", "c")]), lights={"a": 1, "b": 0, "c": 0})
    assert xomino.solve(chain).solution.presses.tolist() == [1, 1, 1]


def test_puzzles_and_models_pickle_and_digests_are_stable():
    for puzzle in (Flip(size=(3, 3)), Tiling(size=(2, 2), pieces=[D])):
        model = encode(puzzle).model
        again = encode(pickle.loads(pickle.dumps(puzzle))).model
        assert model.digest() == again.digest() == pickle.loads(pickle.dumps(model)).digest()
    assert model.digest() != encode(Tiling(size=(1, 4), pieces=[D])).model.digest()


def laid(*pieces):
    return {"placements": [{"piece": name, "cells": cells} for name, cells in pieces]}


TOP, BOTTOM = [[0, 0], [0, 1]], [[1, 0], [1, 1]]
SQUARE = Tiling(size=(2, 2), pieces=[D])
COVER = Cover(primary=["a", "b"], secondary=["x"], options=[["a", "x:R"], ["b", "x:G"], ["b"], ["x"]])


@pytest.mark.parametrize(
    ("puzzle", "answer", "words"),
    [
        (Flip(size=(1, 2)), "00", "ends in state 1"),
        (Flip(size=(1, 2)), "30", "out of range"),
        (Flip(size=(1, 2)), "100", "shape"),
        (Flip(size=(1, 2), locked=[[0, 0]]), "10", "locked"),
        (Flip(size=(1, 2)), {"solution": {"presses": [[1, 0]]}, "objective": 0}, "claims"),
        (Flip(board="10"), {"certificate": {"weights": [[1, 0]], "modulus": 2}}, "changes the certificate's sum"),
        (Flip(board="11"), {"certificate": {"weights": [[1, 1]], "modulus": 2}}, "the same"),
        (Flip(board="10", goal="0?"), {"certificate": {"weights": [[1, 1]], "modulus": 2}}, "free light"),
        (SQUARE, laid(("D", TOP)), "is needed 2"),
        (SQUARE, laid(("D", TOP), ("D", TOP)), "overlap"),
        (SQUARE, laid(("D", TOP), ("D", [[1, 1], [1, 2]])), "off the board"),
        (SQUARE, laid(("D", [[0, 0], [1, 1]]), ("D", [[0, 1], [1, 0]])), "wrong shape"),
        (SQUARE, laid(("D", TOP), ("D", [])), "wrong shape"),
        (Tiling(size=(2, 2), pieces=[D | {"count": 1}]), laid(("D", TOP)), "left empty"),
        (Tiling(size=(2, 2), pieces=[D | {"count": 1}], goal="pack", max_empty=1), laid(("D", TOP)), "at most 1"),
        (Tiling(size=(2, 2), pieces=[D], orient="fixed"), "ab\nab", "unknown piece"),
        (Tiling(board="ww\nbb", pieces=[D | {"shape": "wb"}]), laid(("D", TOP), ("D", BOTTOM)), "wrong colors"),
        (Tiling(board=".##\n##.", pieces=[{"name": "Z", "shape": "##.\n.##"}], orient="rotate"), ".ZZ\nZZ.", "turned"),
        (Tiling(size=(2, 2), pieces=[D], placed=[{"piece": "D", "cells": TOP}]), "ab\nab", "has moved"),
        (COVER, {"options": [0, 1]}, "clash"),
        (COVER, {"options": [0]}, "covered 0 times"),
        (COVER, {"options": [0, 2, 3]}, "no primary item"),
        (Coins(board="HT", key=(0, 1)), {"flip": [0, 0]}, "name [0, 0]"),
        (CoinStrategy(coins=2, messages=2), {"colors": [0, 1, 1, 0]}, "no flip from corner"),
    ],
)
def test_wrong_answers_fail_their_check(puzzle, answer, words):
    checked = xomino.check(puzzle, answer)
    assert not checked
    assert words in checked.reason


@pytest.mark.parametrize("answer", ["DD\nDD", "ab\nab", "1 1\n2 2", laid(("D", TOP), ("D", BOTTOM))])
def test_right_answers_pass(answer):
    assert xomino.check(SQUARE, answer)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"size": (3, 3), "pieces": [D]}, "area of only 4"),
        ({"size": (1, 3), "pieces": [D]}, "area of 4"),
        ({"size": (3, 3), "pieces": [D | {"count": "any"}]}, "multiple of 2"),
        ({"size": (4, 5), "pieces": "tetrominoes"}, "colors do not balance"),
        ({"size": (14, 15), "pieces": "hexominoes"}, "colors do not balance"),
        ({"size": (300, 300), "blocked": [[0, 0], [0, 2]], "pieces": [D | {"count": "any"}]}, "colors do not balance"),
        ({"board": "##.#.#", "pieces": [D]}, "cover cell [0, 3]"),
        ({"size": (2, 3), "pieces": [{"name": "I", "shape": "####"}, D | {"count": 1}]}, "piece I fits nowhere"),
    ],
)
def test_short_reasons(fields, words):
    result = xomino.solve(Tiling(**fields))
    assert (result.status, result.backend) == ("infeasible", None)
    assert words in result.reason


@pytest.mark.parametrize(
    "fields",
    [
        {"size": (200, 200), "pieces": [{"set": "pentominoes", "count": 100}], "goal": "pack"},
        {"size": (60, 60), "pieces": [{"set": "pentominoes", "count": 40}], "goal": "pack", "blocked": [[5, 5]]},
        {"size": (300, 300), "pieces": [D | {"count": "any"}]},
        {"size": (20, 20, 20), "pieces": [{"set": "soma", "count": 50}], "goal": "pack"},
    ],
)
def test_large_easy_tilings_need_no_search(fields):
    result = xomino.solve(Tiling(**fields))
    assert (result.status, result.backend) == ("feasible", None)


def test_placed_pieces_break_symmetry_and_are_no_hint():
    tiling = Tiling(size=(2, 4), pieces=[D | {"count": 4}], placed=[{"piece": "D", "cells": [[0, 0], [1, 0]]}])
    result = xomino.count(tiling, distinct=True)
    assert (result.count, result.distinct) == (3, 3)
    assert [0, 1] in xomino.solve(tiling, hint=True).hint["cells"]


def test_matches_replace_equality():
    fields = {"board": "ab", "pieces": [{"shape": "pq"}], "orient": "fixed", "colors": "abpq"}
    counts = [
        xomino.count(Tiling(**fields, matches=pairs)).count
        for pairs in (None, [("p", "a"), ("q", "b")], [("p", "b"), ("q", "a")])
    ]
    assert counts == [0, 1, 0]
