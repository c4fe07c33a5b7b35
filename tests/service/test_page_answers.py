"""The page's answers are about what is on the screen, and long files are jobs."""

from playwright.sync_api import expect
from test_page import browser, open_text, page, press, server, status  # noqa: F401

# ruff: noqa: F811


def test_the_solution_shown_is_hinted_and_taken_apart(page):
    page.goto("/#problem=problems/tiling/soma.toml")
    press(page, "Distinct solutions")
    expect(page.get_by_text("Distinct solution 1 of 240", exact=True)).to_be_visible()
    page.get_by_label("Position").fill("230")
    expect(page.get_by_text("Distinct solution 231 of 240")).to_be_visible()
    letters = page.get_by_role("application").locator("text")
    before = letters.all_text_contents()
    press(page, "Take it apart")
    expect(status(page)).to_contain_text("comes apart")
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
