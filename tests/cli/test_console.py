"""The command among other programs: Ctrl-C, pipes, and paths and names in any alphabet."""

import json
import signal
import subprocess
import sys

import pytest
from serving import descendants, eventually, is_gone

COMMAND = [sys.executable, "-m", "xomino"]
PIPED = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
if sys.platform == "win32":
    INTERRUPTIBLE = {"creationflags": subprocess.CREATE_NEW_CONSOLE}
else:
    INTERRUPTIBLE = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}

# On Windows the key reaches a whole console, so a helper joins that of the command to press it.
PRESS = """
import ctypes, sys
kernel = ctypes.windll.kernel32
kernel.FreeConsole()
assert kernel.AttachConsole(int(sys.argv[1])) and kernel.SetConsoleCtrlHandler(None, True)
assert kernel.GenerateConsoleCtrlEvent(0, 0)
"""


def press_ctrl_c(process):
    if sys.platform == "win32":
        subprocess.run([sys.executable, "-c", PRESS, str(process.pid)], check=True)
    else:
        process.send_signal(signal.SIGINT)


@pytest.mark.parametrize(
    ("arguments", "awaited"),
    [
        ("solve --size 131x131 --backend native", "best"),
        ("solve --size 39x39 --backend pysat", "best"),
        ("count problems/tiling/bedlam.toml --workers 2", "so far"),
    ],
)
def test_ctrl_c(arguments, awaited):
    with subprocess.Popen([*COMMAND, *arguments.split(), "--json"], text=True, **PIPED, **INTERRUPTIBLE) as process:
        try:
            while awaited not in (line := process.stderr.readline()):
                assert line
            solvers = descendants(process.pid)
            press_ctrl_c(process)
            out, err = process.communicate(timeout=30)
        finally:
            process.kill()
    assert (process.returncode, bool(out)) == (130, True), err
    result = json.loads(out)
    assert result["stopped"] == "interrupt"
    assert result["status"] == "feasible" or not result["complete"]
    eventually(lambda: all(map(is_gone, solvers)), 10)


@pytest.mark.parametrize("puzzle", ["--size 39x39 --json", "--size 6x10 --pieces pentominoes"])
def test_a_closed_pipe_ends_a_stream(puzzle):
    with subprocess.Popen([*COMMAND, "solve", "--all", *puzzle.split()], **PIPED) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(60), process.stderr.read()) == (0, b"")


def test_names_in_any_alphabet_pass_through_paths_and_pipes(run, tmp_path):
    folder = tmp_path / "Мои игры (1)"
    folder.mkdir()
    (folder / "灯.toml").write_text('kind = "flip"\r\nname = "Żółw 灯"\r\nsize = [1, 1]\r\n', "utf-16", newline="")
    solved = run("solve", folder, "--checkpoint", tmp_path / "é.jsonl", "--picture", tmp_path / "é.png")
    assert (solved.status, "[●]" in solved.out, (tmp_path / "é.png").exists()) == (0, True, True)
    exported = subprocess.run([*COMMAND, "export", folder, "--to", "toml"], capture_output=True, check=True).stdout
    assert 'name = "Żółw 灯"\n'.encode() in exported


def test_only_a_path_is_a_pattern(run, tmp_path):
    (tmp_path / "set [1]").mkdir()
    for name in ("set [1]/a.txt", "set [1]/b.txt", ".hidden"):
        (tmp_path / name).write_text(".*.\n***\n.*.\n")
    assert [each["objective"] for each in run("solve", "set [1]/*.txt", "--symbols", ".*", "--json").objects] == [1, 1]
    assert len(run("solve", "problems/flip/tatham-?x?.toml", "--json").objects) == 3
    assert "no file matches" in run("solve", "*.csv").err
