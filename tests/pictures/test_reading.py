"""The one reader of typed boards: the board comes back the same, or the message names the cause."""

import bz2
import gzip
import json
import lzma
from contextlib import suppress
from io import StringIO
from random import Random

import numpy as np
import pandas as pd
import pytest
from dressing import ABOVE, BELOW, CELL_DAMAGE, LAYOUTS, LINE_DAMAGE, WRAPPINGS

import xomino
from xomino.formats import grid
from xomino.geometry import Square
from xomino.pictures.hints import Hints
from xomino.pictures.pasted import find_boards
from xomino.pieces.legends import legend_of
from xomino.service import work
from xomino.service.messages import ReadRequest

BOARD = [[1, 1, 0, 0], [0, 1, 0, 1], [1, 0, 0, 1]]
SPACED = "1 1 0 0\n0 1 0 1\n1 0 0 1\n"
KINDS = {
    "flip": (["01", ".#", ".*", "·●", "⬛🟨", "~x"], {}, lambda puzzle: puzzle.game.lights),
    "tiling": (["01", ".#", "·●", "_X"], {"pieces": "monominoes"}, lambda puzzle: puzzle.layout.cells),
    "coins": (["TH"], {}, lambda puzzle: puzzle.heads),
    "cover": (
        ["01"],
        {"format": "matrix"},
        lambda puzzle: [
            [(item, "") in option for item in range(len(puzzle.table.names))] for option in puzzle.table.options
        ],
    ),
}


def cells_read(kind, text):
    _, fields, cells_of = KINDS[kind]
    return [list(map(int, row)) for row in cells_of(xomino.loads(text, **fields))]


def dressed(random, kind, layout):
    height, width, symbols = random.randint(2, 7), random.randint(2, 7), random.choice(KINDS[kind][0])
    board = [[random.randint(0, 1) for _ in range(width)] for _ in range(height)]
    board[0][0], board[-1][-1] = 1, 0
    text = (
        random.choice(ABOVE)
        + LAYOUTS[layout]([[symbols[cell] for cell in row] for row in board])
        + random.choice(BELOW)
    )
    return board, random.choice(WRAPPINGS)(text)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", KINDS)
def test_a_dressed_board_comes_back(kind, layout):
    random = Random(kind + layout)
    for _ in range(40):
        board, text = dressed(random, kind, layout)
        assert cells_read(kind, text) == board, text


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", ["flip", "coins", "cover"])
def test_a_damaged_board_is_read_as_it_was_meant_or_refused(kind, layout, tmp_path):
    random, refused = Random(kind + layout), 0
    for _ in range(60):
        height, width, symbols = random.randint(3, 6), random.randint(3, 6), random.choice(KINDS[kind][0])
        board = [[random.randint(0, 1) for _ in range(width)] for _ in range(height)]
        board[0][0], board[-1][-1] = 1, 0
        rows = [[symbols[cell] for cell in row] for row in board]
        if random.random() < 0.6:
            random.choice(CELL_DAMAGE)(random, rows)
            lines = LAYOUTS[layout](rows).split("\n")
        else:
            lines = LAYOUTS[layout](rows).split("\n")
            index = random.randrange(len(lines))
            lines[index] = random.choice(LINE_DAMAGE)(lines[index])
        text = random.choice(ABOVE) + "\n".join(lines) + random.choice(BELOW)
        (tmp_path / "typed.txt").write_text(text, "utf-8")
        try:
            puzzles = xomino.load_all(tmp_path / "typed.txt", **KINDS[kind][1])
        except xomino.InputError:
            refused += 1
        else:
            assert [[list(map(int, row)) for row in KINDS[kind][2](each)] for each in puzzles] == [board], text
    assert refused > 20


def test_mangled_text_gives_a_board_or_a_message():
    random, read = Random(0), 0
    for _ in range(1500):
        kind = random.choice(list(KINDS))
        text = list(dressed(random, kind, random.choice(list(LAYOUTS)))[1])
        for _ in range(random.randint(1, 4)):
            place = random.randrange(len(text))
            text[place : place + random.randint(0, 2)] = random.choice([*"\n\t ,;|[]{}()\"'=:/\\1aO", "\n\n"])
        with suppress(xomino.InputError):
            read += bool(xomino.loads("".join(text), **KINDS[kind][1]))
    assert 100 < read < 1400


