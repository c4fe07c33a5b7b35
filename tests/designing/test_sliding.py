"""Taking apart, against a brute force that tries every set of pieces in every direction."""

from itertools import combinations, product
from operator import add
from random import Random

import pytest
from PIL import Image, ImageSequence

import xomino
from xomino import InputError, Tiling

AXES = [(1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 0, 0), (0, -1, 0), (0, 0, -1)]
SHELL = [(z, r, c) for z in range(3) for r in range(3) for c in range(3) if (z, r, c) != (1, 1, 1)]
SEALED = {"size": (3, 3, 3), "pieces": [{"name": "cage", "cells": SHELL}, {"name": "cube", "shape": "#"}]}
# The peg slides along the channel, and only there comes out through the hole.
CHANNEL = {
    "board": ["#####", "#??##", "#?###"],
    "pieces": [{"name": "box", "shape": ["#####", "#...#", "#.###"]}, {"name": "peg", "shape": "#"}],
    "orient": "fixed",
}


def shifted(piece, by):
    return frozenset(tuple(map(add, cell, by)) for cell in piece)


def brute_level(pieces):
    """None if they never all come free."""
    if len(pieces) < 2:
        return 0
    axes = len(min(pieces[0]))
    steps = [step[-axes:] for step in AXES if any(step[-axes:])]
    states, seen = [(tuple(pieces), 1)], {tuple(pieces)}
    for state, level in states:
        others = range(1, len(state))
        for movers in (each for size in others for each in combinations(others, size)):
            still = [piece for index, piece in enumerate(state) if index not in movers]
            for step in steps:
                now = state
                for _ in range(24):
                    now = tuple(shifted(piece, step) if index in movers else piece for index, piece in enumerate(now))
                    if any(now[index] & piece for index in movers for piece in still):
                        break
                    if now not in seen:
                        seen.add(now)
                        states.append((now, level + 1))
                else:
                    sides = brute_level(still), brute_level([state[index] for index in movers])
                    return None if None in sides else level
    return None


def interlocked(seed):
    """A cage with gaps in its walls, and pieces that grow at random inside it. Every second one is flat."""
    random, size = Random(seed), (1, 7, 7) if seed % 2 else (4, 4, 5)
    free, axes = set(product(*map(range, size))), [axis for axis in range(3) if size[axis] > 1]
    walls = [cell for cell in sorted(free) if any(cell[axis] in (0, size[axis] - 1) for axis in axes)]
    cage = {cell for cell in walls if random.random() < 0.7}
    pieces = [{cell} for cell in random.sample(sorted(free - set(walls)), 2)]
    free -= cage.union(*pieces)
    for _ in range(random.randint(4, 14)):
        piece = random.choice(pieces)
        if near := sorted(free & {tuple(map(add, cell, step)) for cell in piece for step in AXES}):
            piece.add(cell := random.choice(near))
            free.remove(cell)
    return [frozenset(cell[-len(axes) :] for cell in piece) for piece in (cage, *pieces)], size[-len(axes) :]


def as_placed(pieces, size):
    listed = [{"name": str(index), "cells": sorted(piece)} for index, piece in enumerate(pieces)]
    placed = [{"piece": each["name"], "cells": each["cells"]} for each in listed]
    return Tiling(size=size, goal="pack", pieces=listed, placed=placed)


def test_levels_are_those_of_brute_force():
    levels = []
    for pieces, size in map(interlocked, range(300)):
        result = xomino.solve(puzzle := as_placed(pieces, size), disassemble=True)
        assert result.level == brute_level(pieces)
        assert (result.status == "infeasible") == (result.level is None)
        assert result.level is None or xomino.check(puzzle, result)
        levels.append(result.level)
    assert {None, 1, 2} <= set(levels)


def test_one_assembly_does_not_mislead_about_the_next():
    """The peg is sealed in the left cell, whether or not the loose pieces outside the box have gone first."""
    box = ["#######", "#.#...#", "###.###"]
    pieces = [{"name": "box", "shape": box}, {"name": "peg", "shape": "#"}, {"name": "bar", "shape": "##"}]
    puzzle = Tiling(size=(4, 7), goal="pack", orient="fixed", pieces=pieces)
    expected = []
    for top, peg, bar in product((0, 1), product(range(4), range(7)), product(range(4), range(6))):
        walls = {(top + row, column) for row, column in product(range(3), range(7)) if box[row][column] == "#"}
        assembly = [frozenset(walls), frozenset([peg]), frozenset([bar, (bar[0], bar[1] + 1)])]
        if len(frozenset().union(*assembly)) == len(walls) + 3:
            expected.append(brute_level(assembly))
    result = xomino.count(puzzle, disassemble=True)
    assert (result.distinct, result.separable) == (len(expected), len(expected) - expected.count(None))
    assert 0 < result.separable < result.distinct


@pytest.mark.parametrize("is_sealed", [False, True])
def test_more_pieces_than_a_word_has_bits(is_sealed):
    """Pegs fill a tube that is also too long for the packed offsets. With a lid on it, none can move."""
    length = 140
    tube = {(row, column) for row in (0, 2) for column in range(length + 2)} | {(1, 0)}
    pegs = [{(1, column), (1, column + 1)} for column in range(1, length, 2)]
    if is_sealed:
        tube.add((1, length + 1))
    result = xomino.solve(as_placed([*pegs, tube], (3, length + 2)), disassemble=True)
    assert result.level == (None if is_sealed else 1)


