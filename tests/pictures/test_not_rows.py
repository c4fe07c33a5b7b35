"""What stands beside a pasted board: prompts, settings, totals and titles. None may change the puzzle unnoticed."""

from io import StringIO

import numpy as np
import pandas as pd
import pytest

import xomino

ROWS = "010\n111\n011"
BOARD = [[0, 1, 0], [1, 1, 1], [0, 1, 1]]


def refusal_of(text, **fields):
    with pytest.raises(xomino.InputError) as refusal:
        xomino.loads(text, **fields)
    return refusal.value


@pytest.mark.parametrize("mark", [">", ">>>", "//"])
@pytest.mark.parametrize("rows", [ROWS, "xx.\nxxx\n.x."])
def test_a_row_after_a_prompt_or_a_comment_mark_is_not_dropped(mark, rows):
    assert "remove the extra text" in str(refusal_of(f"{mark} {rows}"))


@pytest.mark.parametrize(
    "text", ["a,b,Total\n0,1,1\n1,0,1", ",p,q,Sum\n0,0,1,1\n1,1,0,1", ",p,q\nup,0,1\ndown,1,0\nTotal,1,1"]
)
def test_totals_are_no_lights(text):
    assert "may label no cells" in str(refusal_of(text))


@pytest.mark.parametrize(("text", "cure"), [(",0,1\n0,1,0\n1,1,1", "index_col=0"), ("a,Total\n1,1", "drop it")])
def test_a_data_frame_has_only_columns_of_cells(text, cure):
    with pytest.raises(xomino.InputError, match=cure):
        xomino.Flip(board=pd.read_csv(StringIO(text)))


@pytest.mark.parametrize(
    ("line", "field", "value"),
    [
        ("Wrap around", "wrap", True),
        ("Edges wrap around", "wrap", True),
        ("Torus", "wrap", True),
        ("hex grid", "grid", "square"),
        ("Diagonals toggle too", "rule", "king"),
        ("I need all of them lit", "goal", "on"),
        ("Zeros are the lit ones", "symbols", "10"),
        ("states: 3", "states", 3),
        ("mod 3", "states", 3),
    ],
)
def test_a_setting_is_refused_until_its_flag_is_given(line, field, value):
    for text in (f"{line}\n{ROWS}", f"{ROWS}\n\n{line}"):
        assert f"--{field}" in str(refusal_of(text))
        assert f"--{field}" in str(refusal_of(text, objective="buttons"))
        assert xomino.loads(text, **{field: value}).reading.size == (3, 3)


def test_a_setting_in_a_comment_is_refused_too():
    assert "--wrap" in str(refusal_of("010 # wraps around\n111\n011"))


def test_a_tuple_of_index_arrays_is_not_taken_for_positions():
    mask = np.array([[0, 1, 0], [0, 0, 0], [0, 0, 1]], bool)
    with pytest.raises(xomino.InputError, match="argwhere") as refusal:
        xomino.Flip(size=(3, 3), locked=np.nonzero(mask))
    assert refusal.value.choices[-1].changes == {"locked": [[0, 1], [2, 2]]}


@pytest.mark.parametrize(("start", "goal"), [("Initial", "Final"), ("From:", "To:"), ("Start", "Desired state")])
def test_a_start_and_an_end_are_one_problem(start, goal):
    game = xomino.loads(f"{start}\n10\n01\n\n{goal}\n11\n01").game
    assert (game.lights.tolist(), game.goal.tolist()) == ([[1, 0], [0, 1]], [[1, 1], [0, 1]])


@pytest.mark.parametrize(("first", "second"), [("Start", "What I want"), ("Semifinal", "Final")])
def test_a_board_that_may_be_a_goal_is_refused(first, second):
    assert "title it Goal" in str(refusal_of(f"{first}\n10\n01\n\n{second}\n11\n01"))


def test_wide_spaces_in_a_tiling_may_be_gaps():
    assert "could be a gap" in str(refusal_of("X   X", pieces="dominoes"))
    with pytest.raises(xomino.InputError) as refusal:
        xomino.Tiling(board="X   X\n\nX   X", pieces="dominoes")
    assert refusal.value.choices[0].changes == {"board": [[["X", "X"]], [["X", "X"]]]}


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("['1', '1']", 1, "one row or one column"),
        ("0l0\n111\n011", 1, "correct it.*--skip-lines"),
        ("0 1 0\n1 11 1\n0 1 1", 2, "touch"),
        ("#.#\n...\n##.\n---\nSent from my phone", 4, "--skip-lines 4"),
        ('kind = "tiling"\nboard=###', 2, "picture needs double quotes"),
    ],
)
def test_a_refusal_has_the_line_and_the_cure(text, line, words):
    with pytest.raises(xomino.InputError, match=words) as refusal:
        xomino.loads(text)
    assert refusal.value.line == line


def test_two_unknown_symbols_have_two_choices():
    text = "OXO\nXXX\nOXX"
    boards = [xomino.loads(text, **choice.changes).game.lights for choice in refusal_of(text).choices[:2]]
    assert [boards[0].tolist(), (1 - boards[1]).tolist()] == [BOARD, BOARD]


def test_a_cell_that_is_no_number_has_its_position():
    with pytest.raises(xomino.InputError) as refusal:
        xomino.Flip(board=np.array([[1, 0], [np.nan, 1]]))
    assert refusal.value.position == [1, 0]


@pytest.mark.parametrize(
    ("text", "board"),
    [
        ("Unnamed: 0,0,1\n0,1,0\n1,1,1", [[1, 0], [1, 1]]),
        ("  a b c\n3 0 1 0\n2 1 1 1\n1 0 1 1", BOARD),
        (r"A = \begin{pmatrix} 0 & 1 \\ 1 & 1 \end{pmatrix}", [[0, 1], [1, 1]]),
        ("1\t010\n2\t111\n3\t011", BOARD),
        ("- 010\n- 111\n- 011", BOARD),
        ('"1"\n"0"\n"1"', [[1], [0], [1]]),
        (f"Level 1-1\n{ROWS}", BOARD),
        (f">>> df\n{ROWS}", BOARD),
    ],
)
def test_what_is_plainly_no_cell_is_left_out(text, board):
    assert xomino.loads(text).game.lights.tolist() == board


def test_the_changes_of_a_choice_are_keywords_of_loads():
    text = 'kind = "tiling"\nsize = [2, 2]\npieces = [{ shape = "#X", count = 2 }]'
    (choice,) = refusal_of(text).choices
    assert list(choice.changes) == ["pieces.0.shape"]
    assert xomino.count(xomino.loads(text, **choice.changes)).count == 2


def test_pictures_in_place_of_the_names_of_sets_have_their_cure():
    with pytest.raises(xomino.InputError, match="shape ="):
        xomino.Tiling(size=(2, 3), pieces=["###", "###"])


@pytest.mark.parametrize(
    "text", ["1 0\n###\n#.#\n\n###\n#.#\n###\n", "1,0\n0,1\n\n#.#\n.#.\n", "1 0\n0 1\n\n###\n###\n"]
)
def test_rows_in_other_symbols_are_not_dropped_as_punctuation(text):
    with pytest.raises(xomino.InputError, match=r"line [0-9]"):
        xomino.loads(text)
