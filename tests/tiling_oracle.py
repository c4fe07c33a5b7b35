"""Tilings by brute force, from docs/kinds/tiling.md. It reads plain fields and uses nothing of Xomino's.

An orientation is a set of (position, color) at the origin, where `#` is no color. Pieces with the same orientations are
interchangeable, so a placement is (orientations, cells), and a solution is a set of placements.
"""

from itertools import combinations, permutations, product
from math import inf
from typing import NamedTuple

SAME, OPPOSITE = {}, str.maketrans("wb", "bw")


class Motion(NamedTuple):
    """A rotation or reflection, and what it does to colors."""

    axes: tuple
    signs: tuple
    recolor: dict = SAME

    @property
    def reflects(self):
        return (sum(a > b for a, b in combinations(self.axes, 2)) + self.signs.count(-1)) % 2 == 1

    def move(self, at):
        return tuple(at[axis] * sign for axis, sign in zip(self.axes, self.signs, strict=True))

    def orientation(self, cells):
        return frozenset(shifted({self.move(at): color.translate(self.recolor) for at, color in cells}).items())

    def orientations(self, orientations):
        return frozenset(map(self.orientation, orientations))


def motions(dimensions):
    """The identity comes first."""
    return [Motion(*pair) for pair in product(permutations(range(dimensions)), product((1, -1), repeat=dimensions))]


def corner_of(cells):
    return [min(axis) for axis in zip(*cells, strict=True)]


def shifted(cells, corner=None):
    low = corner_of(cells)
    corner = corner or [0] * len(low)
    return {tuple(x - a + b for x, a, b in zip(at, low, corner, strict=True)): cell for at, cell in cells.items()}


def cells_of(picture):
    if isinstance(picture[0], list):
        return {(z, *at): cell for z, layer in enumerate(picture) for at, cell in cells_of(layer).items()}
    return {(r, c): cell for r, row in enumerate(picture) for c, cell in enumerate(row) if cell != "."}


def positions(listed):
    return frozenset(map(tuple, listed))


def board_of(fields):
    """The color of each cell, and the cells that may stay empty."""
    drawn = cells_of(fields["board"]) if "board" in fields else dict.fromkeys(product(*map(range, fields["size"])), "#")
    drawn = {at: cell for at, cell in drawn.items() if at not in positions(fields.get("blocked", []))}
    colors = {at: "wb"[sum(at) % 2] if fields.get("checkered") else drawn[at].replace("?", "#") for at in drawn}
    if fields.get("goal") in ("pack", "most-cells"):
        return colors, set(drawn)
    return colors, {at for at in drawn if drawn[at] == "?"} | positions(fields.get("optional", []))


def count_of(piece):
    return (0, inf) if piece["count"] == "any" else piece["count"]


