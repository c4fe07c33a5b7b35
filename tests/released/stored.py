"""Reads the fixtures of commit 255ff75, and holds a puzzle to what it meant then."""

import json
from pathlib import Path

import xomino

FOLDER = Path(__file__).with_name("255ff75")


def lines_of(name):
    return [json.loads(line) for line in (FOLDER / name).read_text("utf-8").splitlines()]


def by_name(name):
    return {line["name"]: line for line in lines_of(name)}


def assert_means(puzzle, meaning):
    """The puzzle has the status, the objective and the count that it had, and its old solution is still one."""
    result = xomino.solve(puzzle)
    now = {"kind": puzzle.kind, "status": result.status, "objective": result.objective}
    if "count" in meaning:
        now["count"] = xomino.count(puzzle).count
    figures = {name: value for name, value in meaning.items() if name != "solution"}
    assert {name: now[name] for name in figures} == figures
    if "solution" in meaning:
        checked = xomino.check(puzzle, meaning["solution"])
        assert (checked.valid, checked.objective) == (True, meaning.get("objective"))
