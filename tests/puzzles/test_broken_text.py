"""Half of a surrogate pair, which JSON can escape but no UTF-8 file can hold."""

import json

import pytest

import xomino

HALF = "\ud83d"


def test_a_name_and_a_description_are_mended():
    puzzle = xomino.loads(json.dumps({"kind": "flip", "size": [2, 2], "name": f"a{HALF}", "description": HALF + "😀"}))
    again = xomino.loads(xomino.export(puzzle, "toml").encode().decode())
    assert (again.name, again.description) == ("a\ufffd", "\ufffd😀")


@pytest.mark.parametrize(
    ("field", "problem"),
    [
        ("expect", {"kind": "flip", "size": [2, 2], "expect": {"source": HALF}}),
        ("nodes", {"kind": "flip", "lights": [1, 1], "edges": [[0, 1]], "nodes": ["a", HALF]}),
        ("pieces", {"kind": "tiling", "size": [1, 2], "pieces": {HALF: "##"}}),
        ("pieces", {"kind": "tiling", "size": [1, 2], "pieces": [{"name": HALF, "shape": "##"}]}),
        ("labels", {"kind": "tiling", "labels": [["a", HALF]], "pieces": "dominoes"}),
        ("options", {"kind": "cover", "primary": ["a"], "secondary": ["x"], "options": [["a", f"x:{HALF}"]]}),
    ],
)
def test_any_other_field_is_refused(field, problem):
    with pytest.raises(xomino.InputError, match=rf"{field}: .*U\+D83D"):
        xomino.loads(json.dumps(problem))
