"""The rotations and reflections that map a tiling to itself, as permutations of its model's items."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...core.fields import Position
from ...model import Array
from ...puzzles.tiling.rules import Rule
from .inventory import Inventory, PieceClass


def symmetries(inventory: Inventory, numbers: Array, items: int) -> Array:
    """A permutation of the items for each symmetry: the cells by `numbers`, then the classes, then any gaps.

    With opposite backs, a plain reflection seldom maps the pieces to themselves. Where it does not, a reflection
    is taken to turn the whole board over, which swaps its colors as it does a piece's.
    """
    has_backs = inventory.layout.backs != tuple(range(len(inventory.layout.backs)))
    mirror = inventory.layout.grid.motions.reflects.index(True)
    backs, meets = list(inventory.layout.backs), inventory.layout.meets
    plain = _group(inventory, numbers, items, False)
    if not has_backs or _class_map(inventory, mirror, False) is not None or (meets != meets[backs][:, backs]).any():
        return plain
    return max(plain, _group(inventory, numbers, items, True), key=len)


def rotations(inventory: Inventory, numbers: Array, items: int) -> Array:
    """As `symmetries`, but only those that some rotation gives. On a flat board, that is a turn in its plane."""
    return _group(inventory, numbers, items, False, may_reflect=False)


def _group(inventory: Inventory, numbers: Array, items: int, reflection_turns: bool, may_reflect: bool = True) -> Array:
    """The board's symmetries that also preserve its colors, its pieces, its placed pieces and its rules."""
    layout = inventory.layout
    motions, targets = layout.grid.symmetries(np.argwhere(layout.cells))
    turns = np.array(layout.grid.motions.reflects)[motions] & reflection_turns
    marks = (layout.optional + 2 * inventory.open)[layout.cells]  # two bits, so a color goes above them, times 4
    colors = layout.colors[layout.cells]
    shown = marks + 4 * np.where(turns[:, None], np.array(layout.backs)[colors], colors)
    looks_alike = ((marks + 4 * colors)[targets] == shown).all(axis=1)
    if not may_reflect:
        looks_alike &= ~np.array(layout.grid.motions.reflects)[motions]

    conditions = _conditions(inventory)
    moves_matter = any(len(piece_class.allowed) == 1 for piece_class in inventory.classes)
    kept = []
    images = []
    class_maps: dict[int, list[int] | None] = {}
    for row in np.flatnonzero(looks_alike).tolist():
        motion = motions[row]
        # If every piece may rotate, the map of the classes depends only on whether the motion reflects.
        key = motion if moves_matter else layout.grid.motions.reflects[motion]
        if key not in class_maps:
            class_maps[key] = _class_map(inventory, motion, bool(turns[row]))
        classes = class_maps[key]
        if classes is None:
            continue
        if {each.moved(classes, targets[row]) for each in conditions} == conditions:
            kept.append(row)
            images.append(classes)

    numbers = numbers[layout.cells]
    permutations = np.tile(np.arange(items), (len(kept), 1))
    permutations[:, numbers[numbers >= 0]] = numbers[targets[kept][:, numbers >= 0]]
    permutations[:, inventory.area : inventory.area + len(inventory.classes)] = inventory.area + np.array(
        images, np.int64
    )
    return np.array(list({row.tobytes(): row for row in permutations}.values()))


class _Condition(NamedTuple):
    """A placed piece or a rule, in a form to which a symmetry can be applied.

    Classes are given by their indices, and cells by their places in reading order. A placed piece has no `rule`.
    """

    rule: Rule | None
    groups: frozenset[frozenset[int]]
    cells: frozenset[int]

    def moved(self, classes: list[int], targets: Array) -> _Condition:
        groups = frozenset(frozenset(classes[index] for index in group) for group in self.groups)
        return _Condition(self.rule, groups, frozenset(targets[list(self.cells)].tolist()))


def _conditions(inventory: Inventory) -> set[_Condition]:
    layout = inventory.layout
    places = layout.cells.cumsum().reshape(layout.cells.shape) - 1
    numbers = {piece.name: index for index, piece_class in enumerate(inventory.classes) for piece in piece_class.pieces}

    def condition(rule: Rule | None, groups: Iterable[Iterable[str]], cells: Iterable[Position]) -> _Condition:
        numbered = frozenset(frozenset(numbers[name] for name in group if name in numbers) for group in groups)
        return _Condition(rule, numbered, frozenset(int(places[cell]) for cell in cells))

    placed = {condition(None, [[name]], cells) for name, cells in layout.placed}
    return placed | {
        condition(replace(rule, groups=(), region=frozenset()), rule.groups, rule.region) for rule in layout.rules
    }


def _class_map(inventory: Inventory, motion: int, turns: bool) -> list[int] | None:
    """The index of the class that the motion maps each class to, or None if it does not permute the classes."""
    number = {piece_class: index for index, piece_class in enumerate(inventory.classes)}
    images = []
    for piece_class in inventory.classes:
        image = _image(inventory, piece_class, motion, turns) if motion else piece_class
        if image is None or (image.least, image.most) != (piece_class.least, piece_class.most):
            return None
        images.append(number[image])
    return images if len(set(images)) == len(images) else None


def _image(inventory: Inventory, piece_class: PieceClass, motion: int, turns: bool) -> PieceClass | None:
    """The class that has the moved orientations and the same cost, if there is one.

    Where several classes have those orientations, the image must also be in the same groups of the rules.
    """
    role = inventory.role(piece_class.pieces[0])
    candidates = inventory.by_orientations.get(piece_class.orientations_after(motion, turns), {})
    if len(candidates) != 1:
        return candidates.get(role)
    [(own, image)] = candidates.items()
    return image if own.cost == role.cost else None
