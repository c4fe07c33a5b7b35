"""Polysticks, against a brute force that knows a stick as a pair of points."""

import random
from collections import Counter
from itertools import combinations, product

import pytest

import xomino
from xomino import InputError, Tiling
from xomino.pieces import sets

WINDOW = ["+-+-+", "| | |", "+-+-+", "| | |", "+-+-+"]
MOTIONS = list(product((False, True), (1, -1), (1, -1)))


def ends(cell):
    row, column = cell
    return {(row - 1, column), (row + 1, column)} if row % 2 else {(row, column - 1), (row, column + 1)}


def moved(cells, motion):
    swaps, down, right = motion
    return [(c * down, r * right) if swaps else (r * down, c * right) for r, c in cells]


def placements(piece, board):
    shifts = list(product(range(-12, 20, 2), repeat=2))
    images = (frozenset((r + y, c + x) for r, c in moved(piece, each)) for each in MOTIONS for y, x in shifts)
    return {image for image in images if image <= board}


def passed(cells):
    """The points that lie halfway between two sticks."""
    pairs = ((a, b, point) for a, b in combinations(cells, 2) for point in ends(a) & ends(b))
    return {point for a, b, point in pairs if a[0] % 2 == b[0] % 2}


def tilings(board, options, left, points=frozenset()):
    if not board:
        yield frozenset()
        return
    first = min(board)
    for name, cells in options:
        if left[name] and first in cells and cells <= board and not passed(cells) & points:
            for rest in tilings(board - cells, options, left - Counter([name]), points | passed(cells)):
                yield rest | {cells}


def sticks_of(rows, columns):
    return frozenset((r, c) for r in range(2 * rows + 1) for c in range(2 * columns + 1) if (r + c) % 2)


