"""The editors of sticks, edge matching and codes, and the charts, without a browser."""

import pytest
import test_editors
from conftest import ROOT
from test_editors import User, bundled

import xomino
from xomino import InputError
from xomino.service.editors import requests
from xomino.service.messages import ReadRequest

STICKS = {"kind": "tiling", "grid": "sticks", "size": [1, 1], "pieces": [{"set": "disticks", "count": "any"}]}
PAIR = {"kind": "edge-matching", "size": [1, 2], "tiles": ["xxxa", "axxx"], "border": "x"}
HAMMING_ALIST = "7 3\n3 4\n1 1 2 1 2 2 3\n4 4 4\n1\n2\n1 2\n3\n1 3\n2 3\n1 2 3\n1 3 5 7\n2 3 6 7\n4 5 6 7\n"
REPETITION_MTX = "%%MatrixMarket matrix coordinate integer general\n2 3 4\n1 1 1\n1 2 1\n2 2 1\n2 3 1\n"
REPETITION_DEM = "error(0.1) D0 L0\nerror(0.1) D0 D1\nerror(0.1) D1\n"


def test_a_board_of_sticks_is_sized_in_squares_and_cut():
    user = User(STICKS).use("Rows", 2).use("Columns", 2)
    assert "Layers" not in user.controls
    assert xomino.count(user.puzzle).count == xomino.count(User(STICKS | {"size": [2, 2]}).puzzle).count
    assert user.use("Wrap", "both").puzzle.layout.cells.sum() == 8
    assert user.use("Wrap", "no").puzzle.layout.cells.sum() == 12
    assert user.use("Gap").click((0, 1), (1, 0)).puzzle.layout.cells.sum() == 10
    assert user.use("Cut it into new pieces").use("Solve").headline == "Solved"


def test_a_piece_of_sticks_is_drawn_and_laid():
    user = User(STICKS).use("Draw a new piece").click((3, 2), (3, 4)).click((4, 3)).use("Done")
    user.use("Remove the others").click((0, 1))
    assert user.headline == "You solved it"


def test_only_a_tiling_has_the_grid_of_sticks():
    assert "sticks" not in User({"kind": "flip", "size": [2, 2]}).controls["Grid"]["choices"]
    user = User({"kind": "tiling", "size": [2, 2], "pieces": "dominoes"}).use("Grid", "sticks")
    assert user.use("Solve").headline == "Solved"
    assert not [rule for rule in user.use("Piece A").controls["Add a rule"]["choices"] if "A" not in rule]


def test_tiles_are_turned_laid_and_lifted():
    user = User(PAIR).use("Tile 0")
    with pytest.raises(InputError, match="does not fit there"):
        user.click((0, 0))
    user.click((0, 1)).use("Tile 1").use("Turn").click((0, 0))
    assert user.headline == "You solved it"
    assert user.click((0, 0)).headline == "1 of 2 tiles laid"
    assert user.click((0, 0)).headline == "You solved it"  # it was in hand, as it had lain
    with pytest.raises(InputError, match="no other way"):
        user.use("Turn in place").click((0, 0))


def test_a_side_is_edited_as_the_tile_is_held():
    user = User(PAIR).use("Tile 1").use("Turn").use("Right", "cat")
    assert user.puzzle.sides[1] == ("cat", "x", "x", "x")
    assert user.use("Solve").headline == "No solution"
    assert user.use("Type all the tiles", "x cat x x; x x x cat").use("Solve").headline == "Solved"
    with pytest.raises(InputError, match="too few tiles"):
        user.use("Type all the tiles", "abcd")


@pytest.mark.parametrize(("rows", "columns"), [(2, 2), (2, 13), (1, 20)])
def test_a_dealt_board_keeps_the_rules_and_has_a_solution(rows, columns):
    user = User(PAIR).use("Rows", rows).use("Columns", columns).use("Tiles", "may not turn").use("Deal a board")
    assert (user.puzzle.size, user.puzzle.outer, user.puzzle.orient) == ((rows, columns), "x", "fixed")
    assert user.use("Solve").headline == "Solved"


def test_hints_solve_the_board_and_name_a_wrong_tile():
    user = bundled("edge-matching/tetravex").use("Tile 1").click((0, 0)).use("Hint")
    assert user.headline == "This leads nowhere. Take back tile 1"
    user.use("Lift all tiles")
    for _ in range(17):
        user.use("Hint")
    assert user.headline == "You solved it"


def test_the_most_tiles_placed_at_a_limit_are_shown_and_can_be_laid():
    most = {"placements": [{"tile": 0, "at": [0, 1], "turns": 0}]}
    report = {"kind": "edge-matching", "status": "unknown", "stopped": "time", "seconds": 5, "partial": most}
    user = User(PAIR).send(report=report)
    assert user.headline == "Unsolved: 1 of 2 tiles"
    assert user.use("Lay these tiles").headline == "1 of 2 tiles laid"


@pytest.mark.parametrize(
    "text", [HAMMING_ALIST, REPETITION_MTX, REPETITION_DEM, '{"kind": "code", "checks": ["110", "011"]}']
)
def test_a_pasted_code_shows_its_distance(text):
    (card,) = requests.opened(ReadRequest(text=text), None)["cards"]
    assert User(card["problem"]).use("Find the distance").headline == "Distance 3"


def test_a_search_under_way_shows_the_weight_and_the_bound():
    user = bundled("code/hamming")
    report = {"kind": "code", "status": "feasible", "objective": 7, "bound": 2, "seconds": 1}
    user.send(report=report | {"solution": {"support": list(range(7))}}, is_final=False)
    assert user.headline == "Distance from 2 to 7"
    assert "proved bound: 2" in user.view["boards"][0]["svg"]
    assert user.use("Its rows are", "generators").use("Find the distance").headline == "Distance 4"


@pytest.mark.parametrize(
    ("problem", "has_costs"),
    [
        ({"kind": "flip", "size": [4, 4]}, True),
        (STICKS, False),
        (STICKS | {"goal": "most-cells"}, True),
        (PAIR, False),
        (xomino.load(ROOT / "problems/code/steane.toml").to_dict(), True),
        ({"kind": "cover", "primary": ["a", "b"], "options": [["a"], ["b"], ["a", "b"]]}, False),
        ({"kind": "cover", "primary": ["a", "b"], "options": [["a"], ["b"], ["a", "b"]], "costs": [1, 1, 5]}, True),
        (xomino.loads("p cnf 2 1\n1 2 0\n").to_dict(), False),
        (xomino.loads("p wcnf 2 2 9\n9 1 2 0\n1 -1 0\n").to_dict(), True),
    ],
)
def test_each_kind_has_a_random_solution_and_its_charts(problem, has_costs):
    user = User(problem).use("Random solution")
    assert user.headline == "1 random solution"
    assert xomino.check(user.puzzle, user.state["solution"])
    boards = user.view["boards"]
    assert "share of the solutions" in user.use("Heat map").view["boards"][0]["svg"]
    assert b"share of the solutions" in user.file("Picture")
    assert user.use("Back to the puzzle").view["boards"] == boards
    assert ("Bar chart of costs" in user.controls) == has_costs
    if has_costs:
        assert ">cost<" in user.use("Bar chart of costs").view["boards"][0]["svg"]


@pytest.mark.parametrize(("seed", "problem"), list(enumerate([STICKS, PAIR, {"kind": "code", "checks": ["110"]}])))
def test_a_user_who_tries_anything_gets_a_view_or_a_clear_refusal(seed, problem):
    test_editors.test_a_user_who_tries_anything_gets_a_view_or_a_clear_refusal(seed, problem)