@pytest.mark.parametrize("backend", ["auto", "cpsat", "pysat"])
def test_a_sealed_cube_does_not_come_out_unless_it_may_stay(backend):
    result = xomino.solve(Tiling(**SEALED), backend, disassemble=True)
    assert (result.status, result.solution) == ("infeasible", None)
    assert "none comes apart" in result.reason
    counted = xomino.count(Tiling(**SEALED), backend, disassemble=True)
    assert (counted.count, counted.distinct, counted.separable) == (1, 1, 0)
    grouped = Tiling(size=(3, 3, 3), pieces=[piece | {"group": "a"} for piece in SEALED["pieces"]])
    assert xomino.solve(grouped, backend, disassemble=True).moves == []


def test_the_best_assembly_is_the_best_that_comes_apart():
    halves = [[cell for cell in SHELL if (cell[0] == 0) == is_lid] for is_lid in (True, False)]
    pieces = [
        {"cells": cells, "count": [0, 1], "cost": cost} for cells, cost in zip([SHELL, *halves], (1, 2, 3), strict=True)
    ]
    puzzle = Tiling(size=(3, 3, 3), goal="cheapest", pieces=[*pieces, {"shape": "#"}])
    assert xomino.solve(puzzle).objective == 2
    result = xomino.solve(puzzle, disassemble=True)
    assert (result.status, result.objective, result.bound) == ("optimal", 6, 6)


def test_a_triangle_does_not_jump_the_one_between():
    """A step east would end on a free cell, but on the way the peg would pass through the wall."""
    ring = ["^v^", "v.v"]
    puzzle = Tiling(
        grid="triangle",
        orient="fixed",
        board=["^v^", "v^v"],
        pieces=[{"name": "U", "shape": ring}, {"name": "peg", "shape": "^"}],
    )
    result = xomino.solve(puzzle, disassemble=True).to_dict()
    peg = [each["piece"] for each in result["solution"]["placements"]].index("peg")
    jump = xomino.check(puzzle, result | {"moves": [{"pieces": [peg], "by": [0, 6]}]})
    assert (bool(xomino.check(puzzle, result)), jump.reason) == (True, "in move 1, piece peg runs into U")


@pytest.mark.parametrize(
    ("moves", "words"),
    [
        ([], "still together"),
        ([{"pieces": [1], "by": [0, -2]}], "still together"),
        ([{"pieces": [1], "by": [5, 0]}], "runs into box"),
        ([{"pieces": [1], "by": [1, -2]}], "no straight slide"),
        ([{"pieces": [7], "by": [1, 0]}], "does not name pieces"),
    ],
)
def test_spoiled_moves_fail_their_check(moves, words):
    result = xomino.solve(puzzle := Tiling(**CHANNEL), disassemble=True)
    assert (result.level, result.moves[0]) == (2, {"pieces": [1], "by": [0, -2]})
    assert words in xomino.check(puzzle, result.to_dict() | {"moves": moves}).reason


def rattles(pegs):
    """A sealed box of channels, each with a loose peg: 6^pegs states, and no way out."""
    box = ["########", *["#......#", "########"] * pegs]
    placed = [{"piece": "peg", "cells": [[2 * row + 1, 1]]} for row in range(pegs)]
    pieces = [{"name": "box", "shape": box}, {"name": "peg", "shape": "#", "count": pegs}]
    return Tiling(size=(len(box), 8), goal="pack", pieces=pieces, placed=placed)


@pytest.mark.parametrize(("limit", "stopped"), [({"time_limit": 0.3}, "time"), ({"memory_limit": 130}, "memory")])
def test_a_limit_gives_unknown(limit, stopped):
    assert xomino.solve(rattles(2), disassemble=True).status == "infeasible"
    result = xomino.solve(rattles(40), disassemble=True, **limit)
    assert (result.status, result.stopped, result.solution) == ("unknown", stopped, None)


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (xomino.Flip(size=(2, 2)), "only a tiling"),
        (Tiling(size=(1, 3), pieces="trihexes"), "not on hexagons"),
        (Tiling(size="pyramid:2", grid="spheres", pieces=[{"shape": "#", "count": 5}]), "not on spheres"),
        (Tiling(size=(2, 2), wrap=True, pieces="dominoes"), "wraps"),
        (Tiling(size=(2, 2), pieces=[{"shape": "##", "group": 1}, {"shape": "##"}]), "the same `group`"),
    ],
)
def test_what_cannot_slide_is_refused(puzzle, words):
    with pytest.raises(InputError, match=words):
        xomino.count(puzzle, disassemble=True)


def test_the_moves_as_steps_and_as_a_film(run, tmp_path):
    (tmp_path / "peg.json").write_text(xomino.export(Tiling(**CHANNEL), "json"))
    printed = run("solve", "peg.json", "--disassemble", "--picture", "moves.gif").out
    assert "1. Slide peg west by 2\n  2. Take " in printed
    assert (
        len({frame.convert("RGB").tobytes() for frame in ImageSequence.Iterator(Image.open(tmp_path / "moves.gif"))})
        > 4
    )
    assert run("solve", "peg.json", "--picture", "moves.gif").status == 2
    assert "240 distinct, of which 240 come apart" in run("count", "problems/tiling/soma.toml", "--disassemble").out
