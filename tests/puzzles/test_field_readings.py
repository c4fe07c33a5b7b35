"""Fields that have two readings, or no effect, are refused; and each choice of the refusal says one reading."""

import networkx as nx
import numpy as np
import pytest

import xomino
from xomino import Flip, InputError, Tiling
from xomino.changes import changed
from xomino.formats.migrations import from_stored, settled
from xomino.kinds import from_fields

DOMINOES = [{"set": "dominoes", "count": "any"}]
PATH = {"lights": [1, 1, 0], "edges": [[0, 1], [1, 2]]}
DAYS = "1 2 3\n4 5 6"


def tiling(pieces=DOMINOES, **fields):
    board = {} if fields.keys() & {"board", "labels", "started", "size"} else {"size": [2, 3]}
    return {"kind": "tiling", "pieces": pieces, **board, **fields}


def flip(**fields):
    return {"kind": "flip", **fields}


def twice(shape, **more):
    return [{"shape": shape, "count": 2, **more}]


# The fields, the field at fault, and the number of solutions under each choice. The first is Xomino 0.1's.
AMBIGUOUS = {
    "a field below [pieces]": (tiling({"A": "##", "B": "##", "goal": "pack"}), "pieces", [0, 11]),
    "a set as a shape": (tiling([{"shape": "domino", "count": 3}]), "pieces.0.shape", [0]),
    "a pentomino as a shape": (tiling({"A": "P", "B": "#"}), "pieces.0.shape", [0, 4]),
    "the X pentomino as a shape": (tiling({"A": "X", "B": "#"}), "pieces.0.shape", [0, 0]),
    "another piece's letter": (tiling({"A": "AA/A.", "B": "AA/A."}), "pieces.1.shape", [2]),
    "two lettered pieces": (tiling({"all": "AA.BB\nA..B."}), "pieces.0.shape", [0]),
    "two pieces side by side": (tiling({"all": "##.##\n#..#."}), "pieces.0.shape", [0]),
    "two pieces below each other": (tiling({"all": "###\n\n###"}), "pieces.0.shape", [1]),
    "O for 0": (tiling(twice(["11", "1O"])), "pieces.0.shape", [0, 2]),
    "pairs that fall apart": (tiling(twice([[0, 1], [1, 0], [1, 1]])), "pieces.0.shape", [0, 2]),
    "pairs with an empty row": (tiling([{"shape": [[0, 0], [0, 1]], "count": "any"}]), "pieces.0.shape", [1, 3]),
    "colors on a plain board": (tiling([{"shape": "wb", "count": 3}]), "pieces.0.shape", [3]),
    "colors in another case": (tiling([{"shape": "WB", "count": 3}], checkered=True), "pieces", [0]),
    "a board's letter as a gap": (tiling(board=["###O", "###O"]), "board", [5]),
    "a board's letters as pieces": (tiling(board=["DD#", "###"]), "board", [3, 1]),
    "dots as free cells": (tiling(started="DD..\n...."), "started", [1, 2]),
    "two boards as layers": (tiling(twice("##"), board="##\n##\n\n##\n##"), "board", [0]),
    "a position twice": (tiling(size=[3, 2], blocked=[[0, 0], [0, 0], [0, 1]]), "blocked", [2, 0]),
    "booleans as positions": (tiling(size=[2, 2], blocked=[[False, False], [True, True]]), "blocked", [0, 1]),
    "labels as a position": (tiling(labels=DAYS, blocked=[1, 2]), "blocked", [0, 1]),
    "labels in one string": (tiling(labels=DAYS, blocked="1,2"), "blocked", [0, 1]),
    "indented labels": (tiling(labels="    a   b\nc   d   e   f"), "labels", [2, 1]),
    "a space in labels": (tiling(labels="a   b\nc d e\nf g h"), "labels", [4, 0]),
    "empty cells in labels": (tiling(labels=",a,b,\nc,d,e,f"), "labels", [2, 1]),
    "a region of pairs": (tiling(size=[2, 2], rules={"meets": [[1, 1], [0, 0]]}), "rules.0.meets", [2, 1]),
    "a name of two sets": (
        tiling(["trominoes:L", "tetrominoes:L"], goal="most-cells", rules={"pieces": "L", "max": 0}),
        "rules.0.pieces",
        [5, 9],
    ),
    "a mask of locked buttons": (flip(**PATH, locked=[0, 0, 1]), "locked", [0, 1]),
    "booleans as buttons": (flip(**PATH, locked=[True, False]), "locked", [0, 0]),
    "a mask of presses": (flip(**PATH, pressed=[1, 0, 0], locked=[0, 1]), "pressed", [0, 1]),
    "parallel edges": (flip(lights=[1, 0], edges=[[0, 1], [0, 1]]), "edges", [0, 1]),
    "on of three symbols": (flip(board="2 2", symbols="123", goal="on", locked=[[0, 0], [0, 1]]), "goal", [1, 0]),
    "off as a symbol": (
        flip(board="on on", symbols=["on", "off"], goal="off", locked=[[0, 0], [0, 1]]),
        "goal",
        [1, 0],
    ),
    "digits as one state": (flip(board=[[1, 2]], states=13, goal="12"), "goal", [13, 0]),
    "a word as a flip's piece": (flip(board="11", pieces={"A": "ab"}), "pieces.0.shape", [1]),
    "an item with only a min": (
        {"kind": "cover", "primary": [{"name": "a", "min": 1}], "options": [["a"], ["a"]]},
        "primary.0",
        [2, 3],
    ),
}
NO_EFFECT = {
    "cost": (tiling({"D": {"shape": "##", "count": 3, "cost": 2}}), "pieces.0.cost", [3, 3]),
    "max_empty": (tiling(size=[3, 3], max_empty=1), "max_empty", [0, 18]),
    "optional": (tiling(size=[1, 3], optional=[[0, 0]], goal="pack"), "optional", [3, 1]),
    "? on the board": (tiling(board="?##", goal="pack"), "board", [3, 1]),
    "backs": (tiling(backs="opposite"), "backs", [3]),
    "matches": (tiling(matches=[["a", "b"]]), "matches", [3]),
    "a pair the wrong way": (tiling(twice("r"), board="bb", matches=[["b", "r"]]), "matches.0", [0, 1]),
    "colors": (tiling(colors="q"), "colors", [3]),
    "symbols": (tiling(symbols="OX"), "symbols", [3]),
    "orient": (tiling([{"shape": "##", "count": 3, "orient": "free"}], orient="fixed"), "orient", [3]),
    "a blocked gap": (tiling(board=["##.", "##."], blocked=[[0, 2]]), "blocked.0", [2]),
    "a locked hole": (flip(board="1_", locked=[[0, 1]]), "locked", [1]),
    "directed": (flip(board="1", directed=True), "directed", [1]),
    "group": (flip(board="11", pieces=[{"shape": "##", "group": "g"}]), "pieces.0.group", [1]),
}
CASES = {name: ("ambiguous", *case) for name, case in AMBIGUOUS.items()}
CASES |= {name: ("no-effect", *case) for name, case in NO_EFFECT.items()}