@pytest.mark.parametrize(
    "text",
    [
        f"3 4\n{SPACED}",
        f"4x3\n{SPACED}",
        f"Level 3\n-----\n{SPACED}",
        f"{SPACED}1 = on, 0 = off",
        "0 = on, 1 = off\n0011\n1010\n0110",
        "X X O O\nO X O X\nX O O X\n\nO is off, X is on",
        "3 1 1 0 0\n2 0 1 0 1\n1 1 0 0 1\n  a b c d",
        "  ABCD\n1 1100\n2 0101\n3 1001",
        "| | | | |\n|-|-|-|-|\n| 1 | 1 | 0 | 0 |\n| 0 | 1 | 0 | 1 |\n| 1 | 0 | 0 | 1 |",
        "A =\n\n     1     1     0     0\n     0     1     0     1\n     1     0     0     1\n",
        str([[f"np.int64({cell})" for cell in row] for row in BOARD]).replace("'", ""),
        "Out[3]: \narray([[1., 1., 0., 0.],\n       [0., 1., 0., 1.],\n       [1., 0., 0., 1.]])",
        "int[][] grid = {\n  {1, 1, 0, 0}, // top row\n  {0, 1, 0, 1},\n  {1, 0, 0, 1},\n};",
        "1 1\t0 0\n0 1 0 1\n1 0 0 1",
        "1 1 0 0; 0 1 0 1; 1 0 0 1",
        "1.0 1.0 0.0 0.0\n0.0 1.0 0.0 1.0\n1.0 0.0 0.0 1.0",
        "x,x,,\n,x,,x\nx,,,x",
        ",A,B,C,D\n1,x,x,,\n2,,x,,x\n3,x,,,x",
        "[x][x][ ][ ]\n[ ][x][ ][x]\n[x][ ][ ][x]",
        "[x] [x] [ ] [ ]\n[ ] [x] [ ] [x]\n[x] [ ] [ ] [x]",
        "1100 # top row\n0101\n1001 // the last",
        "1100  1 = on\n0101  0 = off\n1001",
        "0,0,1,1,,0 = on\n1,0,1,0,,1 = off\n0,1,1,0,,",
        f"# 1 means the light is on\n{SPACED}",
        "#12\n1100\n0101\n1001",
        "Level,3\n1,1,0,0\n0,1,0,1\n1,0,0,1",
        "Level,1,,\n1,1,0,0\n0,1,0,1\n1,0,0,1",
        '"1100"\n"0101"\n"1001"',
        "1,00;1,00;0,00;0,00\n0,00;1,00;0,00;1,00\n1,00;0,00;0,00;1,00",
        "3x4\n1100\n\n0101\n1001",
        "1  1 0 0\n0 1 0 1\n1 0 0 1",
        "a,1,1,0,0\nb,0,1,0,1\nc,1,0,0,1",
        "on: 0, off: 1\n0011\n1010\n0110",
        ">>> print(b)\n[[1 1 0 0]\n [0 1 0 1]\n [1 0 0 1]]\n>>> ",
        "> m\n     [,1] [,2] [,3] [,4]\n[1,] 1 1 0 0\n[2,] 0 1 0 1\n[3,] 1 0 0 1",
        "Bool[1 1 0 0; 0 1 0 1; 1 0 0 1]",
        "Row 1: on on off off\nRow 2: off on off on\nRow 3: on off off on",
        "1. 1100\n2. 0101\n3. 1001",
        "> ●●○○\n> ○●○●\n> ●○○●",
        "⬜⬜⬛⬛\n⬛⬜⬛⬜\n⬜⬛⬛⬜",
    ],
)
def test_forms_that_have_one_reading(text):
    puzzle = xomino.loads(text)
    assert (puzzle.game.lights.tolist(), puzzle.warnings()) == (BOARD, [])


@pytest.mark.parametrize("text", ["row;c1;c2\n1;0;1", "  A B\n1 0 1"])
def test_a_small_table_of_one_row_loses_its_labels(text):
    assert xomino.loads(text).game.lights.tolist() == [[0, 1]]


def test_bare_rectangles_are_read_as_the_parsers_would_read_them():
    def outcome(text, **fields):
        try:
            return [(label, *pasted) for label, pasted in grid.read(text, fields)]
        except xomino.InputError as error:
            return str(error)

    random = Random(0)
    for _ in range(600):
        symbols, width = random.choice(["01", ".#", "-x", "01_", "1.", "01x", "1#", "HT", "012"]), random.randint(1, 5)
        rows = [
            "".join(random.choices(symbols, k=width)) * (random.random() < 0.8) for _ in range(random.randint(2, 8))
        ]
        fields = random.choice([{}, {}, {"states": 12}, {"blank_line": "layers"}, {"size": [4, width]}])
        assert outcome("\n".join(rows), **fields) == outcome("\n".join(rows) + " ", **fields), rows


