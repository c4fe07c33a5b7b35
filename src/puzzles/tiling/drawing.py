"""A tiling as a scene: colored pieces with outlines, a panel for each layer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import cast

import numpy as np

from ...core.fields import Array
from ...core.result import Result
from ...render import palette
from ...render.scene import Box, Label, Line, Pixels, Scene, disc, flowed, titled
from .layout import Layout, Shape
from .look import EMPTY, OFF_BOARD, View, placements_of, view_of
from .puzzle import Placement, Tiling

_MOST_CELLS_DRAWN, _MOST_PIECES_SHOWN = 40_000, 60


def draw(result: Result) -> Scene:
    layout = cast(Tiling, result.puzzle).layout
    scene = board(layout, placements_of(result))
    if result.solution is not None:
        return scene
    pieces = [
        _piece(layout, index, piece)
        for index, piece in enumerate(layout.pieces[:_MOST_PIECES_SHOWN])
        if len(piece.cells) < 500
    ]
    return flowed([scene, flowed(pieces, max(scene.width, 420), 12)], 0)


def board(layout: Layout, placements: Sequence[Placement], flagged: Sequence[int] | None = None) -> Scene:
    """`flagged` is a cell to cross out."""
    view = view_of(layout, placements)
    size = max(4, min(36, 760 // max(view.owners.shape[1:])))
    colors, optional = layout.colors.reshape(view.owners.shape), layout.optional.reshape(view.owners.shape)
    layers = [_layer(view, z, colors[z], optional[z], layout.color_names, size) for z in range(len(view.owners))]
    if flagged is not None:
        z, r, c = (0, *flagged)[-3:]
        x, y, reach = (c + 0.5) * size + 2, (r + 0.5) * size + 2, size / 4
        layers[z].add(
            *(Line(x - reach, y - step, x + reach, y + step, palette.BAD, size / 9) for step in (reach, -reach))
        )
    return (
        layers[0] if len(layers) == 1 else flowed([titled(layer, f"layer {z}") for z, layer in enumerate(layers)], 900)
    )


def _piece(layout: Layout, index: int, piece: Shape) -> Scene:
    at = tuple(np.array([(0, *cell)[-3:] for cell in piece.cells]).T)
    if max(axis.max() for axis in at) > 60:
        return Scene(0, 0)
    owners = np.full([axis.max() + 1 for axis in at], OFF_BOARD)
    colors = np.zeros(owners.shape, np.int64)
    owners[at], colors[at] = 0, piece.colors
    view = View(owners, [""], [palette.piece_color(index)])
    layers = [_layer(view, z, colors[z], colors[z] < 0, layout.color_names, 13) for z in range(len(owners))]
    count = (
        "any" if piece.most is None else str(piece.most) if piece.least == piece.most else f"{piece.least}–{piece.most}"
    )
    return titled(flowed(layers, 400, 4), piece.name[:20] + f" × {count}" * (count != "1"))


def _layer(view: View, z: int, colors: Array, optional: Array, names: tuple[str, ...], size: int) -> Scene:
    owners = view.owners[z]
    if view.owners.size > _MOST_CELLS_DRAWN:
        table = np.array([palette.rgb(color) for color in (*view.colors, palette.PAPER, palette.EMPTY)], np.uint8)
        scale = max(1, 1000 // max(owners.shape) // len(view.owners))
        return Scene(owners.shape[1] * scale, len(owners) * scale, [Pixels(0, 0, table[owners], scale)])
    scene, labelled = Scene(owners.shape[1] * size + 4, len(owners) * size + 4), set()
    for r, c in np.argwhere(owners != OFF_BOARD).tolist():
        owner, x, y, shade = int(owners[r, c]), c * size + 2, r * size + 2, int(colors[r, c])
        fill = palette.shaded(palette.EMPTY if owner == EMPTY else view.colors[owner], shade, names)
        scene.add(Box(x, y, size, size, fill, 0, palette.mixed(fill, palette.INK, 0.08), 0.6))
        if owner == EMPTY and optional[r, c]:
            scene.add(disc(x + size / 2, y + size / 2, size / 14, palette.DARK_SQUARE))
        if owner >= 0 and owner not in labelled and size >= 14:
            labelled.add(owner)
            scene.add(Label(x + size / 2, y + size / 2, view.labels[owner], size * 0.4))
        if shade and not set(names) <= {"", "w", "b"} and size >= 13:
            scene.add(Label(x + size * 0.8, y + size * 0.76, names[shade], max(7, size * 0.27), palette.INK))
    around, thickness = np.pad(owners, 1, constant_values=OFF_BOARD), max(1, size / 15)
    for r, c in np.argwhere(around[:-1, 1:-1] != around[1:, 1:-1]).tolist():
        scene.add(Line(c * size + 2, r * size + 2, (c + 1) * size + 2, r * size + 2, palette.INK, thickness))
    for r, c in np.argwhere(around[1:-1, :-1] != around[1:-1, 1:]).tolist():
        scene.add(Line(c * size + 2, r * size + 2, c * size + 2, (r + 1) * size + 2, palette.INK, thickness))
    return scene
