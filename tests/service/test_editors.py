"""The page's side in the service, without a browser."""

import json
import random
from base64 import b64decode

import pytest
from conftest import ROOT

import xomino
from xomino import InputError
from xomino.service import work
from xomino.service.editors import requests
from xomino.service.editors.editor import STROKE
from xomino.service.editors.flip_draft import FlipDraft
from xomino.service.editors.refusals import in_page_words
from xomino.service.editors.tiling_draft import TilingDraft
from xomino.service.messages import SolveRequest

STEPS = 14
DOMINOES = [{"name": "D", "shape": ["##"], "count": "any"}]
ODD = [
    {"kind": "flip", "grid": "triangle", "board": ["v^v", "^v^"], "costs": ["123", "456"]},
    {"kind": "flip", "grid": "hex", "size": "hexagon:2", "states": 3, "locked": [[0, 1]]},
    {"kind": "flip", "grid": "spheres", "size": "pyramid:2"},
    {"kind": "flip", "board": ["01", "12"], "states": [[2, 3], [2, 3]], "goal": ["0?", "00"]},
    {"kind": "flip", "size": [3, 1], "states": 12, "pressed": [[0, 0]], "rules": [{"max": 40}]},
    {"kind": "flip", "lights": [1, 0, 1], "edges": [[0, 1], [1, 2]], "nodes": ["a", "b", "c"]},
    {"kind": "tiling", "grid": "triangle", "board": ["v^v^"], "pieces": [{"shape": ["v^"], "count": 2}]},
    {"kind": "tiling", "grid": "hex", "size": [2, 2, 2], "pieces": [{"shape": ["# #"], "count": 4}]},
    {"kind": "tiling", "grid": "rhombic", "size": [1, 1, 1], "pieces": [{"shape": "_____/__#__/_#___", "count": 12}]},
    {"kind": "flip", "grid": "tetra-octa", "size": [1, 1, 2]},
    {"kind": "tiling", "size": [2, 2, 1], "pieces": DOMINOES},
    {"kind": "tiling", "size": [4, 1], "pieces": DOMINOES},
    {"kind": "tiling", "started": "DD#\n###", "pieces": DOMINOES},
    {"kind": "tiling", "board": ["oo?", "ooo"], "symbols": "-o", "pieces": [{"shape": ["o-", "oo"], "count": [1, 2]}]},
    {"kind": "tiling", "size": [2, 3], "pieces": DOMINOES, "rules": [{"within": ["##.", "##."], "min": 2}]},
    {"kind": "tiling", "size": [2, 3], "pieces": [{"name": "A", "shapes": ["##", "##/#."], "count": [1, 3]}]},
    {
        "kind": "tiling",
        "started": ["+I+I+", "| | |", "+-+-+", "| | |", "+-+-+"],
        "pieces": [{"set": "disticks", "count": "any"}],
    },
]
SMALL = (
    "classic merlin petersen counters toll hexagon cube shapeshifter tatham-3 linked unsolvable 01-kass soma cylinder"
)
SMALL += " puzzle-a-day tetrahexes hexiamonds tatami most-pent coins-2x8 strategy-3 queens"
BUNDLED = [
    xomino.load(path).to_dict()
    for path in sorted(ROOT.glob("problems/*/*"))
    if path.name.startswith(tuple(SMALL.split()))
]


class User:
    """Does what the page does."""

    def __init__(self, problem):
        self.state = {"problem": problem}
        self.send()

    def send(self, **event):
        answer = json.loads(json.dumps(requests.view(requests.ViewRequest(state=self.state, **event), None)))
        self.state, self.view = answer["state"], answer["view"]
        return self

    @property
    def controls(self):
        in_panels = [control for panel in self.view["panels"] for row in panel["rows"] for control in row]
        return {control["label"]: control for control in self.view["actions"] + self.view["tools"] + in_panels}

    @property
    def puzzle(self):
        return xomino.loads(json.dumps(self.state["problem"]))

    @property
    def headline(self):
        return self.view["status"]["headline"]

    def use(self, label, value=None):
        self.send(control=self.controls[label]["id"], value=value)
        if (request := self.view["request"]) is not None:
            asked = SolveRequest(**{"problem": self.state["problem"]} | request | {"time_limit": 0.3 if value else 30})
            self.send(report=json.loads(json.dumps(work.solve(asked, None))))
        return self

    def click(self, *cells):
        return self.send(control="stroke", value=list(map(list, cells)))

    def file(self, label):
        (id,) = (file["id"] for file in self.view["files"] if file["label"] == label)
        return b64decode(requests.file(requests.ViewRequest(state=self.state, control=id), None)["base64"])


