"""The rotations and reflections that map a tiling to itself, as permutations of its model's items."""

from __future__ import annotations

import numpy as np

from ...model import Array
from .stock import Stock


def symmetries(stock: Stock, numbers: Array, items: int) -> Array:
    """The items are the cells, as `numbers` gives them, then the classes, then any that nothing moves.

    With opposite backs, a plain reflection seldom maps the pieces to themselves. Where it does not, a reflection
    is taken to turn the whole board over, which swaps its colors as it does a piece's.
    """
    has_backs = stock.layout.backs != tuple(range(len(stock.layout.backs)))
    mirror = stock.layout.grid.motions.reflects.index(True)
    backs, meets = list(stock.layout.backs), stock.layout.meets
    plain = _group(stock, numbers, items, False)
    if not has_backs or _class_map(stock, mirror, False) is not None or (meets != meets[backs][:, backs]).any():
        return plain
    return max(plain, _group(stock, numbers, items, True), key=len)


def _group(stock: Stock, numbers: Array, items: int, reflection_turns: bool) -> Array:
    layout = stock.layout
    motions, targets = layout.grid.symmetries(np.argwhere(layout.cells))
    turns = np.array(layout.grid.motions.reflects)[motions] & reflection_turns
    marks, colors = (layout.optional + 2 * stock.open)[layout.cells], layout.colors[layout.cells]
    shown = marks + 4 * np.where(turns[:, None], np.array(layout.backs)[colors], colors)
    looks_alike = ((marks + 4 * colors)[targets] == shown).all(axis=1)

    placed = _placed(stock)
    moves_matter = any(len(members.allowed) == 1 for members in stock.classes)
    kept, images, class_maps = [], [], dict[int, list[int] | None]()
    for row in np.flatnonzero(looks_alike).tolist():
        motion = motions[row]
        key = motion if moves_matter else layout.grid.motions.reflects[motion]  # all that a piece that turns can feel
        if key not in class_maps:
            class_maps[key] = _class_map(stock, motion, bool(turns[row]))
        if (classes := class_maps[key]) is None:
            continue
        if {(classes[index], frozenset(targets[row, list(cells)].tolist())) for index, cells in placed} == placed:
            kept.append(row)
            images.append(classes)

    numbers = numbers[layout.cells]
    permutations = np.tile(np.arange(items), (len(kept), 1))
    permutations[:, numbers[numbers >= 0]] = numbers[targets[kept][:, numbers >= 0]]
    permutations[:, stock.area : stock.area + len(stock.classes)] = stock.area + np.array(images, np.int64)
    return np.array(list({row.tobytes(): row for row in permutations}.values()))


def _placed(stock: Stock) -> set[tuple[int, frozenset[int]]]:
    """Each piece that is down: its class, and its cells by their places in reading order."""
    layout = stock.layout
    places = layout.cells.cumsum().reshape(layout.cells.shape) - 1
    return {
        (stock.classes.index(stock.class_of[name]), frozenset(int(places[cell]) for cell in cells))
        for name, cells in layout.placed
    }


def _class_map(stock: Stock, motion: int, turns: bool) -> list[int] | None:
    number = {members: index for index, members in enumerate(stock.classes)}
    images = []
    for members in stock.classes:
        image = stock.by_poses.get(members.poses_after(motion, turns)) if motion else members
        if image is None or (image.least, image.most) != (members.least, members.most):
            return None
        images.append(number[image])
    return images
