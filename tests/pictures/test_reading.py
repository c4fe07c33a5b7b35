"""The one reader of typed boards: the board comes back the same, or the message names the cause."""

import json
from contextlib import suppress
from random import Random

import pytest
from dressing import ABOVE, BELOW, LAYOUTS, WRAPPINGS

import xomino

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
def test_a_slip_in_any_cell_is_never_dropped_with_its_row(layout):
    for row in range(3):
        for slip in ("O", "l", "q", "7", "NaN"):
            cells = [list(map(str, each)) for each in BOARD]
            cells[row][row] = slip
            for above in ABOVE[:3]:
                with pytest.raises(xomino.InputError):
                    print(xomino.loads(above + LAYOUTS[layout](cells)).board)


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
        "# 0 means the light is on\n0011\n1010\n0110",
        "on: 0, off: 1\n0011\n1010\n0110",
        ">>> print(b)\n[[1 1 0 0]\n [0 1 0 1]\n [1 0 0 1]]\n>>> ",
        "> m\n     [,1] [,2] [,3] [,4]\n[1,] 1 1 0 0\n[2,] 0 1 0 1\n[3,] 1 0 0 1",
        "Bool[1 1 0 0; 0 1 0 1; 1 0 0 1]",
        "1. 1100\n2. 0101\n3. 1001",
        "> ●●○○\n> ○●○●\n> ●○○●",
        "⬜⬜⬛⬛\n⬛⬜⬛⬜\n⬜⬛⬛⬜",
    ],
)
def test_forms_that_have_one_reading(text):
    puzzle = xomino.loads(text)
    assert (puzzle.game.lights.tolist(), puzzle.warnings()) == (BOARD, [])


def test_what_xomino_prints_can_be_pasted_back():
    assert xomino.loads(str(xomino.solve(xomino.Flip(board=BOARD)))).game.lights.tolist() == BOARD


def test_a_sheet_keeps_its_empty_edges_unless_its_size_says_otherwise():
    sheet = xomino.loads(",1,1,\n,1,1,\n,,,\n")
    assert (sheet.game.lights.shape, "--size" in sheet.warnings()[0]) == ((3, 4), True)
    for size in ((3, 4), (2, 2)):
        sheet = xomino.loads(",1,1,\n,1,1,\n,,,\n", size=size)
        assert (sheet.game.lights.shape, sheet.warnings()) == (size, [])


DOMINOES = [{"set": "dominoes", "count": "any"}]


@pytest.mark.parametrize(
    ("text", "fields", "shape", "words"),
    [
        ("0,1,2\n1,2,0\n0,1,1", {"states": 3}, (3, 3), "header"),
        ("0,1,2,3\n1,1,0,0\n0,1,1,0", {}, (2, 4), "--states"),
        ("Top\n010\n110", {}, (2, 3), "title"),
        ("5x5\n010\n110", {}, (2, 3), "size"),
        ("states = 3\n010\n110", {}, (2, 3), "sets nothing"),
        ("Board: 101\n010\n111", {}, (2, 3), "not for a row"),
        ("TRUE,FALSE,TRUE\nTRUE,TRUE,FALSE\nTRUE,FLASE", {}, (2, 3), "not for a row"),
        (",1,2\n1,,1\n2,1,", {"states": 3}, (2, 2), "labels"),
        ("3 states\n101\n000", {}, (2, 3), "sets nothing"),
        ("101\n000\nPressed: 1,1", {}, (2, 3), "sets nothing"),
        ("- 0 1 0\n- 1 1 0", {}, (2, 4), "all mean off"),
        ("LLLL.\nL....", {"pieces": "pentominoes", "started": True}, (2, 5), "no free cell"),
        ("X_X\n_X_", {}, (2, 3), "hole"),
        ("#*#\n*#*", {}, (2, 3), "--symbols"),
        ("XXXO\nXXXO", {"pieces": DOMINOES}, (2, 4), "color"),
        ("DD##\n####", {"pieces": DOMINOES}, (2, 4), "`started`"),
        ("ab##\n####", {"pieces": DOMINOES}, (2, 4), "color"),
        ("####\n####\nThanks", {"pieces": DOMINOES}, (2, 4), "footer"),
        ("###\n###\n\n###\n###", {"pieces": "trominoes"}, (2, 2, 3), "layers"),
        ("###\n###", {"pieces": [{"shape": [[0, 0], [0, 1], [1, 0]]}]}, (2, 3), "`cells`"),
    ],
)
def test_a_reading_that_may_be_a_mistake_gets_a_warning(text, fields, shape, words):
    puzzle = xomino.loads(text, **fields)
    assert (puzzle.layout.cells if "pieces" in fields else puzzle.game.lights).shape == shape
    assert words in " ".join(puzzle.warnings())


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("lOl\n111\n010", r"cell \[0, 0\].*'l'"),
        ("\u0445\u0445.\nx.x\n.x.", r"cell \[0, 0\]"),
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
    assert xomino.loads(text, pieces=DOMINOES).layout.cells.shape == (3, 3)


def test_an_empty_row_of_a_sheet_is_refused_only_within_a_tiling():
    assert xomino.loads("My tray,,\n,,\n1,1,0\n1,1,1", pieces=DOMINOES).layout.cells.shape == (2, 3)
    with pytest.raises(xomino.InputError, match="could be gaps or end a layer"):
        xomino.loads("#,#,#\n,,\n#,#,#", pieces=DOMINOES)


def test_two_literals_are_two_boards(tmp_path):
    (tmp_path / "two.txt").write_text("start = [[1,0],[0,1]]\ngoal = [[1,1],[1,1]]")
    start, goal = xomino.load_all(tmp_path / "two.txt")
    assert (start.game.lights.tolist(), "sets nothing" in goal.warnings()[0]) == ([[1, 0], [0, 1]], True)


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


def test_verbose_says_what_was_dropped_and_how_each_symbol_was_read(run):
    notes = run("solve", "-", "--verbose", stdin="Level 3\n. x\nx _\n").err
    assert "dropped line 1, 'Level 3'" in notes
    assert "read . as off, _ as a hole, x as on" in notes
