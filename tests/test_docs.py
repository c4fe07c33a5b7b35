"""Runs the examples, and follows the links, of the README and of every page under docs/.

A block's first line says what is done with it:

- `console`: each `$ ` command must print just what is shown. A page's commands share one shell and one folder.
- `pycon`: a doctest, run in that folder after the commands.
- a language and a file's name, as in `toml tray.toml`: written to that folder before anything is run.
- `toml` with a `kind` and an `expect`: a problem, which must give what it expects.
- `text` and a format's name, as in `text dlx`: must be read in that format, and have a solution.
"""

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

PAGES = ["README.md", *sorted(page.relative_to(ROOT).as_posix() for page in (ROOT / "docs").rglob("*.md"))]
PLUG_IN_PAGE = "docs/extending.md"  # whose commands install a package
SERVICE_URL = "http://127.0.0.1:8000"  # A page whose commands name this gets a server of its own.
PROGRESS = re.compile(r"^.*: [0-9]+ s, .*\n", re.MULTILINE)  # which only a slow machine prints


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text_of(page), re.DOTALL | re.MULTILINE)


def steps_of(page):
    """Each command, and the output that is shown for it."""
    steps = [step for block in blocks(page, "console") for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]]
    return [step.partition("\n")[::2] for step in steps]


def needs_a_server(page):
    return any(SERVICE_URL in block for block in blocks(page, "console"))


def lay_out(page, folder):
    """Gives the folder the files that the page says to save. Any others must come with the installed package."""
    for name, text in blocks(page, r"\w+ (\S+\.\w+)"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def outputs_of(page, folder, edit=str, **variables):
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


def run_python(page, edit=str):
    text = re.sub(r"^```.*$", "", edit(text_of(page)), flags=re.MULTILINE)  # A blank line ends the shown output.
    examples = doctest.DocTestParser().get_doctest(text, {}, page, page, 0)
    outcome = doctest.DocTestRunner(verbose=False).run(examples)
    assert (outcome.failed, outcome.attempted > 0) == (0, True)


def run_examples(page, folder, edit=str):
    lay_out(page, folder)
    if steps_of(page) and page != PLUG_IN_PAGE:
        run_console(page, folder, edit)
    if blocks(page, "pycon"):
        run_python(page, edit)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:console|pycon)") and not needs_a_server(page)]
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_examples(page, tmp_path)


@pytest.mark.skipif(not (shutil.which("curl") and shutil.which("jq")), reason="needs curl and jq")
@pytest.mark.parametrize("page", [page for page in PAGES if needs_a_server(page)])
def test_examples_with_a_server(page, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(tmp_path / "data") as server:
        monkeypatch.chdir(tmp_path)
        run_examples(page, tmp_path, lambda text: text.replace(SERVICE_URL, server.url))


PROBLEMS = [
    pytest.param(text, id=f"{page}-{number}")
    for page in PAGES
    for number, text in enumerate(blocks(page, r"toml(?: \S+)?"), 1)
    if re.search(r"^kind\b", text, re.MULTILINE) and re.search(r"^\[?expect\b", text, re.MULTILINE)
]
TEXTS = [
    pytest.param(format, text, id=f"{page}-{format}")
    for page in PAGES
    for format, text in blocks(page, r"text ([\w-]+)")
]


def test_every_sort_of_example_is_found():
    assert len(PROBLEMS) >= 7
    assert len(TEXTS) >= 7
    assert any(needs_a_server(page) for page in PAGES)


@pytest.mark.parametrize("text", PROBLEMS)
def test_problem_files(text):
    puzzle = xomino.loads(text)
    result = xomino.solve(puzzle)
    assert (result.status, result.objective) == (puzzle.expect.status, puzzle.expect.objective)
    if puzzle.expect.count is not None:
        assert xomino.count(puzzle).count == puzzle.expect.count


@pytest.mark.parametrize(("format", "text"), TEXTS)
def test_other_formats(format, text):
    puzzles = list(read_text(text, "example", format))
    assert all(xomino.solve(puzzle).solution for puzzle in puzzles)
    assert format == "aoc-counters" or puzzles == list(read_text(text, "example"))


def test_the_example_backend_installs_and_passes_the_suite(tmp_path):
    (tmp_path / "plain_backend.py").write_text(blocks(PLUG_IN_PAGE, "python")[0])
    (tmp_path / "pyproject.toml").write_text(blocks(PLUG_IN_PAGE, "toml")[0])
    install = ["install", "--quiet", "--no-build-isolation", "--no-index", "--target", tmp_path / "site", tmp_path]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(tmp_path / "site"), str(ROOT / "tests")])}
    code = "import conftest, backend_suite; backend_suite.check_covers('plain')"
    subprocess.run([sys.executable, "-c", code], env=environment, cwd=tmp_path / "site", check=True)


def test_the_example_kind_installs_and_serves_every_command(tmp_path):
    shutil.copytree(ROOT / "examples/sudoku", tmp_path / "examples/sudoku")
    site = str(tmp_path / "site")
    pip = {"PIP_TARGET": site, "PIP_NO_INDEX": "1", "PIP_NO_BUILD_ISOLATION": "0"}  # which pip reads as "isolate: no"
    run_console(PLUG_IN_PAGE, tmp_path, PYTHONPATH=site, **pip)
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


def prose_of(path):
    return re.sub(r"^```.*?^```$", "", path.read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors_of(path):
    """A heading's anchor is its words in lower case, joined by hyphens."""
    headings = re.findall(r"^#+ (.*)$", prose_of(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    name, _, anchor = link.partition("#")
    target = page.parent / name if name else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", PAGES)
def test_links(page):
    prose = re.sub(r"`[^`\n]*`", "", prose_of(ROOT / page))
    links = [link for link in re.findall(r"\]\(([^)\s]+)", prose) if "://" not in link]
    assert [link for link in links if not leads_somewhere(ROOT / page, link)] == []


def test_the_library_reference_has_every_public_name():
    assert set(re.findall(r"^::: xomino\.(\w+)$", text_of("docs/reference/library.md"), re.MULTILINE)) == set(
        xomino.__all__
    )
