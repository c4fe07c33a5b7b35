"""The prisoners' coins as a scene: the flip, the reading with its parity regions, and small cubes of strategies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import numpy as np

from ...core.fields import Array, Position
from ...core.result import Result
from ...geometry import Square
from ...render import palette
from ...render.plan import Plan
from ...render.scene import Box, Label, Line, Scene, Shape, caption, disc, flowed, titled
from ...render.words import position
from .puzzle import Coins, CoinStrategy
from .text import move_of, regions

_MOST_COINS_DRAWN = 1024
_MOST_COINS_IN_A_TABLE = 10
KEY_GROUND = "#bbe5c3"
_REGION_GROUND = "#c7d8fb"
_AXES = ((130, 0), (0, 130), (62, 48), (290, 22))  # where each coin moves a corner of the cube


def draw_board(result: Result) -> Scene:
    """The board before and after the flip, and the regions by which the second prisoner reads it."""
    puzzle = cast(Coins, result.puzzle)
    heads = puzzle.heads.copy()
    move = move_of(result)
    key = puzzle.key or move.get("key")
    size = max(8, min(36, 600 // max(heads.shape)))
    if heads.size > _MOST_COINS_DRAWN:
        return caption(
            f"{heads.size:,} coins. " + "".join(f"The {name} is at {position(at)}." for name, at in move.items()), 400
        )
    if not move:
        return _coins(heads, size, key=key)
    panels = []
    if "flip" in move:
        panels.append(
            titled(_coins(heads, size, key, move["flip"]), f"The first prisoner turns {position(move['flip'])}")
        )
        heads[move["flip"]] ^= True
    panels.append(titled(_coins(heads, size, key), f"The second reads the key at {position(key or ())}"))
    counts = region_panels(heads, max(5, size // 3))
    both = flowed(panels, 1300, 30)
    how = caption("The parity of the heads in each region is a binary digit of the key's square:", max(both.width, 400))
    return flowed([both, how, flowed(counts, max(both.width, 680), 10)], 0, 12)


def region_panels(heads: Array, size: int) -> list[Scene]:
    """A small board for each region, titled with its number of heads and their parity."""
    counts = ((region, int((region & heads).sum())) for region in regions(heads))
    return [titled(_coins(heads, size, region=region), f"{count} heads: {count % 2}") for region, count in counts]


def _coins(
    heads: Array, size: int, key: Position | None = None, flip: Position | None = None, region: Array | None = None
) -> Scene:
    plan = Plan(Square(2), np.ones_like(heads), 0, (size, size))
    paint(plan, heads, key, flip, region)
    return plan.scene()


def paint(plan: Plan, heads: Array, key: Position | None, flip: Position | None, region: Array | None = None) -> None:
    """Adds the coins to a plan, with the key's square boxed, the flipped coin ringed, and the region tinted."""
    for cell in plan.cells:
        x, y = plan.center(cell)
        is_in = region is None or region[cell]
        ground = palette.EMPTY
        if cell == key:
            ground = KEY_GROUND
        elif region is not None and is_in:
            ground = _REGION_GROUND
        fill = palette.RULE
        if is_in:
            fill = palette.state_color(1) if heads[cell] else palette.DARK_SQUARE
        plan.add(cell, plan.tile(cell, 1, ground, ground, 0.5))
        plan.add(cell, disc(x, y, plan.size * 0.38, fill, palette.ACCENT if cell == flip else None, 3.5))
        if plan.size >= 16:
            plan.add(cell, Label(x, y, "H" if heads[cell] else "T", plan.size * 0.38))
    if key:
        x, y = (middle - plan.size / 2 for middle in plan.center(key))
        plan.add(key, Box(x, y, plan.size, plan.size, None, 2, palette.GOOD, 2.5))


def draw_strategy(result: Result) -> Scene:
    puzzle = cast(CoinStrategy, result.puzzle)
    colors = result.solution.colors if result.solution else None
    if puzzle.coins > _MOST_COINS_IN_A_TABLE:
        return caption(f"The cube of {puzzle.coins} coins has {1 << puzzle.coins:,} corners.", 400)
    picture = (_cube if puzzle.coins <= len(_AXES) else _table)(puzzle.coins, colors)
    words = "A number is the message that a row of coins stands for. From any row, one turn reaches each message."
    return flowed([picture, caption(words if colors else "", max(picture.width, 320))], 0, 6)


def _spelled(corner: int, coins: int) -> str:
    return "".join("TH"[corner >> coin & 1] for coin in range(coins))


def _message(x: float, y: float, colors: Sequence[int] | None, corner: int) -> list[Shape]:
    fill = palette.piece_color(colors[corner]) if colors else palette.EMPTY
    return [disc(x, y, 15, fill, palette.INK, 1.4), Label(x, y, str(colors[corner]) if colors else "")]


def _cube(coins: int, colors: Sequence[int] | None) -> Scene:
    """The hypercube of all rows of coins, with each corner's message."""
    is_heads = np.arange(1 << coins)[:, None] >> np.arange(coins) & 1
    spots = (is_heads @ np.array(_AXES[:coins]) + 36).tolist()
    scene = Scene(spots[-1][0] + 30, spots[-1][1] + 24)
    for corner, coin in np.argwhere(is_heads == 0).tolist():
        x, y = spots[corner]
        to_x, to_y = spots[corner | 1 << coin]
        scene.add(Line(x, y, to_x, to_y, palette.RULE if coin == 3 else palette.FAINT, 1.4))
    for corner, (x, y) in enumerate(spots):
        scene.add(*_message(x, y, colors, corner))
        scene.add(Label(x - 4, y - 22, _spelled(corner, coins), 9, palette.FAINT, "end"))
    return scene


def _table(coins: int, colors: Sequence[int] | None) -> Scene:
    """The messages as a table, in which the first coins name a row and the others a column."""
    firsts = (coins + 1) // 2
    lasts = coins // 2
    scene = Scene(60 + (38 << lasts), 24 + (34 << firsts))
    scene.add(*(Label(50, 40 + 34 * row, _spelled(row, firsts) + "…", 9, anchor="end") for row in range(1 << firsts)))
    scene.add(*(Label(76 + 38 * column, 12, _spelled(column, lasts), 9) for column in range(1 << lasts)))
    for corner in range(1 << coins):
        column, row = divmod(corner, 1 << firsts)
        scene.add(*_message(76 + 38 * column, 40 + 34 * row, colors, corner))
    return scene
