"""Pieces with several shapes, and counts up to rotations only, against a brute force of their own."""

import random
from collections import Counter

import pytest

import xomino
from xomino import InputError, Tiling

PICTURES = ["#", "##", "###", "##/#.", "##/##", "###/#..", "###/.#.", ".##/##.", "#.#"]
BOARDS = [(2, 3), (3, 3), (2, 4), (1, 5), (3, 4)]


def rotations(cells):
    for _ in range(4):
        yield cells
        cells = {(column, -row): color for (row, column), color in cells.items()}


def images(cells, orient):
    if orient == "fixed":
        return [cells]
    mirrored = {(row, -column): color for (row, column), color in cells.items()}
    return [*rotations(cells), *(rotations(mirrored) if orient == "free" else ())]


def at_origin(cells):
    top, left = map(min, zip(*cells, strict=True))
    return {(row - top, column - left): color for (row, column), color in cells.items()}


def cells_of(rows):
    return {(row, column): mark for row, line in enumerate(rows) for column, mark in enumerate(line) if mark != "."}


def poses_of(piece, orient):
    return frozenset(
        frozenset(at_origin(image).items()) for rows in piece["shapes"] for image in images(cells_of(rows), orient)
    )


def random_fields(rng, is_plain=False):
    height, width = rng.choice(BOARDS)
    marks = "#" if is_plain else rng.choice(["#", "#", "##rg"])

    def picture(text):
        return ["".join(rng.choice(marks) if mark == "#" else mark for mark in row) for row in text.split("/")]

    pieces = []
    for name in "ABCD"[: rng.randint(2, 4)]:
        shapes = [picture(text) for text in rng.sample(PICTURES, rng.randint(1, 3))]
        if pieces and rng.random() < 0.2:
            shapes = pieces[-1]["shapes"][::-1]
        pieces.append({"name": name, "shapes": shapes, "count": rng.choice([1, 1, 2, [0, 1], [1, 2]])})
    fields = {"board": picture("/".join(["#" * width] * height)), "pieces": pieces}
    fields["orient"] = "free" if is_plain else rng.choice(["free", "rotate", "fixed"])
    fields["colors"] = "".join(
        color for color in "rg" if color in str([fields["board"], *(p["shapes"] for p in pieces)])
    )
    return fields


def brute_force(fields, most_empty=0, may_omit=False):
    """Each solution as a set of pairs: the poses of a piece, which equal pieces share, and the cells that it covers."""
    board = cells_of(fields["board"])
    is_colored = set(board.values()) != {"#"}
    least, most = Counter(), Counter()
    for piece in fields["pieces"]:
        poses = poses_of(piece, fields["orient"])
        if not is_colored:
            poses = frozenset(frozenset((at, "#") for at, _ in pose) for pose in poses)
        low, high = piece["count"] if isinstance(piece["count"], list) else [piece["count"]] * 2
        least[poses] += 0 if may_omit else low
        most[poses] += high

    def extend(free, laid, empty):
        used = Counter(poses for poses, _ in laid)
        if not free:
            if used >= least:
                yield frozenset(laid)
            return
        first = min(free)
        if empty < most_empty:
            yield from extend(free - {first}, laid, empty + 1)
        for poses in most - used:
            for pose in poses:
                top, left = min(pose)[0]
                cells = {(row - top + first[0], column - left + first[1]): color for (row, column), color in pose}
                if all(at in free and (color == board[at] or "#" in (color, board[at])) for at, color in cells.items()):
                    yield from extend(free - cells.keys(), [*laid, (poses, frozenset(cells))], empty)

    return set(extend(frozenset(board), [], 0))


def orbits(solutions, fields, orient):
    board = {cell: cell for cell in cells_of(fields["board"])}
    maps = [image for image in map(at_origin, images(board, orient)) if image.keys() == board.keys()]
    return {
        frozenset(frozenset((poses, frozenset(map(to.get, cells))) for poses, cells in solution) for to in maps)
        for solution in solutions
    }


@pytest.mark.parametrize("seed", range(120))
def test_counts_agree_with_brute_force(seed):
    rng = random.Random(seed)
    fields = random_fields(rng)
    most_empty = rng.choice([0, 0, 1])
    tiling = Tiling(**fields, **({"goal": "pack", "max_empty": 1} if most_empty else {}))
    expected = len(brute_force(fields, most_empty))
    assert xomino.count(tiling).count == expected
    assert xomino.solve(tiling).status == ("feasible" if expected else "infeasible")


@pytest.mark.parametrize("seed", range(30))
def test_objectives_and_rules_agree_with_brute_force(seed):
    fields = random_fields(random.Random(seed))
    solutions = brute_force(fields)
    assert xomino.solve(Tiling(**fields, goal="fewest-pieces")).objective == min(map(len, solutions), default=None)

    corner = {"within": [[0, 0], [0, 1], [0, 2]], "min": 1}
    kept = [each for each in solutions if any(cells <= {(0, 0), (0, 1), (0, 2)} for _, cells in each)]
    assert xomino.count(Tiling(**fields, rules=[corner])).count == len(kept)

    if len(cells_of(fields["board"])) <= 6:
        copies = sum(piece.most for piece in Tiling(**fields).layout.pieces)
        most = max(map(len, brute_force(fields, 6, may_omit=True)))
        assert xomino.solve(Tiling(**fields, goal="most-pieces")).objective == copies - most


