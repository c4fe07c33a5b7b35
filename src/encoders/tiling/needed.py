"""Finds the optional pieces that every solution must use, where the board has room for nearly all the pieces.

Such a piece becomes an exact item. A search can branch on it, and can use it to break the board's symmetry.
"""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ...model import Array
from .inventory import Inventory, PieceClass

_MOST_COPIES = 40  # of all the pieces together; the work grows with its square
_MOST_LEFT_OUT = 2  # with more of the largest pieces to spare, a coloring seldom shows anything


def needed_classes(inventory: Inventory, positions: Array, placements: list[Array]) -> set[int]:
    """The indices of optional classes without which the others cannot cover the dark cells of some coloring.

    `placements` has a table of cell numbers for each block, and `positions` has the position of each number.
    """
    if not inventory.layout.grid.shows_needed_pieces:
        return set()
    classes = inventory.classes
    optional = [index for index, each in enumerate(classes) if each.least == 0 < each.most]
    if not optional or inventory.most_empty or sum(each.most for each in classes) > _MOST_COPIES:
        return set()
    if inventory.sizes_vary:  # then the area that is left out is not known
        return set()
    surplus = sum(each.most * each.smallest for each in classes) - inventory.area
    if not 0 < surplus <= _MOST_LEFT_OUT * max(each.smallest for each in classes):
        return set()
    needed = set()
    for is_dark, _ in inventory.layout.grid.colorings(positions):
        darks = [np.unique(is_dark[rows].sum(axis=1)).tolist() for rows in placements]
        for index in optional:
            others = [pair for other, pair in enumerate(zip(classes, darks, strict=True)) if other != index]
            spare = surplus - classes[index].most * classes[index].smallest
            if not _dark_totals(others, spare) >> int(is_dark.sum()) & 1:
                needed.add(index)
    return needed


def _dark_totals(supplies: list[tuple[PieceClass, list[int]]], spare: int) -> int:
    """As bits, the numbers of dark cells that the classes can cover if pieces with an area of `spare` are left out.

    Each class comes with the numbers of dark cells that one of its pieces can cover.
    """
    by_area_left_out = {0: 1}
    for piece_class, darks in supplies:
        for copy in range(piece_class.most):
            earlier = by_area_left_out
            by_area_left_out = defaultdict(int)
            for area, totals in earlier.items():
                for dark in darks:
                    by_area_left_out[area] |= totals << dark
                if copy >= piece_class.least and area + piece_class.smallest <= spare:
                    by_area_left_out[area + piece_class.smallest] |= totals
    return by_area_left_out.get(spare, 0)
