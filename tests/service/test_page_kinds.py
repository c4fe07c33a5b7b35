"""Sticks, edge matching, codes and the charts, driven in Chromium. `test_editors_kinds.py` has the details."""

import json

import numpy as np
import test_page
from playwright.sync_api import expect
from test_page import box, drop, press, settled, status

server, browser, page, phone = test_page.server, test_page.browser, test_page.page, test_page.phone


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
    expect(status(phone)).to_contain_text("Solved")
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


def test_each_random_solution_has_its_own_seed(page):
    page.goto("/#problem=problems/code/golay.toml")
    seeds = set()
    for _ in range(2):
        with page.expect_request("**/v1/solve") as asked:
            press(page, "Random solution")
        expect(status(page)).to_contain_text("1 random solution")
        seeds.add(asked.value.post_data_json["seed"])
    assert len(seeds) == 2
    press(page, "Bar chart of costs")
    expect(picture(page)).to_contain_text("253")  # the Golay code's words of weight 7
