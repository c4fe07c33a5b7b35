"""The manual names every field of a problem, every flag, and every field of a result, on the page where it belongs."""

import dataclasses
import re
from typing import get_args

import pytest
import typer
from conftest import ROOT

import xomino
from xomino.cli.commands import app
from xomino.core.errors import Code
from xomino.formats.schema import problem_schema

# For each page, the definitions of the JSON Schema whose fields it holds.
DEFINITIONS = {
    "kinds/flip.md": ["Flip", "Pressed", "PressLimit"],
    "kinds/tiling.md": ["Tiling", "Piece", "Placed", "RuleFields"],
    "kinds/edge-matching.md": ["EdgeMatching"],
    "kinds/cover.md": ["Cover", "Item", "Drawing"],
    "kinds/formula.md": ["Formula", "Soft"],
    "kinds/code.md": ["Code"],
    "kinds/coins.md": ["Coins", "CoinStrategy"],
    "reference/files.md": ["Expect"],
}
SHARED_FIELDS = {"kind", "name", "description", "expect", "vary", "$schema"}


def names_in(page):
    """The words that the page has between backticks, outside its examples."""
    prose = re.sub(r"^```.*?^```$", "", (ROOT / "docs" / page).read_text("utf-8"), flags=re.DOTALL | re.MULTILINE)
    return {word for span in re.findall(r"`([^`]+)`", prose) for word in re.findall(r"[\w$-]+", span)}


def test_every_field_of_a_problem():
    definitions = problem_schema()["$defs"]
    assert set(definitions) == {name for names in DEFINITIONS.values() for name in names}
    assert SHARED_FIELDS - names_in("reference/files.md") == set()
    for page, names in DEFINITIONS.items():
        fields = {field for name in names for field in definitions[name]["properties"]}
        assert fields - SHARED_FIELDS - names_in(page) == set(), page


@pytest.mark.parametrize("command", typer.main.get_command(app).commands.values(), ids=lambda command: command.name)
def test_every_flag(command):
    flags = {flag for parameter in command.params for flag in parameter.opts if flag.startswith("-")}
    page = "reference/service.md" if command.name == "serve" else "reference/commands.md"
    assert command.name in names_in("reference/commands.md")
    assert flags - names_in(page) == set()


def test_every_field_of_a_result():
    analysis = xomino.analyze(xomino.Flip(size=[2, 3]), worst_case=True, inverse=True, chase=True, lightest=True)
    fields = {field.name for field in dataclasses.fields(xomino.Result)} | set(analysis.to_dict()) | set(get_args(Code))
    assert fields - names_in("reference/results.md") == set()
