"""The rotations and reflections that map a tiling to itself, as permutations of its model's items."""

from __future__ import annotations

from math import prod

import numpy as np

from ...geometry.grid import motions
from ...model import Array
from .stock import Stock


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

    kept, sources = _arrangements(whole.shape)
    reflects = group.reflects[kept]
    looks_alike = (
        np.where((reflects & reflection_turns)[:, None], looks[1][sources], looks[0][sources]) == looks[0]
    ).all(axis=1)
    rows, images, class_maps = [], [], dict[int, list[int] | None]()
    for row, motion, is_mirror in zip(range(len(kept)), kept, reflects.tolist(), strict=True):
        if not looks_alike[row]:
            continue
        kind = motion if moves_matter else is_mirror  # pieces that can rotate feel only whether it reflects
        if kind not in class_maps:
            class_maps[kind] = _class_map(stock, motion, is_mirror and reflection_turns)
        if (classes := class_maps[kind]) is None:
            continue
        target = np.argsort(sources[row]) if placed else sources
        if {(classes[index], frozenset(target[list(cells)].tolist())) for index, cells in placed} == placed:
            rows.append(row)
            images.append(classes)
    permutations = np.tile(np.arange(items), (len(rows), 1))
    permutations[np.arange(len(rows))[:, None], numbers[sources[rows][:, is_open]]] = numbers[is_open]
    permutations[:, stock.area : stock.area + len(stock.classes)] = stock.area + np.array(images, np.int64)
    return np.array(list({row.tobytes(): row for row in permutations}.values()))


def _arrangements(shape: tuple[int, ...]) -> tuple[list[int], Array]:
    """The motions that keep a box's shape, and for each, which position it brings to each position."""
    group, positions = motions(len(shape)), np.arange(prod(shape), dtype=np.int32).reshape(shape)
    kept = np.flatnonzero((np.array(shape)[group.axes] == shape).all(axis=1)).tolist()
    return kept, np.array([group.apply(motion, positions).ravel() for motion in kept])


def _class_map(stock: Stock, motion: int, turns: bool) -> list[int] | None:
    number = {members: index for index, members in enumerate(stock.classes)}
    images = []
    for members in stock.classes:
        image = stock.by_poses.get(members.poses_after(motion, turns)) if motion else members
        if image is None or (image.least, image.most) != (members.least, members.most):
            return None
        images.append(number[image])
    return images
