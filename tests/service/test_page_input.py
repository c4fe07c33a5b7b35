"""The page keeps every click and every text, and shows what it is asked for. In Chromium, against a real server."""

import re

import numpy as np
import pytest
from conftest import ROOT
from playwright.sync_api import expect
from serving import Server
from test_page import (  # noqa: F401, since some are fixtures
    box,
    browser,
    centers,
    click_cell,
    drop,
    lights_on,
    open_text,
    page,
    phone,
    press,
    puzzle_on,
    server,
    settled,
    status,
)

import xomino

# ruff: noqa: F811

GOOD = "010\n111\n010"


def add_latency(page):
    """Holds back each request by 300 ms."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    conditions = {"offline": False, "latency": 300, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", conditions)


def hold_requests(page):
    """Until the function that this returns is called, the page's editing requests get no answer."""
    page.route("**/v1/page/*", lambda route: route.abort())
    return lambda: page.unroute("**/v1/page/*")


def marked(page, kind):
    return page.locator(f".surface .{kind}").get_attribute("d").count("M")


def drop_files(page, **texts):
    script = """texts => {
        const dataTransfer = new DataTransfer();
        for (const [name, text] of Object.entries(texts)) dataTransfer.items.add(new File([text], `${name}.txt`));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(script, texts)


# No input is dropped.


def test_twenty_quick_clicks_and_a_fast_drag_on_a_slow_line(page):
    page.goto("/#blank")
    press(page, "Play")
    cells = centers(page)
    add_latency(page)
    clicked = [7 * index % 25 for index in range(20)]
    for index in clicked:
        page.mouse.click(*cells[index])
    press(page, "Paint")  # not yet answered when the drag begins
    page.mouse.move(*cells[20])
    page.mouse.down()
    page.mouse.move(*cells[24])
    page.mouse.up()
    settled(page)
    assert len(set(lights_on(page)[4])) == 1
    press(page, "Undo", "Undo")
    assert {tuple(each) for each in puzzle_on(page).pressed} == {divmod(index, 5) for index in clicked[:-1]}


def test_clicks_show_at_once_and_outlast_a_silent_service_and_a_refusal(page):
    open_text(page, 'kind = "flip"\nsize = [3, 3]\nlocked = [[0, 0]]')
    cells = centers(page)
    release = hold_requests(page)
    page.mouse.click(*cells[4])
    assert marked(page, "pending") == 5
    page.mouse.click(*cells[0])
    page.mouse.click(*cells[8])
    expect(status(page)).to_contain_text("your clicks are kept")
    release()
    expect(status(page)).to_contain_text("2 presses so far")
    expect(status(page)).to_contain_text("that button is locked")
    assert marked(page, "pending") == 0


def test_a_click_outlasts_a_busy_service(page):
    open_text(page, GOOD)
    press(page, "Play")
    page.route("**/v1/page/strokes", lambda route: route.fulfill(status=429, json={"detail": "later"}), times=1)
    click_cell(page, 0)
    expect(status(page)).to_contain_text("1 press so far")


def test_quick_steps_all_count(page):
    open_text(page, 'kind = "tiling"\nsize = [2, 6]\npieces = [{ name = "D", shape = "##", count = 6 }]')
    press(page, "Step through solutions")
    expect(page.get_by_text("Solution 1 of 13")).to_be_in_viewport()
    add_latency(page)
    press(page, *["Step"] * 10, "Back")
    settled(page)
    expect(page.get_by_text("Solution 10 of 13")).to_be_visible()


# Nothing is lost.


def test_undo_in_a_box_is_the_puzzles(page):
    open_text(page, "11111\n" * 5)
    box(page, "Rows").select_text()
    for key in ("2", "Control+z", "Tab"):
        page.keyboard.press(key)
    assert lights_on(page) == [[1] * 5] * 5
    box(page, "Rows").select_text()
    for key in ("2", "Enter", "Control+z", "Tab"):
        page.keyboard.press(key)
    assert lights_on(page) == [[1] * 5] * 5


def test_the_link_to_lights_makes_no_card_and_start_over_keeps_a_dealt_board(page):
    page.goto("/#new=flip")
    first = lights_on(page)
    page.get_by_role("link", name="Gallery").click()
    expect(page.get_by_role("link", name="Draw your own board of lights")).to_be_in_viewport()
    assert page.locator(".own").count() == 0
    page.get_by_role("link", name="Lights", exact=True).click()
    assert lights_on(page) == first
    press(page, "Deal a random board")
    dealt = lights_on(page)
    for index, tool in enumerate(["Play", "Lock", "Goal"]):
        press(page, tool)
        click_cell(page, index)
    press(page, "Start over")
    assert lights_on(page) == dealt


def test_every_dropped_file_opens_and_keeps_its_name(page):
    page.goto("/#open")
    drop_files(page, cross=GOOD, broken="01\n111")
    expect(page.get_by_role("alert").first).to_contain_text("broken.txt")
    expect(page.get_by_role("button", name="Open only cross.txt")).to_be_visible()
    drop_files(page, cross=GOOD, Full="11\n11")
    page.get_by_role("link", name="Full.txt").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Full")
    with page.expect_download() as download:
        press(page, "Puzzle file")
    assert download.value.suggested_filename == "full.toml"
    assert xomino.loads(download.value.path().read_text("utf-8")).name == "Full"


@pytest.mark.parametrize(("broken", "cause"), [("010\n11\n010", "ragged"), (f"{GOOD}\n\n11\n111\n101", "line 5")])
def test_a_broken_paste_after_a_good_one(page, broken, cause):
    page.goto("/#open")
    drop(page, f"My level\n{GOOD}")
    expect(page.get_by_text(re.compile("Read as 3×3; 0 is off, 1 is on; left out line 1"))).to_be_in_viewport()
    drop(page, broken)
    expect(page.get_by_role("alert").first).to_contain_text(cause)
    expect(box(page, "The puzzle as text")).to_have_value(broken)
    press(page, "Bring back the earlier text")
    expect(box(page, "The puzzle as text")).to_have_value(f"My level\n{GOOD}")


def test_a_reading_that_no_box_can_hold_is_a_button_too(page):
    open_text(page, 'kind = "tiling"\nsize = [2, 5]\npieces = [{ name = "A", shape = "L" }]')
    press(page, "Open it as if it is the pentomino L")
    assert len(puzzle_on(page).layout.pieces[0].cells) == 5


def test_a_stray_click_does_not_end_a_long_count(page, server):
    open_text(page, 'kind = "tiling"\nsize = [10, 12]\npieces = [{ set = "pentominoes", count = 2 }]')
    press(page, "Count")
    expect(status(page)).to_contain_text(re.compile("[0-9] s"))
    questions = []
    page.on("dialog", lambda question: questions.append(question.message) or question.dismiss())
    press(page, "Gap")
    click_cell(page, 0)
    press(page, "Solve")
    settled(page)
    assert len(questions) == 2
    assert [job["task"] for job in server.get("/v1/jobs").json()] == ["count"]
    press(page, "Cancel")
    expect(page.get_by_role("button", name="Solve")).to_be_focused()


# What is asked for is in sight.


def test_the_whole_reason_for_no_solution(phone):
    open_text(phone, "10000\n" + "00000\n" * 4)
    press(phone, "Solve")
    expect(status(phone)).to_contain_text("No solution")
    assert status(phone).evaluate("box => box.scrollHeight <= box.clientHeight")


def test_a_hint_on_a_zoomed_board(page):
    lights = np.zeros((30, 30), int)
    lights[29, 28:] = lights[28, 29] = 1
    open_text(page, "\n".join("".join(map(str, row)) for row in lights))
    press(page, "Zoom in", "Zoom in", "Zoom in")
    corner = page.locator(".surface polygon").last
    expect(corner).not_to_be_in_viewport()
    press(page, "Hint")
    expect(corner).to_be_in_viewport()


@pytest.mark.parametrize("device", ["page", "phone"])
def test_the_player_of_a_disassembly(request, device):
    page = request.getfixturevalue(device)
    open_text(page, (ROOT / "examples/burr.toml").read_text("utf-8"))
    press(page, "Take it apart")
    expect(page.get_by_role("button", name="Step", exact=True)).to_be_in_viewport(ratio=1)
    expect(box(page, "The solid")).to_be_in_viewport(ratio=0.8)


def test_a_way_on_without_the_service_or_its_token(page, tmp_path):
    with Server(tmp_path, "--token", "secret") as guarded:
        release = hold_requests(page)
        page.goto(guarded.url)
        expect(page.get_by_role("alert")).to_contain_text("does not answer")
        release()
        press(page, "Try again")
        box(page, "Token").press("Escape")
        expect(page.get_by_text("needs its token")).to_be_visible()
        page.get_by_role("button", name="Try again").press("Enter")
        box(page, "Token").fill("secret")
        page.keyboard.press("Enter")
        expect(page.get_by_role("link", name="Lights Out", exact=True)).to_be_visible()