def test_a_long_line_that_is_nearly_a_border_is_refused():
    with pytest.raises(xomino.InputError, match="line 1"):
        xomino.loads("─" * 300_000 + "1\n01\n10")


def test_what_xomino_prints_can_be_pasted_back():
    assert xomino.loads(str(xomino.solve(xomino.Flip(board=BOARD)))).game.lights.tolist() == BOARD


DOMINOES = [{"set": "dominoes", "count": "any"}]


def shapes_read(tmp_path, text, **fields):
    (tmp_path / "typed.txt").write_text(text, "utf-8")
    return [puzzle.reading.size for puzzle in xomino.load_all(tmp_path / "typed.txt", **fields)]


@pytest.mark.parametrize(
    ("text", "fields", "flag", "shapes"),
    [
        (",1,1,\n,1,1,\n,,,\n", {}, "--size", [[(3, 4)], [(2, 2)]]),
        ("0,1,2\n1,2,0\n0,1,1", {"states": 3}, "--labels", [[(3, 3)], [(2, 3)]]),
        (",1,2\n1,,1\n2,1,", {"states": 3}, "--labels", [[(3, 3)], [(2, 2)]]),
        ("0,1,0,1\n1,2,0,0\n2,0,1,1", {"states": 3}, "--labels", [[(3, 4)], [(3, 3)]]),
        ("0110\n1100\n\n0010\n1001", {}, "--blank-line", [[(2, 4), (2, 4)], [(4, 4)]]),
        ("x,,x\n,x,\n\n,x,x\nx,,", {}, "--blank-line", [[(2, 3), (2, 3)]]),
        ("X_X\n_X_", {}, "--symbols", [[(2, 3)], [(2, 3)]]),
        ("###\n###\n\n###\n###", {"pieces": "trominoes"}, "--blank-line", [[(2, 2, 3)], [(2, 3), (2, 3)]]),
        ("5x5\n010\n110", {}, "--skip-lines 1", [[(2, 3)]]),
        ("states = 3\n010\n110", {}, "--skip-lines 1", [[(2, 3)]]),
        ("mod 3\n010\n110", {}, "--skip-lines 1", [[(2, 3)]]),
        ("Rule,king\n0,1,0\n1,1,0", {}, "--skip-lines 1", [[(2, 3)]]),
        ("101\n000\nPressed: 1,1", {}, "--skip-lines 3", [[(2, 3)]]),
        ("0 = light, 1 = dark\n101\n000", {}, "--skip-lines 1", [[(2, 3)]]),
        ("0 means on\n101\n000", {}, "--symbols", [[(2, 3)]]),
        ("0 = on, 1 = off\n101\n000", {"symbols": "01"}, "--skip-lines 1", [[(2, 3)]]),
        ("Board: 101\n010\n111", {}, "--skip-lines 1", [[(2, 3)]]),
        ("010\nlook here\n111", {}, "--skip-lines 2", [[(2, 3)]]),
    ],
)
def test_two_readings_are_refused_with_a_way_to_say_each(tmp_path, text, fields, flag, shapes):
    with pytest.raises(xomino.InputError, match=flag) as refusal:
        shapes_read(tmp_path, text, **fields)
    assert refusal.value.code == "ambiguous"
    assert [shapes_read(tmp_path, text, **fields | choice.changes) for choice in refusal.value.choices] == shapes