def bundled(path):
    return User(xomino.load(ROOT / f"problems/{path}.toml").to_dict())


@pytest.mark.parametrize("problem", [each for each in ODD + BUNDLED if each["kind"] in ("flip", "tiling")])
def test_a_draft_is_the_same_puzzle(problem):
    puzzle = xomino.loads(json.dumps(problem))
    again = (FlipDraft if puzzle.kind == "flip" else TilingDraft)(puzzle).puzzle()
    first, second = xomino.solve(puzzle), xomino.solve(again)
    assert (first.status, first.objective) == (second.status, second.objective)
    if first.solution:
        assert xomino.check(puzzle, second.solution)
        assert xomino.check(again, first.solution)
    if problem in ODD:
        assert xomino.count(puzzle).count == xomino.count(again).count


@pytest.mark.parametrize(("seed", "problem"), list(enumerate(ODD + BUNDLED)))
def test_a_user_who_tries_anything_gets_a_view_or_a_clear_refusal(seed, problem):
    user, dice, refusals = User(problem), random.Random(seed), []
    for _ in range(STEPS):
        cells = [cell[0] for board in user.view["boards"] for cell in board["cells"]]
        ids = [control["id"] for control in user.controls.values()]
        assert len(set(ids)) == len(ids)
        control = dice.choice([each for each in user.controls.values() if "backends" not in each["label"]])
        values = {
            "number": [1, 2, 3, 4],
            "text": ["2", "any", "0-2", "apart"],
            "choice": control.get("choices", [])[:6],
        }
        try:
            if cells and dice.random() < 0.4:
                user.click(*dice.sample(cells, min(len(cells), 2)))
            else:
                user.use(control["label"], dice.choice(values.get(control["type"], [True])))
        except (InputError, xomino.LimitReached) as refusal:
            refusals.append(str(refusal))
    assert len(refusals) < STEPS
    assert not [words for words in refusals if "--" in words]
    assert not [words for words in refusals if words.startswith(("state:", "selection."))]  # none of these is damaged


def test_a_click_on_a_solution_is_a_press_and_leaves_the_rest():
    user = User({"kind": "flip", "size": [3, 3]}).use("Paint").use("Solve")
    assert user.headline == "5 presses, proved best"
    for count, cell in enumerate([(0, 0), (0, 2), (1, 1), (2, 0)], 1):
        assert user.click(cell).view["status"]["detail"] == f"{5 - count} more on the marks."
    assert user.click((2, 2)).headline == "You solved it in 5 presses"
    assert xomino.solve(user.use("Start over").puzzle).objective == 5


def test_dealing_keeps_locks_and_costs():
    problem = {"kind": "flip", "size": [3, 3], "costs": ["123", "456", "789"]}
    game = User(problem).use("Lock").click((1, 1)).use("Columns", 4).use("Deal a random board").puzzle.game
    assert game.costs.tolist() == [[1, 2, 3, 1], [4, 5, 6, 1], [7, 8, 9, 1]]
    assert game.locked.nonzero() == ([1], [1])


@pytest.mark.parametrize(("path", "solutions"), [("01-kass", 2), ("pentominoes-3x20", 8)])
def test_layers_there_and_back_change_nothing(path, solutions):
    assert xomino.count(bundled(f"tiling/{path}").use("Layers", 2).use("Layers", 1).puzzle).count == solutions


def test_a_piece_is_laid_in_its_next_shape():
    user = User({"kind": "tiling", "size": [1, 3], "pieces": [{"name": "A", "shapes": ["#", "###"]}]})
    assert user.use("Piece A").use("Its next shape").click((0, 0)).headline == "You solved it"


def test_laid_pieces_stay_while_they_fit():
    user = bundled("tiling/pentominoes-6x10").use("Piece X").click((1, 3)).use("Piece I").click((5, 5))
    user.use("Piece F").use("It may", "turn").use("Add a set", "dominoes").use("Rows", 7).use("Layers", 2)
    assert [each.piece for each in user.puzzle.placed] == ["X", "I"]
    assert user.puzzle.layout.pieces[-1].most is None
    assert [each.piece for each in user.use("Columns", 9).puzzle.placed] == ["X"]


