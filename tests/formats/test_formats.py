import gzip
import json
import random
import shutil
import subprocess
from collections import Counter
from contextlib import suppress

import jsonschema
import numpy as np
import pytest

import xomino
from xomino.core import caps
from xomino.formats import FORMATS, read_text
from xomino.formats.schema import problem_schema

BOARD = [[0, 1, 0], [1, 1, 0]]
TYPED = [
    "010\n110",
    "\ufeff  0 1 0  \r\n  1 1 0\r\n\r\n",
    "010\r\r\n110\r\r\n",
    ".*.\r**.",
    "- # -\n# # -",
    "0,1,0,,\n1,1,0,,\n,,,,\n",
    ",,,\n,0,1,0\n,1,1,0",
    "sep=;\n0;1;0\n1;1;0",
    "0\t1\t0\n1\t1\t0",
    "0.0,1.0,0.0\n1.0,1.0,0.0",
    '"0","1","0"\n"1","1","0"',
    "FALSE,TRUE,FALSE\nTRUE,TRUE,FALSE",
    "0.000000000000000000e+00 1.000000000000000000e+00 0E+00\n1e+00 1e+00 0e+00",
    "\uff10\uff11\uff10\n110",
    "off on off\non on off",
    "Level 3\n010\n110",
    "# from the newspaper\n\n0 1 0\n1 1 0",
    "My board,,\n0,1,0\n1,1,0",
    "A,B,C\n0,1,0\n1,1,0",
    ",0,1,2\n0,0,1,0\n1,1,1,0",
    "| A | B | C |\n|---|---|---|\n| 0 | 1 | 0 |\n| 1 | 1 | 0 |",
    "|   |   |   |\n|:-:|:-:|:-:|\n| 0 | 1 | 0 |\n| 1 | 1 | 0 |",
    "| 0 | 1 | 0 |\n|---|---|---|\n| 1 | 1 | 0 |",
    "|   | a | b | c |\n|---|---|---|---|\n| 1 | 0 | 1 | 0 |\n| 2 | 1 | 1 | 0 |",
    "```\n010\n110\n```",
    "+---+---+---+\n| 0 | 1 | 0 |\n+---+---+---+\n| 1 | 1 | 0 |\n+---+---+---+",
    "┌───┐\n│010│\n│110│\n└───┘",
    "[0][1][0]\n[1][1][0]",
    "[0, 1, 0]\n[1, 1, 0]",
    "[[0,1,0],[1,1,0]]",
    "board = [\n  [0, 1, 0],\n  [1, 1, 0],\n]",
    "array([[0, 1, 0],\n       [1, 1, 0]], dtype=uint8)",
    "[[0. 1. 0.]\n [1. 1. 0.]]",
    "[[False  True False]\n [ True  True False]]",
    "['010', '110']",
    "{{0, 1, 0}, {1, 1, 0}}",
    "[0 1 0; 1 1 0]",
    "\\begin{pmatrix} 0 & 1 & 0 \\\\ 1 & 1 & 0 \\end{pmatrix}",
    "0\xa01\xa00\n1\xa01\xa00",
]
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
BURRTOOLS = """<?xml version="1.0"?><puzzle version="2"><gridType type="0"/>
<colors><color red="0" green="0" blue="0"/><color red="9" green="9" blue="9"/></colors>
<shapes><voxel x="2" y="1" z="1" type="0" name="domino">#1#2</voxel>
<voxel x="3" y="2" z="1" type="0">#1#2+1#2#1_</voxel>
<voxel x="1" y="1" z="1" type="0">#</voxel></shapes><problems>
<problem name="demo" state="0"><shapes><shape id="0" count="2"/></shapes><result id="1"/>
<bitmap><pair piece="0" result="0"/><pair piece="1" result="1"/></bitmap></problem>
<problem state="0"><shapes><shape id="0" count="2"/></shapes><result id="1"/><bitmap/></problem>
<problem state="0" maxHoles="0"><shapes><shape id="2" min="1" max="9"/></shapes><result id="1"/></problem>
</problems><comment>caf\xe9</comment></puzzle>"""
MACHINES = "[#.#] (0,1) (2) (1,2) {4,6,3}\n[.#] (0) (0,1) {5,2}\n"
PRESENTS = "0:\n##.\n.#.\n.##\n\n1:\n###\n#..\n#..\n\n7x4: 2 1\n3x3: 0 2\n"
DLX = "| two s, at most one t\n2|s 0:1|t p q | x\ns p x:A\ns q x:A\nt x:A\nt x:B"


