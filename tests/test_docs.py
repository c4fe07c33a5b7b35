"""Runs the examples in the README and docs/."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from serving import Server

import xomino
from xomino.formats import read_text

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PROGRESS = re.compile(r"^.*: [0-9]+ s, .*\n", re.MULTILINE)  # which only a slow machine prints


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", (ROOT / page).read_text("utf-8"), re.DOTALL | re.MULTILINE)


def steps_of(page):
    """Each command, and the output that is shown for it."""
    steps = [step for block in blocks(page, "console") for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]
    return [step.partition("\n")[::2] for step in steps]


def outputs_of(page, folder, edit=str, **variables):
    for name, text in blocks(page, r"toml (\S+)"):
        (folder / name).write_text(text)
    script = "\necho =NEXT=\n".join(edit(command) for command, _ in steps_of(page))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | variables | {"PATH": path, "no_proxy": "127.0.0.1"}
    done = subprocess.run(
        ["bash", "-c", f"exec 2>&1\n{script}"], cwd=folder, env=environment, capture_output=True, text=True, check=False
    )
    return [PROGRESS.sub("", printed) for printed in done.stdout.split("=NEXT=\n")]


def without_times(text):
    """As words, since a table's columns and rules are as wide as its times."""
    return re.sub(r'[0-9][0-9.,]* m?s\b|"seconds": [0-9.e-]+|─+', "~", text).split()


def run_console(page, folder, edit=str, **variables):
    """Each command must print just what is shown."""
    assert steps_of(page)
    for (command, shown), printed in zip(steps_of(page), outputs_of(page, folder, edit, **variables), strict=True):
        assert without_times(printed) == without_times(shown), command


@pytest.mark.parametrize("page", ["README.md", "docs/tour.md", "docs/designing.md"])
def test_commands(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    run_console(page, tmp_path)


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
def test_from_curl_to_a_cancelled_job(tmp_path):
    with Server(tmp_path) as server:
        run_console("docs/service.md", tmp_path, lambda command: command.replace("http://127.0.0.1:8000", server.url))


@pytest.mark.parametrize("page", ["docs/tour.md", "docs/extending.md"])
def test_python(page):
    outcome = doctest.testfile(str(ROOT / page), module_relative=False)
    assert (outcome.failed, outcome.attempted > 5) == (0, True)


@pytest.mark.parametrize("text", blocks("docs/formats.md", "toml"))
def test_problem_files(text):
    puzzle = xomino.loads(text)
    result = xomino.solve(puzzle)
    assert (result.status, result.objective) == (puzzle.expect.status, puzzle.expect.objective)
    assert puzzle.expect.count in (None, xomino.count(puzzle).count)


@pytest.mark.parametrize(("format", "text"), blocks("docs/formats.md", r"text ([\w-]+)"))
def test_other_formats(format, text):
    puzzles = list(read_text(text, "example", format))
    assert all(xomino.solve(puzzle).solution for puzzle in puzzles)
    assert format == "aoc-counters" or puzzles == list(read_text(text, "example"))


def test_the_example_backend_installs_and_passes_the_suite(tmp_path):
    (tmp_path / "plain_backend.py").write_text(blocks("docs/extending.md", "python")[0])
    (tmp_path / "pyproject.toml").write_text(blocks("docs/extending.md", "toml")[0])
    install = ["install", "--quiet", "--no-build-isolation", "--no-index", "--target", tmp_path / "site", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), str(ROOT / "tests")])}
    code = "import conftest, backend_suite; backend_suite.check_covers('plain')"
    subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path / "site", check=True)


def test_the_example_kind_installs_and_serves_every_command(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    site = str(tmp_path / "site")
    pip = {"PIP_TARGET": site, "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}  # which pip reads as "isolate: no"
    run_console("docs/extending.md", tmp_path, PYTHONPATH=site, **pip)
    assert ">5</text>" in (tmp_path / "sudoku.svg").read_text("utf-8")
    source, typed = (
        (tmp_path / "examples/sudoku" / name).read_text("utf-8") for name in ("xomino_sudoku.py", "puzzle.txt")
    )
    assert set(re.findall(r"(?:from|import) (xomino[\w.]*)", source)) == {"xomino.extend"}
    with Server(tmp_path / "data", env={"PYTHONPATH": site}) as server:
        result = server.wait(server.submit(text=typed), "done", "failed")["result"]
        assert (result["kind"], result["solution"]["grid"][0]) == ("sudoku", "534678912")
        assert "<svg" in server.post("/v1/export", text=typed, to="svg", answer=result).json()["text"]
        assert not server.post("/v1/check", text=typed, format="sudoku", answer="1" * 81).json()["valid"]
        assert "Sudoku" in server.get("/openapi.json").json()["components"]["schemas"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8")):
        assert (page.parent / target).exists(), target
