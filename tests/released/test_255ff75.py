"""What users stored with commit 255ff75 opens whole, and keeps its meaning. README.md says what each fixture is."""

import base64
import json
import shutil
import tomllib
import zlib

import pytest
from released.stored import FOLDER, assert_means, by_name, lines_of
from serving import Server

import xomino
from xomino.formats.migrations import settled
from xomino.service.editors import requests
from xomino.tasks.compare import runs

ENDED_JOBS = by_name("jobs-ended.jsonl")
WAITING_JOBS = by_name("jobs-waiting.jsonl")
LINKS = by_name("links.jsonl")
RECORDS = {record["id"]: record for record in lines_of("browser-store.jsonl")}
SHOWN = by_name("browser-meanings.jsonl")
PUZZLES_SHOWN = [name for name, shown in SHOWN.items() if "cards" not in shown]


# Checkpoints.


def copy_of(name, tmp_path):
    return shutil.copyfile(FOLDER / name, tmp_path / name)


def test_a_count_resumes_with_its_parts(tmp_path):
    puzzle = xomino.load(FOLDER.parent / "count.json")
    result = xomino.count(puzzle, checkpoint=copy_of("count.checkpoint", tmp_path))
    assert (result.count, result.complete, result.stats["parts_resumed"]) == (5430, True, 16)


def test_a_scan_resumes_with_its_parts(tmp_path):
    puzzle = xomino.load(FOLDER.parent / "scan.json")
    result = xomino.solve(puzzle, checkpoint=copy_of("scan.checkpoint", tmp_path))
    assert (result.status, result.objective, result.stats["parts_resumed"]) == ("optimal", 42, 16)


def test_finished_work_is_not_done_again(tmp_path):
    checkpoint = copy_of("finished.checkpoint", tmp_path)
    result = xomino.count(xomino.Flip(size=(5, 5)), optimal=True, checkpoint=checkpoint)
    assert (result.objective, result.count, result.stats["parts_resumed"]) == (15, 4, 1)
    assert checkpoint.read_bytes() == (FOLDER / "finished.checkpoint").read_bytes()


def test_a_tiling_whose_optional_piece_is_needed_keeps_its_model(tmp_path):
    """A checkerboard shows that every solution has the T."""
    puzzle = xomino.Tiling(board=["#####", "#####", "#####", "_#___"], pieces=[{"set": "tetrominoes", "count": [0, 1]}])
    result = xomino.count(puzzle, checkpoint=copy_of("optional-pieces.checkpoint", tmp_path))
    assert (result.count, result.stats.get("parts_resumed")) == (7, 1)


def test_a_colored_cover_resumes_with_the_search_that_began_it(tmp_path):
    """Every domino of four colors lies in a ring. There are 4!⁴ ways, as there are of writing a de Bruijn sequence."""
    dominoes = [left + right for left in "abcd" for right in "abcd"]
    places = range(len(dominoes))
    puzzle = xomino.Cover(
        primary=dominoes + [f"p{place}" for place in places],
        secondary=[f"j{place}" for place in places],
        options=[
            [f"p{place}", domino, f"j{place}:{domino[0]}", f"j{(place + 1) % len(places)}:{domino[1]}"]
            for place in places
            for domino in dominoes
        ],
    )
    result = xomino.count(puzzle, checkpoint=copy_of("colored-cover.checkpoint", tmp_path))
    assert (result.count, result.stats.get("parts_resumed")) == (24**4, 4)


def test_a_comparison_takes_every_run_from_its_journal(tmp_path, monkeypatch):
    _, *records = lines_of("comparison.checkpoint")
    then = [record["row"] for record in records]
    # A run is rightly done again under another version of its solver, so the solvers here say what they said then.
    versions = {row["backend"]: row["version"] for row in then}
    monkeypatch.setattr(runs, "_version", versions.get)
    puzzles = [xomino.Flip(size=(4, 4)), xomino.Flip(size=(5, 5))]
    options = {"seeds": [0, 1], "time_limit": 10, "checkpoint": copy_of("comparison.checkpoint", tmp_path)}
    results = xomino.compare(puzzles, ["native", "pysat", "cpsat"], **options).results
    results += xomino.compare(puzzles, ["pysat", "cpsat"], presolve=False, **options).results

    def figures(rows):  # a run that was done again would take another time
        return sorted((row["seconds"], row["seed"], row["status"], row["objective"]) for row in rows)

    assert figures(result.to_dict() for result in results) == figures(then)


# Files.


def test_a_pack():
    puzzles = xomino.load_all(FOLDER / "pack.jsonl")
    for puzzle, fields, meaning in zip(puzzles, lines_of("pack.jsonl"), lines_of("pack-meanings.jsonl"), strict=True):
        assert_means(puzzle, meaning)
        for name in ("name", "description", "expect", "difficulty"):
            assert puzzle.to_dict().get(name) == fields.get(name)


