"""Adds a tiling's rules to its model.

`sums.py` states each rule as sums over the placements, each with a range. Here a sum gets the strongest form that it
can have. One that must be 0 removes its placements, one that only counts placements becomes an item of the cover, and
those of `touch` stay linear rows, marked as `Contacts`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..._kernels import Stop
from ...model import Array, Contacts, Covering, Linear, Model
from ...puzzles.tiling.rules import Rule, Touch
from . import reasons
from .inventory import Inventory
from .sums import Candidates, sums_of


class RuleConstraints:
    """The constraints that a tiling's rules put on its placements.

    `placements` has a table for each block of pieces, whose entries index `positions`. `allowed` is the same without
    the placements that the rules forbid outright.
    """

    def __init__(self, inventory: Inventory, positions: Array, placements: Sequence[Array], stop: Stop) -> None:
        self._inventory = inventory
        self._positions = positions
        self._placements = placements
        self._candidates = candidates = Candidates(inventory, positions, placements, stop)
        self._as_items: dict[Rule, Linear] = {}
        self._with_auxiliaries: dict[Rule, Linear] = {}
        self._is_allowed = np.ones(candidates.free, bool)
        for rule in inventory.layout.rules:
            stop.check()
            sums = _without_placed(sums_of(rule, candidates), candidates)
            only_counts_placements = sums.rows.values is None  # which is what an item does
            if only_counts_placements:
                self._as_items[rule] = sums
                self._is_allowed &= _allowed_by(sums)
            else:
                self._with_auxiliaries[rule] = sums
        self.allowed = self._placements_where(self._is_allowed)
        self.item_titles: list[str] = []

    def _placements_where(self, is_allowed: Array) -> list[Array]:
        masks = np.split(is_allowed, np.cumsum(list(map(len, self._placements)), dtype=np.int64))
        return [rows[mask] for rows, mask in zip(self._placements, masks, strict=False)]

    def reasons(self) -> Iterator[str]:
        """Why the rules cannot be kept, where that takes no search."""
        for rule, sums in self._as_items.items():
            if reason := self._reason_alone(sums):
                yield f"{rule.title} cannot be kept: {reason}"
        for rule in self._with_auxiliaries:
            if reason := self._lack_of_pieces(rule):
                yield f"{rule.title} cannot be kept: {reason}"
        if len(self._as_items) > 1 and (
            reason := reasons.by_placements(self._inventory, self._positions, self.allowed)
        ):
            yield f"under all the rules together, {reason}"

    def _reason_alone(self, sums: Linear) -> str | None:
        if (sums.upper < 0).any():
            return "the pieces that are down break it"
        if (sums.rows.sizes < sums.lower).any():
            return "too few ways to lay a piece count for it"
        if sums.rows.height == 1:
            least, most = self._count_range(sums.rows.columns)
            if most < sums.lower[0]:
                return f"it needs {sums.lower[0]} more of the pieces, and at most {most} can count for it"
            if least > sums.upper[0] > 0:
                return f"it allows {sums.upper[0]} more of the pieces, and at least {least} must count for it"
        is_allowed = _allowed_by(sums)
        if is_allowed.all():
            return None
        reason = reasons.by_placements(self._inventory, self._positions, self._placements_where(is_allowed))
        return f"under it, {reason}" if reason else None

    def _count_range(self, counted: Array) -> tuple[int, int]:
        """The least and the most of these placements that a solution can hold, by the pieces' counts alone."""
        classes = self._inventory.classes
        shares = np.bincount(self._candidates.classes[counted], minlength=len(classes)).tolist()
        totals = np.bincount(self._candidates.classes[: self._candidates.free], minlength=len(classes)).tolist()
        each = list(zip(classes, shares, totals, strict=True))
        least = sum(piece_class.least for piece_class, share, total in each if share == total)
        return least, sum(min(piece_class.most, share) for piece_class, share, _ in each)

    def _lack_of_pieces(self, rule: Rule) -> str | None:
        for piece in self._inventory.layout.pieces:
            if piece.most is not None and piece.most < sum(group == {piece.name} for group in rule.groups):
                return f"piece {piece.name} has a count of only {piece.most}"
        return None

    def added_to(self, model: Model) -> Model:
        """The model with the rules' items, rows and auxiliary variables. Its first variables must be `allowed`."""
        return self._with_linear_rows(self._with_items(model))

    def _with_items(self, model: Model) -> Model:
        assert model.cover is not None
        cover = model.cover
        parts = []
        for rule, sums in self._as_items.items():
            parts.append(_binding(replace(sums, rows=sums.rows.only(np.flatnonzero(self._is_allowed)))))
            self.item_titles += (f"{rule.title}, part {part + 1}" for part in range(parts[-1].rows.height))
        items = Linear.stacked(parts, model.variables)
        options = cover.options.beside(items.rows.transposed())
        lower, upper = np.append(cover.lower, items.lower), np.append(cover.upper, items.upper)
        return replace(model, cover=Covering(options, lower, upper))

    def _with_linear_rows(self, model: Model) -> Model:
        if not self._with_auxiliaries:
            return model
        allowed = np.flatnonzero(self._is_allowed)
        free = len(self._is_allowed)
        width = model.variables
        parts = []
        for sums in self._with_auxiliaries.values():
            rows = sums.rows.only(np.append(allowed, np.arange(free, sums.rows.width)))
            is_auxiliary = rows.columns >= len(allowed)
            columns = rows.columns + is_auxiliary * (width - len(allowed))  # these move past all variables so far
            parts.append(replace(sums, rows=replace(rows, columns=columns)))
            width += sums.rows.width - free
        linear = Linear.stacked(parts, width)
        if all(isinstance(rule, Touch) for rule in self._with_auxiliaries):
            steps = tuple(sums.rows.width - free for sums in self._with_auxiliaries.values())
            linear = Contacts(linear.rows, linear.lower, linear.upper, steps)
        return replace(model.widened(np.ones(width - model.variables, np.int64)), linear=linear)


def _without_placed(sums: Linear, candidates: Candidates) -> Linear:
    """The sums without the pieces that are already placed, whose share is subtracted from the ranges."""
    rows = sums.rows
    is_placed = np.zeros(rows.width, bool)
    is_placed[candidates.free : candidates.count] = True
    given = rows.sums(rows.coefficients * is_placed[rows.columns])
    return Linear(rows.only(np.flatnonzero(~is_placed)), sums.lower - given, sums.upper - given)


def _allowed_by(sums: Linear) -> Array:
    """A mask of the placements that are in no sum that must be 0."""
    is_allowed = np.ones(sums.rows.width, bool)
    is_allowed[sums.rows.select(np.flatnonzero(sums.upper <= 0)).columns] = False
    return is_allowed


def _binding(sums: Linear) -> Linear:
    """The sums that can leave their ranges, with ranges that an item can have.

    Where the pieces that are down have overdrawn a sum, the filter has left it no placement. A range of 1 to 1 then
    says that there is no solution.
    """
    lower = np.where(sums.upper < 0, 1, np.maximum(sums.lower, 0))
    binds = np.flatnonzero((lower > 0) | (sums.rows.sizes > sums.upper))
    return Linear(sums.rows.select(binds), lower[binds], np.maximum(lower, sums.upper)[binds])
