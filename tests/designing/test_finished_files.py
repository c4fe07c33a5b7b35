"""What a maker hands to a buyer: a pack's name, answers that can be built, and a file for each sheet to cut."""

import json
from xml.etree import ElementTree

import pytest
from pypdf import PdfReader

import xomino
from xomino import Flip, InputError, Tiling
from xomino.core.errors import XominoWarning
from xomino.tasks.answers import answer_to

SVG = "{http://www.w3.org/2000/svg}"
DOMINOES = Tiling(size=(2, 3), pieces=[{"name": "D", "shape": "##", "count": 3}])
FULL = ["###", "###", "###"]
SHELL = {"name": "S", "shape": [FULL, ["###", "#.#", "###"], FULL]}
CUP = {"name": "C", "shape": [FULL, ["###", "#.#", "###"], ["###", "#.#", "###"]]}
TRAY = {
    "kind": "tiling",
    "name": "Days",
    "labels": "a b c\nd e f\ng h i",
    "pieces": [{"name": "D", "shape": "##", "count": 4}],
    "vary": {"blocked.0": ["a", "b", "e"]},  # with b blocked, there is no solution
}


def pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_cards_keep_the_name_and_leave_out_members_with_no_solution(run, tmp_path):
    (tmp_path / "tray.json").write_text(json.dumps(TRAY))
    done = run("generate", "tiling", "--from", "tray.json", "--grades", 1, "--count", 2, "-o", "cards.json")
    assert done.status == 0
    assert done.err.count("have no solution") == 1
    cards = json.loads((tmp_path / "cards.json").read_text())
    assert [card["name"] for card in cards] == ["Days, challenge 1", "Days, challenge 2"]
    assert all(xomino.count(xomino.loads(json.dumps(card))).count == 1 for card in cards)
    run("draw", "cards.json", "--picture", "b.pdf")
    cover, _, first = pages(tmp_path / "b.pdf")
    assert cover.startswith("Days")
    assert "Challenge 1" in first


def test_a_family_with_no_solution_at_all_is_refused(run, tmp_path):
    (tmp_path / "tray.json").write_text(json.dumps(TRAY | {"vary": {"blocked.0": ["b", "d"]}}))
    done = run("generate", "tiling", "--from", "tray.json", "--grades", 1)
    assert done.status == 2
    assert "has no solution" in done.err


def test_the_answer_for_a_solid_has_its_moves(tmp_path):
    xomino.draw(xomino.load("examples/burr.toml"), tmp_path / "b.pdf", answers=True)
    answers = pages(tmp_path / "b.pdf")[-1]
    assert "1. Slide" in answers
    assert "3. Take" in answers


def test_an_assembly_that_is_locked_is_passed_over_even_if_it_is_stored():
    pieces = [SHELL, {"name": "A", "shape": "#"}, CUP, {"name": "B", "shape": "##"}]
    either = Tiling(size=(3, 3, 3), pieces=[piece | {"count": [0, 1]} for piece in pieces])
    locked = xomino.solve(Tiling(size=(3, 3, 3), pieces=pieces[:2])).solution.to_json()
    result, caveat = answer_to(either.model_copy(update={"expect": {"solution": locked}}), xomino.solve)
    assert result.moves
    assert not caveat
    assert "S" not in {name for name, _ in result.solution.placements}


def test_an_answer_that_cannot_be_built_says_so(tmp_path):
    locked = Tiling(size=(3, 3, 3), pieces=[SHELL, {"name": "A", "shape": "#"}])
    with pytest.warns(XominoWarning, match="cannot be put together"):
        xomino.draw(locked, tmp_path / "b.pdf", answers=True)
    assert "cannot be put together" in pages(tmp_path / "b.pdf")[-1]


def test_a_stored_solution_spares_solving_only_if_it_replays():
    def refuse(puzzle, disassemble=False):
        raise InputError("solved afresh")

    solution = xomino.solve(DOMINOES).solution.to_json()
    stored = DOMINOES.model_copy(update={"expect": {"solution": solution}})
    assert answer_to(stored, refuse).result.solution.to_json() == solution
    wrong = DOMINOES.model_copy(update={"expect": {"solution": {"placements": solution["placements"][:2]}}})
    with pytest.warns(XominoWarning, match="is wrong"):
        assert len(answer_to(wrong, xomino.solve).result.solution.placements) == 3


def test_a_stored_solution_is_not_taken_for_the_best():
    expect = {"status": "optimal", "objective": 2, "solution": {"presses": [[1, 1]]}}
    assert answer_to(Flip(board=[[0, 0]], expect=expect), xomino.solve).result.objective == 0


def test_a_family_with_one_tray_is_cut_to_a_file_for_each_sheet(run, tmp_path):
    (tmp_path / "tray.json").write_text(json.dumps(TRAY))
    flags = "--to", "cut", "--cell", 10, "--sheet", "60x60", "--time-limit", 1
    run("export", "tray.json", *flags, "-o", "cut-{n}.svg")
    sheets = [ElementTree.parse(path).getroot() for path in sorted(tmp_path.glob("cut-*.svg"))]
    assert len(sheets) > 1
    assert {(sheet.get("height"), sheet.get("viewBox")) for sheet in sheets} == {("60mm", "0 0 60 60")}
    assert all(sheet[0].get("transform") is None and sheet.find(f".//{SVG}rect") is None for sheet in sheets)
    names = sorted(title.text for sheet in sheets for title in sheet.iter(f"{SVG}title"))
    assert names == ["base plate", *["piece D"] * 4, "tray"]


def test_a_family_with_several_trays_is_not_cut_as_one(run, tmp_path):
    family = {"kind": "tiling", "size": [3, 3], "pieces": TRAY["pieces"], "vary": {"blocked.0": [[0, 0], [1, 1]]}}
    (tmp_path / "tray.json").write_text(json.dumps(family))
    assert "several problems" in run("export", "tray.json", "--to", "cut").err
