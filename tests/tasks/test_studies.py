"""Families of problems, and comparisons over them."""

import csv
import json
import subprocess
import sys

import pytest

import xomino
from xomino.tasks.compare.latex import escaped
from xomino.tasks.compare.plots import figures

COMMAND = [sys.executable, "-m", "xomino"]


def family(tmp_path, text, **fields):
    (tmp_path / "family.toml").write_text(text)
    return xomino.load_all(tmp_path / "family.toml", **fields)


def test_the_last_key_varies_fastest(tmp_path):
    text = 'kind = "flip"\nvary = { size = [[2, 2], [3, 3]], states = [2, 3] }'
    assert [(each.size[0], each.states) for each in family(tmp_path, text)] == [(2, 2), (2, 3), (3, 2), (3, 3)]
    first, _ = family(tmp_path, text, states=5)
    assert (first.states, xomino.solve(first).to_dict()["varied"]) == (5, {"size": [2, 2]})
    assert first.source.endswith("family.toml[size=2x2]")


def test_a_key_may_be_a_path(tmp_path):
    text = 'kind = "tiling"\nsize = [2, 2]\npieces = [{ shape = "#" }]\n'
    text += 'vary = { "blocked.0" = [[0, 0], [1, 1]], pieces.0.count = [3] }'
    found = [(each.blocked, each.pieces[0].count) for each in family(tmp_path, text)]
    assert found == [(((0, 0),), 3), (((1, 1),), 3)]


@pytest.mark.parametrize(
    ("vary", "words"),
    [
        ("3", "a table from fields"),
        ("{ states = [] }", "vary.states: give a list"),
        ("{ state = [2] }", "did you mean 'states'"),
        ('{ "size.5" = [2] }', "no place '5'"),
        ("{ states = [2, 1] }", r"\[states=1\]: states"),
    ],
)
def test_bad_families(tmp_path, vary, words):
    with pytest.raises(xomino.InputError, match=words):
        family(tmp_path, f'kind = "flip"\nsize = [2, 2]\nvary = {vary}')


def test_a_study_survives_being_killed(tmp_path):
    flags = "compare --size 3..6 --seed 0..1 --backend native --backend pysat --no-presolve --json --checkpoint kept"
    with subprocess.Popen([*COMMAND, *flags.split()], cwd=tmp_path, stdout=subprocess.PIPE) as first:
        before = [json.loads(first.stdout.readline()) for _ in range(5)]
        first.kill()
    with (tmp_path / "kept").open("a") as file:
        file.write('{"run": "cut sho')
    flags += " --csv rows.csv --table table.tex --plot time.pdf"
    done = subprocess.run([*COMMAND, *flags.split()], cwd=tmp_path, capture_output=True, check=True)
    rows = list(map(json.loads, done.stdout.splitlines()))
    assert [row | {"solution": None} for row in rows[:5]] == [row | {"solution": None} for row in before]
    assert [(row["varied"]["size"][0], row["seed"]) for row in rows] == [
        (n, s) for n in range(3, 7) for s in (0, 1, 0, 1)
    ]
    *_, last = csv.DictReader((tmp_path / "rows.csv").read_text("utf-8").splitlines())
    assert (last["varied"], last["variables"], last["conflicts"].isdecimal()) == ("size=6x6", "36", True)
    assert last["version"].startswith("PySAT")
    assert "size=5x5 & " in (tmp_path / "table.tex").read_text("utf-8")
    assert [path.read_bytes()[:4] for path in tmp_path.glob("time*.pdf")] == [b"%PDF"] * 3


def test_a_checkpoint_keeps_to_its_limits(tmp_path):
    game, options = xomino.Flip(size=(3, 3)), {"checkpoint": tmp_path / "kept", "time_limit": 5}
    [first], [again, _] = (xomino.compare(game, ["native"], seeds=seeds, **options) for seeds in ([4], [4, 5]))
    assert (again.objective, again.seconds) == (5, round(first.seconds, 6))
    with pytest.raises(xomino.InputError, match="5 as their time limit, not 6"):
        xomino.compare(game, ["native"], **options | {"time_limit": 6})
    with pytest.raises(xomino.InputError, match="not a checkpoint"):
        xomino.solve(game, **options)


def test_generate_prints_a_family():
    done = subprocess.run([*COMMAND, "generate", "flip", "--size", "2..3x4"], capture_output=True, check=True)
    assert [xomino.loads(line).game.lights.shape for line in done.stdout.decode().splitlines()] == [(2, 4), (3, 4)]


def test_names_stay_text_in_latex():
    assert escaped("[a]\\input{x} & 5% _\n") == r"{[}a{]}\textbackslash{}input\{x\} \& 5\% \_ "


def test_among_unrelated_problems_a_run_that_failed_is_plotted_at_the_limit():
    puzzles = [xomino.Flip(size=(4, 4)), xomino.Tiling(size=(2, 2), pieces=[{"shape": "##", "count": 2}])]
    comparison = xomino.compare(puzzles, ["native"], time_limit=30)
    comparison.results[0].stopped = "time"
    [axes] = figures(comparison)["growth"].axes
    [line] = (line for line in axes.lines if line.get_label() == "native")
    assert list(line.get_ydata()) == [30, comparison.results[1].seconds]
