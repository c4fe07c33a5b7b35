"""The page, driven in Chromium against a real server."""

import json
import os
import re
import shutil

import pytest
from conftest import ROOT
from playwright.sync_api import expect, sync_playwright
from serving import Server, endless, eventually

import xomino

LINKS = json.loads((ROOT / "tests/released/links.json").read_text())
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
if not CHROMIUM and not os.environ.get("XOMINO_NEEDS_BROWSER"):
    pytest.skip("the page is NOT tested: there is no chromium on PATH", allow_module_level=True)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=QUIET)


@pytest.fixture
def page(browser, server):
    page, faults = browser.new_page(base_url=server.url), []
    page.on("pageerror", faults.append)
    page.on(
        "request",
        lambda request: request.url.startswith(("http://127.0.0.1:", "data:", "blob:")) or faults.append(request.url),
    )
    yield page
    page.close()
    assert not faults


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def status(page):
    return page.locator(".status").first


def click_cell(page, shape, row, column, label="The board"):
    canvas = page.get_by_role("application", name=label).first
    box = canvas.bounding_box()
    canvas.click(position={"x": (column + 0.5) * box["width"] / shape[1], "y": (row + 0.5) * box["height"] / shape[0]})


def open_text(page, text):
    page.goto("/#open")
    page.get_by_label("The puzzle as text").fill(text)
    press(page, "Open")


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text()


def test_two_clicks_to_a_solved_board_and_taking_it_away(page):
    page.goto("/")
    page.get_by_role("link", name="Lights Out", exact=True).click()
    press(page, "Solve")
    expect(status(page)).to_contain_text("15 presses, proved best")
    assert xomino.solve(xomino.loads(downloaded(page, "Puzzle file"))).objective == 15
    assert downloaded(page, "Picture").startswith("<svg")
    click_cell(page, (5, 5), 0, 0)
    press(page, "Copy link")
    expect(page.get_by_label("The link")).to_be_visible()
    page.goto(page.get_by_label("The link").input_value())
    expect(status(page)).to_contain_text("Press the lights")
    assert xomino.loads(downloaded(page, "Puzzle file")).game.lights[0].tolist() == [0, 0, 1, 1, 1]


def test_opening_files(page, tmp_path):
    open_text(page, "O X\nX X")
    expect(page.get_by_role("alert").first).to_contain_text("--symbols")
    (tmp_path / "two.csv").write_bytes("1,1\r\n1,1\r\n\r\n0,1\r\n1,1\r\n".encode("utf-16"))
    page.get_by_label("Or a file").set_input_files(tmp_path / "two.csv")
    page.get_by_role("link", name="two.csv:4").click()
    press(page, "Solve")
    expect(status(page)).to_contain_text("1 press, proved best")
    page.evaluate("""() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["a b\\na\\nb\\na b\\n"], "small.dlx"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }""")
    press(page, "Count")
    expect(status(page)).to_contain_text("2 solutions")


def test_a_name_stays_text(page):
    name = "<img src=x onerror=alert(1)>"
    open_text(page, f'kind = "flip"\nname = "{name}"\ndescription = "<b>bold</b>"\nsize = [2, 2]')
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    assert page.locator("main img, main b").count() == 0


def test_playing_by_keyboard_with_undo_and_a_hint(page):
    open_text(page, "010\n111\n010")
    press(page, "Hint")
    expect(status(page)).to_contain_text("1 press")
    page.get_by_role("application").focus()
    for key in ("ArrowDown", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator("#spoken")).to_have_text("Row 1, column 1: on, press 1")
    page.keyboard.press("Space")
    expect(status(page)).to_contain_text("You solved it in 1 press")
    press(page, "Undo")
    expect(status(page)).to_contain_text("Press the lights")


def test_setting_up_a_flip_game(page):
    open_text(page, "00000\n" * 5)
    press(page, "Paint")
    click_cell(page, (5, 5), 0, 0)
    press(page, "Solve")
    expect(status(page)).to_contain_text("every press changes an even number")
    press(page, "Show them")
    expect(page.get_by_role("img", name="Quiet pattern")).to_have_count(2)
    press(page, "Holes")
    click_cell(page, (5, 5), 2, 2)
    page.get_by_label("Rule").select_option("king")
    expect(page.get_by_role("heading", level=1)).to_have_text("Your lights")
    for label, value in (("States", "3"), ("Columns", "4")):
        with page.expect_response("**/v1/read"):
            page.get_by_label(label).fill(value)
            page.keyboard.press("Enter")
        page.wait_for_timeout(200)
    with page.expect_response("**/v1/generate"):
        press(page, "Deal a random board")
    page.wait_for_timeout(200)
    puzzle = xomino.loads(downloaded(page, "Puzzle file"))
    assert (puzzle.rule, puzzle.states, puzzle.game.lights.shape, puzzle.game.holes.sum()) == ("king", 3, (5, 4), 1)
    press(page, "Solve")
    expect(status(page)).to_contain_text("proved best")
    page.get_by_label("Rule").select_option("merlin")
    expect(page.get_by_role("alert").filter(has_text="3×3")).to_be_visible()