@pytest.mark.parametrize("seed", range(40))
def test_distinct_agrees_with_brute_force(seed):
    fields = random_fields(random.Random(seed), is_plain=True)
    tiling, solutions = Tiling(**fields), brute_force(fields)
    for options, orient in [({}, "free"), ({"rotations_only": True}, "rotate")]:
        expected = len(orbits(solutions, fields, orient))
        assert xomino.count(tiling, distinct=True, **options).distinct == expected
        if expected < 100:
            assert len(list(xomino.solutions(tiling, distinct=True, **options))) == expected
            assert xomino.count(tiling, distinct=True, by="pieces", **options).distinct == expected


def test_two_shapes_on_the_same_cells_are_one_placement():
    assert xomino.count(Tiling(size=(1, 2), pieces=[{"shapes": ["##", "#/#"]}])).count == 1


def test_a_started_picture_keeps_to_the_count():
    tiling = Tiling(started="AA#", pieces={"A": {"shapes": ["#", "##"]}, "B": "#"})
    assert tiling.layout.placed == (("A", ((0, 0), (0, 1))),)
    assert xomino.solve(tiling, hint=True).hint == {"piece": "B", "cells": [[0, 2]]}


def test_a_drawn_answer_keeps_to_the_count():
    tiling = Tiling(size=(1, 4), pieces=[{"name": "A", "shapes": ["#", "##"], "count": 3}])
    assert xomino.check(tiling, "AAAA").valid


def test_unnamed_regions_are_matched_to_the_pieces():
    tiling = Tiling(
        size=(1, 6),
        pieces={"A": {"shapes": ["#", "##"]}, "B": {"shapes": ["##", "###"]}, "C": {"shapes": ["#", "####"]}},
    )
    assert xomino.check(tiling, "pqqrrr").valid
    assert not xomino.check(tiling, "ppqqrr").valid


def test_a_shape_that_the_piece_lacks_is_a_fault():
    tiling = Tiling(size=(1, 3), pieces=[{"name": "A", "shapes": ["#", "##"]}])
    assert not xomino.check(tiling, {"placements": [{"piece": "A", "cells": [[0, 0], [0, 1], [0, 2]]}]}).valid


@pytest.mark.parametrize(
    ("piece", "words"),
    [
        ({"shapes": []}, "one picture or more"),
        ({"shapes": ["#"], "shape": "#"}, "exactly one of"),
        ({"shapes": ["##", "#."]}, "rows of one picture"),
        ({"shapes": [["##"], ["#?"]]}, r"shapes\[1\].*optional"),
        ({"shapes": [["##"], [".."]]}, r"shapes\[1\].*empty"),
        ({"shapes": [["##"], ["ab"]]}, r"shapes\[1\].*several letters"),
    ],
)
def test_bad_shapes_are_refused(piece, words):
    with pytest.raises(InputError, match=words):
        Tiling(size=(2, 2), pieces=[piece, {"shape": "##"}])


def test_a_flip_game_refuses_shapes():
    with pytest.raises(InputError, match="several `shapes`"):
        xomino.Flip(size=(2, 2), pieces=[{"shapes": ["#", "##"]}])


def test_what_needs_one_shape_to_a_piece_is_refused():
    tiling = xomino.load("problems/tiling/two-sided-pieces.toml")
    for to in ("xmpuzzle", "cut", "stl"):
        with pytest.raises(InputError, match="several `shapes`"):
            xomino.export(tiling, to)


def test_shapes_of_one_size_fill_a_large_board():
    pieces = [{"name": str(index), "shapes": ["###/#..", "###/.#.", "##/##"]} for index in range(64)]
    assert xomino.solve(Tiling(size=(16, 16), pieces=pieces)).status == "feasible"


@pytest.mark.parametrize(("size", "pieces", "distinct"), [((3, 20), "pentominoes", 4), ((3, 3, 3), "soma", 480)])
def test_published_counts_up_to_rotations(size, pieces, distinct):
    assert xomino.count(Tiling(size=size, pieces=pieces), distinct=True, rotations_only=True).distinct == distinct


def test_one_checkpoint_serves_both_counts(tmp_path):
    tiling = Tiling(size=(4, 4), pieces=[{"shape": "##", "count": "any"}])
    counts = [
        xomino.count(tiling, distinct=True, rotations_only=only, checkpoint=tmp_path / "kept").distinct
        for only in (False, True, False, True)
    ]
    fields = {"board": ["####"] * 4, "orient": "free", "pieces": [{"shapes": [["##"]], "count": 8}]}
    assert counts == [len(orbits(brute_force(fields), fields, orient)) for orient in ("free", "rotate")] * 2


def test_rotations_only_needs_distinct():
    with pytest.raises(InputError, match="goes with `distinct`"):
        xomino.count(Tiling(size=(3, 20), pieces="pentominoes"), rotations_only=True)
    with pytest.raises(InputError, match="no `distinct`"):
        Tiling(size=(3, 20), pieces="pentominoes", expect={"rotations_only": True})