def count(puzzle):
    return xomino.count(puzzle, workers=1).count


@pytest.mark.parametrize("name", CASES)
def test_a_refusal_offers_each_reading(name):
    code, fields, field, counts = CASES[name]
    with pytest.raises(InputError) as refusal:
        from_stored(fields, 2)
    error = refusal.value
    assert (error.code, error.field) == (code, field)
    assert [count(settled(changed(fields, choice.changes))) for choice in error.choices] == counts
    assert count(from_fields(from_stored(fields, 1).to_dict())) == counts[0]


@pytest.mark.parametrize(
    ("fields", "solutions"),
    [
        (tiling(twice([[1, 1], [1, 0]])), 2),
        (tiling({"L": {"shape": "LL/L", "count": 2}}), 2),
        (tiling(board=["wbw", "bwb"]), 3),
        (tiling(labels=DAYS, blocked=["1", "2"]), 1),
        (tiling(labels="Jan Feb\n1 2 3 4"), 2),
        (tiling(labels="Mon Tue Wed\n 1   2   3"), 3),
        (tiling(["trominoes:L", "tetrominoes:L"], goal="most-cells", rules={"pieces": "L2", "max": 0}), 9),
        (flip(**PATH, nodes=[1, 2, 3], locked=[1]), 1),
        (flip(lights=[1, 1], edges=[[0, 1], [1, 0]]), 2),
    ],
)
def test_what_has_one_reading_is_read(fields, solutions):
    assert count(from_fields(fields)) == solutions


