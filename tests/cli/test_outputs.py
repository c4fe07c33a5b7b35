"""No command destroys a file, or loses work that it had done."""

import errno
import json
import os
import subprocess
import sys
from itertools import count

import pytest
from typer.testing import CliRunner

import xomino
from xomino.cli.commands import app
from xomino.tasks.generate.packs import PackGenerator

GAME = 'kind = "flip"\nsize = [3, 3]\n'
TILING = "--size 2x4 --pieces tetrominoes:LL"
posix = pytest.mark.skipif(sys.platform == "win32", reason="links, modes and devices are those of POSIX")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs the command in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False)


def fail_to_sync(monkeypatch, after=0):
    calls = count()

    def sync(_):
        if next(calls) >= after:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", sync)


@pytest.mark.parametrize(
    "line",
    [
        "analyze in/a.csv --csv in/a.csv",
        "analyze in --csv in/a.csv",
        "analyze in/*.csv --csv ./in/../in/a.csv",
        "compare in --backend native --csv in/a.csv",
        "export in/a.txt --to cnf -o in/a.txt",
        "export in/a.txt --to cnf -o hard.txt",
        "generate flip --from in/a.txt --count 2 -o in/a.txt",
        "solve in/a.txt --trace in/a.txt",
        pytest.param("draw in/a.txt --picture soft.svg", marks=posix),
    ],
)
def test_an_input_is_never_an_output(command, tmp_path, line):
    (tmp_path / "in").mkdir()
    for name in ("a.csv", "a.txt"):
        (tmp_path / "in" / name).write_text("0,1\n1,1\n")
    os.link("in/a.txt", "hard.txt")
    if "soft" in line:
        os.symlink("in/a.txt", "soft.svg")
    ran = command(line)
    assert (ran.exit_code, ran.stdout, "also an input" in ran.stderr) == (2, "", True)
    assert {path.read_text() for path in (tmp_path / "in").iterdir()} == {"0,1\n1,1\n"}


def test_nor_is_the_file_behind_standard_input(tmp_path):
    (path := tmp_path / "a.toml").write_text(GAME)
    with path.open() as file:
        line = [sys.executable, "-m", "xomino", "export", "-", "--to", "cnf", "-o", path]
        assert subprocess.run(line, stdin=file, capture_output=True).returncode == 2
    assert path.read_text() == GAME


@pytest.mark.parametrize(
    "line", [f"solve {TILING} --picture a.svg --checkpoint a.svg", "compare --size 2x2 --csv a --table ./a"]
)
def test_two_outputs_are_never_one_file(command, tmp_path, line):
    ran = command(line)
    assert (ran.exit_code, "both write" in ran.stderr, list(tmp_path.iterdir())) == (2, True, [])


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("export --size 3x3 --to cnf -o", "a.cnf"),
        ("generate flip --size 3x3 -o", "a.toml"),
        ("analyze --size 3x3 --csv", "a.csv"),
        ("analyze --size 3x3 --picture", "a.png"),
        ("draw --size 3x3 --picture", "a.pdf"),
        ("solve --size 3x3 --picture", "a.svg"),
        (f"solve {TILING} --trace", "a.txt"),
        (f"solve {TILING} --trace", "a.gif"),
        ("compare --size 2x2 --backend native --csv", "a.csv"),
    ],
)
def test_a_full_disk_leaves_the_earlier_file(command, tmp_path, monkeypatch, line, name):
    (tmp_path / name).write_text("good")
    fail_to_sync(monkeypatch)
    ran = command(f"{line} {name}")
    assert (ran.exit_code, f"{name}: cannot write this file: no space left" in ran.stderr) == (1, True)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "good"}


def test_a_proof_and_its_formula_are_replaced_together(tmp_path, monkeypatch):
    earlier = {"formula.cnf": "good", "proof.drat": "good"}
    for name, text in earlier.items():
        (tmp_path / name).write_text(text)
    fail_to_sync(monkeypatch, after=1)
    with pytest.raises(xomino.XominoError, match=r"proof\.drat"):
        xomino.solve(xomino.Flip(size=(2, 2)), proof=tmp_path)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == earlier


