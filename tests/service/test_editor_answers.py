"""What the page's editors say and offer is true of what is on the screen."""

import json
import re
from itertools import product

import numpy as np
import pytest
from test_editors import DOMINOES, ODD, User, bundled

import xomino
from xomino import InputError
from xomino.puzzles.flip.replay import play
from xomino.service import work
from xomino.service.editors import requests
from xomino.service.editors.listing import Listing
from xomino.service.messages import SolveRequest


def pieces_of(placements):
    return {(each["piece"], frozenset(map(tuple, each["cells"]))) for each in placements}


def shown(user):
    return pieces_of(user.state["solution"]["placements"])


def reports_of(problem, **request):
    """All that a job reports, and then its answer."""
    reports = []
    asked = SolveRequest(problem=problem, **request)
    answer = work.perform(asked, work.settings_of(asked, None, 1), None, lambda news: reports.append(json.dumps(news)))
    return [*(json.loads(news)["result"] for news in reports), json.loads(json.dumps(answer))]


@pytest.mark.parametrize("fields", [{"size": [3, 4]}, {"size": [3, 3], "optional": [[0, 0], [0, 1], [0, 2]]}])
def test_the_solution_shown_is_taken_apart_and_hinted(fields):
    user = User({"kind": "tiling", "pieces": DOMINOES, **fields}).use("Step through solutions")
    listing = user.state
    for step, solution in enumerate(Listing(listing["report"])):
        wanted = pieces_of(solution["placements"])
        user.state = listing | {"step": step}
        assert "comes apart" in user.use("Take it apart").headline
        assert shown(user) == wanted
        for _ in wanted:
            assert re.match(r"Piece D is laid at row \d", user.use("Hint").headline)
        assert pieces_of(user.state["problem"]["placed"]) == wanted


def test_a_solution_that_does_not_come_apart_stays():
    ring = {"name": "O", "shape": ["###", "#.#", "###"]}
    user = User({"kind": "tiling", "size": [3, 3], "pieces": [ring, {"name": "M", "shape": ["#"]}]}).use("Solve")
    solution = shown(user)
    assert "This solution does not come apart" in user.use("Take it apart").headline
    assert shown(user) == solution
    assert user.use("Find one that comes apart").headline == "No solution"


def test_a_hint_names_its_move():
    user = User({"kind": "flip", "board": ["010", "111", "010"]})
    assert user.use("Hint").headline == "Press row 1, column 1. 1 press, proved best"
    solution = user.use("Solve").state["solution"]
    assert user.use("Hint").headline == "Press row 1, column 1, as in the solution shown"
    assert user.state["solution"] == solution
    assert bundled("flip/shapeshifter").use("Hint").headline.startswith("Lay piece ")
    assert bundled("flip/petersen").use("Hint").headline.startswith("Press button ")


def test_hints_lay_the_tiles_of_the_solution_shown():
    user = bundled("edge-matching/tetravex").use("Solve")
    placements = user.state["solution"]["placements"]
    for _ in range(2):
        assert "as in the solution shown" in user.use("Hint").headline
    assert [each["tile"] for each in user.state["problem"]["placed"]] == [each["tile"] for each in placements[:2]]


def test_a_hint_from_a_dead_end_says_what_to_lift():
    user = User({"kind": "tiling", "size": [1, 4], "pieces": DOMINOES}).use("Piece D").click((0, 1)).use("Hint")
    assert user.headline == "This leads nowhere. Take back D"
    assert user.view["status"]["detail"] == "D is at row 0, column 1."
    assert user.use("Take back").use("Solve").headline == "Solved"


@pytest.mark.parametrize("rule", [{"max": 3}, {"min": 4}, {"buttons": [[0, 0], [1, 2]], "max": 1}, "apart"])
def test_the_rules_bind_the_presses_made_too(rule):
    problem = {"kind": "flip", "board": ["101", "101"], "rules": [rule]}
    game = xomino.loads(json.dumps(problem)).game
    every = [np.reshape(presses, (2, 3)) for presses in product((0, 1), repeat=6)]
    for cell in ((0, 0), (1, 1)):
        made = np.zeros((2, 3), int)
        made[cell] = 1
        plays = [made + rest for rest in every]
        wins = [each for each in plays if not play(game, each).any() and not any(game.rules[0].breaches(each))]
        user = User(problem).click(cell)
        assert user.use("Count").state["report"].get("count", 0) == len(wins)
        best = min((each.sum() - 1 for each in wins), default=None)
        assert user.use("Solve").state["report"].get("objective") == best