@pytest.mark.parametrize("path", ["hexiamonds", "tetrahexes", "soma", "01-kass"])
def test_hints_finish_a_tiling(path):
    user = bundled(f"tiling/{path}")
    for _ in user.puzzle.layout.pieces:
        assert "is laid" in user.use("Hint").headline
    assert user.send().headline == "You solved it"


def test_a_hint_at_a_dead_end_names_what_to_take_back():
    placed = [{"piece": "D", "cells": [[0, 1], [0, 2]]}]
    user = User({"kind": "tiling", "size": [1, 4], "pieces": DOMINOES, "placed": placed})
    assert "Take back D" in user.use("Hint").headline
    assert len(user.puzzle.placed) == 1


@pytest.mark.parametrize(
    ("fields", "orientations"),
    [
        ({"size": [7, 7], "pieces": "pentominoes:F"}, 8),
        ({"grid": "hex", "size": "hexagon:5", "pieces": [{"shape": ["# # #", " #"]}]}, 12),
        ({"grid": "triangle", "board": ["v^" * 8, "^v" * 8] * 4, "pieces": [{"shape": ["#####", "#"]}]}, 12),
    ],
)
def test_a_piece_can_be_laid_in_each_orientation(fields, orientations):
    user, seen = User({"kind": "tiling", **fields}), set()
    user.use(next(label for label in user.controls if label.startswith("Piece ")))
    for label in (["Turn"] * 6 + ["Turn over"]) * 2:
        (board,) = user.use(label).view["boards"]
        seen.add(frozenset(json.dumps(cell[5]) for cell in board["cells"] if cell[5]))
    assert len(seen) == orientations
    assert frozenset() not in seen


def test_a_piece_is_redrawn_where_it_lies_on_the_pad():
    user = User({"kind": "tiling", "size": [2, 2, 3], "pieces": DOMINOES}).use("Piece D").use("Redraw it")
    user.click((1, 1, 1), (0, 0, 1)).use("Erase").click((0, 1, 2))
    drawn = [cell[0] for board in user.view["boards"] for cell in board["cells"] if cell[4].endswith("a cell")]
    assert drawn == [[0, 0, 1], [0, 1, 1], [1, 1, 1]]
    assert user.use("Done").use("Solve").headline == "Solved"


def test_rules_come_and_go():
    user = bundled("tiling/pentominoes-6x10").use("Piece X").use("Add a rule", "X is off the border")
    off = xomino.count(user.puzzle).count
    user.use("Remove rule 0: each of X outside the border").use("Or write a rule", '{pieces = "X", meets = "border"}')
    assert 0 < off == 9356 - xomino.count(user.puzzle).count


def test_a_piece_that_only_a_rule_keeps_out_is_told_so():
    rules = [{"pieces": ["I"], "outside": "border"}]
    user = User({"kind": "tiling", "size": [6, 10], "pieces": "pentominoes", "rules": rules}).use("Piece I")
    for _ in range(2):  # lying and upright
        with pytest.raises(xomino.InputError, match="outside the border” is broken"):
            user.click((3, 9))
        user.use("Turn")


def test_a_picture_shows_what_the_page_does():
    user = bundled("flip/classic-5x5").use("Solve")
    assert b"15 presses, proved best" in (solved := user.file("Picture"))
    counted = user.use("Count").file("Picture")
    assert b"4 solutions" in counted
    assert counted.count(b"<rect") == solved.count(b"<rect") > 15
    assert b"proved" not in user.click((2, 2)).file("Picture")


def test_each_file_is_made():
    user = User({"kind": "tiling", "size": [2, 4], "pieces": DOMINOES})
    for question in ("Take it apart", "Distinct solutions"):
        starts = {user.file(file["label"])[:3] for file in user.use(question).view["files"]}
        assert starts >= {b"kin", b"<sv", b"%PD", b"sol", b"GIF" if "apart" in question else b"%PD"}


def test_a_wrong_solution_is_never_shown():
    with pytest.raises(InputError, match="light"):
        bundled("flip/classic-5x5").send(
            report={"kind": "flip", "status": "feasible", "seconds": 0, "solution": {"presses": [[0] * 5] * 5}}
        )


