"""Makes an edge-matching puzzle with one solution, by cutting up a board whose joints are colored at random."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from math import ceil, exp, isqrt, lgamma, log
from string import ascii_lowercase
from typing import Any

import numpy as np
from pydantic import TypeAdapter, ValidationError

from ..._kernels import Stop
from ...core.errors import BackendError, InputError, quoted
from ...core.fields import Size
from ...core.question import Listing
from ...core.settings import Settings
from ...engine import run
from ...formats.tatham import SeededRandom
from ...puzzles.edges.puzzle import EdgeMatching, places_of
from ...puzzles.edges.tiles import BOTTOM, LEFT, RIGHT, STEPS, TOP, Sides, spelled, turned
from .sampling import shuffled

_MOST_TRIES = 1000
# Numbers of solutions that a board is expected to have.
_MOST_SEARCHED = 1e3  # with more, the board is not worth a search
_HOPELESS = 1e9  # with more, no other board with these colors will do either


def random_edge_matching(
    fields: dict[str, Any], rng: SeededRandom, stop: Stop, colors: int | None = None, unique: bool = True
) -> EdgeMatching:
    """A puzzle with one solution, up to the rotations of the board. It always has, so `unique` changes nothing."""
    blank = _blank(fields)
    if colors is None:
        colors = _enough_colors(blank)
    for _ in range(_MOST_TRIES):
        stop.check()
        puzzle = cut_at_random(blank, colors, rng)
        log_expected = _log_expected_solutions(puzzle, colors)
        if log_expected > log(_HOPELESS):
            break
        if log_expected > log(_MOST_SEARCHED):
            continue
        result = run(puzzle, Listing(limit=2, distinct=True), Settings("native", workers=1), stop=stop)
        stop.check()
        if result.stopped == "memory":
            raise MemoryError
        if not result.count:
            raise BackendError("a generated puzzle has no solution")
        if result.complete and result.distinct == 1:
            return puzzle.model_copy(update={"expect": {"status": "feasible", "count": result.count, "distinct": 1}})
    cause = f"{colors} are too few to deal a board with just one solution"
    raise InputError(f"{cause}; give more (at most {len(_letters(blank))}), or a smaller board", "colors")


def _log_expected_solutions(puzzle: EdgeMatching, colors: int) -> float:
    """The logarithm of the ways to lay the tiles within the border, times the chance that all the joints then match."""
    turns = range(4 if puzzle.orient == "rotate" else 1)
    stocks = Counter(frozenset(turned(tile, turn) for turn in turns) for tile in puzzle.sides)
    by_border: Counter[tuple[bool, ...]] = Counter()  # tiles can change places if they have the same outer sides
    log_ways = 0.0
    for faces, copies in stocks.items():
        borders = [tuple(side == puzzle.outer for side in face) for face in faces]
        by_border[min(borders)] += copies
        log_ways += copies * log(borders.count(min(borders))) - lgamma(copies + 1)
    log_ways += sum(lgamma(tiles + 1) for tiles in by_border.values())
    joints = 2 * len(puzzle.sides) - sum(puzzle.size)
    return log_ways - joints * log(2 * colors if puzzle.match == "opposite" else colors)


def _blank(fields: dict[str, Any]) -> EdgeMatching:
    """A puzzle that has the fields, and so checks them, but whose tiles are all alike."""
    for name in ("tiles", "placed"):
        if name in fields:
            raise InputError("the tiles are dealt at random, so this cannot be given", name)
    given = fields.get("size", (3, 3))
    try:
        size = TypeAdapter(Size).validate_python(given)
    except ValidationError:
        raise InputError(f"give rows and columns, as in 4x4, not {quoted(given)}", "size") from None
    return EdgeMatching.from_fields(fields | {"size": size, "tiles": ["aaaa"] * places_of(size)})


def _letters(blank: EdgeMatching) -> list[str]:
    return [letter for letter in ascii_lowercase if letter != (blank.outer or "").lower()]


def _enough_colors(blank: EdgeMatching) -> int:
    """So many that a second solution is rare, and that the search which proves there is none is short."""
    tiles = len(blank.sides)
    turns = 4 if blank.orient == "rotate" else 1
    sides = isqrt(tiles * turns) + 2  # then at most one tile is likely to fit two given sides
    if blank.outer is None:  # any tile may lie anywhere, and only the joints rule arrangements out
        joints = 2 * tiles - sum(blank.size)
        log_arrangements = lgamma(tiles + 1) + tiles * log(turns)
        sides = max(2 * isqrt(tiles * turns), ceil(exp(log_arrangements / max(1, joints))))
    return min(len(_letters(blank)), ceil(sides / 2) if blank.match == "opposite" else sides)


def cut_at_random(blank: EdgeMatching, colors: int, rng: SeededRandom) -> EdgeMatching:
    """The puzzle with new tiles, which are cut from a full board, shuffled, and turned if they may be."""
    letters = _letters(blank)
    if not 1 <= colors <= len(letters):
        raise InputError(f"give from 1 to {len(letters)}, not {quoted(colors)}", "colors")
    words = letters[:colors]
    if blank.match == "opposite":
        words += [word.upper() for word in words]
    rows, columns = blank.size
    board: dict[tuple[int, int], Sides] = {}
    for row, column in np.ndindex(rows, columns):
        sides = []
        for direction in (TOP, RIGHT, BOTTOM, LEFT):
            beyond = row + STEPS[direction][0], column + STEPS[direction][1]
            if beyond in board:
                sides.append(str(blank.mate(board[beyond][direction - 2])))
            elif blank.outer is not None and not (0 <= beyond[0] < rows and 0 <= beyond[1] < columns):
                sides.append(blank.outer)
            else:
                sides.append(words[rng.below(len(words))])
        board[row, column] = tuple(sides)
    turns = 4 if blank.orient == "rotate" else 1
    tiles = [turned(tile, rng.below(turns)) for tile in shuffled(rng, board.values())]
    has_words = len(blank.outer or "") > 1 or blank.outer == ","
    return blank.model_copy(update={"tiles": [list(tile) if has_words else spelled(tile) for tile in tiles]})


def tiles_key(puzzle: EdgeMatching) -> Hashable:
    """The same for two puzzles of one pack if they have the same tiles, or if one is the other turned as a whole."""
    if puzzle.orient == "rotate":
        return tuple(sorted(min(turned(tile, turns) for turns in range(4)) for tile in puzzle.sides))
    step = 1 if puzzle.size[0] == puzzle.size[1] else 2
    return min(tuple(sorted(turned(tile, turns) for tile in puzzle.sides)) for turns in range(0, 4, step))
