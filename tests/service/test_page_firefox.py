"""A short tour of the page in Firefox, which Marionette drives."""

import json
import os
import shutil
import sys

import pytest
from conftest import ROOT
from serving import Server, eventually

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
if not FIREFOX and not os.environ.get("XOMINO_NEEDS_BROWSER"):
    pytest.skip("the page is NOT tested in Firefox: there is no firefox-esr on PATH", allow_module_level=True)
if sys.version_info >= (3, 13):
    pytest.skip("Marionette's client does not run on this Python", allow_module_level=True)
LINKS = json.loads((ROOT / "tests/released/links.json").read_text("utf-8"))
CONTROL, TAB, ENTER, RIGHT = "\ue009", "\ue004", "\ue007", "\ue014"  # WebDriver's codes for the keys


class Tab:
    def __init__(self, driver, url):
        self.driver = driver
        self.url = url

    def visit(self, address):
        self.driver.navigate(f"{self.url}/#{address}")

    def find(self, path):
        return eventually(lambda: self.driver.find_elements("xpath", path), 30)[0]

    def press(self, name):
        self.find(f"//button[normalize-space()='{name}']").click()

    def wait_for(self, words):
        self.find(f"//main/*[@aria-busy='false'][contains(., '{words}')]")

    def drag(self, first, last):
        """With the mouse in one jump, from one cell to another, in reading order."""
        script = """return [...document.querySelectorAll(".surface polygon")]
            .map((cell) => cell.getBoundingClientRect())
            .map((box) => [Math.round(box.y + box.height / 2), Math.round(box.x + box.width / 2)])"""
        cells = [(x, y) for y, x in sorted(self.driver.execute_script(script))]
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(*cells[first]).pointer_down().pointer_move(*cells[last], duration=0).pointer_up().perform()


@pytest.fixture
def tab(tmp_path):
    from marionette_driver.marionette import Marionette

    (tmp_path / "data").mkdir()
    with Server(tmp_path / "data") as server:
        # With port 0 Firefox picks a free one.
        driver = Marionette(bin=FIREFOX, port=0, headless=True, workspace=str(tmp_path), gecko_log=str(tmp_path))
        try:
            driver.start_session()
            driver.set_window_rect(width=1280, height=900)
            yield Tab(driver, server.url)
        finally:
            driver.cleanup()


def test_drawing_playing_keeping_and_sharing(tab):
    """One test, since Firefox takes longer to start than all this does."""
    tab.visit("blank")
    tab.wait_for("Your lights")
    tab.drag(0, 4)
    tab.press("Solve")
    tab.wait_for("No solution")

    tab.visit("open")
    tab.find("//textarea").send_keys("110\n100\n000")
    tab.press("Open")
    tab.wait_for("Read as 3×3")
    rows = tab.find("//label[span='Rows']/input")
    rows.send_keys(CONTROL, "a")
    rows.send_keys("1", ENTER)
    rows.send_keys(CONTROL, "z")
    rows.send_keys(TAB)
    tab.press("Solve")
    tab.wait_for("1 press, proved best")
    tab.drag(0, 0)
    tab.wait_for("You solved it in 1 press")
    tab.find("//*[@role='application']").send_keys(RIGHT, " ")
    tab.wait_for("2 presses so far")
    tab.driver.refresh()
    tab.wait_for("2 presses so far")

    tab.press("Copy link")
    link = eventually(lambda: tab.find("//input[@aria-label='The link']").get_property("value"))

    released = next(each for each in LINKS.values() if each["status"] == "optimal")
    tab.visit(released["link"].partition("#")[2])
    tab.find("//main[not(@inert)][not(contains(., '2 presses so far'))]")
    tab.press("Solve")
    tab.wait_for("proved best")

    tab.visit(link.partition("#")[2])
    tab.wait_for("2 presses so far")