def test_long_work_can_be_cancelled_and_never_lands_late(page, server):
    open_text(page, "\n".join(endless()["board"]))
    press(page, "Solve")
    expect(page.get_by_text(re.compile(r"^[1-9] s$"))).to_be_visible()
    press(page, "Cancel")
    expect(status(page)).to_contain_text("The job was cancelled")
    expect(status(page)).to_contain_text("presses so far; none is below")
    press(page, "Solve")
    expect(page.get_by_text(re.compile(r"^[0-9] s$"))).to_be_visible()
    click_cell(page, (159, 159), 80, 80)
    eventually(lambda: page.wait_for_timeout(50) or 'xomino_jobs{state="cancelled"} 2' in server.get("/metrics").text)
    expect(status(page)).to_have_text("1 press so far")


def test_drawing_placing_and_solving_a_tiling(page):
    open_text(page, 'kind = "tiling"\nsize = [2, 4]\npieces = [{ name = "D", shape = "##", count = 4 }]')
    press(page, "Count")
    expect(status(page)).to_contain_text("5 solutions, 4 up to symmetry")
    press(page, "Step through solutions")
    press(page, "Step")
    expect(page.get_by_text("Solution 2 of 5")).to_be_visible()
    press(page, "Piece D")
    click_cell(page, (2, 4), 0, 3)
    expect(page.get_by_role("alert").filter(has_text="off the board")).to_be_visible()
    press(page, "Turn")
    click_cell(page, (2, 4), 0, 3)
    expect(status(page)).to_contain_text("1 piece placed")
    press(page, "Count")
    expect(status(page)).to_contain_text("3 solutions")

    press(page, "Remove all")
    page.get_by_text("Draw a piece").click()
    for column in range(3):
        click_cell(page, (6, 6), 1, column, "The new piece")
    press(page, "Add this piece")
    press(page, "Piece 1")
    page.get_by_label("Count").fill("any")
    page.keyboard.press("Enter")
    press(page, "Solve")
    expect(status(page)).to_contain_text("multiple of 3")
    page.get_by_role("group", name="Tool").get_by_role("button", name="Gap").click()
    click_cell(page, (2, 4), 0, 0)
    click_cell(page, (2, 4), 1, 3)
    press(page, "Solve")
    expect(status(page)).to_contain_text("Solved")


def test_watching_a_search_and_a_solid(page):
    page.goto("/#problem=problems/tiling/01-kass.toml")
    press(page, "Watch the search")
    press(page, "Pause")
    page.get_by_label("Position").fill("0")
    press(page, "Step")
    expect(page.get_by_text(re.compile("^Step 2 of"))).to_be_visible()
    page.goto("/#problem=problems/tiling/soma.toml")
    expect(page.get_by_role("application", name=re.compile(r"^Layer \d\."))).to_have_count(3)
    page.get_by_label("Take a set").select_option("soma")
    expect(page.get_by_role("heading", level=1)).to_have_text("Your tiling")
    press(page, "Solve")
    expect(page.get_by_role("img", name="The exploded view")).to_be_visible()


def test_the_coins_from_both_sides(page):
    page.goto("/#problem=problems/coins/coins-8x8.toml")
    press(page, "Hides the key")
    click_cell(page, (8, 8), 6, 3, "The coins")
    press(page, "Which coin?")
    press(page, "Turn it, and leave the room")
    press(page, "Read the key")
    expect(status(page)).to_contain_text("The key is at row 6, column 3")
    expect(page.get_by_role("img", name="Region of bit")).to_have_count(6)


def test_comparing_backends(page):
    page.goto("/#problem=problems/flip/torus.toml")
    press(page, "Compare them on this puzzle")
    expect(page.get_by_role("figure", name="Time by backend")).to_contain_text(
        re.compile(r"native.*s.*cpsat.*s.*pysat.*s")
    )


@pytest.mark.parametrize(
    "address", ["", "new=flip", "new=tiling", "new=coins", "open", "problem=problems/cover/sudoku.toml"]
)
def test_nothing_overflows_a_phone(page, address):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(f"/#{address}")
    expect(page.get_by_role("heading", level=1)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_page_asks_for_the_token(page, tmp_path):
    with Server(tmp_path, "--token", "secret") as guarded:
        page.goto(guarded.url)
        for token in ("wrong", "secret"):
            page.get_by_label("Token").fill(token)
            press(page, "Go on")
            if token == "wrong":
                expect(page.get_by_text("That token was refused.")).to_be_visible()
        expect(page.get_by_role("link", name="Lights Out", exact=True)).to_be_visible()


@pytest.mark.parametrize("name", LINKS)
def test_a_released_share_link(page, name):
    page.goto(LINKS[name]["link"])
    result = xomino.solve(xomino.loads(downloaded(page, "Puzzle file")))
    assert (result.status, result.objective) == (LINKS[name]["status"], LINKS[name]["objective"])