@pytest.mark.parametrize(
    ("fields", "words", "literal"),
    [
        ({"board": ["X  ", " X ", "  X"]}, "indent", [[1], [1], [1]]),
        ({"board": "1 0\n 1 1"}, "--grid hex", [[1, 0], [1, 1]]),
        ({"board": "X X   X\nX   X X"}, "blank cell", [[1, 1, 1], [1, 1, 1]]),
        ({"board": "0 1   1 1\n1 1   1 0"}, "side by side", [[0, 1, 1, 1], [1, 1, 1, 0]]),
        ({"board": "#*./*#."}, "'#' and '\\*' would all mean on", [[1, 1, 0], [1, 1, 0]]),
        ({"board": "-1-/111"}, "or a hole", [[0, 1, 0], [1, 1, 1]]),
        ({"board": " 1\n111", "grid": "triangle"}, "falls apart", [[0, 1, 0], [1, 1, 1]]),
        ({"board": "1\n\n11\n11", "grid": "spheres"}, "base", [[[1, 0, 0], [0, 0, 0]], [[1, 1, 0], [1, 1, 0]]]),
        ({"board": "10x10", "pieces": DOMINOES}, r"size = \[10, 10\]", [[1, 0, 1, 1, 0]]),
        ({"board": "X##/###", "pieces": DOMINOES}, "'#' and 'X'", [[1, 1, 1], [1, 1, 1]]),
        ({"board": "##\n  #.", "pieces": DOMINOES}, "first line", [[1, 1, 0, 0], [0, 0, 1, 0]]),
    ],
)
def test_a_field_with_two_readings_is_refused_and_its_first_choice_is_literal(fields, words, literal):
    kind = xomino.Tiling if "pieces" in fields else xomino.Flip
    with pytest.raises(xomino.InputError, match=words) as refusal:
        kind(**fields)
    assert (refusal.value.code, refusal.value.field) == ("ambiguous", "board")
    puzzle = kind(**fields | refusal.value.choices[0].changes)
    assert (puzzle.layout.cells if "pieces" in fields else puzzle.game.lights).tolist() == literal


def test_a_field_has_no_titles():
    with pytest.raises(xomino.InputError, match="'T'") as refusal:
        xomino.Flip(board="Top\n010\n110")
    assert (refusal.value.code, refusal.value.position) == ("unknown-symbol", [0, 0])


def test_arrays_keep_their_masks_and_data_frames_their_cells():
    masked = xomino.Flip(board=np.ma.array([[1, 0], [1, 1]], mask=[[0, 1], [0, 0]]))
    assert masked.game.holes.tolist() == [[False, True], [False, False]]
    assert xomino.loads(xomino.export(masked, "toml")).game.holes.tolist() == masked.game.holes.tolist()
    assert xomino.Flip(board=pd.DataFrame(BOARD, columns=list("abcd"))).game.lights.tolist() == BOARD
    with pytest.raises(xomino.InputError, match="header=None"):
        xomino.Flip(board=pd.read_csv(StringIO(SPACED), sep=" "))


def test_the_reading_says_what_was_dropped_and_what_each_symbol_means(run):
    text = "Level 3\n. x\nx _\nX = on\n"
    dropped = [{"line": 1, "text": "Level 3"}, {"line": 4, "text": "X = on"}]
    reading = {"size": [2, 2], "symbols": {".": "off", "_": "a hole", "x": "on"}, "dropped": dropped}
    assert xomino.solve(xomino.loads(text)).to_dict()["reading"] == reading
    shown = run("solve", "-", "--skip-lines", "1", "--labels", "none", stdin=text).out
    assert "Read as 2×2; . is off, _ is a hole, x is on; dropped line 1 (Level 3), line 4 (X = on)" in shown


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("0 1 1 0\n" + SPACED, "top"),
        ("0 1 1 0 0\n0 0 1 0 1\n1 1 0 0 1", "left"),
        ("- x y z w\nq 1 1 0 0\nq 0 1 0 1\nq 1 0 0 1", "both"),
    ],
)
def test_labels_are_where_the_user_says(text, labels):
    assert xomino.loads(f"My level\n{text}", labels=labels).game.lights.tolist() == BOARD


def test_the_service_takes_the_reading_options_and_gives_errors_as_data():
    text = "mod 3\n010\n111"
    (entry,) = work.read(ReadRequest(text=text, skip_lines=[1]), None)
    assert entry["reading"]["dropped"] == [{"line": 1, "text": "mod 3"}]
    with pytest.raises(xomino.InputError) as refusal:
        work.read(ReadRequest(text=text), None)
    choice = {"words": "the line is no part of the puzzle", "changes": {"skip_lines": [1]}}
    assert refusal.value.to_dict().items() >= {"code": "ambiguous", "line": 1}.items()
    assert refusal.value.to_dict()["choices"] == [choice]


