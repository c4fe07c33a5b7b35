"""The page's answers, for each kind of puzzle, in Chromium. The tests of the editors have the details."""

import json

import numpy as np
import test_page
from playwright.sync_api import expect
from test_page import answered, box, drop, open_text, press, settled, status

server, browser, page, phone = test_page.server, test_page.browser, test_page.page, test_page.phone


# The answers are about what is on the screen, and long files are jobs.


def test_the_solution_shown_is_hinted_and_taken_apart(page):
    page.goto("/#problem=problems/tiling/soma.toml")
    press(page, "Distinct solutions")
    expect(page.get_by_text("Distinct solution 1 of 240", exact=True)).to_be_visible()
    answered(page, "240")
    page.get_by_label("Position").fill("230")
    expect(page.get_by_text("Distinct solution 231 of 240")).to_be_visible()
    letters = page.get_by_role("application").locator("text")
    before = letters.all_text_contents()
    press(page, "Take it apart")
    answered(page, "comes apart")
    press(page, "Hint")
    expect(status(page)).to_contain_text("as in the solution shown")
    assert "V" in before
    assert letters.all_text_contents() == before


def test_solve_counts_the_presses_made(page):
    open_text(page, 'kind = "flip"\nboard = ["010", "111", "010"]\nrules = [{max = 1}]\npressed = [[0, 0], [0, 1]]')
    press(page, "Solve")
    expect(status(page)).to_contain_text("No solution is left")


def test_a_booklet_is_a_job_that_can_be_cancelled(page):
    page.goto("/#problem=problems/tiling/bedlam.toml")
    press(page, "A graded booklet")
    line = page.get_by_label("Progress of the file").locator("..")
    line.get_by_role("button", name="Cancel").click()
    expect(page.get_by_text("It is cancelled.")).to_be_visible()
    page.goto("/#problem=problems/flip/merlin.toml")
    with page.expect_download() as download:
        press(page, "A booklet of levels")
    assert download.value.path().read_bytes().startswith(b"%PDF")


# Sticks, edge matching, codes and the charts.


def picture(page):
    settled(page)
    return page.locator(".surface svg").first


def test_tiles_are_typed_and_laid_by_keyboard(page):
    page.goto("/")
    page.get_by_role("link", name="Deal or type your own").press("Enter")
    for label, typed in [("Rows", "1"), ("Columns", "2"), ("Type all the tiles", "abcd efgb")]:
        box(page, label).fill(typed)
        box(page, label).press("Enter")
        settled(page)
    for tile, keys in [("Tile 0", ["Space"]), ("Tile 1", ["ArrowRight", "Space"])]:
        page.get_by_role("button", name=tile).press("Enter")
        for key in keys:
            page.get_by_role("application").press(key)
    expect(status(page)).to_contain_text("You solved it")


def test_sticks_are_sized_and_solved_on_a_phone(phone):
    phone.goto("/")
    phone.get_by_role("link", name="Your own polysticks").tap()
    box(phone, "Rows").fill("2")
    press(phone, "Cut it into new pieces", "Solve")
    answered(phone, "Solved")
    press(phone, "Heat map")
    expect(picture(phone)).to_contain_text("share of the solutions")
    expect(picture(phone)).to_be_in_viewport()
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_arrow_keys_reach_the_last_stick(page):
    page.goto("/#problem=problems/tiling/tetrasticks.toml")
    settled(page)
    page.get_by_role("application").focus()
    for key in ["ArrowDown"] * 10 + ["ArrowRight"] * 4:
        page.keyboard.press(key)
    expect(page.locator("#spoken")).to_contain_text("Row 10, column 9")


def test_a_dropped_code_shows_its_bounds_while_the_search_runs(page):
    checks = np.random.default_rng(1).integers(0, 2, (120, 240))  # far too large for a proof
    page.goto("/")
    drop(page, json.dumps({"kind": "code", "checks": ["".join(map(str, row)) for row in checks]}), "code.json")
    press(page, "Find the distance")
    expect(status(page)).to_contain_text("Distance from")
    press(page, "Cancel")
    expect(status(page)).to_contain_text("not settled")
    expect(picture(page)).to_contain_text("proved bound")


def test_a_code_is_typed_as_its_checks(page):
    page.goto("/")
    page.get_by_role("link", name="Type your own checks").click()
    box(page, "The puzzle as text").fill("1010101\n0110011\n0001111")
    press(page, "Open", "Find the distance")
    answered(page, "Distance 3")


def test_each_random_solution_has_its_own_seed(page):
    page.goto("/#problem=problems/code/golay.toml")
    seeds = set()
    for _ in range(2):
        with page.expect_request("**/v1/solve") as asked:
            press(page, "Random solution")
        answered(page, "1 random solution")
        seeds.add(asked.value.post_data_json["seed"])
    assert len(seeds) == 2
    press(page, "Bar chart of costs")
    expect(picture(page)).to_contain_text("253")  # the Golay code's words of weight 7


def test_the_keyboard_follows_an_answer_on_a_phone(phone):
    phone.goto("/#new=sticks")
    settled(phone)
    phone.get_by_role("button", name="Heat map").press("Enter")
    expect(phone.locator(".surface svg").first).to_contain_text("share of the solutions")
    expect(phone.locator(":focus")).to_be_in_viewport()


def test_tab_reaches_the_readings_of_a_text(page):
    page.goto("/#open")
    box(page, "The puzzle as text").fill("1 2 3\n0 1 0\n1 1 1")
    page.get_by_role("button", name="Open", exact=True).press("Enter")
    first = page.get_by_role("button", name="Open it as if").first
    expect(first).to_be_visible()
    page.keyboard.press("Tab")
    expect(first).to_be_focused()
