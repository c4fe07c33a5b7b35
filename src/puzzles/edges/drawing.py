"""An edge-matching puzzle as a scene. A tile is four colored triangles, each of which also bears its side's word."""

from __future__ import annotations

from collections import defaultdict
from typing import cast

import numpy as np

from ...core.result import Result
from ...geometry import Square
from ...render import palette
from ...render.heat import heat_panels
from ...render.scene import Box, Label, Polygon, Scene, flowed
from ...render.words import printable
from .puzzle import EdgeMatching
from .tiles import STEPS, Sides
from .view import view_of

_CORNERS = ((0, 0), (1, 0), (1, 1), (0, 1))  # x and y, clockwise; side i runs from corner i to the next
_LONGEST_SIDE = 8  # characters that are shown
_FRAME = 6  # pixels


def draw(result: Result) -> Scene:
    board, tray = board_and_tray(result)
    return flowed([board, flowed(tray, max(board.width, sum(tile.width + 10 for tile in tray[:5])), 10)], 0)


def board_and_tray(result: Result) -> tuple[Scene, list[Scene]]:
    """The board, and each tile that is not on it."""
    puzzle, board, spare, hinted = view_of(result)
    rows, columns = puzzle.size
    has_words = any(len(side) > 2 for sides in puzzle.sides for side in sides)
    size = (72 if max(rows, columns) <= 8 else 48) * (1.5 if has_words else 1)
    fills = fills_of(puzzle)
    scene = Scene(columns * size + 2 * _FRAME, rows * size + 2 * _FRAME)
    scene.add(Box(0, 0, scene.width, scene.height, palette.RULE if puzzle.outer is None else fills[puzzle.outer], 4))
    for row, column in np.ndindex(rows, columns):
        x, y = _FRAME + column * size, _FRAME + row * size
        if (row, column) in board:
            add_tile(scene, x, y, size, board[row, column][1], fills)
        else:
            scene.add(Box(x, y, size, size, palette.EMPTY, stroke=palette.DARK_SQUARE))
    if hinted:
        row, column = hinted.at
        scene.add(Box(_FRAME + column * size, _FRAME + row * size, size, size, None, 0, palette.ACCENT, 4))
    tray = []
    for tile in spare:
        tray.append(Scene(size, size + 16, [Label(size / 2, size + 10, str(tile), 11, palette.FAINT)]))
        add_tile(tray[-1], 0, 0, size, puzzle.sides[tile], fills)
    return scene, tray


def fills_of(puzzle: EdgeMatching) -> dict[str, str]:
    """Each side's color. The border is gray, and of two opposites the one in small letters is paler."""
    sides = {side for sides in puzzle.sides for side in sides}
    has_halves = puzzle.match == "opposite"
    hue_of = {side: side.lower() if has_halves else side for side in sides - {puzzle.outer}}
    hues = {hue: palette.piece_color(index) for index, hue in enumerate(sorted(set(hue_of.values())))}
    fills = {
        side: palette.mixed(hues[hue], palette.PAPER, 0.5) if has_halves and side.islower() else hues[hue]
        for side, hue in hue_of.items()
    }
    return fills if puzzle.outer is None else fills | {puzzle.outer: palette.DARK_SQUARE}


def add_tile(scene: Scene, x: float, y: float, size: float, sides: Sides, fills: dict[str, str]) -> None:
    corners = [(x + across * size, y + down * size) for across, down in _CORNERS]
    middle = x + size / 2, y + size / 2
    for direction, side in enumerate(sides):
        scene.add(Polygon([corners[direction], corners[(direction + 1) % 4], middle], fills[side], palette.PAPER, 0.8))
    for side, (down, across) in zip(sides, STEPS, strict=True):
        word = printable(side if len(side) <= _LONGEST_SIDE else side[: _LONGEST_SIDE - 1] + "…")
        font_size = size * min(0.24, 0.44 / len(word))
        scene.add(Label(middle[0] + 0.31 * size * across, middle[1] + 0.31 * size * down, word, font_size))
    scene.add(Box(x, y, size, size, None, stroke=palette.INK, thickness=1.2))


def heat_map(result: Result) -> Scene:
    """For each tile, how often it, or one that equals it, lies in each place."""
    shape = cast(EdgeMatching, result.puzzle).size
    shares: defaultdict[str, np.ndarray] = defaultdict(lambda: np.zeros(shape))
    for row in sorted(result.by_placements or [], key=lambda row: row["tile"]):
        shares[f"tile {row['tile']}"][tuple(row["at"])] += row["count"] / (result.count or 1)
    meaning = "share of the solutions in which the tile, or an equal one, is in the place"
    return heat_panels(Square(2), np.ones(shape, bool), shares, meaning)