def test_a_reading_option_that_can_have_no_effect_is_refused():
    for options in ({"labels": "top"}, {"blank_line": "boards"}, {"skip_lines": [9]}):
        with pytest.raises(xomino.InputError) as refusal:
            xomino.loads('kind = "flip"\nsize = [2, 2]', **options)
        assert refusal.value.code == "no-effect"
    assert xomino.loads('From the forum:\nkind = "flip"\nsize = [2, 2]', skip_lines=[1]).size == (2, 2)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lOl\n111\n010", "line 1.*'l'"),
        ("\u0445\u0445.\nx.x\n.x.", "line 1"),
        ("+++\n---\n---", "line 1.*'\\+'"),
        (". . . .\n. . . .\n@ @ @ @", "line 3.*'@'"),
        ("234\n110\n010", "line 1.*out of range"),
        ("0,1,2,3\n1,1,0,0\n0,1,1,0", "--labels top"),
        ("TRUE,FALSE,TRUE\nTRUE,TRUE,FALSE\nTRUE,FLASE", "line 3.*FLASE"),
        ("lit dark lit\n1 1 1\n0 1 0", "line 1.*'lit'"),
        ("1 = on, 0 = off\n010\n110\n\n0 = on, 1 = off\n101\n001", "line 5.*key"),
        ("Dear all,\nhere is the puzzle that I promised.", "no format that Xomino knows"),
        ("0 1 1\n1 0 1\n0 1", "ragged"),
        ("1 0\n1 1 1\n0 0 1", "ragged"),
        ("Title\nBWB\nWWB", "--symbols"),
        ("010\n110\n\nBWB\nWWB", "--symbols"),
        ("[[1 0 ... 0 1]\n [0 0 ... 1 1]]", "leaves cells out"),
        ('Kind = "flip"\nboard = "10"', "is 'Kind' meant"),
        ('rule = "merlin"\nboard = """\n~ ~ *\n~ * *\n* * *\n"""', "no `kind`"),
        ("kind = \u201cflip\u201d\nsize = [2, 2]", "line 1.*curly"),
        ('kind =\xa0"flip"', "no-break"),
        ("kind = flip", "quotes"),
        ('kind = "flip"\nwrap = True', "lower case"),
        ('kind = "flip"\nsize = [2, 2]\nsize = [3, 3]\n', "line 3.*'size' is given twice"),
        ('{"kind": "flip",\n "size": [2, 2],\n}', "trailing comma"),
        ('{"kind": "flip", "size": [2, 2,]}', "trailing comma"),
        ("{\u201ckind\u201d: \u201cflip\u201d}", "curly"),
        ("{'kind': 'flip'}", "double quotes"),
        ('{kind: "flip"}', "name needs"),
        ('{"kind": "tiling", "pieces": [{"name": "A"}],\n"name": "B",\n"name": "C"}', "line 3.*'name' is given twice"),
        ("kind: flip\nsize: [2, 2]", "YAML, which is not read"),
        ('{"kind": "flip", "lights": [1, 0, 1], "buttons": [[1, 1, 0]]}', "indices"),
    ],
)
def test_the_message_names_the_cause(tmp_path, text, words):
    (tmp_path / "typed.txt").write_text(text, "utf-8")
    with pytest.raises(xomino.InputError, match=words):
        xomino.load_all(tmp_path / "typed.txt")