class Rules:
    def __init__(self, fields):
        self.board, self.optional = board_of(fields)
        self.is_colored = fields.get("checkered") or any(map(str.isalpha, str(fields.get("board", ""))))
        self.dimensions = len(next(iter(self.board)))
        self.goal, self.max_empty = fields.get("goal", "fill"), fields.get("max_empty", inf)
        self.backs = OPPOSITE if fields.get("backs") == "opposite" else SAME
        self.matches = set(map(tuple, fields["matches"])) if "matches" in fields else None
        self.orientations = {piece["name"]: self._orientations_of(piece) for piece in fields["pieces"]}
        self.ranges = self._ranges_of(fields["pieces"], [each["piece"] for each in fields.get("placed", [])])
        self.placed = self.solution_of((each["piece"], each["cells"]) for each in fields.get("placed", []))
        self.placements = [
            (orientations, cells) for orientations in self.ranges for cells in self._places_for(orientations)
        ]

    def solution_of(self, placements):
        """From pairs of a piece's name and its cells."""
        return frozenset((self.orientations[name], positions(cells)) for name, cells in placements)

    def solutions(self):
        """Each with its objective, or None."""
        left = set(self.board).difference(*(cells for _, cells in self.placed))
        for laid, empty in self._extend(left, self.placed, 0):
            if all(low <= uses(orientations, laid) <= high for orientations, (low, high) in self.ranges.items()):
                yield laid, {"most-cells": empty, "fewest-pieces": len(laid)}.get(self.goal)

    def classes(self, solutions):
        """How many of the solutions differ under every symmetry."""
        images = [self._images_under(motion) for motion in map(self._in_place_of, motions(self.dimensions))]
        symmetries = [image for image in images if image and set(map(image.get, self.placed)) == self.placed]
        return len({frozenset(frozenset(map(image.get, each)) for image in symmetries) for each in solutions})

    def _orientations_of(self, piece):
        shape = [((0,) * (self.dimensions - len(at)) + at, color) for at, color in cells_of(piece["shape"]).items()]
        if not self.is_colored:
            shape = [(at, "#") for at, _ in shape]
        turns = [motion for motion in motions(self.dimensions) if not motion.reflects]
        flips = [motion._replace(recolor=self.backs) for motion in motions(self.dimensions) if motion.reflects]
        allowed = {"fixed": turns[:1], "rotate": turns, "free": turns + flips}[piece["orient"]]
        return frozenset(motion.orientation(shape) for motion in allowed)

    def _ranges_of(self, pieces, names_placed):
        """The least and most copies, by orientations. Copies past what the board has room for make no difference."""
        ranges = {}
        for piece in pieces:
            orientations, (least, most) = self.orientations[piece["name"]], count_of(piece)
            low, high = ranges.get(orientations, (0, 0))
            low += max(names_placed.count(piece["name"]), 0 if self.goal == "most-cells" else least)
            ranges[orientations] = low, max(low, min(high + most, len(self.board) // len(next(iter(orientations)))))
        return {orientations: (low, high) for orientations, (low, high) in ranges.items() if high}

    def _meets(self, color, under):
        return "#" in (color, under) or (color == under if self.matches is None else (color, under) in self.matches)

    def _places_for(self, orientations):
        corners = product(*(range(max(axis) + 1) for axis in zip(*self.board, strict=True)))
        tries = (shifted(dict(orientation), corner) for corner, orientation in product(corners, orientations))
        fits = (
            laid for laid in tries if all(at in self.board and self._meets(laid[at], self.board[at]) for at in laid)
        )
        return sorted({frozenset(laid) for laid in fits}, key=sorted)

    def _extend(self, left, laid, empty):
        if not left:
            yield laid, empty
            return
        first = min(left)
        for orientations, cells in self.placements:
            if first in cells and cells <= left and uses(orientations, laid) < self.ranges[orientations][1]:
                yield from self._extend(left - cells, laid | {(orientations, cells)}, empty)
        if first in self.optional and empty < self.max_empty:
            yield from self._extend(left - {first}, laid, empty + 1)

    def _keeps_pieces(self, motion):
        return {
            motion.orientations(orientations): counts for orientations, counts in self.ranges.items()
        } == self.ranges

    def _in_place_of(self, motion):
        """Where a plain reflection does not keep the pieces, the whole board turns over and shows its back."""
        return motion._replace(recolor=self.backs) if motion.reflects and not self._keeps_pieces(motion) else motion

    def _images_under(self, motion):
        """Where each placement goes, or None if the motion changes the board or the pieces."""
        moved = shifted({motion.move(at): at for at in self.board}, corner_of(self.board))
        to = {at: image for image, at in moved.items()}
        board = {to[at]: color.translate(motion.recolor) for at, color in self.board.items()}
        if board != self.board or set(map(to.get, self.optional)) != self.optional or not self._keeps_pieces(motion):
            return None
        turned = {orientations: motion.orientations(orientations) for orientations in self.ranges}
        images = {
            (orientations, cells): (turned[orientations], frozenset(map(to.get, cells)))
            for orientations, cells in self.placements
        }
        return images if set(images.values()) == set(images) else None  # turning over can break one-sided `matches`


def uses(orientations, laid):
    return sum(orientations == own for own, _ in laid)
