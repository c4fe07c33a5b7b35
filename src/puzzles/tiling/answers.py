"""Reads pieces on a board as people draw them: each cell shows the label of the piece that covers it."""

from __future__ import annotations

from collections import Counter, defaultdict
from operator import sub
from typing import Any

from ...core.errors import InputError, unknown
from ...core.fields import Position
from ...geometry.plain import colorings_on, stepped
from ...pictures import Legend, centered, split_picture
from ...pieces import Shape
from ...pieces.legends import naming
from .layout import Layout
from .replay import orientations_of
from .rules import Laid

Cells = tuple[Position, ...]

_MOST_BACKTRACKS = 200_000  # of the search that divides a region into copies; it keeps a bad picture from hanging


def _regions(layout: Layout, picture: Any, legend: Legend, place: str) -> dict[str, list[Position]]:
    """The cells of each label."""
    regions: dict[str, list[Position]] = defaultdict(list)
    layers = split_picture(picture, naming(legend, [piece.name for piece in layout.pieces]), place)
    for z, layer in enumerate(centered(layers) if layout.grid.is_staggered else layers):
        for row, labels in enumerate(layer):
            for column, label in enumerate(labels):
                regions[label].append((z, row, column)[3 - layout.cells.ndim :])
    return regions


def read_started(layout: Layout, picture: Any, legend: Legend) -> list[Laid]:
    """The pieces that the picture `started` shows as placed. A piece's name is never a mark here, so X may be one."""
    pieces = {piece.name: piece for piece in layout.pieces}
    laid: list[Laid] = []
    for label, region in _regions(layout, picture, legend, "started").items():
        if label in pieces:
            copies = _copies(pieces[label], region, layout)
            if copies is None:
                raise InputError(
                    f"the cells marked {label}, from {list(region[0])} on, do not fit that piece", "started"
                )
            laid += ((label, cells) for cells in copies if (label, cells) not in layout.placed)
        elif not legend.knows(label) and label not in (*layout.color_names, "-"):
            raise InputError(unknown("piece", label, pieces), f"started, cell {list(region[0])}", code="unknown-name")
    return laid


def read_drawn(layout: Layout, picture: Any, legend: Legend) -> list[Laid]:
    """The placements that a drawn answer shows.

    A label is a piece's name, which all its copies may share, or any mark for one piece, known then by its shape.
    """
    pieces = {piece.name: piece for piece in layout.pieces}
    regions = _regions(layout, picture, legend, "answer")
    regions = {label: cells for label, cells in regions.items() if label in pieces or label.strip(" ._·?-")}
    laid = [
        (label, cells)
        for label, region in regions.items()
        if label in pieces
        for cells in _copies(pieces[label], region, layout, pieces[label].least) or [tuple(region)]
    ]
    by_name = bool(laid) and all(label in pieces for label in regions)
    if by_name and all(colorings_on(layout.grid, orientations_of(pieces[name], layout), cells) for name, cells in laid):
        return laid
    # If the shapes do not fit either, the labels are passed on as they are, so that replay can name the fault.
    unnamed = [(label, tuple(cells)) for label, cells in regions.items() if label not in pieces]
    return _by_shape(layout, regions) or laid + unnamed


def _fits(piece: Shape, cells: tuple[Position, ...], layout: Layout) -> bool:
    """Whether the piece can lie on just these cells, with colors that match the board's."""
    shape = layout.cells.shape
    if not all(index < side for cell in cells for index, side in zip(cell, shape, strict=True)):
        return False
    return any(
        all(layout.meets[color, layout.colors[cell]] for cell, color in coloring.items())
        for coloring in colorings_on(layout.grid, orientations_of(piece, layout), cells)
    )


def _copies(piece: Shape, region: list[Position], layout: Layout, least: int = 0) -> list[tuple[Position, ...]] | None:
    """The region divided into copies of the piece, or None if no division is found.

    This is a backtracking search that always covers the first free cell in reading order. Where the piece's shapes
    differ in size, divisions differ in their number of copies, which must be from `least` up to the piece's count.
    """
    given = [tuple(sorted(cells)) for name, cells in layout.placed if name == piece.name]
    given = [cells for cells in given if set(cells) <= set(region)]
    left = set(region).difference(*given)
    outlines = sorted((outline.steps for outline in orientations_of(piece, layout)), key=len, reverse=True)
    numbers = range(len(region) + 1)
    if len(outlines[0]) > len(outlines[-1]):
        numbers = numbers[least : None if piece.most is None else piece.most + 1]
    if layout.grid.periods:  # over a seam, the first cell that is left may be any of the piece's
        outlines = [tuple(tuple(map(sub, step, start)) for step in steps) for steps in outlines for start in steps]
    path: list[tuple[int, int, tuple[Position, ...]]] = []  # for each copy: `first`, `tried`, and its cells
    first = 0  # the index in the region of the cell to cover
    tried = 0  # how many outlines have been tried there
    for _ in range(_MOST_BACKTRACKS + len(region) * len(outlines)):
        if not left and len(given) + len(path) in numbers:
            return given + [cells for _, _, cells in path]
        while left and region[first] not in left:
            first += 1
        if left and tried < len(outlines) and len(given) + len(path) + 1 < numbers.stop:
            cells = tuple(stepped(layout.grid, region[first], step) for step in outlines[tried])
            tried += 1
            if left.issuperset(cells) and len(set(cells)) == len(cells) and _fits(piece, cells, layout):
                left.difference_update(cells)
                path.append((first, tried, cells))
                tried = 0
        elif path:
            first, tried, cells = path.pop()
            left.update(cells)
        else:
            break
    return None


def _by_shape(layout: Layout, regions: dict[str, list[Position]]) -> list[Laid] | None:
    """Each region as one copy of a piece that fits it. None if some region fits no piece."""
    given = {tuple(sorted(cells)): name for name, cells in layout.placed}
    fitting = {
        cells: [piece.name for piece in layout.pieces if _fits(piece, cells, layout)]
        for cells in map(tuple, regions.values())
        if cells not in given
    }
    if not all(fitting.values()):
        return None
    # A region may fit several pieces, so this is a matching: first to the copies that are needed, then to the others.
    down = Counter(given.values())
    needed = Counter({piece.name: piece.least for piece in layout.pieces})
    allowed = Counter({piece.name: len(regions) if piece.most is None else piece.most for piece in layout.pieces})
    names: dict[Cells, str] = {}
    for copies in (needed, allowed):
        room = copies - down - Counter(names.values())
        for cells in fitting:
            if cells not in names and room.total():
                _match(cells, fitting, names, room)
    # A region that is left over gets a piece that is used up, so that replay can name the fault.
    names = {cells: pieces[0] for cells, pieces in fitting.items()} | names | given
    return [(names[cells], cells) for cells in map(tuple, regions.values())]


def _match(start: Cells, fitting: dict[Cells, list[str]], names: dict[Cells, str], room: Counter[str]) -> None:
    """Gives a region a piece in `names` if it can, for which others may change theirs: an augmenting path."""
    wanted_by: dict[str, Cells] = {}
    waiting = [start]
    for cells in waiting:
        name = next((name for name in fitting[cells] if room[name]), None)
        if name is not None:
            room[name] -= 1
            region = cells
            while region != start:
                name, names[region] = names[region], name
                region = wanted_by[name]
            names[start] = name
            return
        for other in fitting[cells]:
            if other not in wanted_by:
                wanted_by[other] = cells
                waiting += [region for region, own in names.items() if own == other]
