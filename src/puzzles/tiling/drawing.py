"""A tiling as a scene: colored pieces with outlines, a panel for each layer."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from operator import itemgetter
from typing import cast

import numpy as np

from ...core.fields import Array, Position
from ...core.result import Result
from ...geometry import Grid
from ...geometry.plain import stepped
from ...pieces import Placement, Shape
from ...render import palette
from ...render.plan import Plan
from ...render.scene import Label, Line, Outline, Pixels, Scene, caption, disc, flowed, titled
from .layout import Layout
from .look import EMPTY, OFF_BOARD, Look, look_of, placements_of, shown_cells
from .puzzle import Tiling

_MOST_CELLS_DRAWN, _MOST_PIECES_SHOWN = 40_000, 60


def draw(result: Result) -> Scene:
    layout = cast(Tiling, result.puzzle).layout
    scene = board(layout, placements_of(result))
    if result.solution is not None:
        return scene
    down = Counter(name for name, _ in layout.placed)
    pieces = [
        _piece(layout, index, piece, down[piece.name])
        for index, piece in enumerate(layout.pieces[:_MOST_PIECES_SHOWN])
        if len(piece.cells) < 500 and down[piece.name] != piece.most
    ]
    if (more := len(layout.pieces) - _MOST_PIECES_SHOWN) > 0:
        pieces.append(caption(f"and {more:,} more", 120))
    return flowed([scene, flowed(pieces, max(scene.width, 420), 12)], 0)


def board(layout: Layout, placements: Sequence[Placement], flagged: Position | None = None) -> Scene:
    """`flagged` is a cell to cross out."""
    if layout.cells.size > _MOST_CELLS_DRAWN:
        return _pixels(look_of(layout, placements))
    paint(plan := Plan(layout.grid, shown_cells(layout), 760, (4, 36)), layout, placements, flagged)
    return plan.scene()


def paint(plan: Plan, layout: Layout, placements: Sequence[Placement], flagged: Position | None) -> None:
    look = look_of(layout, placements)
    _paint(plan, look, layout.colors, layout.color_names)
    for cell in plan.cells:
        if look.owners[cell] < 0 and (word := layout.labels.get(cell, "")[:12]):
            ink = palette.FAINT if layout.cells[cell] else palette.INK
            plan.add(cell, Label(*plan.center(cell), word, plan.size * min(0.36, 1.3 / len(word)), ink))
        elif layout.optional[cell] and look.owners[cell] == EMPTY:
            plan.add(cell, disc(*plan.center(cell), plan.size / 14, palette.DARK_SQUARE))
    for cell in (cell for _, cells in layout.placed for cell in cells):  # a ring marks each cell of a given piece
        plan.add(cell, disc(*plan.center(cell), plan.size * 0.34, None, palette.INK, max(0.6, plan.size / 40)))
    if flagged is not None:
        (x, y), reach = plan.center(flagged), plan.size / 4
        plan.add(
            flagged, *(Line(x - reach, y - by, x + reach, y + by, palette.BAD, plan.size / 9) for by in (reach, -reach))
        )


def _piece(layout: Layout, index: int, piece: Shape, down: int) -> Scene:
    """With the number of its copies that are not down yet."""
    if max(map(max, piece.cells)) > 60:
        return Scene(0, 0)
    count = copies_left(piece, down)
    scene = shape(layout.grid, dict(zip(piece.cells, piece.colors, strict=True)), layout.color_names, index)
    return titled(scene, piece.name[:20] + f" × {count}" * (count != "1"))


def copies_left(piece: Shape, down: int) -> str:
    least, most = max(0, piece.least - down), piece.most and piece.most - down
    return "any" if most is None else str(most) if least == most else f"{least}–{most}"


def shape(grid: Grid, colors: Mapping[Position, int], names: tuple[str, ...], index: int) -> Scene:
    """A piece by itself, with its layers side by side."""
    is_cell = np.zeros(np.max(list(colors), axis=0) + 1, bool)
    is_cell[tuple(zip(*colors, strict=True))] = True
    paint_shape(plan := Plan(replace(grid, periods=()), is_cell, 0, (13, 13)), colors, names, index)
    return plan.scene(has_titles=False)


def paint_shape(plan: Plan, colors: Mapping[Position, int], names: tuple[str, ...], index: int) -> None:
    """`colors` are those of its cells, and `index` gives the piece its own."""
    owners, at = np.full(np.max(plan.cells, axis=0) + 1, OFF_BOARD), tuple(zip(*colors, strict=True))
    numbers = np.zeros_like(owners)
    owners[at], numbers[at] = 0, list(colors.values())
    _paint(plan, Look(owners, [""], [palette.piece_color(index)]), numbers, names)


def _pixels(look: Look) -> Scene:
    table = np.array([palette.rgb(color) for color in (*look.colors, palette.PAPER, palette.EMPTY)], np.uint8)
    layers = look.owners.reshape(-1, *look.owners.shape[-2:])
    scale = max(1, 1000 // max(layers.shape[1:]) // len(layers))
    scenes = [
        Scene(layer.shape[1] * scale, len(layer) * scale, [Pixels(0, 0, table[layer], scale)]) for layer in layers
    ]
    return flowed(scenes, 900)


def _paint(plan: Plan, look: Look, colors: Array, names: tuple[str, ...]) -> None:
    owners = {cell: int(look.owners[cell]) for cell in plan.cells if look.owners[cell] != OFF_BOARD}
    fills = {
        cell: palette.shaded(palette.EMPTY if owner == EMPTY else look.colors[owner], int(colors[cell]), names)
        for cell, owner in owners.items()
    }
    (_paint_spheres if plan.grid.is_round else _paint_polygons)(plan, owners, fills)
    labelled = set()
    for cell, owner in owners.items() if plan.size >= 13 else ():
        x, y = plan.center(cell)
        if owner >= 0 and (plan.grid.is_round or (owner, *cell[:-2]) not in labelled) and plan.size > 13:
            labelled.add((owner, *cell[:-2]))
            plan.add(cell, Label(x, y, look.labels[owner], plan.size * min(0.4, 0.9 / len(look.labels[owner] or " "))))
        if colors[cell] and not set(names) <= {"", "w", "b"}:
            plan.add(
                cell, Label(x + plan.size * 0.28, y + plan.size * 0.22, names[colors[cell]], max(7, plan.size * 0.27))
            )


def _paint_polygons(plan: Plan, owners: dict[Position, int], fills: dict[Position, str]) -> None:
    """Each piece has one outline in each layer, which stays open where the piece goes on over a seam."""
    outlines = defaultdict(list)
    for cell, owner in sorted(owners.items(), key=itemgetter(1)):  # a PDF fills a run of one color at once
        plan.add(cell, plan.tile(cell, 1, fills[cell], palette.mixed(fills[cell], palette.INK, 0.08), 0.6))
        for near, start, end in plan.sides(cell):
            if owners.get(stepped(plan.grid, near, (0,) * len(near)), OFF_BOARD) != owner:
                outlines[owner, (*cell[:-2], 0, 0)].append((start, end))
    for (_, layer), strokes in outlines.items():
        plan.add(layer, Outline(strokes, palette.INK, max(1, plan.size / 15)))


def _paint_spheres(plan: Plan, owners: dict[Position, int], fills: dict[Position, str]) -> None:
    """Spheres and the rods between them are drawn in ink, and then thinner in color, which leaves an outline."""
    rim = max(1, plan.size / 18)
    for is_ink in (True, False):
        for cell, owner in owners.items():
            color = fills[cell] if not is_ink else palette.INK if owner >= 0 else palette.DARK_SQUARE
            for near, _, _ in plan.sides(cell) if owner >= 0 else ():
                if owners.get(near) == owner and near > cell:
                    plan.add(
                        cell, Line(*plan.center(cell), *plan.center(near), color, plan.size * 0.42 + 2 * rim * is_ink)
                    )
            plan.add(cell, plan.tile(cell, 0.84, color, color, 2 * rim if is_ink else 0))