@pytest.mark.parametrize("text", TYPED)
def test_boards_as_people_type_them(text):
    assert xomino.loads(text).game.lights.tolist() == BOARD


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_encodings(tmp_path, encoding):
    (tmp_path / "board.TXT").write_bytes("Café level\r\n010\r\n110\r\n".encode(encoding))
    puzzle = xomino.load(tmp_path / "board.TXT")
    assert (puzzle.name, puzzle.game.lights.tolist()) == ("Café level", BOARD)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("OXO\nXXO", {"symbols": "OX"}),
        ("⬛\ufe0f🟨⬛\ufe0f\n🟨🟨⬛", {"symbols": "⬛\ufe0f🟨"}),
        ("121\n221", {"symbols": "12"}),
        ("dark lit dark\nlit lit dark", {"symbols": "dark,lit"}),
        ("010\n\n110", {"size": (2, 3)}),
        ("010110", {"size": (2, 3)}),
    ],
)
def test_what_a_flag_settles(text, fields):
    assert xomino.loads(text, **fields).game.lights.tolist() == BOARD


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("OXO\nXXO", "--symbols"),
        ("OOOXO\nXXXXX", "--symbols"),
        ("⬜🟨\n🟨🟨", "--symbols"),
        ("121\n221", "--states"),
        ("01O\n110", r"line 1, column 3"),
        ("TRUE,FLASE,TRUE\nTRUE,TRUE,TRUE", "FLASE"),
        ("0,1,2\n0,1,0", "--states"),
        ("0,,1\n1,1,0", "empty"),
        ("NaN,1,0\n1,1,0", "NaN"),
        ("#DIV/0!,1\n1,1", "DIV"),
        ("infinity 1 0\n1 1 0", "infinity"),
        ("about 0,1,0\n1,1,0", "about"),
        ("0,1,0\n,,\n1,1,0\n0,0,1", "--size 3x"),
        ("0,1\n1,1\n1,1\n,\n1,0\n0,0", "--size 5x"),
        ("010\n11", "ragged"),
        ("01 0\n11 0", "all or none"),
        ("xx|x.", "bars"),
        ("010\n\n110", "--size"),
        ("|0|1|\n|-|-|\n|1|1|", "'-' and '0'"),
        ("[[0,1],[1,1]", "brackets"),
        ("  \n", "empty"),
        (MACHINES, "aoc-counters"),
        ('{"kind": "flip", "size": [2, 2], "size": [3, 3]}', "twice"),
        ('{"kind": "flip",\n "size": [2 2]}', "line 2, column 13"),
        ('{"kind": "flip", "board": ' + "[" * 40 + "]" * 40 + "}", "nested"),
        ('{"kind": "flip", "states": ' + "9" * 5000 + "}", "digits"),
        ('kind = "flip"\n' + "a." * 50_000 + "a = 1", "nested"),
        ('kind = "flip"\nsize = [2, 2\n', "bad TOML"),
        ('kind = "flop"', "did you mean 'flip'"),
        ("3x3:d074191345d1644c170,cd0", "needs 21"),
        ("2x1r#1", "no random shapes"),
        ("9999x9999c#1", "limit"),
        ('<?xml version="1.0"?><!DOCTYPE a [<!ENTITY b "c">]><puzzle version="2">&b;</puzzle>', "entities"),
        (BURRTOOLS.replace('gridType type="0"', 'gridType type="5"'), "unknown type"),
        (BURRTOOLS.replace(">#1#2<", ">#1<"), "shape 0: it has 1 cells"),
    ],
)
def test_refusals(text, words):
    with pytest.raises(xomino.InputError, match=f"<text>.*{words}"):
        xomino.loads(text)


def test_a_row_is_never_taken_for_a_header():
    assert xomino.loads("1.0,0.0\n0.0,1.0").game.lights.tolist() == [[1, 0], [0, 1]]