# These exports repeat a typed file, and nothing tells them from one. They are refused, and the first cure is exact.
TYPED_WITH_TWO_READINGS = {
    "shape as pairs with an empty row",
    "shape as pairs that fall apart",
    "colored pieces on a plain board",
    "a piece in another's letter",
    "cost with no goal to serve",
    "max_empty with no optional cell",
    "a color that matches nothing",
    "backs on a plain board",
    "symbols and the goal on",
    "a button locked twice",
    "a graph with labels",
    "triangles that fall apart",
    "spheres that grow from one",
    "two symbols for on",
}


@pytest.mark.parametrize("export", lines_of("exports.jsonl"), ids=lambda export: f"{export['name']}, {export['to']}")
def test_an_export(export, tmp_path):
    path = tmp_path / export["file"]
    path.write_text(export["text"], "utf-8")
    if export["to"] not in ("toml", "json") or export["name"] not in TYPED_WITH_TWO_READINGS:
        assert_means(xomino.load(path), export["meaning"])
        return
    with pytest.raises(xomino.InputError):
        xomino.load(path)
    fields = (tomllib if export["to"] == "toml" else json).loads(export["text"])
    assert_means(settled(fields), export["meaning"])


# The service's database.


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    copy_of("jobs.sqlite", folder)
    with Server(folder, "--keep-days", 100_000) as server:
        yield server


@pytest.mark.parametrize("name", ENDED_JOBS)
def test_a_job_that_had_ended(server, name):
    then = ENDED_JOBS[name]["view"]
    now = server.get(f"/v1/jobs/{then['id']}").json()
    assert now.items() >= then.items()


@pytest.mark.parametrize("name", WAITING_JOBS)
def test_a_job_that_was_running_or_queued(server, name):
    wanted = WAITING_JOBS[name]
    job = server.wait(f"/v1/jobs/{wanted['id']}", "done", "failed")
    assert (job["state"], job.get("error")) == ("done", None)
    result = job["result"]
    assert {field: result.get(field) for field in wanted["result"]} == wanted["result"]
    assert {field: len(result[field]) for field in wanted["lengths"]} == wanted["lengths"]
    assert all(result.get(field) for field in wanted["has"])


# What the page stored, sent to the service as the page sends it. service/test_page.py opens it in a browser.


def viewed(state, **event):
    return json.loads(json.dumps(requests.view(requests.ViewRequest(state=state, **event), None)))


def puzzle_in(state):
    """As the user would save it."""
    file = requests.file(requests.ViewRequest(state=state, control="problem"), None)
    return xomino.loads(base64.b64decode(file["base64"]).decode())


@pytest.mark.parametrize("name", LINKS)
def test_a_share_link(name):
    packed = LINKS[name]["link"].removeprefix("/#p=")
    problem = json.loads(zlib.decompress(base64.urlsafe_b64decode(packed + "==")))
    assert_means(puzzle_in(viewed({"problem": problem})["state"]), LINKS[name]["meaning"])


@pytest.mark.parametrize("name", PUZZLES_SHOWN)
def test_a_puzzle_in_the_browser_with_its_answer_and_its_tool(name):
    then = SHOWN[name]
    answer = viewed(RECORDS[then["id"]]["state"])
    assert_means(puzzle_in(answer["state"]), then["meaning"])
    view = answer["view"]
    controls = view["tools"] + [control for panel in view["panels"] for row in panel["rows"] for control in row]
    assert view["status"]["headline"] == then["headline"]
    assert (view["steps"] and view["steps"]["step"]) == then["step"]
    assert [control["label"] for control in controls if control.get("pressed")] == then["pressed"]
    values = {control["label"]: control.get("value") for control in controls}
    assert values.items() >= then["boxes"].items()


@pytest.mark.parametrize("name", [name for name in SHOWN if "click" in SHOWN[name]])
def test_a_click_with_what_was_in_hand_does_the_same(name):
    click = SHOWN[name]["click"]
    state = viewed(RECORDS[SHOWN[name]["id"]]["state"], control="stroke", value=[click["cell"]])["state"]
    puzzle = puzzle_in(state)
    assert_means(puzzle, click["meaning"])
    assert puzzle.to_dict().get("placed") == click["placed"]


@pytest.mark.parametrize("name", PUZZLES_SHOWN)
def test_what_undo_and_redo_bring_back(name):
    record = RECORDS[SHOWN[name]["id"]]
    for history in ("past", "future"):
        for state, meaning in zip(record[history], SHOWN[name][history], strict=True):
            assert_means(puzzle_in(viewed(json.loads(state))["state"]), meaning)


def test_a_file_of_several_puzzles_in_the_browser():
    then = SHOWN["a file of two"]
    for card, meaning in zip(RECORDS[then["id"]]["cards"], then["cards"], strict=True):
        assert_means(puzzle_in(viewed({"problem": card["problem"]})["state"]), meaning)