@pytest.mark.parametrize("line", ["analyze missing.toml --csv", "compare missing.toml --backend native --csv"])
def test_bad_input_leaves_the_earlier_file(command, tmp_path, line):
    (tmp_path / "a.csv").write_text("good")
    assert (command(f"{line} a.csv").exit_code, (tmp_path / "a.csv").read_text()) == (2, "good")


@posix
def test_a_link_and_the_permissions_stay(command, tmp_path):
    (tmp_path / "real").touch(0o640)
    os.symlink("real", "link")
    assert command("export --size 3x3 --to toml -o link").exit_code == 0
    assert (tmp_path / "link").is_symlink()
    assert (xomino.load("real").size, os.stat("real").st_mode & 0o777) == ((3, 3), 0o640)


@posix
def test_standard_output_can_be_named(run):
    assert xomino.loads(run("export", "--size", "3x3", "--to", "toml", "-o", "/dev/stdout").out).size == (3, 3)


@pytest.mark.parametrize(
    ("failure", "status", "kept_in"),
    [
        (KeyboardInterrupt, 130, "a.partial.jsonl"),
        (xomino.BackendError, 1, "a.partial.jsonl"),
        (MemoryError, 3, "a.jsonl"),
    ],
)
def test_a_pack_keeps_what_was_made(command, tmp_path, monkeypatch, failure, status, kept_in):
    unseen = PackGenerator.unseen

    def three_and_fail(*arguments, **keywords):
        items = unseen(*arguments, **keywords)
        yield from (next(items) for _ in range(3))
        raise failure

    monkeypatch.setattr(PackGenerator, "unseen", three_and_fail)
    (tmp_path / "a.jsonl").write_text("good")
    assert command("generate coins --size 4x4 --count 9 -o a.jsonl").exit_code == status
    assert len(xomino.load_all(kept_in)) == 3
    assert kept_in == "a.jsonl" or (tmp_path / "a.jsonl").read_text() == "good"


def test_a_checkpoint_that_cannot_be_written_keeps_the_answer(command, monkeypatch):
    fail_to_sync(monkeypatch, after=1)
    ran = command("solve --size 5x5 --checkpoint kept --json")
    assert (ran.exit_code, json.loads(ran.stdout)["objective"]) == (0, 15)
    assert "kept: cannot write the checkpoint" in ran.stderr


def test_a_closed_pipe_cuts_no_file(tmp_path):
    reading, writing = os.pipe()
    os.close(reading)
    line = [sys.executable, "-m", "xomino", "analyze", "--size", "1..90", "--json", "--csv", tmp_path / "a.csv"]
    status = subprocess.run(line, stdout=writing).returncode
    os.close(writing)
    assert (status, len((tmp_path / "a.csv").read_text().splitlines())) == (0, 91)


def test_a_poster_reads_no_more_than_it_shows(tmp_path):
    puzzles = iter([xomino.Flip(size=(1, 1))] * 150)
    with pytest.warns(UserWarning, match="only the first 100"):
        xomino.draw(puzzles, tmp_path / "a.svg")
    assert len(list(puzzles)) == 49


@pytest.mark.parametrize(
    "line",
    [
        "solve --trace --picture x.gif",
        "solve --picture --json",
        "solve --proof -v",
        "count --checkpoint --time-limit=5",
        "export --to toml -o --wrap",
        "analyze --csv --json",
        "compare --report --json",
    ],
)
def test_a_flag_is_not_taken_for_the_name_of_an_output(command, tmp_path, line):
    outcome = command(f"{line} --size 3x3")
    assert outcome.exit_code == 2
    assert "it needs a name" in outcome.output
    assert not list(tmp_path.iterdir())


def test_a_path_can_name_an_output_that_looks_like_a_flag(command, tmp_path):
    assert command("export --size 3x3 --to toml -o ./--game").exit_code == 0
    assert (tmp_path / "--game").read_text() == GAME
