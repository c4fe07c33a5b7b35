"""Xomino says only what was proved, and ignores no option in silence. All through the public interface."""

import ast
import json
import re
import tracemalloc
from itertools import product

import networkx as nx
import numpy as np
import pytest
from conftest import ROOT
from serving import endless

import xomino
from xomino.core import caps

TETROMINOES = xomino.Tiling(size=(4, 5), pieces="tetrominoes")


@pytest.mark.parametrize("command", ["count", "solve --all"])
def test_an_unproved_answer_is_not_called_the_best(run, command):
    arguments = [*command.split(), "--size", "159x159", "--optimal", "--time-limit", 1]
    ran = run(*arguments)
    assert (ran.status, "the best" in ran.out, "not proved best" in ran.out) == (3, False, True)
    (result,) = run(*arguments, "--json").objects
    assert (result["status"], result["count"], result["complete"]) == ("feasible", 0, False)
    assert result["bound"] < result["objective"]


def test_a_proved_optimum_outlasts_a_count_that_is_cut_short():
    result = xomino.count(xomino.Flip(board=np.zeros((79, 79), int)), optimal=True, time_limit=3)
    assert (result.status, result.objective, result.bound, result.complete) == ("optimal", 0, 0, False)
    assert result.count >= 1


@pytest.mark.parametrize("presolve", [True, False])
@pytest.mark.parametrize("name", [None, "tiling/mutilated-chessboard", "coins/strategy-3"])
def test_compare_gives_each_backend_the_model(name, presolve):
    puzzle = xomino.load(f"problems/{name}.toml") if name else TETROMINOES
    for result in xomino.compare(puzzle, ["native", "cpsat"], presolve=presolve, time_limit=60):
        assert (result.status, "complete search" in result.reason) == ("infeasible", True)
        assert result.stats["search_seconds"] > 0


def test_a_row_that_no_backend_searched_wins_nothing(run):
    comparison = xomino.compare(xomino.Flip(size=(3, 3)), ["pysat", "native"])
    assert [each.stats.get("answered_by") for each in comparison] == ["presolve", None]
    assert [(each.backend, each.solved, each.fastest) for each in comparison.ranking] == [
        ("native", 1, 1),
        ("pysat", 0, 0),
    ]
    both = xomino.compare([xomino.Flip(size=(300, 300)), xomino.Flip(size=(3, 3))], ["pysat", "native"])
    assert [each.backend for each in both.ranking] == ["native", "pysat"]
    assert "by presolve" in run("compare", "--size", "3x3", "--backend", "pysat").out
    assert [each.fastest for each in xomino.compare(TETROMINOES, ["auto"]).ranking] == [0]


def test_a_repeated_comparison_shows_the_run_that_it_ranks(run, tmp_path):
    ran = run("compare", "problems/tiling/soma.toml", "--backend", "pysat", "--repeat", 4, "--report", "r.html")
    for shown in (ran.out, (tmp_path / "r.html").read_text("utf-8")):
        in_one_table, in_the_other = re.findall(r"[\d.]+ m?s\b", shown.rpartition("<h2>Ranking")[2])[:2]
        assert in_one_table == in_the_other


@pytest.mark.parametrize(
    "arguments",
    [
        "compare --size 2x2 --report r.pdf",
        "compare --size 2x2 --csv r.xlsx",
        "solve problems/tiling/soma.toml --trace r.png",
    ],
)
def test_a_file_is_not_given_another_formats_name(run, tmp_path, arguments):
    ran = run(*arguments.split())
    assert (ran.status, list(tmp_path.iterdir())) == (2, [])


@pytest.mark.parametrize("backend", ["pysat", "cryptominisat", "cpsat"])
def test_the_seed_steers_a_solver(backend):
    puzzle = xomino.Tiling(size=(6, 6), pieces=[{"set": "trominoes", "count": 6}])
    found = [xomino.solve(puzzle, backend, seed=seed, workers=1).solution for seed in (0, 1, 2, 3, np.int64(3))]
    assert len(set(found)) > 1
    assert found[3] == found[4]
    assert xomino.count(xomino.Flip(size=(4, 4)), backend, seed=5, presolve=False).count == 16


