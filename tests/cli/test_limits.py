"""The limits hold outside the search too."""

import json
import subprocess
import sys
from time import monotonic, sleep

import pytest

import xomino

SMALL = json.dumps({"kind": "flip", "size": [5, 5]})
# A step that takes its memory at once, and lets no other thread run meanwhile.
GREEDY = """
import os, sys
from xomino.cli import main
from xomino.puzzles.flip.puzzle import Flip
step = getattr(Flip, sys.argv[1])
def greedy(self, *arguments):
    if self.name == "greedy":
        b"x" * (1 << 30)
    return step(self, *arguments)
setattr(Flip, sys.argv.pop(1), greedy)
main()
"""


def stall(*_, **__):
    """Polls no stop flag. It ends by itself only so that a failing test does."""
    end = monotonic() + 8
    while monotonic() < end:
        sleep(0.001)
    raise AssertionError("the limit did not hold")


def hoard(*_, **__):
    hoarded = []
    for _ in range(100):
        hoarded.append(b"x" * (4 << 20))
        sleep(0.002)
    raise AssertionError("the limit did not hold")


@pytest.mark.parametrize(
    ("step", "limit", "stopped"), [(stall, {"time_limit": 0.1}, "time"), (hoard, {"memory_limit": 60}, "memory")]
)
def test_a_limit_ends_the_encoding(monkeypatch, step, limit, stopped):
    monkeypatch.setattr("xomino.engine.questions.encode_or_settle", step)
    result = xomino.solve(xomino.Flip(size=(2, 2)), **limit)
    assert (result.status, result.stopped) == ("unknown", stopped)


@pytest.mark.parametrize(
    ("step", "call"),
    [
        ("api.replay", lambda game, _: xomino.check(game, "00\n00", memory_limit=40)),
        ("tasks.analysis.basics", lambda game, _: xomino.analyze(game, memory_limit=40)),
        ("tasks.export.encode", lambda game, _: xomino.export(game, "cnf", memory_limit=40)),
        ("tasks.generate._split_options", lambda *_: xomino.generate("flip", size=(2, 2), memory_limit=40)),
        ("tasks.document.captioned", lambda game, folder: xomino.draw(game, folder / "a.svg", memory_limit=40)),
    ],
)
def test_every_function_takes_a_memory_limit(monkeypatch, tmp_path, step, call):
    monkeypatch.setattr(f"xomino.{step}", hoard)
    with pytest.raises(xomino.LimitReached, match="memory"):
        call(xomino.Flip(size=(2, 2)), tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="the greedy step reaches the child only by a fork")
@pytest.mark.parametrize("step", ["prepare", "replay"])
def test_a_batch_goes_on_after_its_process_is_killed(tmp_path, step):
    (tmp_path / "a.json").write_text(json.dumps({"kind": "flip", "size": [2, 2], "name": "greedy"}))
    line = [sys.executable, "-c", GREEDY, step, "solve", tmp_path, "-", "3x3c#1", "--json", "--memory-limit", "100"]
    ran = subprocess.run(line, input=SMALL, capture_output=True, text=True)
    outcomes = [(each["status"], each.get("stopped")) for each in map(json.loads, ran.stdout.splitlines())]
    assert (ran.returncode, outcomes) == (3, [("unknown", "memory"), ("optimal", None), ("optimal", None)])


@pytest.mark.skipif(sys.platform != "linux", reason="the greedy step reaches the child only by a fork")
def test_a_pipe_is_not_read_again_after_a_kill():
    problems = [{"kind": "flip", "size": [2, 2], "name": name} for name in ("greedy", "modest")]
    line = [sys.executable, "-c", GREEDY, "replay", "solve", "/dev/stdin", "--json", "--memory-limit", "100"]
    ran = subprocess.run(line, input="\n".join(map(json.dumps, problems)), capture_output=True, text=True)
    assert (ran.returncode, json.loads(ran.stdout)["stopped"]) == (3, "memory")
    assert "the rest is not done" in ran.stderr


def test_the_supervisor_needs_no_fork():
    start = "import os; vars(os).pop('fork', None); import xomino.cli; xomino.cli.main()"
    line = [sys.executable, "-c", start, "analyze", "-", "--json", "--memory-limit", "200"]
    ran = subprocess.run(line, input=SMALL, capture_output=True, text=True)
    assert (ran.returncode, json.loads(ran.stdout)["nullity"]) == (0, 2)


def test_the_formula_of_a_proof_is_held_to_the_limits(run, tmp_path):
    ran = run("solve", "--size", "500x500", "--proof", "P", "--memory-limit", 100, "--time-limit", 20, "--json")
    assert (ran.status, [each["status"] for each in ran.objects]) == (3, ["optimal"])
    assert ("memory" in ran.err, list((tmp_path / "P").iterdir())) == (True, [])
