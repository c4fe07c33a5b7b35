"""Comments and costs in Knuth's text for exact covers."""

import pytest

import xomino


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("# my cover\na b\na\n# a b\nb\n", 1),
        ("// my cover\na b | not used\n| a b\na\nb\n", 1),
        ("#1 a\n#1\na\n#1 a\n", 2),
        ("a #\n# a\na\n#\n", 2),
    ],
)
def test_names_and_comments(text, count):
    assert xomino.count(xomino.loads(text, "dlx")).count == count


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a b // the two items\na\nb\n", 1),
        ("a b # the two items\na\nb\n", 1),
        ("a b % the two items\na\nb\n", 1),
        ("#1 a b\na b\na\nb\n", 1),
        ("# a b\na b\na\nb\n", 1),
        ("#1 a b\na b\n#1 typo\n", 3),
        ("a b\na // first\nb\n", 2),
        ("a b\na | first\nb\n", 2),
        ("a b\n#a b\na\nb\n", 2),
    ],
)
def test_what_may_be_a_comment_is_refused(text, line):
    with pytest.raises(xomino.InputError, match=f"line {line}: .*comment"):
        xomino.loads(text, "dlx")


def test_costs_as_in_dlx5():
    assert xomino.loads("a b\na |2 |3\nb\na b |7\n", "dlx").costs == (5, 0, 7)


def test_names_that_look_like_comments_are_not_written():
    cover = xomino.Cover(primary=["#", "a"], secondary=["%"], options=[["#"], ["a"], ["#", "a"]])
    assert xomino.count(xomino.loads(xomino.export(cover, "dlx"), "dlx")).count == 2
