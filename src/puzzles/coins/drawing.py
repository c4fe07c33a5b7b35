"""The prisoners' coins as a scene: the flip, the reading with its parity regions, and small cubes of strategies."""

from __future__ import annotations

from typing import cast

import numpy as np

from ...core.fields import Array, Position
from ...core.result import Result
from ...render import palette
from ...render.scene import Box, Label, Line, Scene, caption, disc, flowed, titled
from ...render.words import position
from .puzzle import Coins, CoinStrategy
from .text import move_of, regions

_MOST_COINS_DRAWN = 1024
_AXES = ((130, 0), (0, 130), (62, 48), (290, 22))  # where each coin moves a corner of the cube


def draw_board(result: Result) -> Scene:
    puzzle = cast(Coins, result.puzzle)
    heads, move = puzzle.heads.copy(), move_of(result)
    key, size = puzzle.key or move.get("key"), max(8, min(36, 600 // max(heads.shape)))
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
    counts = [
        titled(
            _coins(heads, max(5, size // 3), region=region),
            f"{(count := int((region & heads).sum()))} heads: {count % 2}",
        )
        for region in regions(heads)
    ]
    both = flowed(panels, 1300, 30)
    how = caption("The parity of the heads in each region is a binary digit of the key's square:", max(both.width, 400))
    return flowed([both, how, flowed(counts, max(both.width, 680), 10)], 0, 12)


def _coins(
    heads: Array, size: int, key: Position | None = None, flip: Position | None = None, region: Array | None = None
) -> Scene:
    scene = Scene(heads.shape[1] * size, len(heads) * size)
    for r, c in np.ndindex(heads.shape):
        x, y, is_in = c * size, r * size, region is None or region[r, c]
        ground = "#bbe5c3" if (r, c) == key else "#c7d8fb" if region is not None and is_in else palette.EMPTY
        scene.add(Box(x, y, size, size, ground, 0, palette.GOOD if (r, c) == key else None, 2))
        fill = palette.state_color(1) if heads[r, c] else palette.DARK_SQUARE
        is_turned = (r, c) == flip
        scene.add(
            disc(
                x + size / 2,
                y + size / 2,
                size * 0.38,
                fill if is_in else palette.RULE,
                palette.ACCENT if is_turned else None,
                3.5,
            )
        )
        if size >= 16:
            scene.add(Label(x + size / 2, y + size / 2, "H" if heads[r, c] else "T", size * 0.38))
    if key:
        scene.add(Box(key[1] * size, key[0] * size, size, size, None, 2, palette.GOOD, 2.5))
    return scene


def draw_strategy(result: Result) -> Scene:
    puzzle, colors = cast(CoinStrategy, result.puzzle), result.solution.colors if result.solution else None
    if puzzle.coins > len(_AXES):
        return caption(f"The cube of {puzzle.coins} coins has {1 << puzzle.coins:,} corners.", 400)
    corners = range(1 << puzzle.coins)
    spots = [
        [30 + sum(_AXES[coin][axis] for coin in range(puzzle.coins) if corner >> coin & 1) for axis in (0, 1)]
        for corner in corners
    ]
    scene = Scene(spots[-1][0] + 30, spots[-1][1] + 34)
    for corner in corners:
        for coin in range(puzzle.coins):
            if not corner >> coin & 1:
                (x, y), (to_x, to_y) = spots[corner], spots[corner | 1 << coin]
                scene.add(Line(x, y, to_x, to_y, palette.RULE if coin == 3 else palette.FAINT, 1.4))
    for corner, (x, y) in enumerate(spots):
        scene.add(disc(x, y, 15, palette.piece_color(colors[corner]) if colors else palette.EMPTY, palette.INK, 1.4))
        scene.add(Label(x, y, str(colors[corner]) if colors else ""))
        scene.add(
            Label(
                x - 4,
                y - 22,
                "".join("TH"[corner >> coin & 1] for coin in range(puzzle.coins)),
                9,
                palette.FAINT,
                "end",
            )
        )
    return scene
