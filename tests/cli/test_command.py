"""The command, from outside."""

import csv
import json
import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from PIL import Image
from serving import endless

import xomino

CROSS = "010\n111\n010\n"


def test_a_pasted_board(run):
    (result,) = run("solve", "-", "--json", stdin=CROSS).objects
    wanted = {"source": "<stdin>", "kind": "flip", "status": "optimal", "objective": 1, "bound": 1, "backend": "native"}
    assert wanted.items() <= result.items()
    assert result["solution"] == {"presses": [[0, 0, 0], [0, 1, 0], [0, 0, 0]]}
    assert " ● [●] ●\n" in run("solve", "-", stdin=CROSS).out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--version", xomino.__version__),
        ("backends", "cpsat"),
        ("schema", '"$defs"'),
        ("solve --size 5x5 --states 3 --goal uniform --rule king --wrap", "0 presses, proved best"),
        ("solve --size 3x3 --rule 000/011/000 --hint", "Hint: press [0,0]"),
        ("solve problems/flip", "Sum of the objectives"),
        ("solve --size 6x10 --pieces pentominoes --hint", "Hint: lay"),
        ("solve --size 5x5 --limit 3", "at least 3 solutions"),
        ("count --size 4x4 --optimal", "2 solutions with 4 presses"),
        ("count problems/tiling/puzzle-a-day.toml --blocked [1,3] --blocked [2,5]", "7 solutions"),
        ("count problems/tiling/soma.toml --distinct", "11,520 solutions, 240 distinct"),
        ("analyze --size 5x5 --worst-case --chase --inverse", "The worst case is 15 presses"),
        ("analyze --sweep --size 4..5", " 5x5    23        2"),
        ("generate flip --size 3x3 --presses 2", "objective = 2"),
        ("export 3x3c#1 --to tatham", "3x3:d074"),
    ],
)
def test_commands(run, arguments, words):
    ran = run(*arguments.split())
    assert (ran.status, ran.err) == (0, "")
    assert words in ran.out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("solve", "name a file"),
        ("solve missing.toml", "missing.toml: no such file"),
        ("solve --size 5by5", "--size: cannot read"),
        ("solve --size 5x5 --time-limit 0", "above 0"),
        ("solve --size 5x5 --workers 0", "from 1"),
        ("solve --size 5x5 --backend nope", "unknown backend"),
        ("solve --size 5x5 --format csv", "unknown format"),
        ("solve --size 5x5 --picture a.bmp", ".svg, .png or .pdf"),
        ("solve --size 5x5 --picture no/a.svg", "cannot write"),
        ("solve --size 5x5 --trace a.txt", "no search to trace"),
        ("solve --size 5x5 --all --hint", "go with none"),
        ("solve problems/tiling/soma.toml --trace a.txt --backend cpsat", "cannot show its search"),
        ("count --size 5x5 --distinct", "only tilings"),
        ("analyze problems/tiling/soma.toml", "only a flip game"),
        ("export --size 5x5 --to dlx", "only exact covers"),
        ("generate coins --size 9x9", "power of two"),
        ("compare problems --backend nope", "unknown backend"),
        ("compare problems --report no/report.html", "cannot write"),
    ],
)
def test_bad_input(run, arguments, words):
    ran = run(*arguments.split())
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1)
    assert words in ran.err


def test_a_batch_goes_on_past_a_bad_problem(run, tmp_path):
    lines = [
        {"kind": "flip", "size": [3, 3]},
        {"kind": "flip"},
        endless(),
        {"kind": "cover", "primary": ["a"], "secondary": ["x"], "options": [["a"], ["x"]]},
    ]
    (tmp_path / "batch.jsonl").write_text("\n".join(map(json.dumps, lines)))
    ran = run("solve", "batch.jsonl", "--json", "--time-limit", 0.5)
    assert (ran.status, [each["source"][-1] for each in ran.objects]) == (2, ["1", "3", "4"])
    assert "error: batch.jsonl:2:" in ran.err
    assert "warning: batch.jsonl:4: option 1 has no primary item" in ran.err


@pytest.mark.parametrize("backend", ["native", "cpsat", "pysat", "pysat:glucose42", "cryptominisat"])
def test_a_time_limit_keeps_the_best_so_far(run, backend):
    ran = run(
        "solve",
        "--size",
        "131x131" if backend == "native" else "39x39",
        "--backend",
        backend,
        "--time-limit",
        4,
        "--json",
        "--workers",
        1,
    )
    (result,) = ran.objects
    assert (ran.status, result["status"], result["stopped"]) == (3, "feasible", "time")
    assert result["bound"] < result["objective"]


