"""The rotations and reflections that map a tiling to itself, as permutations of its model's items."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.fields import Position
from ...model import Array
from ...puzzles.tiling.rules import Rule
from .stock import PieceClass, Stock


def symmetries(stock: Stock, numbers: Array, items: int) -> Array:
    """The items are the cells, as `numbers` gives them, then the classes, then perhaps that of the gaps.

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

    facts = _facts(stock)
    moves_matter = any(len(members.allowed) == 1 for members in stock.classes)
    kept, images, class_maps = [], [], dict[int, list[int] | None]()
    for row in np.flatnonzero(looks_alike).tolist():
        motion = motions[row]
        key = motion if moves_matter else layout.grid.motions.reflects[motion]  # all that a piece that turns can feel
        if key not in class_maps:
            class_maps[key] = _class_map(stock, motion, bool(turns[row]))
        if (classes := class_maps[key]) is None:
            continue
        if {each.moved(classes, targets[row]) for each in facts} == facts:
            kept.append(row)
            images.append(classes)

    numbers = numbers[layout.cells]
    permutations = np.tile(np.arange(items), (len(kept), 1))
    permutations[:, numbers[numbers >= 0]] = numbers[targets[kept][:, numbers >= 0]]
    permutations[:, stock.area : stock.area + len(stock.classes)] = stock.area + np.array(images, np.int64)
    return np.array(list({row.tobytes(): row for row in permutations}.values()))


class _Fact(NamedTuple):
    """A piece that is down, or a rule. Classes go by their numbers, and cells by their places in reading order."""

    what: Rule | None
    groups: frozenset[frozenset[int]]
    cells: frozenset[int]

    def moved(self, classes: list[int], targets: Array) -> _Fact:
        groups = frozenset(frozenset(classes[index] for index in group) for group in self.groups)
        return _Fact(self.what, groups, frozenset(targets[list(self.cells)].tolist()))


def _facts(stock: Stock) -> set[_Fact]:
    layout = stock.layout
    places = layout.cells.cumsum().reshape(layout.cells.shape) - 1
    numbers = {piece.name: index for index, members in enumerate(stock.classes) for piece in members.pieces}

    def fact(what: Rule | None, groups: Iterable[Iterable[str]], cells: Iterable[Position]) -> _Fact:
        numbered = frozenset(frozenset(numbers[name] for name in group if name in numbers) for group in groups)
        return _Fact(what, numbered, frozenset(int(places[cell]) for cell in cells))

    placed = {fact(None, [[name]], cells) for name, cells in layout.placed}
    return placed | {fact(replace(it, groups=(), region=frozenset()), it.groups, it.region) for it in layout.rules}


def _class_map(stock: Stock, motion: int, turns: bool) -> list[int] | None:
    number = {members: index for index, members in enumerate(stock.classes)}
    images = []
    for members in stock.classes:
        image = _image(stock, members, motion, turns) if motion else members
        if image is None or (image.least, image.most) != (members.least, members.most):
            return None
        images.append(number[image])
    return images if len(set(images)) == len(images) else None


def _image(stock: Stock, members: PieceClass, motion: int, turns: bool) -> PieceClass | None:
    """The class with the moved orientations and the same cost. Where several have those orientations, the rules' groups
    decide.
    """
    role, candidates = (
        stock.role(members.pieces[0]),
        stock.by_orientations.get(members.orientations_after(motion, turns), {}),
    )
    if len(candidates) != 1:
        return candidates.get(role)
    [(own, image)] = candidates.items()
    return image if own.cost == role.cost else None
