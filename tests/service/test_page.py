"""The page, driven in Chromium against a real server."""

import json
import os
import re
import shutil
from contextlib import contextmanager

import pytest
from conftest import ROOT
from playwright.sync_api import expect, sync_playwright
from released import stored
from serving import Server, endless, eventually

import xomino
from xomino.puzzles.flip.replay import play

LINKS = json.loads((ROOT / "tests/released/links.json").read_text("utf-8"))
BUILDS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")  # the first opens a page soonest
CHROMIUM = next(filter(None, map(shutil.which, BUILDS)), None)
if not CHROMIUM and not os.environ.get("XOMINO_NEEDS_BROWSER"):
    pytest.skip("the page is NOT tested: there is no chromium on PATH", allow_module_level=True)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("data")) as server:
        yield server


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM or "chromium", args=QUIET)


@contextmanager
def opened(browser, server, **device):
    page, faults = browser.new_page(base_url=server.url, **device), []
    page.on("pageerror", faults.append)
    is_own = re.compile("http://127.0.0.1:|data:|blob:").match
    page.on("request", lambda request: is_own(request.url) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def page(browser, server):
    with opened(browser, server, viewport={"width": 1280, "height": 800}) as page:
        yield page


@pytest.fixture
def phone(browser, server):
    with opened(browser, server, viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True) as page:
        yield page


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def box(page, label):
    return page.get_by_label(label, exact=True)


def status(page):
    return page.locator(".saying")


def settled(page):
    expect(page.locator("main:not([inert]) > [aria-busy=false]")).to_be_visible()


def answered(page, words):
    """Waits for the work to end. A job may say these words sooner, and a click would then ask whether to end it."""
    expect(status(page)).to_contain_text(words)
    expect(status(page).get_by_label("Progress")).to_be_hidden()


def centers(page):
    """Of the shapes that the board's picture has for its cells, in the window, in reading order."""
    settled(page)
    page.get_by_role("application").first.scroll_into_view_if_needed()
    script = "all => all.map(it => it.getBoundingClientRect()).map(it => [it.x + it.width / 2, it.y + it.height / 2])"
    found = page.get_by_role("application").first.locator("polygon").evaluate_all(script)
    return sorted(found, key=lambda center: (round(center[1]), center[0]))


def click_cell(page, index):
    page.mouse.click(*centers(page)[index])


def open_text(page, text):
    page.goto("/#open")
    box(page, "The puzzle as text").fill(text)
    press(page, "Open")


def drop(page, text, name=None):
    script = """([text, name]) => {
        const dataTransfer = new DataTransfer();
        name ? dataTransfer.items.add(new File([text], name)) : dataTransfer.setData("text", text);
        document.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }"""
    page.evaluate(script, [text, name])


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path().read_text("utf-8")


def puzzle_on(page):
    return xomino.loads(downloaded(page, "Puzzle file"))


def lights_on(page):
    return play(puzzle_on(page).game).tolist()


# Nothing is lost.


def test_two_clicks_to_a_solved_board_and_taking_it_away(page):
    page.goto("/")
    page.get_by_role("link", name="Lights Out", exact=True).click()
    press(page, "Solve")
    expect(status(page)).to_contain_text("15 presses, proved best")
    assert "15 presses, proved best" in downloaded(page, "Picture")
    click_cell(page, 0)
    press(page, "Copy link")
    expect(box(page, "The link")).to_be_visible()
    link = box(page, "The link").input_value()
    page.get_by_role("link", name="Coins").click()
    expect(status(page)).to_contain_text("prisoner")
    drop(page, link)
    expect(status(page)).to_contain_text("1 press so far")
    assert lights_on(page)[0] == [0, 0, 1, 1, 1]


def test_a_drawing_outlasts_a_reload_and_the_gallery_with_its_history(page):
    page.goto("/#new=flip")
    press(page, "Clear")
    cells = centers(page)
    page.mouse.move(*cells[0])
    page.mouse.down()
    page.mouse.move(*cells[2], steps=6)
    page.mouse.up()
    expect(page).to_have_url(re.compile("#puzzle="))
    settled(page)
    page.reload()
    page.get_by_role("link", name="Gallery").click()
    expect(page.get_by_role("link", name="Your lights")).to_be_visible()
    page.go_back()
    assert lights_on(page)[:2] == [[1, 1, 1, 0, 0], [0] * 5]
    page.keyboard.press("Control+z")
    assert lights_on(page)[0] == [0] * 5
    press(page, "Redo")
    assert lights_on(page)[0] == [1, 1, 1, 0, 0]


def test_each_file_has_its_own_address_and_its_own_options(page):
    open_text(page, "O X\nX X")
    expect(page.get_by_role("alert").first).to_contain_text("the box “Symbols”")
    box(page, "States").fill("3")
    drop(page, "1,1\r\n1,1\r\n\r\n0,1\r\n1,1\r\n", "two.csv")
    page.get_by_role("link", name="two.csv:4").click()
    expect(box(page, "Rows")).to_have_value("2")
    expect(box(page, "States")).to_have_value("3")
    drop(page, "11111\n" * 5, "five.txt")
    expect(box(page, "Rows")).to_have_value("5")
    expect(box(page, "States")).to_have_value("2")
    page.go_back()
    expect(box(page, "Rows")).to_have_value("2")
    page.goto("/#open")
    expect(box(page, "The puzzle as text")).to_have_value("O X\nX X")


def test_undo_brings_the_answer_back_and_two_tabs_keep_both_drawings(page):
    open_text(page, "11111\n" * 5)
    press(page, "Solve")
    expect(status(page)).to_contain_text("15 presses")
    settled(page)
    with page.expect_popup() as opening:
        page.evaluate("open(location.href)")
    settled(other := opening.value)
    press(page, "Clear")
    settled(page)
    press(other, "Lock")
    settled(other)
    page.reload()
    assert (lights_on(page)[0], lights_on(other)[0]) == ([0] * 5, [1] * 5)
    press(page, "Undo")
    expect(status(page)).to_contain_text("15 presses")


def test_a_swipe_scrolls_and_a_tap_paints(phone):
    open_text(phone, "000\n000\n000")
    phone.get_by_role("button", name="Paint").tap()
    x, y = centers(phone)[7]
    touches = phone.context.new_cdp_session(phone)
    for kind, rise in [("touchStart", 0), *(("touchMove", 20 * step) for step in range(1, 8)), ("touchEnd", None)]:
        points = [] if rise is None else [{"x": x, "y": y - rise}]
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        phone.wait_for_timeout(100 if rise == 140 else 10)  # a finger that rests flings nothing
    assert phone.evaluate("scrollY") > 50
    phone.touchscreen.tap(*centers(phone)[4])
    expect(phone.get_by_role("button", name="Undo")).to_be_enabled()
    assert lights_on(phone) == [[0, 0, 0], [0, 1, 0], [0, 0, 0]]


def test_a_job_is_followed_through_a_restart_and_is_listed_elsewhere(browser, tmp_path):
    with Server(tmp_path) as first, opened(browser, first) as page:
        open_text(page, "\n".join(endless()["board"]))
        press(page, "Solve")
        expect(status(page)).to_contain_text(re.compile("not proved best.*[0-9] s"))
        assert "0.4" not in status(page).inner_text()
        first.process.kill()
        expect(status(page)).to_contain_text("trying again")
        with Server(tmp_path, "--port", first.url.rpartition(":")[2]) as second:
            expect(status(page)).to_contain_text(re.compile("[0-9] s"))
            page.reload()
            press(page, "Cancel")
            expect(status(page)).to_contain_text("The job was cancelled")
            press(page, "Solve")
            expect(status(page)).to_contain_text(re.compile("[0-9] s"))
            page.get_by_role("link", name="Open…").click()
            box(page, "Running jobs").get_by_role("button", name="Cancel").click()
            eventually(lambda: second.get("/v1/jobs").json() == [])


# Nothing misleads.


def test_an_edit_cancels_the_work_and_its_answer_never_lands(page, server):
    open_text(page, "\n".join(endless()["board"]))
    press(page, "Solve")
    expect(status(page)).to_contain_text("not proved best")
    box(page, "Name").fill("Mine")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Mine")
    assert len(server.get("/v1/jobs").json()) == 1
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("application").click()
    eventually(lambda: page.wait_for_timeout(50) or server.get("/v1/jobs").json() == [])
    expect(status(page).get_by_role("status")).to_contain_text("1 press so far")


@pytest.mark.parametrize("tool", ["Paint", "Holes", "Goal"])
def test_solving_puts_the_tool_down(page, tool):
    open_text(page, "010\n111\n010")
    press(page, tool, "Solve")
    expect(status(page)).to_contain_text("1 press, proved best")
    expect(page.get_by_role("button", name="Play")).to_have_attribute("aria-pressed", "true")
    click_cell(page, 4)
    expect(status(page)).to_contain_text("You solved it in 1 press")


def test_each_reading_of_an_ambiguous_board_is_a_button(page):
    open_text(page, "#_#\n_#_")
    press(page, "Open it as if _ is off")
    expect(box(page, "Columns")).to_have_value("3")


def test_the_boxes_show_the_game_that_is_solved(page):
    open_text(page, "11111\n" * 5)
    box(page, "Rows").select_text()
    for key in ("7", "Tab", "4", "Tab"):
        page.keyboard.press(key)
    assert puzzle_on(page).game.lights.shape == (7, 4)
    before = centers(page)
    box(page, "A press changes").select_option("merlin")
    expect(status(page)).to_contain_text("3×3")
    expect(box(page, "A press changes")).to_have_value("plus")
    assert centers(page) == before
    press(page, "Solve")
    expect(status(page)).to_contain_text("proved best")
    expect(status(page)).not_to_contain_text("3×3")
    assert centers(page) == before


def test_a_name_stays_text(page):
    name = "<img src=x onerror=alert(1)>"
    piece = f'{{name = "{name}", shape = "##"}}'
    open_text(
        page, f'kind = "tiling"\nname = "{name}"\ndescription = "<b>bold</b>"\nlabels = "<b> <i>"\npieces = [{piece}]'
    )
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    expect(page.get_by_role("application")).to_contain_text("<b>")
    assert page.locator("main img[src=x], main b, main i").count() == 0


def test_the_page_asks_for_the_token(page, tmp_path):
    with Server(tmp_path, "--token", "пароль") as guarded:
        page.goto(guarded.url)
        box(page, "Token").fill("鍵")
        press(page, "Go on")
        expect(page.get_by_text("That token was refused.")).to_be_visible()
        box(page, "Token").fill("пароль")
        press(page, "Go on")
        expect(page.get_by_role("link", name="Lights Out", exact=True)).to_be_visible()


# It can be understood.


@pytest.mark.parametrize(
    ("board", "keys", "cell"),
    [
        ('board = ["010", "111", "010"]', "Down Right", "Row 1, column 1"),
        ('grid = "hex"\nboard = [" 1 1", "1 1 1", " 1 1"]', "Down Right", "Row 1, column 2"),
        ('grid = "triangle"\nboard = ["011100", "001000"]', "Right Right", "Row 0, column 2"),
    ],
)
def test_playing_by_keyboard_on_each_grid(page, board, keys, cell):
    open_text(page, f'kind = "flip"\n{board}')
    page.get_by_role("button", name="Hint").press("Enter")
    expect(status(page)).to_contain_text("1 press")
    for key in keys.split():
        page.get_by_role("application").press(f"Arrow{key}")
    expect(page.locator("#spoken")).to_have_text(f"{cell}: on, press 1")
    page.keyboard.press("Space")
    expect(status(page)).to_contain_text("You solved it in 1 press")


def test_laying_drawing_and_listing_pieces(page):
    open_text(page, 'kind = "tiling"\nsize = [2, 4]\npieces = [{ name = "D", shape = "##", count = 4 }]')
    press(page, "Count")
    expect(status(page)).to_contain_text("5 solutions, 4 distinct")
    press(page, "Distinct solutions", "Step")
    expect(page.get_by_text("Distinct solution 2 of 4")).to_be_visible()
    press(page, "Piece D", "Turn")
    click_cell(page, 3)
    expect(status(page)).to_contain_text("1 piece laid")
    press(page, "Count")
    expect(status(page)).to_contain_text("3 solutions")
    press(page, "Draw a new piece")
    click_cell(page, 0)
    expect(status(page)).to_contain_text("not all joined")
    press(page, "Undo", "Done", "Remove the others")
    box(page, "Copies").fill("any")
    press(page, "Count")
    expect(status(page)).to_contain_text("1 solution")


def test_watching_a_search_and_taking_a_solid_apart(page):
    page.goto("/#problem=problems/tiling/01-kass.toml")
    press(page, "Watch the search", "Pause")
    settled(page)
    box(page, "Position").fill("1")
    expect(page.get_by_text(re.compile("^Step 2 of"))).to_be_visible()
    drop(page, (ROOT / "examples/burr.toml").read_text("utf-8"), "burr.toml")
    expect(page.get_by_role("application", name="Layer 0")).to_be_visible()
    press(page, "Take it apart")
    expect(page.get_by_text("1. Slide")).to_be_visible()
    pictures = []
    for change in (lambda: None, lambda: press(page, "Step"), lambda: box(page, "Turn it").fill("90")):
        change()
        settled(page)
        pictures.append(box(page, "The solid").evaluate("canvas => canvas.toDataURL()"))
    assert len(set(pictures)) == 3


def test_the_coins_from_both_sides(page):
    page.goto("/#problem=problems/coins/coins-8x8.toml")
    press(page, "Hide the key")
    click_cell(page, 6 * 8 + 3)
    press(page, "Which coin?")
    expect(status(page)).to_contain_text("Turn the coin")
    row, column = map(int, re.search(r"row (.), column (.)", status(page).inner_text()).groups())
    click_cell(page, 8 * row + column)
    press(page, "Read the key")
    expect(status(page)).to_contain_text("The key is at row 6, column 3")


def test_comparing_backends(page):
    page.goto("/#problem=problems/flip/merlin.toml")
    press(page, "Compare backends")
    expect(status(page)).to_contain_text("backends agree")
    expect(page.get_by_role("row", name=re.compile("^cpsat"))).to_contain_text("1 press, proved best")
    expect(page.get_by_role("row", name=re.compile("^cpsat"))).to_be_in_viewport()


def test_the_pad_comes_into_sight(phone):
    phone.goto("/#new=tiling")
    phone.get_by_role("button", name="Draw a new piece").tap()
    expect(phone.get_by_role("button", name="Done")).to_be_in_viewport()


def test_an_answer_and_an_error_come_into_sight(phone):
    phone.goto("/#new=tiling")
    box(phone, "Or write a rule").fill('{apart = ["X", "I"')
    phone.keyboard.press("Enter")
    expect(phone.get_by_text("write a rule as a problem file has it")).to_be_in_viewport()
    expect(box(phone, "Or write a rule")).to_have_value('{apart = ["X", "I"')
    phone.get_by_role("button", name="Distinct solutions").tap()
    expect(phone.get_by_role("button", name="Solve")).to_be_in_viewport()


@pytest.mark.parametrize("device", ["page", "phone"])
def test_the_board_is_in_sight_and_nothing_overflows(request, device):
    page = request.getfixturevalue(device)
    for address in ("", "open", "new=flip", "new=tiling", "new=coins", "problem=problems/cover/sudoku.toml"):
        page.goto("about:blank")
        page.goto(f"/#{address}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        for board in page.locator(".surface").all():
            assert board.bounding_box()["y"] + board.bounding_box()["height"] <= page.viewport_size["height"]


@pytest.mark.parametrize("name", LINKS)
def test_a_released_share_link(page, name):
    page.goto(LINKS[name]["link"])
    result = xomino.solve(xomino.loads(downloaded(page, "Puzzle file")))
    assert (result.status, result.objective) == (LINKS[name]["status"], LINKS[name]["objective"])


def test_a_released_browser_store(page):
    fill_store = """records => new Promise((done) => {
        const opening = indexedDB.open("xomino", 1);
        opening.onupgradeneeded = () => {
            const store = opening.result.createObjectStore("records", { keyPath: "id" });
            records.forEach((record) => store.put(record));
        };
        opening.onsuccess = () => done(opening.result.close());
    })"""
    records, shown = stored.lines_of("browser-store.jsonl"), stored.by_name("browser-meanings.jsonl")
    page.goto("/healthz")  # the page's origin, but none of its scripts, so that the store is made as it was then
    page.evaluate(fill_store, records)
    page.goto("/")
    expect(page.locator(".own")).to_have_count(len(records))

    def visit(address):
        page.goto("about:blank")
        page.goto(address)
        settled(page)

    for name in ("lights with holes and one state, and a rule", "a piece in hand, turned over, and a rule", "coins"):
        then = shown[name]
        visit(f"/#puzzle={then['id']}")
        expect(status(page)).to_contain_text(then["headline"])
        for label in then["pressed"]:
            expect(page.get_by_role("button", name=label, exact=True)).to_have_attribute("aria-pressed", "true")
        stored.assert_means(puzzle_on(page), then["meaning"])
        press(page, "Undo")
        stored.assert_means(puzzle_on(page), then["past"][-1])
    visit(f"/#file={shown['a file of two']['id']}/1")
    stored.assert_means(puzzle_on(page), shown["a file of two"]["cards"][1])
    link = stored.by_name("links.jsonl")["shape as pairs with an empty row"]
    visit(link["link"])
    stored.assert_means(puzzle_on(page), link["meaning"])