def test_export_breaks_symmetry_only_when_asked(run):
    plain, on, off = (
        run("export", "problems/tiling/soma.toml", "--to", "cnf", *flags).out
        for flags in ([], ["--encoding", "symmetry=on"], ["--encoding", "symmetry=off"])
    )
    assert plain == off
    assert on.count("\n") > off.count("\n")


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        ("export --size 2x2 --to toml --encoding cut=3", "--encoding"),
        ("export --size 2x2 --to cnf --encoding symmetry=on", "symmetry"),
        ("solve --size 4x4 --all --checkpoint parts", "checkpoint"),
        ("solve problems/tiling/soma.toml --trace steps.txt --checkpoint parts", "checkpoint"),
        ("analyze --sweep --size 2..3 --chase", "--chase"),
    ],
)
def test_an_option_with_no_effect_gets_a_warning(run, arguments, option):
    ran = run(*arguments.split())
    assert ran.status == 0
    assert re.search(f"warning: .*{option}", ran.err)


def test_a_checkpoint_of_one_part_keeps_the_best_answer_and_bound(tmp_path):
    puzzle, path = xomino.Flip(**endless()), tmp_path / "parts"
    first = xomino.solve(puzzle, checkpoint=path, time_limit=2)
    again = xomino.solve(puzzle, checkpoint=path, time_limit=1e-3)
    assert first.bound > 0
    assert (again.objective, again.bound, again.solution) == (first.objective, first.bound, first.solution)


def test_a_finished_checkpoint_answers_at_once(tmp_path):
    puzzle, path = xomino.load("problems/tiling/pentominoes-6x10.toml"), tmp_path / "parts"
    assert xomino.count(puzzle, checkpoint=path, distinct=True).distinct == 2339
    assert not xomino.count(puzzle, "pysat", checkpoint=path, time_limit=0.5).complete  # it must do its own solving
    renamed = xomino.Tiling(size=(6, 10), pieces="pentominoes", name="another name")
    again = xomino.count(renamed, checkpoint=path, distinct=True)
    assert (again.count, again.distinct, again.stats["parts_resumed"]) == (9356, 2339, 1)


def test_a_scan_resumes_only_under_the_split_that_it_recorded(tmp_path, monkeypatch):
    puzzle, path = xomino.load(ROOT / "tests/released/scan.json"), tmp_path / "parts"
    assert xomino.solve(puzzle, checkpoint=path).stats["parts"] == 32
    heading, *lines = path.read_text("utf-8").splitlines(keepends=True)
    half = "".join([heading, *[line for line in lines if "part" in json.loads(line)][:24]])
    path.write_text(half)
    monkeypatch.setattr("xomino.backends.native.parity.best_word.ALWAYS_SCANNED_RANK", 25)
    result = xomino.solve(puzzle, checkpoint=path)
    assert (result.status, result.objective, result.stats["parts_resumed"]) == ("optimal", 42, 24)
    path.write_text(half)
    monkeypatch.setattr("xomino.engine.parts.PARTS", 16)
    with pytest.warns(UserWarning, match="split"):
        result = xomino.solve(puzzle, checkpoint=path)
    assert (result.status, result.objective, result.stats["parts_resumed"]) == ("optimal", 42, 0)


def test_an_integer_that_is_another_nodes_label():
    graph, lights = nx.Graph([(1, 2), (2, 3), (3, 4)]), {1: 1, 2: 1, 3: 0, 4: 0}
    with pytest.raises(xomino.InputError, match=r"locked.*index of node 2"):
        xomino.Flip(edges=graph, lights=lights, locked=graph.neighbors(2))
    by_index = xomino.Flip(edges=graph, lights=lights, locked={2: True})
    with pytest.raises(xomino.InputError, match="no node 9"):
        xomino.Flip(edges=graph, lights=lights | {9: 1})
    assert xomino.solve(by_index, hint=True).hint == {"press": 0, "node": 1}
    assert xomino.solve(xomino.Flip(edges=graph, lights=lights, locked={1: True, 2: False})).status == "infeasible"
    assert xomino.solve(xomino.Flip(edges=graph, lights=lights, pressed={1: 3})).objective == 0