def test_a_numpy_mask():
    mask = np.array([[0, 0], [1, 1]])
    for make in (
        lambda: Tiling(size=(2, 2), pieces=DOMINOES, optional=mask),
        lambda: Flip(size=(2, 2), locked=mask),
        lambda: Flip(size=(2, 2), pressed=mask == 1),
    ):
        with pytest.raises(InputError, match=r"mask.*\[\[1, 0\], \[1, 1\]\]"):
            make()


def test_a_graph_in_the_library():
    graph = nx.path_graph([1, 2, 3])
    for fields in ({"edges": graph}, PATH | {"nodes": [1, 2, 3]}):
        with pytest.raises(InputError, match="label of one node, and the index of node 2") as refusal:
            Flip(**fields, locked=[1])
        assert [Flip(**fields, **choice.changes).locked for choice in refusal.value.choices] == [(1,), (0,)]
    game = Flip(edges=graph, rules={"buttons": {2: True}, "max": 0})
    assert xomino.solve(game.model_copy(update={"name": "a copy"})).status == "infeasible"
    with pytest.raises(InputError, match="2 parallel edges"):
        Flip(edges=nx.MultiGraph([("a", "b"), ("b", "a")]))


@pytest.mark.parametrize(
    ("fields", "picture"),
    [
        ({"board": "2 1 3", "symbols": "123", "goal": "3"}, "3 3 3"),
        ({"board": "2 1 3", "symbols": "123", "goal": 2}, "2 2 2"),
        ({"board": "W B B", "symbols": "WB", "goal": "B"}, "B B B"),
        ({"board": "1 _ 0", "states": 3, "goal": "2"}, "2 _ 2"),
    ],
)
def test_a_goal_of_one_state(fields, picture):
    game = Flip(**fields)
    assert xomino.solve(game).solution == xomino.solve(Flip(**fields | {"goal": picture})).solution != None  # noqa: E711
    assert xomino.solve(xomino.generate("flip", from_=game, presses=1)).objective == 1


def test_a_goal_that_is_no_state():
    with pytest.raises(InputError, match="no state 2; the states are 0 to 1"):
        Flip(size=(2, 2), goal=2)


def test_the_flag_blocked_beside_labels(run, tmp_path):
    (tmp_path / "days.toml").write_text('kind = "tiling"\nlabels = ["1 2 3", "4 5 6"]\npieces = {A = "##", B = "##"}')
    assert "--blocked 1 --blocked 2" in " ".join(run("count", "days.toml", "--blocked", "1,2").err.split())
    assert run("count", "days.toml", "--blocked", "1", "--blocked", "2", "--json").objects[0]["count"] == 1
    assert run("count", "days.toml", "--blocked", "[1,2]", "--json").objects[0]["count"] == 0


def test_a_generated_challenge_keeps_its_reading():
    fields = tiling(backs="opposite", difficulty=3, expect={"count": 3})
    assert count(from_fields(fields)) == 3


@pytest.mark.parametrize(
    ("primary", "secondary", "place"), [(["a", "b", "b"], [], "primary"), (["a", "b"], ["a"], "secondary")]
)
def test_an_item_named_twice_is_reported_where_it_is_repeated(primary, secondary, place):
    with pytest.raises(xomino.InputError, match=f"^{place}: item"):
        xomino.Cover(primary=primary, secondary=secondary, options=[["a", "b"]])