@pytest.mark.parametrize(
    ("text", "options", "box"),
    [
        ("O X\nX X", {}, "Symbols"),
        ("0 1 5\n1 1 1", {"states": 2}, "States"),
        ("L1 # #\n", {}, "Symbols"),
        ("01\n11", {"skip_lines": "7"}, "Skip lines"),
        ("#_#\n_#_", {}, "Symbols"),
        ("[.#] (0) (1) {1,2}", {}, "Format"),
    ],
)
def test_a_refusal_names_a_box_and_no_flag(text, options, box):
    with pytest.raises(InputError) as refusal:
        xomino.loads(text, **options)
    assert "--" in str(refusal.value)
    words = in_page_words(refusal.value)
    assert f"the box “{box}”" in words
    assert "--" not in words


def test_a_double_click_removes_one_rule():
    user = User({"kind": "flip", "size": [3, 3], "rules": [{"max": 5}, "apart"]})
    id = next(control["id"] for label, control in user.controls.items() if label.startswith("Remove rule 0"))
    user.send(control=id)
    with pytest.raises(InputError, match="does not apply"):
        user.send(control=id)


def test_a_sudoku_is_drawn_as_one():
    puzzle = xomino.load(ROOT / "problems/cover/sudoku.toml")
    assert "8 1 2 7 5 3 6 4 9" in str(xomino.solve(puzzle))
    assert puzzle._repr_svg_().count("<text") == 1 + 21  # its name, and its clues


@pytest.mark.parametrize(
    ("size", "words"),
    [([3, 3], "Every way"), ([2, 5], "1 way of pressing changes nothing."), ([39, 39], "12 of the 32")],
)
def test_what_is_said_of_quiet_patterns(size, words):
    assert words in User({"kind": "flip", "size": size}).use("Quiet patterns").view["status"]["detail"]


def test_backends_that_ran_out_of_time_do_not_agree():
    user = User({"kind": "flip", "size": [5, 5]})
    report = work.solve(SolveRequest(problem=user.state["problem"], task="compare", backend=["native", "pysat"]), None)
    assert "2 backends agree" in user.send(report=json.loads(json.dumps(report))).headline
    report["results"][1] |= {"status": "feasible", "objective": 17, "stopped": "time", "shortfall": "out of time"}
    user.send(report=json.loads(json.dumps(report)))
    assert "nothing to compare" in user.headline


def test_an_edit_changes_nothing_beside_it():
    with pytest.raises(InputError, match="wired for this size"):
        User({"kind": "flip", "board": ["11"], "buttons": [[0], [1]]}).use("Columns", 3)
    user = User({"kind": "tiling", "size": [2, 2], "pieces": DOMINOES, "rules": [{"within": ["##", "##"]}]})
    assert xomino.count(user.use("Gap").click((0, 0)).use("Cell").click((0, 0)).puzzle).count == 2
    user = User({"kind": "flip", "board": ["0_0"], "costs": ["5_5"]}).use("Holes").click((0, 1))
    assert user.puzzle.game.costs.tolist() == [[5, 1, 5]]
    user = User({"kind": "flip", "board": ["010", "111", "010"]}).click((0, 0)).use("Add a rule", "at most 3 presses")
    assert user.use("Start over").use("Solve").headline == "1 press, proved best"


def test_settings_with_no_effect_wait_until_they_have_one():
    pieces = [{"name": "D", "shape": ["##"], "count": "any", "cost": 3}]
    fields = {"kind": "tiling", "size": [1, 3], "pieces": pieces, "goal": "cheapest", "optional": [[0, 0]]}
    user = User(fields)
    for goal in ("fit all pieces in", "fill the board", "fill at the least cost"):
        user.send(control="goal", value=goal)
    assert (xomino.solve(user.puzzle).objective, user.puzzle.optional) == (3, ((0, 0),))


def test_a_board_may_be_painted_before_its_pieces():
    user = User({"kind": "tiling", "size": [2, 2], "pieces": DOMINOES})
    user.send(control="tool:color").send(control=STROKE, value=[[0, 0]])
    user.send(control="backs", value="the other color")
    assert user.puzzle.board == ["r#", "##"]
    assert user.controls["A piece's back has"]["value"] == "the other color"