def test_a_pasted_board_to_tile():
    for text in ("Board\n###\n###", "A,B,C\nx,x,x\nx,x,x\n,,", "My board\n\n#1\n***\n***"):
        assert xomino.loads(text, pieces="trominoes").layout.cells.shape == (2, 3)
    with pytest.raises(xomino.InputError, match="gaps or end a layer"):
        xomino.loads("x,x\n,,\nx,x", pieces="trominoes")


def test_several_problems_and_their_sources(tmp_path):
    files = {
        "a.txt": "first\n11\n11\n\nsecond\n10\n01\n",
        "b.json": json.dumps([{"kind": "flip", "size": [1, 1]}] * 2),
        "c.jsonl": '{"kind": "flip", "size": [1, 1]}\n\n{"kind": "coins", "board": "HT"}\n',
        "d.txt": "3x3c#1\n4x4r#abc\n",
        "README.txt": "not a problem",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    sources = [each.source.removeprefix(f"{tmp_path}/") for each in xomino.load_all(tmp_path)]
    assert sources == ["a.txt:2", "a.txt:6", "b.json[0]", "b.json[1]", "c.jsonl:1", "c.jsonl:3", "d.txt:1", "d.txt:2"]
    with pytest.raises(xomino.InputError, match="load_all"):
        xomino.load(tmp_path / "a.txt")


def test_limits_on_bytes(tmp_path):
    (tmp_path / "bomb.xmpuzzle").write_bytes(gzip.compress(b" " * (caps.DOCUMENT_BYTES + 1), 1))
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(caps.DOCUMENT_BYTES + 1)
    (tmp_path / "huge.txt").write_text('kind = "flip"' + " " * caps.DOCUMENT_BYTES)
    for name in ("bomb.xmpuzzle", "huge.json", "huge.txt"):
        with pytest.raises(xomino.InputError, match="too large"):
            xomino.load(tmp_path / name)


def test_game_ids():
    """These are what Tatham's own program prints for the seeds."""
    assert xomino.export(xomino.load("3x3c#1"), "tatham") == "3x3:d074191345d1644c17058,798\n"
    assert xomino.export(xomino.load("3x3r#1"), "tatham") == "3x3:d074191263c3246c0f098,b00\n"
    assert xomino.solve(xomino.load("7x3r#1")).solution.presses.shape == (3, 7)


@pytest.mark.skipif(not shutil.which("sgt-flip", path="/usr/games"), reason="Debian's sgt-puzzles is not installed")
@pytest.mark.parametrize("seed", ["5x5c#12345", "4x4r#abc", "1x1#a:b", "9x2r#7", "2x2r#0", "12r#long seed", "3x7r#é"])
def test_seeds_give_tathams_own_games(seed):
    theirs = subprocess.run(
        ["/usr/games/sgt-flip", "--generate", "1", seed], capture_output=True, text=True, timeout=60, check=True
    ).stdout
    assert xomino.export(xomino.load(seed), "tatham") == theirs


def test_merlin():
    result = xomino.solve(xomino.loads("~ * ~\n* * *\n* * ~\n26\n"), hint=True)
    assert (result.hint, result.solution) == ({"press": [0, 2]}, None)
    assert "Hint: press key 3" in str(result)


def test_advent_of_code():
    def answers(text, format):
        return [(result.status, result.objective) for result in map(xomino.solve, read_text(text, "input", format))]

    assert answers(MACHINES, "aoc-lights") == [("optimal", 2), ("optimal", 2)]
    assert answers(MACHINES, "aoc-counters") == [("optimal", 7), ("optimal", 5)]
    assert answers(PRESENTS, None) == [("feasible", None), ("infeasible", None)]


def test_dlx_both_ways():
    puzzle = xomino.loads(DLX)
    assert xomino.count(puzzle).count == xomino.count(xomino.loads(xomino.export(puzzle, "dlx"), "dlx")).count == 2
    assert xomino.count(xomino.loads("// note\nlong_name b |x\nlong_name x:red\nb x:red\nb x:blue", "dlx")).count == 1
    assert xomino.count(xomino.loads("3\n1 0 1\n0 1 0\n1 1 1", "matrix")).count == 2
    with pytest.raises(xomino.InputError, match="line 3: unknown item 'stray'"):
        xomino.loads("a b\n\na stray", "dlx")


def test_burrtools(tmp_path):
    (tmp_path / "a.xmpuzzle").write_bytes(gzip.compress(BURRTOOLS.encode("latin-1")))
    puzzles = xomino.load_all(tmp_path / "a.xmpuzzle")
    assert [xomino.count(each).count for each in puzzles] == [2, 0, 1]
    assert "taken apart is not checked" in str(xomino.solve(puzzles[0]))


@pytest.mark.parametrize(
    "shape",
    [
        "LLL\nL",
        "###\n#..",
        "# # #\n#",
        "  # # #\n  # . .",
        "1,1,1\n1,,",
        [[1, 1, 1], [1, 0, 0]],
        [["#"] * 3, ["#"]],
        np.array([[1, 1, 1], [1, 0, 0]], bool),
        "x|x|x\nx|.|.",
    ],
)
def test_pieces_as_people_draw_them(shape):
    (piece,) = xomino.Tiling(size=(4, 4), pieces=[{"shape": shape}]).layout.pieces
    assert piece.cells == ((0, 0), (0, 1), (0, 2), (1, 0))


@pytest.mark.parametrize(
    "board",
    [
        "##\n#.\n\n#.\n..",
        [["##", "#."], ["#.", ".."]],
        ["##\n#.", "#.\n.."],
        [[[1, 1], [1, 0]], [[1, 0], [0, 0]]],
        "[[[1 1]\n[1 0]]\n\n[[1 0]\n[0 0]]]",
    ],
)
def test_layers(board):
    assert xomino.Tiling(board=board, pieces="soma").layout.cells.tolist() == [[[1, 1], [1, 0]], [[1, 0], [0, 0]]]


def test_problems_fit_the_schema_and_survive_both_writers():
    validator = jsonschema.Draft202012Validator(problem_schema())
    odd = xomino.Flip(
        name='a "b" \\ \x7f é', description='two\n"""lines"', board=np.eye(2, dtype=int), expect={"count": 2**70}
    )
    for puzzle in [*xomino.load_all("problems"), odd]:
        validator.validate(puzzle.to_dict())
        assert all(xomino.loads(xomino.export(puzzle, format), format) == puzzle for format in ("toml", "json"))
    assert not validator.is_valid({"kind": "flip", "bord": "1"})


def fuzz(rounds, seed):
    """Mutated files must give a puzzle that solves, or an `InputError`. Counts each outcome."""
    dice, outcomes = random.Random(seed), Counter()
    problems = [each for each in xomino.load_all("problems") if len(xomino.export(each, "json")) < 700]
    seeds = [(text, "grid") for text in TYPED] + [
        (xomino.export(each, format), format) for each in problems for format in ("toml", "json")
    ]
    seeds += [
        (BURRTOOLS, "burrtools"),
        (MACHINES, "aoc-lights"),
        (MACHINES, "aoc-counters"),
        (PRESENTS, "aoc-presents"),
        (DLX, "dlx"),
    ] * 8
    seeds += [("3x3:d074191345d1644c17058,cd0\n4x3r#1", "tatham"), ("~ * ~\n* * *\n* * ~\n26", "merlin")] * 5
    scraps = [
        *"0123456789 \n\t,;|:#.?_-x[]{}()\"'\\=<>&+*²٣é",
        "",
        "",
        "null",
        "true",
        "[]",
        "{}",
        "1e9",
        "-1",
        "9" * 25,
        '"any"',
        "\n\n",
        "\ud800",
    ]
    for _ in range(rounds):
        text, format = dice.choice(seeds)
        for _ in range(dice.choice([1, 1, 2, 4])):
            start = dice.randrange(len(text) + 1)
            patch = (
                dice.choice(scraps)
                if dice.random() < 0.8
                else text[(cut := dice.randrange(len(text) + 1)) : cut + dice.randrange(12)]
            )
            text = text[:start] + patch + text[start + dice.choice([0, 1, 1, 3, 9]) :]
        try:
            for loaded in read_text(text, "fuzz", dice.choice([format, format, None, dice.choice(list(FORMATS))])):
                outcomes[type(loaded).__name__] += 1
                with suppress(xomino.InputError):
                    if not isinstance(loaded, xomino.InputError):
                        str(xomino.solve(loaded, "native", time_limit=0.02))
        except Exception as error:
            raise AssertionError(f"{text!r} as {format}") from error
    return outcomes


def test_fuzzing():
    assert {"InputError", "Flip", "Tiling", "Cover", "Coins"} <= set(fuzz(3000, 0))