def test_a_count_cut_short(run):
    ran = run("count", "--size", "9x10", "--pieces", "one-sided-pentominoes", "--time-limit", 0.3, "--json")
    assert (ran.status, ran.objects[0]["complete"]) == (3, False)


def test_check(run, tmp_path):
    (tmp_path / "answers.json").write_text(run("solve", "problems/flip", "--json").out)
    assert run("check", "problems/flip", "answers.json").status == 0
    (tmp_path / "cross.txt").write_text(CROSS)
    for typed in ("...\n.x.\n...", ",,\n,x,\n,,", "my answer\n000\n010\n000"):
        assert run("check", "cross.txt", "-", "--json", stdin=typed).objects[0]["objective"] == 1
    assert [
        run("check", "cross.txt", "-", stdin=answer).status
        for answer in ("100\n000\n000", "what", '{"status": "unknown"}')
    ] == [1, 2, 2]


def test_the_instruction_path_can_be_forced(run):
    assert "portable" in run("backends", env=os.environ | {"XOMINO_ISA": "portable"}).out
    assert run("solve", "--size", "2x2", env=os.environ | {"XOMINO_ISA": "mmx"}).status == 2


def test_huge_counts_are_strings(run):
    (result,) = run("count", "--size", "130x130", "--goal", "/".join(["?" * 130] * 130), "--json").objects
    assert (len(result["count"]), result["count"][-3:]) == (5088, f"{pow(2, 16900, 1000):03}")


def test_pictures_of_every_problem(run, tmp_path):
    assert [run("solve", "problems", "--picture", name).status for name in ("all.svg", "all.png")] == [0, 0]
    words = "".join(ElementTree.parse(tmp_path / "all.svg").getroot().itertext())
    assert all(name in words for name in ("Lights Out", "The Soma cube", "Eight queens", "The first prisoner turns"))
    assert len(Image.open(tmp_path / "all.png").getcolors(1 << 24)) > 100
    for arguments in (
        "solve --size 3x20 --pieces pentominoes --all",
        "solve --size 300x300",
        "analyze --size 5x5 --worst-case",
        "analyze --sweep --size 1..9",
    ):
        assert run(*arguments.split(), "--picture", "one.svg").status == 0
        assert len(ElementTree.parse(tmp_path / "one.svg").getroot()) > 1


def test_a_name_stays_text(run, tmp_path):
    names = ["<script>alert(1)</script>\x1b[2J", "=1+1"]
    (tmp_path / "odd.json").write_text(json.dumps([{"kind": "flip", "size": [2, 2], "name": name} for name in names]))
    assert "\x1b" not in run("solve", "odd.json", "--picture", "odd.svg").out
    assert "<script>alert(1)</script>" in "".join(ElementTree.parse(tmp_path / "odd.svg").getroot().itertext())
    assert run("compare", "odd.json", "--backend", "native", "--report", "odd.html", "--csv", "odd.csv").status == 0
    assert "<script" not in (tmp_path / "odd.html").read_text("utf-8")
    assert [row["name"] for row in csv.DictReader((tmp_path / "odd.csv").read_text("utf-8").splitlines())][1] == "'=1+1"


def test_only_a_tiling_is_traced_as_a_gif(run):
    ran = run("solve", "problems/edge-matching/tetravex.toml", "--trace", "steps.gif")
    assert "name a text file" in ran.err


def test_traces(run, tmp_path):
    ran = run("solve", "problems/cover/queens-8.toml", "--trace", "steps.txt", "--json")
    lines = [line.strip() for line in (tmp_path / "steps.txt").read_text("utf-8").splitlines()]
    placed = []
    for line in lines:
        if line.startswith("place"):
            placed.append(int(line.split()[2]))
        elif line.startswith("take back"):
            assert placed.pop() == int(line.split()[3])
    assert sorted(placed) == ran.objects[0]["solution"]["options"]
    assert any(line.startswith("dead end") for line in lines)
    assert run("solve", "problems/tiling/soma.toml", "--trace", "steps.gif").status == 0
    assert Image.open(tmp_path / "steps.gif").n_frames > 7


def test_notebooks_get_svg():
    for subject in (
        puzzle := xomino.load("problems/tiling/soma.toml"),
        xomino.solve(puzzle),
        xomino.analyze(xomino.Flip(size=(4, 4))),
    ):
        assert ElementTree.fromstring(subject._repr_svg_()).tag.endswith("svg")


def test_solving_imports_nothing_heavy():
    code = "import sys, xomino; xomino.solve(xomino.Flip(size=(5, 5))); print(*sys.modules)"
    modules = set(
        subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    )
    assert not modules & {"ortools", "pysat", "networkx", "fastapi", "distributed", "rich", "PIL", "matplotlib"}