def test_no_solution_is_left_past_the_limit():
    user = User({"kind": "flip", "board": ["010", "111", "010"], "rules": [{"max": 1}]}).click((0, 0)).click((0, 0))
    assert user.use("Solve").headline == "No solution is left"
    assert user.view["status"]["detail"].startswith("The rule “presses: at most 1” is broken")


@pytest.mark.parametrize("fields", [{}, {"goal": "on"}, {"goal": "uniform"}, {"rules": [{"max": 3}]}])
def test_a_dealt_board_is_not_finished(fields):
    user = User({"kind": "flip", "size": [2, 2], **fields})
    for _ in range(8):
        assert xomino.solve(user.use("Deal a random board").puzzle).objective > 0


@pytest.mark.parametrize(
    ("rule", "allowed", "refused"),
    [
        ({"apart": ["M"]}, [(0, 0), (1, 1)], (0, 1)),
        ({"pieces": ["M"], "outside": "border"}, [(1, 1)], (0, 0)),
        ({"pieces": ["M"], "meets": "border", "min": 2, "max": 2}, [(0, 0), (1, 1), (0, 1)], (0, 2)),
        ("no-crossings", [(0, 0), (0, 1), (1, 0)], (1, 1)),
    ],
)
def test_a_piece_is_laid_by_the_rules(rule, allowed, refused):
    pieces = [{"name": "M", "shape": ["#"], "count": "any"}, *DOMINOES]
    user = User({"kind": "tiling", "size": [3, 3], "pieces": pieces, "rules": [rule]}).use("Piece M")
    for cell in allowed:
        user.click(cell)
    with pytest.raises(InputError, match=r"the rule “.*” is broken"):
        user.click(refused)


def test_sticks_are_not_laid_across_each_other():
    board = ["+-+-+", "| | |", "+-+-+", "| | |", "+-+-+"]
    pieces = [{"name": "I", "shape": ["+-+-+"], "count": "any"}]
    user = User({"kind": "tiling", "grid": "sticks", "board": board, "pieces": pieces}).use("Piece I").click((2, 1))
    with pytest.raises(InputError, match="cross at"):
        user.use("Turn").click((1, 2))
    assert user.click((1, 0)).headline == "2 pieces laid"


@pytest.mark.parametrize("problem", [each for each in ODD if each["kind"] == "flip"])
def test_a_new_goal_leaves_the_lights(problem):
    user = User(problem)
    lights = play(user.puzzle.game).tolist()
    for goal in ("on", "uniform", "off"):
        assert play(user.use("Ends as", goal).puzzle.game).tolist() == lights


def test_a_comparison_has_a_verdict_and_a_ranking_only_at_its_end():
    user = User({"kind": "flip", "size": [5, 5]})
    _, early, _, final = reports_of(user.state["problem"], task="compare", backend=["pysat", "native", "cpsat"])
    for report, words in ((early, "Comparing: 2"), (early | {"stopped": "interrupt"}, "was stopped after 2")):
        assert words in user.send(report=report).headline
        assert [row["rank"] for row in user.view["comparison"]] == [None, None]
    rows = user.send(report=final).view["comparison"]
    assert [row["rank"] for row in rows] == [1, 2, 3]
    assert rows == sorted(rows, key=lambda row: row["seconds"])
    final["results"][0] |= {"objective": 14, "bound": 14}
    assert user.send(report=final).headline == "The backends disagree"


def test_a_wrong_expectation_is_no_disagreement():
    user = User({"kind": "flip", "size": [5, 5], "expect": {"status": "optimal", "objective": 14}})
    user.send(report=reports_of(user.state["problem"], task="compare", backend=["native", "pysat"])[-1])
    assert "file expects is wrong" in user.headline
    assert "the file has a solution of 14" in user.view["status"]["detail"]


