"""An exported TOML file reads back as the same fields, and is laid out for people."""

import tomllib
from itertools import product
from pathlib import Path

import pytest

import xomino
from xomino.formats.documents import write_toml

PROBLEMS = Path(__file__).parents[2] / "problems"


@pytest.mark.parametrize("path", sorted(PROBLEMS.rglob("*.toml")), ids=lambda path: path.stem)
def test_a_bundled_problem_reads_back(path):
    fields = xomino.load(path).to_dict()
    assert tomllib.loads(write_toml(fields)) == fields


def test_any_text_reads_back_as_a_value_and_as_a_key():
    for marks in product('"\\\n\r\x1b\x7f é', repeat=3):
        text = "".join(marks)
        fields = {"name": text, "quoted": text + '\n"""', "table": {text: text}, "list": [text, {text: [text]}]}
        assert tomllib.loads(write_toml(fields)) == fields


def test_a_picture_has_a_line_for_each_row_and_a_long_list_for_each_entry():
    pieces = [{"name": name, "shape": ["###", ".#."]} for name in "ABC"]
    assert write_toml({"expect": {"count": 1}, "board": "#.\n##\n", "pieces": pieces, "size": [2, 2]}).splitlines() == [
        "expect = {count = 1}",
        'board = """',
        "#.",
        "##",
        '"""',
        "pieces = [",
        '    {name = "A", shape = ["###", ".#."]},',
        '    {name = "B", shape = ["###", ".#."]},',
        '    {name = "C", shape = ["###", ".#."]},',
        "]",
        "size = [2, 2]",
    ]