def least_image(tiling, board):
    images = []
    for motion in MOTIONS:
        top, left = (min(axis) // 2 * 2 for axis in zip(*moved(board, motion), strict=True))
        image = sorted(sorted((r - top, c - left) for r, c in moved(cells, motion)) for cells in tiling)
        if {cell for cells in image for cell in cells} == board:
            images.append(image)
    return str(min(images))


@pytest.mark.parametrize("seed", range(16))
def test_counts_agree_with_brute_force(seed):
    rng = random.Random(seed)
    size = rng.choice([(2, 2), (2, 3), (1, 4)])
    blocked = rng.sample(sorted(sticks_of(*size)), rng.choice([0, 0, 1, 2]))
    board = sticks_of(*size) - set(blocked)
    shapes = [cells for name in ("disticks", "tristicks", "tetrasticks") for cells in sets.pieces_of(name).values()]
    chosen = rng.sample(shapes[:7], 4) + rng.sample(shapes[7:], 2)
    most = Counter({index: rng.choice([1, 1, 1, 3] if seed % 2 else [1]) for index in range(len(chosen))})
    pieces = [{"cells": cells, "count": [0, most[index]]} for index, cells in enumerate(chosen)]
    options = [(index, cells) for index, piece in enumerate(chosen) for cells in placements(piece, board)]
    expected = list(tilings(board, options, most))
    puzzle = Tiling(grid="sticks", size=size, blocked=blocked, pieces=pieces)
    result = xomino.count(puzzle, "native", distinct=True, workers=1)
    assert (result.count, result.distinct) == (len(expected), len({least_image(each, board) for each in expected}))
    assert {frozenset(frozenset(it.cells) for it in each.placements) for each in xomino.solutions(puzzle)} == set(
        expected
    )


@pytest.mark.parametrize("shapes", ["HJLNYUW", "HJNUWLF", "HNYUWLV", "HJLNYFP"])
def test_a_piece_that_must_be_used_loses_no_solution(shapes):
    """H, J, L, N and Y have an odd number of upright sticks, and so an even number of them is used."""

    def count(names, copies):
        return xomino.count(
            Tiling(size=(3, 3), pieces=[{"set": "tetrasticks", "pick": "".join(names), "count": copies}])
        ).count

    assert count(shapes, [0, 1]) == sum(count(six, 1) for six in combinations(shapes, 6)) > 0


def test_the_sets_have_their_published_sizes():
    names = "disticks", "tristicks", "tetrasticks", "one-sided-tetrasticks", "pentasticks"
    assert [len(sets.pieces_of(name)) for name in names] == [2, 5, 16, 25, 55]


@pytest.mark.parametrize("backend", ["native", "cpsat"])
def test_pieces_do_not_cross(backend):
    assert xomino.count(Tiling(size=(2, 2), pieces=[{"set": "disticks", "count": "any"}]), backend).count == 18
    straight = Tiling(grid="sticks", board=WINDOW, pieces=[{"shape": "+-+-+", "count": "any"}])
    assert xomino.solve(straight, backend).status == "infeasible"


def test_pieces_do_not_cross_over_a_seam():
    """On 2×2 squares that wrap, a straight piece of two is a whole ring, and the rings would cross."""
    fields = {"size": (2, 2), "wrap": True, "goal": "most-cells", "pieces": "disticks:IIII"}
    assert xomino.solve(Tiling(**fields)).objective == 4
    assert "cross" in xomino.check(Tiling(**fields), ["+A+A", "B", "+-+-", "B"]).reason


def test_typed_answers_are_replayed():
    puzzle = Tiling(size=(2, 2), pieces=[{"set": "disticks", "count": "any"}])
    assert xomino.check(puzzle, "+A+B+\nA C B\n+C+D+\nE D F\n+E+F+")
    assert "cross at [2, 2]" in xomino.check(puzzle, "+A+B+\nA C B\n+D+D+\nE C F\n+E+F+").reason
    assert "left empty" in xomino.check(puzzle, "+A+B+\nA C B\n+C+D+\n| D F\n+-+F+").reason


def test_pieces_that_are_down_count_for_crossings():
    pieces = [{"set": "disticks", "count": "any"}]
    started = Tiling(pieces=pieces, started=["+-+-+", "| | |", "+I+I+", "| | |", "+-+-+"])
    across = frozenset({(2, 1), (2, 3)})
    solutions = xomino.solutions(Tiling(size=(2, 2), pieces=pieces))
    expected = sum(any(frozenset(it.cells) == across for it in each.placements) for each in solutions)
    assert xomino.count(started).count == expected > 0


@pytest.mark.parametrize(
    "board",
    [
        "\n    " + "\r\n    ".join(WINDOW) + "\n    ",
        "/".join(WINDOW),
        ["┌─┬─┐", "│ │ │", "├─┼─┤", "│ │ │", "└─┴─┘"],
        [row.replace("+", " ") for row in WINDOW],
        list(map(list, WINDOW)),
    ],
)
def test_a_board_is_read_however_it_is_typed(board):
    cells = Tiling(board=board, pieces="disticks").layout.cells
    assert set(zip(*cells.nonzero(), strict=True)) == sticks_of(2, 2)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"board": ["+-+", "|x|", "+-+"]}, r"\[1, 1\].*inside of a square"),
        ({"board": ["+--+"]}, r"\[0, 2\].*a point"),
        ({"board": ["+|+"]}, r"\[0, 1\].*a level stick"),
        ({"board": ["+-+", "% |"]}, r"\[1, 0\].*'%'"),
        ({"size": (2, 2, 2)}, "rows, columns"),
        ({"size": (2, 2), "checkered": True}, "cannot alternate"),
        ({"size": (2, 2), "blocked": [[1, 1]]}, "no cell"),
        ({"size": (2, 2), "rules": ["fault-free"]}, "boards of squares"),
        ({"size": (2, 2), "rules": [{"apart": ["I"], "corners": True}]}, "touch already"),
        ({"size": (2, 2), "rules": [{"meets": [[0, 0]]}]}, "no cell"),
        ({"size": (2, 2), "grid": "sticks", "pieces": [{"cells": [[0, 0]]}]}, "not the place"),
    ],
)
def test_bad_input_is_refused(fields, words):
    with pytest.raises(InputError, match=words):
        Tiling(**{"pieces": "disticks"} | fields)


def test_the_border_is_the_outline():
    pieces = [{"set": "disticks", "count": "any"}]
    [inner, _] = Tiling(size=(2, 2), pieces=pieces, rules=[{"meets": "border"}]).layout.rules
    assert inner.region == sticks_of(2, 2) - {(1, 2), (2, 1), (2, 3), (3, 2)}


def test_a_generated_board_has_a_solution():
    for puzzle in xomino.generate("tiling", count=25, seed=1, grid="sticks", size=(3, 3), piece_size=4):
        assert xomino.solve(puzzle).status == "feasible"