@pytest.mark.parametrize("labels", [["ant", "bee", "<cat>"], [(0, 0), (0, 1), (1, 1)], [*map(frozenset, "abc")]])
def test_labels_name_their_nodes(labels):
    puzzle = xomino.Flip(edges=nx.path_graph(labels), lights=[0, 0, 0], pressed=[labels[2]], locked=[labels[0]])
    result = xomino.solve(puzzle, hint=True)
    assert result.hint == {"press": 2, "node": labels[2]}
    assert json.loads(json.dumps(result.to_dict()))["hint"]["press"] == 2
    assert str(labels[2]) in str(result)
    assert xomino.loads(xomino.export(puzzle, "toml")) == puzzle
    assert labels[1] != "bee" or ">bee<" in result._repr_svg_()
    with pytest.raises(xomino.InputError, match="no node 'dog'"):
        xomino.Flip(edges=nx.path_graph(labels), locked=["dog"])


def test_numpy_integers_serve_as_numbers():
    three = np.int64(3)
    assert xomino.generate("flip", presses=three, seed=three, states=three) == xomino.generate(
        "flip", presses=3, seed=3, states=3
    )
    assert xomino.generate("tiling", piece_size=three) == xomino.generate("tiling", piece_size=3)


def test_the_reason_about_colors_says_what_the_pieces_cover():
    reason = xomino.solve(TETROMINOES).reason
    assert re.search("10 dark cells and 10 light.* 2 more", reason), reason
    assert "as many dark" in xomino.solve(xomino.load("problems/tiling/mutilated-chessboard.toml")).reason


def burr(shapes, entries, colors=""):
    voxels = "".join(f'<voxel x="{x}" y="{y}" z="{z}" type="0">{cells}</voxel>' for x, y, z, cells in shapes)
    problem = f'<problem><shapes>{entries}</shapes><result id="0"/></problem>'
    return xomino.loads(f'<puzzle version="2">{colors}<shapes>{voxels}</shapes><problems>{problem}</problems></puzzle>')


def test_where_burrtools_counts_otherwise():
    box, domino, screw = (2, 2, 2, "#" * 8), (2, 1, 1, "##"), (2, 2, 2, "###__#__")
    assert burr([box, domino], '<shape id="1" count="4"/>').warnings() == []
    differing = [
        burr([box, domino, domino], '<shape id="1" count="2"/><shape id="2" count="2"/>'),
        burr([box, (2, 1, 1, "#1#")], '<shape id="1" count="4"/>', "<colors><color/></colors>"),
        burr([box, domino, screw], '<shape id="1" min="2" max="4"/><shape id="2" min="0" max="1"/>'),
    ]
    assert all("BurrTools" in " ".join(each.warnings()) for each in differing)


@pytest.mark.parametrize("flags", ["--size 1500x1500", "--size 4000x4000", "--size 500x500 --states 3"])
def test_too_many_clauses_are_refused_from_the_sizes(run, flags):
    ran = run("export", *flags.split(), "--to", "cnf")
    assert (ran.status, "clauses, and the limit is 16,777,216" in ran.err) == (2, True)


def test_a_refusal_for_too_many_clauses_builds_nothing():
    puzzle = xomino.Flip(size=(1500, 1500), locked=[[0, 0]])
    tracemalloc.start()
    try:
        with pytest.raises(xomino.Unsupported, match="clauses"):
            xomino.export(puzzle, "cnf")
        assert tracemalloc.get_traced_memory()[1] < 30 << 20
    finally:
        tracemalloc.stop()


def test_every_seed_that_tathams_program_deals():
    assert all(xomino.load(f"10x10r#{seed}").buttons for seed in range(24))
    with pytest.raises(xomino.InputError, match="shapes"):
        xomino.load("2x1r#1")


@pytest.mark.parametrize("colors", [40, 70])
def test_exported_colors_are_one_character(colors):
    options = [[side, f"{item}:{item}{color}"] for side, item, color in product("ab", "xy", range(colors))]
    puzzle = xomino.Cover(primary=["a", "b"], secondary=["x", "y"], options=[*options, ["a", "x"]])
    text = xomino.export(puzzle, "dlx")
    assert {len(color) for color in re.findall(r":(\S+)", text)} == {1}
    assert xomino.count(xomino.loads(text, "dlx")).count == xomino.count(puzzle).count


def test_every_limit_is_in_the_one_table():
    table = (ROOT / "docs/reference/limits.md").read_text("utf-8").partition("## Limits on size")[2]
    assert set(re.findall(r"`([A-Z_]+)`", table)) == {name for name in vars(caps) if name.isupper()}
    for path in (ROOT / "src").rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and ast.unparse(call.func) == "caps.enforce":
                assert "caps." in ast.unparse(call.args[1]), path