@pytest.mark.parametrize("row", ["|{}|{}|{}|\n", "[{}][{}][{}]\n", "+-+-+-+\n|{}|{}|{}|\n", "{},{},{}\n"])
def test_a_row_of_blank_cells_is_a_row(row):
    text = "".join(row.format(*cells) for cells in (" xx", "   ", "x  "))
    assert xomino.loads(text).game.lights.tolist() == [[0, 1, 1], [0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize(
    "text", ["###\n###\n#AB", "Aab\nabA\nbbb", "rgb\ngbr\n###", "a b c\nb c a\nc a b", ",r,g\nr,r,r\ng,g,g"]
)
def test_rows_of_colors_are_no_titles_or_labels(text):
    assert find_boards(text, legend_of(Square, None), Hints(has_colors=True))[0].size == (3, 3)


@pytest.mark.parametrize("title", ["# box", "No. 1"])
def test_a_short_title_is_no_row_of_colors_where_the_pieces_have_none(title):
    assert xomino.loads(f"{title}\n11111\n11111", pieces="tetrominoes").reading.dropped == {1: title}


def test_an_empty_row_of_a_sheet_is_refused_only_within_a_tiling():
    assert xomino.loads("My tray,,\n,,\n1,1,0\n1,1,1", pieces=DOMINOES).layout.cells.shape == (2, 3)
    with pytest.raises(xomino.InputError, match="could be gaps or end a layer"):
        xomino.loads("#,#,#\n,,\n#,#,#", pieces=DOMINOES)


@pytest.mark.parametrize("text", ["start = [[1,0],[0,1]]\ngoal = [[1,1],[0,1]]", "Start\n10\n01\n\nGoal\n11\n01"])
def test_a_board_under_the_title_goal_is_the_goal(text):
    game = xomino.loads(text).game
    assert (game.lights.tolist(), game.goal.tolist()) == ([[1, 0], [0, 1]], [[1, 1], [0, 1]])
    with pytest.raises(xomino.InputError, match="no --goal"):
        xomino.loads(text, goal="on")


@pytest.mark.parametrize("packing", [gzip, lzma, bz2])
def test_a_packed_file_is_read_whole_and_by_its_own_suffix(tmp_path, packing):
    suffix = {gzip: "gz", lzma: "xz", bz2: "bz2"}[packing]
    (tmp_path / f"a.wcnf.{suffix}").write_bytes(packing.compress(b"1 1 0\n") + packing.compress(b"2 -1 0\n"))
    (tmp_path / f"b.jsonl.{suffix}").write_bytes(packing.compress(b'{"kind": "flip", "size": [2, 2]}\n'))
    assert [xomino.solve(puzzle).objective for puzzle in xomino.load_all(tmp_path)] == [1, 4]
    (tmp_path / "cut.cnf").write_bytes(packing.compress(b"p cnf 1 1\n1 0\n")[:-6])
    with pytest.raises(xomino.InputError, match="cut short"):
        xomino.load(tmp_path / "cut.cnf")


def test_a_byte_that_is_not_utf_8_never_passes_for_a_symbol(tmp_path):
    assert saved_by_windows(tmp_path, "a.csv", "Café\n0,1\n1,1").reading.size == (2, 2)
    with pytest.raises(xomino.InputError, match=r"line 2.*not in UTF-8"):
        saved_by_windows(tmp_path, "a.toml", 'kind = "flip"\nname = "Café"\nsize = [2, 2]')


def saved_by_windows(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode("cp1252"))
    return xomino.load(tmp_path / name)


def test_a_drawing_of_the_board_is_not_judged_as_presses():
    with pytest.raises(xomino.InputError, match="drawing of the board"):
        xomino.check(xomino.Flip(board="111/010"), " ● [●] ●\n ·  ●  ·")


def test_symbols():
    assert xomino.loads("2 2 1\n3 4 1", symbols="1234").game.states == 4
    tiling = xomino.Tiling(board="XXO\nXXX", symbols="OX", pieces=[{"shape": "XO\nXX"}, {"shape": "##"}])
    assert (xomino.count(tiling).count, tiling.warnings()) == (2, [])


def test_a_started_board():
    pieces = {"A": ["##", "#."], "X": ["##", "#."], "C": ["##"]}
    for fields in (
        {"started": ["XX##", "X###"]},
        {"board": ["XX##", "X###"], "started": True},
        {"size": (2, 4), "started": "XX..\nX..."},
    ):
        tiling = xomino.Tiling(pieces=pieces, **fields)
        assert tiling.layout.placed == (("X", ((0, 0), (0, 1), (1, 0))),)
        assert xomino.count(xomino.loads(xomino.export(tiling, "toml"))).count == 2
    for started, words in (("XXX#\n####", "marked X.*do not fit"), ("QQ##\n####", "'Q'")):
        with pytest.raises(xomino.InputError, match=words):
            xomino.Tiling(pieces=pieces, started=started)


def test_tathams_links_and_save_files():
    game = xomino.load("3x3c#1")
    assert xomino.load("https://example.org/puzzles/js/flip.html#3x3c%231") == game
    records = [("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"), ("GAME", "Flip"), ("PARAMS", "3x3c")]
    records += [
        ("DESC", xomino.export(game, "tatham").strip()[4:]),
        ("STATEPOS", "2"),
        ("MOVE", "M2,0"),
        ("MOVE", "M1,1"),
    ]
    saved = xomino.loads("".join(f"{key:8}:{len(value)}:{value}\n" for key, value in records))
    assert saved == game.model_copy(update={"pressed": [[0, 2]]})


def test_other_formats_as_people_save_them():
    assert xomino.loads(f"```json\n{json.dumps({'kind': 'flip', 'board': BOARD})}\n```\n").game.lights.tolist() == BOARD
    assert xomino.count(xomino.loads("# my cover\na b\na\nb\na b\n", "dlx")).count == 2
    assert xomino.count(xomino.loads("#1 #2\n#1\n#2\n#1 #2\n", "dlx")).count == 2
    assert xomino.loads("0: ###\n   #..\n\n4x2: 2\n").layout.pieces[0].cells == ((0, 0), (0, 1), (0, 2), (1, 0))
