"""The rotations and reflections that map a tiling to itself, as permutations of its model's items."""

from __future__ import annotations

import numpy as np

from ..model import Array
from .geometry import motions
from .tiling_stock import Stock


def symmetries(stock: Stock, numbers: Array, items: int) -> Array:
    """The items are the cells, as `numbers` gives them, then the classes, then any that nothing moves.

    With opposite backs, a plain reflection seldom maps the pieces to themselves. Where it does not, a reflection
    is taken to turn the whole board over, which swaps its colors as it does a piece's.
    """
    has_backs = stock.layout.backs != tuple(range(len(stock.layout.backs)))
    mirror = int(motions(numbers.ndim).reflects.argmax())
    backs, meets = list(stock.layout.backs), stock.layout.meets
    plain = _group(stock, numbers, items, False)
    if not has_backs or _class_map(stock, mirror, False) is not None or (meets != meets[backs][:, backs]).any():
        return plain
    return max(plain, _group(stock, numbers, items, True), key=len)


def _group(stock: Stock, numbers: Array, items: int, reflection_turns: bool) -> Array:
    layout, group = stock.layout, motions(numbers.ndim)
    backs = np.array(layout.backs)
    box = tuple(slice(axis.min(), axis.max() + 1) for axis in layout.cells.nonzero())
    whole = layout.cells[box]
    positions = np.arange(whole.size).reshape(whole.shape)
    marks = (layout.cells + 2 * layout.optional + 4 * stock.open)[box].ravel()
    looks = [marks + 8 * colors[box].ravel() for colors in (layout.colors, backs[layout.colors])]
    numbers = numbers[box].ravel()
    corner = [part.start for part in box]
    placed = {
        (stock.classes.index(stock.class_of[name]), frozenset(positions[tuple((np.array(cells) - corner).T)].tolist()))
        for name, cells in layout.placed
    }
    is_open, moves_matter = numbers >= 0, any(len(members.allowed) == 1 for members in stock.classes)

    found, class_maps = {}, dict[int, list[int] | None]()
    for motion, reflects in enumerate(group.reflects.tolist()):
        moved, turns = group.apply(motion, positions), reflects and reflection_turns
        if moved.shape != whole.shape or (looks[turns][source := moved.ravel()] != looks[0]).any():
            continue
        kind = motion if moves_matter else reflects  # pieces that can rotate feel only whether it reflects
        if kind not in class_maps:
            class_maps[kind] = _class_map(stock, motion, turns)
        if (classes := class_maps[kind]) is None:
            continue
        target = np.argsort(source) if placed else source
        if {(classes[index], frozenset(target[list(cells)].tolist())) for index, cells in placed} != placed:
            continue
        permutation = np.arange(items)
        permutation[numbers[source][is_open]] = numbers[is_open]
        permutation[stock.area : stock.area + len(classes)] = [stock.area + index for index in classes]
        found[permutation.tobytes()] = permutation
    return np.array(list(found.values()))


def _class_map(stock: Stock, motion: int, turns: bool) -> list[int] | None:
    number = {members: index for index, members in enumerate(stock.classes)}
    images = []
    for members in stock.classes:
        image = stock.by_poses.get(members.poses_after(motion, turns)) if motion else members
        if image is None or (image.least, image.most) != (members.least, members.most):
            return None
        images.append(number[image])
    return images