@pytest.mark.parametrize(
    ("path", "label", "value"),
    [
        ("flip/classic-5x5", "Or write a rule", "{max = -1}"),
        ("flip/merlin", "Rows", 2),
        ("flip/petersen", "Lights", "0"),
        ("tiling/tatami", "Goal", "lay the most pieces"),
    ],
)
def test_a_refusal_names_the_control_and_no_field(path, label, value):
    with pytest.raises(InputError, match=f"^{label}: ") as refusal:
        bundled(path).use(label, value)
    assert not re.search(r"\w\[\d|`|most-pieces", str(refusal.value))


def test_every_distinct_solution_can_be_stepped_to():
    user = bundled("tiling/pentominoes-6x10").send(control="distinct-solutions")
    *_, half, final = reports_of(user.state["problem"], **user.view["request"])
    user.send(report=half, is_final=False).state["step"] = 1500
    assert user.send().view["steps"]["words"] == "Distinct solution 1,501 of 2,048 or more"
    picture = user.view["boards"]
    assert user.send(report=final).view["boards"] == picture
    user.state["step"] = 2338
    assert user.send().view["steps"]["words"] == "Distinct solution 2,339 of 2,339"
    assert list(Listing(user.state["report"])) == final["solutions"]
    assert len(json.dumps(user.state)) < len(json.dumps(final)) / 8


def test_a_graded_booklet_tells_its_progress():
    user, shares = bundled("tiling/tetrahexes").use("Paper, for a PDF", "Letter"), []
    made = requests.made_file(requests.ViewRequest(state=user.state, control="graded-booklet"), shares.append)
    assert made["name"].endswith("graded-booklet.pdf")
    assert shares == sorted(set(shares))
    assert 0.5 < shares[-1] < 1
    assert b"612 792" in user.file("PDF")


def test_a_challenge_is_made_where_worse_solutions_are_countless():
    challenge = xomino.generate("tiling", from_=bundled("tiling/perkins-quilt").puzzle, time_limit=60)
    assert xomino.count(challenge, optimal=True).count == 1


def test_the_pad_has_cancel_and_the_coins_have_clear():
    user = bundled("tiling/pentominoes-3x20").use("Hint")
    before = user.state["problem"]
    assert user.use("Draw a new piece").click((2, 1)).use("Cancel").state["problem"] == before
    assert user.use("Piece X").use("Redraw it").click((0, 0)).use("Cancel").state["problem"] == before
    assert not bundled("coins/coins-2x8").use("Clear").puzzle.heads.any()


@pytest.mark.parametrize(
    ("path", "absent"),
    [
        ("rhombic-cube", {"Wrap", "Sheet to cut"}),
        ("soma", {"Sheet to cut"}),
        ("kanoodle-pyramid", {"Sheet to cut"}),
        ("tatami", {"BurrTools file"}),
        ("pentominoes-3x4x5", set()),
    ],
)
def test_what_cannot_work_is_not_offered(path, absent):
    user = bundled(f"tiling/{path}")
    offered = {*user.controls, *(file["label"] for file in user.view["files"])}
    assert {"Wrap", "Sheet to cut", "BurrTools file"} - offered == absent


def test_strokes_stop_before_a_refusal_and_are_limited(monkeypatch):
    monkeypatch.setattr(requests, "_SECONDS_FOR_STROKES", 600)
    state = User({"kind": "flip", "size": [3, 3], "locked": [[0, 0]]}).use("Play").state
    strokes = [[[1, 1], [1, 2]], [[2, 2]], [[0, 0]], [[0, 1]]]
    first, last = requests.strokes(requests.StrokesRequest(state=state, strokes=strokes), None)
    assert first["state"]["problem"]["pressed"] == [[1, 1]]
    assert last["state"]["problem"]["pressed"] == [[1, 1], [2, 2]]
    assert "view" in last
    with pytest.raises(InputError, match="locked"):
        requests.strokes(requests.StrokesRequest(state=state, strokes=strokes[2:]), None)
    with pytest.raises(ValueError, match="at most 50"):
        requests.StrokesRequest(state=state, strokes=strokes[:1] * 51)
