"""A tiling as a scene: colored pieces with outlines, a panel for each layer."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
from ...render.scene import Label, Line, Outline, Pixels, Scene, caption, disc, flowed, named, titled
from ...render.solid import TO_THE_FAR_SIDE, View, clearest_turn
from .bearings import COLORS, bearings_of
from .layout import Layout
from .look import EMPTY, OFF_BOARD, Look, look_of, placements_of, shown_cells
from .puzzle import Tiling

MOST_CELLS_DRAWN = 40_000
MOST_IN_ONE_VIEW = 7  # cells; in a larger solid, some may hide others from every side
_MOST_PIECES_SHOWN = 60
_MANY_COPIES = 60  # from which the copies of a lone piece are colored by the way that they lie


def draw(result: Result) -> Scene:
    """The board with its solution; or, without one, the board and the pieces that are still to be placed."""
    layout = cast(Tiling, result.puzzle).layout
    draw_board = board if layout.grid.is_layered else _in_space
    scene = draw_board(layout, placements_of(result))
    if result.solution is not None:
        return scene
    return flowed([scene, flowed(piece_panels(layout), max(scene.width, 420), 12)], 0)


def piece_panels(layout: Layout) -> list[Scene]:
    """The pieces that are still to be placed, each under its name."""
    down = Counter(name for name, _ in layout.placed)
    pieces = [
        _piece(layout, index, piece, down[piece.name])
        for index, piece in enumerate(layout.pieces[:_MOST_PIECES_SHOWN])
        if len(piece.cells) < 500 and down[piece.name] != piece.most
    ]
    more = len(layout.pieces) - _MOST_PIECES_SHOWN
    if more > 0:
        pieces.append(caption(f"and {more:,} more", 120))
    return [piece for piece in pieces if piece.height]


def board(layout: Layout, placements: Sequence[Placement], flagged: Position | None = None) -> Scene:
    """The board with these placements. `flagged` is a cell to cross out."""
    if layout.cells.size > MOST_CELLS_DRAWN:
        return _pixels(_look(layout, placements))
    plan = Plan(layout.grid, shown_cells(layout), 760, (4, 36))
    paint(plan, layout, placements, flagged)
    return plan.scene()


def _in_space(layout: Layout, placements: Sequence[Placement]) -> Scene:
    """The board as a solid, and then each piece alone, as it lies there."""
    if layout.cells.sum() > MOST_CELLS_DRAWN:
        return board(layout, placements)
    whole = solid(layout, placements, 420)
    small = View(layout.grid, list(map(tuple, np.argwhere(layout.cells).tolist())), 190)
    shown = zip(placements[:_MOST_PIECES_SHOWN], _piece_fills(layout, placements), strict=False)
    panels = [titled(small.scene(piece), name[:20]) for (name, _), piece in shown]
    return flowed([whole, flowed(panels, 840, 8)], 0) if panels else whole


def solid(layout: Layout, placements: Sequence[Placement], room: float, is_open: bool = False) -> Scene:
    """The board as a solid, about `room` pixels across. If it `is_open`, its empty cells hide no piece."""
    cells = list(map(tuple, np.argwhere(layout.cells).tolist()))
    view = View(layout.grid, cells, room)
    covered = {cell: fill for piece in _piece_fills(layout, placements) for cell, fill in piece.items()}
    if is_open and placements:
        return view.scene(covered, set(cells))
    # Optional cells would hide the pieces, so they are shown only on a board that has none.
    empty = [cell for cell in cells if not (placements and layout.optional[cell])]
    return view.scene(_fills(layout, empty, palette.EMPTY) | covered)


def _piece_fills(layout: Layout, placements: Sequence[Placement]) -> list[dict[Position, str]]:
    colors = look_of(layout, placements).colors
    return [_fills(layout, cells, color) for (_, cells), color in zip(placements, colors, strict=True)]


def _fills(layout: Layout, cells: Iterable[Position], color: str) -> dict[Position, str]:
    return {cell: palette.shaded(color, int(layout.colors[cell]), layout.color_names) for cell in cells}


def paint(plan: Plan, layout: Layout, placements: Sequence[Placement], flagged: Position | None) -> None:
    """Adds the pieces to a plan, with the labels of the empty cells and a dot on each optional one."""
    look = _look(layout, placements)
    _paint(plan, look, layout.colors, layout.color_names)
    for cell in plan.cells:
        word = layout.labels.get(cell, "")[:12]
        if word and look.owners[cell] < 0:
            ink = palette.FAINT if layout.cells[cell] else palette.INK
            plan.add(cell, Label(*plan.center(cell), word, plan.size * min(0.36, 1.3 / len(word)), ink))
        elif layout.optional[cell] and look.owners[cell] == EMPTY:
            plan.add(cell, disc(*plan.center(cell), plan.size / 14, palette.DARK_SQUARE))
    for cell in (cell for _, cells in layout.placed for cell in cells):  # a ring marks each cell of a given piece
        plan.add(cell, disc(*plan.center(cell), plan.size * 0.34, None, palette.INK, max(0.6, plan.size / 40)))
    if flagged is not None:
        x, y = plan.center(flagged)
        reach = plan.size / 4
        plan.add(
            flagged, *(Line(x - reach, y - by, x + reach, y + by, palette.BAD, plan.size / 9) for by in (reach, -reach))
        )


def _look(layout: Layout, placements: Sequence[Placement]) -> Look:
    """Many copies of one piece are colored by the way that they lie, which shows where a tiling is ordered."""
    look = look_of(layout, placements)
    if len(layout.pieces) > 1 or len(placements) < _MANY_COPIES:
        return look
    bearings = bearings_of(layout.grid, [cells for _, cells in placements])
    if max(bearings) >= len(COLORS):
        return look
    return replace(look, labels=[""] * len(bearings), colors=[COLORS[bearing] for bearing in bearings])


def _piece(layout: Layout, index: int, piece: Shape, down: int) -> Scene:
    """A piece under its name and the number of its copies that are left, when `down` of them are placed."""
    variants = piece.variants()
    if any(max(map(max, variant.cells)) > 60 for variant in variants):
        return Scene(0, 0)
    count = copies_left(piece, down)
    scenes = [_alone(layout, variant, index) for variant in variants[:_MOST_PIECES_SHOWN]]
    scene = scenes[0]
    if piece.others:
        scene = flowed([part for each in scenes for part in (caption("or", 20, 12), each)][1:], 420, 4)
    title = piece.name[:20] if count == "1" else f"{piece.name[:20]} × {count}"
    return named(scene, title)


def _alone(layout: Layout, piece: Shape, index: int) -> Scene:
    """One shape of a piece. A solid that may be turned is seen from the side that shows most of it."""
    grid, names = layout.grid, layout.color_names
    colors = dict(zip(piece.cells, piece.colors, strict=True))
    if layout.cells.ndim == 2:
        return shape(grid, colors, names, index)
    turn = np.eye(3) if piece.orient == "fixed" else clearest_turn(grid, piece.cells)
    views = [_whole(grid, colors, names, index, turn)]
    if len(piece.cells) > MOST_IN_ONE_VIEW:
        views.append(_whole(grid, colors, names, index, TO_THE_FAR_SIDE @ turn))
    if any(piece.colors) and grid.is_layered:  # only the layers show the color of every cell
        views.append(shape(grid, colors, names, index))
    return flowed(views, 420, 5)


def _whole(grid: Grid, colors: Mapping[Position, int], names: tuple[str, ...], index: int, turn: Array | None) -> Scene:
    """A piece as a solid, which is first turned by `turn`."""
    fills = {cell: palette.shaded(palette.piece_color(index), color, names) for cell, color in colors.items()}
    return View(grid, colors, 130, turn, 20 if grid.is_layered else 40).cropped(fills)


def copies_left(piece: Shape, down: int) -> str:
    """How many copies are still to be used when `down` are placed: a number, a range, or "any"."""
    if piece.most is None:
        return "any"
    least = max(0, piece.least - down)
    most = piece.most - down if piece.most else 0
    return str(most) if least == most else f"{least}–{most}"


def shape(grid: Grid, colors: Mapping[Position, int], names: tuple[str, ...], index: int) -> Scene:
    """A piece by itself, with its layers side by side, or as a solid if those would not show its shape."""
    if not grid.is_layered:
        return _whole(grid, colors, names, index, None)
    is_cell = np.zeros(np.max(list(colors), axis=0) + 1, bool)
    is_cell[tuple(zip(*colors, strict=True))] = True
    plan = Plan(replace(grid, periods=()), is_cell, 0, (13, 13))
    paint_shape(plan, colors, names, index)
    return plan.scene(has_titles=False)


def paint_shape(plan: Plan, colors: Mapping[Position, int], names: tuple[str, ...], index: int) -> None:
    """Adds one piece to a plan. `colors` are those of its cells, and `index` chooses its fill from the palette."""
    owners = np.full(np.max(plan.cells, axis=0) + 1, OFF_BOARD)
    at = tuple(zip(*colors, strict=True))
    numbers = np.zeros_like(owners)
    owners[at] = 0
    numbers[at] = list(colors.values())
    _paint(plan, Look(owners, [""], [palette.piece_color(index)]), numbers, names)


def _pixels(look: Look) -> Scene:
    """A board that is too large for outlines, as an image with a pixel for each cell."""
    # The owners OFF_BOARD and EMPTY are −2 and −1, and so index the last two entries.
    table = np.array([palette.rgb(color) for color in (*look.colors, palette.PAPER, palette.EMPTY)], np.uint8)
    layers = look.owners.reshape(-1, *look.owners.shape[-2:])
    scale = max(1, 1000 // max(layers.shape[1:]) // len(layers))
    scenes = [
        Scene(layer.shape[1] * scale, len(layer) * scale, [Pixels(0, 0, table[layer], scale)]) for layer in layers
    ]
    return flowed(scenes, 900)


def _paint(plan: Plan, look: Look, colors: Array, names: tuple[str, ...]) -> None:
    """Adds the cells in their pieces' fills, shaded by the cells' own colors, and labels them if there is room."""
    owners = {cell: int(look.owners[cell]) for cell in plan.cells if look.owners[cell] != OFF_BOARD}
    fills = {
        cell: palette.shaded(palette.EMPTY if owner == EMPTY else look.colors[owner], int(colors[cell]), names)
        for cell, owner in owners.items()
    }
    if plan.grid.is_round:
        _paint_spheres(plan, owners, fills)
    elif plan.grid.has_junctions:
        _paint_jointed(plan, owners, fills, look)
    else:
        _paint_polygons(plan, owners, fills)
    if plan.size < 13:  # too small for letters
        return
    labelled: set[Position] = set()
    for cell, owner in owners.items():
        x, y = plan.center(cell)
        if owner >= 0 and (plan.grid.is_round or cell not in labelled) and plan.size > 13:
            labelled |= _patch(plan, owners, cell)
            plan.add(cell, Label(x, y, look.labels[owner], plan.size * min(0.4, 0.9 / len(look.labels[owner] or " "))))
        if colors[cell] and not set(names) <= {"", "w", "b"}:
            plan.add(
                cell, Label(x + plan.size * 0.28, y + plan.size * 0.22, names[colors[cell]], max(7, plan.size * 0.27))
            )


def _patch(plan: Plan, owners: dict[Position, int], start: Position) -> set[Position]:
    """The cells of a piece that are joined to this one within its layer. A solid may have several patches."""
    patch = {start}
    unvisited = [start]
    while unvisited:
        for near, _, _ in plan.sides(unvisited.pop()):
            if near not in patch and owners.get(near) == owners[start]:
                patch.add(near)
                unvisited.append(near)
    return patch


def _paint_polygons(plan: Plan, owners: dict[Position, int], fills: dict[Position, str]) -> None:
    """Each piece has one outline in each layer, which stays open where the piece goes on over a seam."""
    outlines = defaultdict(list)
    for cell, owner in sorted(owners.items(), key=itemgetter(1)):  # a PDF fills a run of one color at once
        plan.add(cell, plan.tile(cell, 1, fills[cell], palette.mixed(fills[cell], palette.INK, 0.18), 0.6))
        for near, start, end in plan.sides(cell):
            if owners.get(stepped(plan.grid, near, (0,) * len(near)), OFF_BOARD) != owner:
                outlines[owner, (*cell[:-2], 0, 0)].append((start, end))
    for (_, layer), strokes in outlines.items():
        plan.add(layer, Outline(strokes, palette.INK, max(1, plan.size / 15)))


def _paint_jointed(plan: Plan, owners: dict[Position, int], fills: dict[Position, str], look: Look) -> None:
    """Each piece's bars and joints are drawn in ink, and then thinner in color, which leaves an outline."""
    pieces = defaultdict(list)
    for cell, owner in sorted(owners.items(), key=itemgetter(1)):
        pieces[owner].append(cell)
    for owner, cells in pieces.items():
        ink = palette.DARK_SQUARE if owner == EMPTY else palette.INK
        color = palette.EMPTY if owner == EMPTY else look.colors[owner]
        rim = max(1.6, plan.size / 9)
        joined = [] if owner == EMPTY else cells
        plan.add(cells[0], *plan.joints(joined, ink, ink, rim), *(plan.tile(cell, 1, ink, ink, rim) for cell in cells))
        plan.add(cells[0], *plan.joints(joined, color, color, 0.6))
        plan.add(cells[0], *(plan.tile(cell, 1, fills[cell], fills[cell], 0.6) for cell in cells))


def _paint_spheres(plan: Plan, owners: dict[Position, int], fills: dict[Position, str]) -> None:
    """Spheres and the rods between them are drawn in ink, and then thinner in color, which leaves an outline."""
    rim = max(1, plan.size / 18)
    for is_ink in (True, False):
        for cell, owner in owners.items():
            color = fills[cell]
            if is_ink:
                color = palette.INK if owner >= 0 else palette.DARK_SQUARE
            for near, _, _ in plan.sides(cell):
                if owner >= 0 and owners.get(near) == owner and near > cell:
                    plan.add(
                        cell, Line(*plan.center(cell), *plan.center(near), color, plan.size * 0.42 + 2 * rim * is_ink)
                    )
            plan.add(cell, plan.tile(cell, 0.84, color, color, 2 * rim if is_ink else 0))
