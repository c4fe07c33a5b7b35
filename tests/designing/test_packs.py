"""Packs of levels and challenges."""

from collections import Counter
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

import xomino
from xomino import Flip, InputError, Tiling


def least(lights):
    return min(np.rot90(side, turns).tobytes() for side in (lights, lights.T) for turns in range(4))


def test_levels_are_graded_proved_and_all_different():
    pack = xomino.generate("flip", size=(5, 5), count=45, presses=range(4, 13))
    grades = [level.expect.objective for level in pack]
    assert (grades, set(Counter(grades).values())) == (sorted(grades), {5})
    assert grades == [xomino.solve(level, "cpsat").objective for level in pack]
    assert len({least(level.game.lights) for level in pack}) == 45
    assert pack == xomino.generate("flip", size=(5, 5), count=45, presses=range(4, 13))


@pytest.mark.parametrize(
    ("game", "options", "different"),
    [
        (Flip(size=(3, 3)), {}, 101),  # the 102 classes of 3×3 boards, but for the solved one
        (Flip(size=(5, 5)), {"presses": [1]}, 6),
        (Flip(size=(2, 2), costs=[[1, 1], [1, 5]]), {}, 11),  # only one mirror is left
        (Flip(size=(2, 2), rule="000/011/000".replace("/", "\n")), {}, 9),
        (Flip(size=(3, 3), wrap=True), {"presses": [1]}, 1),
        (Flip(size="hexagon:2", grid="hex"), {"presses": [1]}, 2),
        (Flip(edges=nx.petersen_graph()), {"presses": [1]}, 1),
        (Flip(edges=nx.path_graph(4)), {}, 9),
    ],
)
def test_where_fewer_exist_it_says_so(game, options, different):
    with pytest.warns(UserWarning, match=f"only {different} different puzzles? exist"):
        assert len(xomino.generate("flip", from_=game, count=200, **options)) == different


@pytest.mark.parametrize(
    ("fields", "presses"),
    [
        ({"size": "triangle:4", "grid": "triangle", "states": 3}, [2, 5]),
        ({"size": (3, 3, 3)}, [3, 6]),
        ({"size": "pyramid:3", "grid": "spheres"}, None),
        ({"size": (4, 4), "goal": "uniform", "states": 3}, [3]),
        ({"size": (4, 4), "rules": ["apart"]}, [2, 4]),
        ({"size": (4, 4), "rules": [{"max": 3}]}, None),
        ({"size": (3, 3), "states": 3, "objective": "buttons"}, [4]),
        ({"size": (2, 3), "states": [[2, 3, 2], [3, 2, 3]]}, [3]),
        ({"size": (4, 4), "states": 3, "pieces": "tetrominoes:LT"}, None),
        ({"lights": [0, 0, 0], "goal": [1, 1, 1], "states": "unbounded", "buttons": [[0], [1, 2], [0, 1]]}, [4, 6]),
    ],
)
def test_any_game_has_levels(fields, presses):
    pack = xomino.generate("flip", from_=Flip(**fields), count=4, presses=presses)
    assert len({str((level.game.lights, level.goal)) for level in pack}) == 4
    for level in pack:
        result = xomino.solve(xomino.loads(xomino.export(level, "json")))
        assert (result.status, result.objective) == (level.expect.status, level.expect.objective)
        assert result.solution
        assert presses is None or result.objective in presses


def with_placed(tiling, placed):
    return tiling.model_copy(update={"placed": placed})


@pytest.mark.parametrize("name", ["pentominoes-4x15", "soma", "tetrahexes", "puzzle-a-day"])
def test_a_challenge_has_one_solution_and_no_piece_to_spare(name):
    pack = xomino.generate("tiling", from_=xomino.load(f"problems/tiling/{name}.toml"), count=4)
    assert [each.difficulty for each in pack] == sorted(each.difficulty for each in pack)
    for challenge in pack:
        assert xomino.count(challenge).count == challenge.expect.count == 1
        for fewer in combinations(challenge.placed, len(challenge.placed) - 1):
            assert xomino.count(with_placed(challenge, fewer)).count > 1


def test_all_the_challenges_of_a_small_tiling():
    """Of its three tilings, one has three upright dominoes; a lying domino, or the middle upright one, tells which."""
    with pytest.warns(UserWarning, match="only 3 different puzzles exist"):
        pack = xomino.generate("tiling", from_=Tiling(size=(2, 3), pieces=[{"shape": "##", "count": 3}]), count=9)
    assert sorted(len(each.placed) for each in pack) == [1, 1, 2]


def test_a_tiling_with_an_objective_gets_challenges_with_one_best_solution():
    base = Tiling(size=(3, 3), pieces=[{"shape": "##", "count": "any"}], goal="most-cells")
    for challenge in xomino.generate("tiling", from_=base, count=3):
        assert (challenge.expect.objective, xomino.count(challenge, optimal=True).count) == (1, 1)


@pytest.mark.parametrize("kind", ["tiling", "coins"])
def test_packs_of_other_kinds(kind):
    pack = xomino.generate(kind, size=(4, 4), count=5)
    assert len({xomino.export(each.model_copy(update={"name": None}), "json") for each in pack}) == 5
    assert all(each.expect.status == xomino.solve(each).status for each in pack)


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("tiling", {"from_": Tiling(size=(3, 3), pieces="dominoes")}, "no solution"),
        ("tiling", {"from_": Flip(size=(3, 3))}, "give the kind flip"),
        ("tiling", {"from_": Tiling(size=(1, 2), pieces="dominoes"), "unique": True}, "brings its own"),
        ("flip", {"count": 0}, "count"),
    ],
)
def test_what_cannot_be_dealt(kind, options, words):
    with pytest.raises(InputError, match=words):
        xomino.generate(kind, **options)


def test_the_command_prints_json_lines_and_keeps_what_a_limit_leaves(run):
    pack = run("generate", "flip", "--from", "problems/flip/hexagon.toml", "--count", 6, "--presses", "2..4")
    assert [each["objective"] for each in run("solve", "-", "--json", stdin=pack.out).objects] == [2, 2, 3, 3, 4, 4]
    cut = run("generate", "flip", "--size", "9x9", "--count", 100_000, "--time-limit", 1)
    assert (cut.status, "time limit" in cut.err, len(cut.objects) > 0) == (3, True, True)


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (xomino.Tiling(size=(6, 10), pieces="pentominoes", rules=["no-crossings"]), "no-crossings"),
        (xomino.Flip(size=(3, 3), goal="on"), "the goal is on"),
        (xomino.Flip(size=(3, 3), wrap=True), "wraps around"),
    ],
)
def test_a_printed_puzzle_states_its_rules(tmp_path, puzzle, words):
    xomino.draw([puzzle], tmp_path / "sheet.svg")
    assert words in (tmp_path / "sheet.svg").read_text("utf-8")
