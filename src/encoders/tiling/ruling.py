"""Gives each sum that a rule asks for its strongest form: a filter on the placements, an item, or a linear row."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..._kernels import Stop
from ...model import Array, Covering, Linear, Model
from ...puzzles.tiling.rules import Rule
from . import reasons
from .stock import Stock
from .sums import Candidates, sums_of


class Ruling:
    """`placements` holds each class's, as rows of the numbers of `positions`. Of them, the rules leave `allowed`."""

    def __init__(self, stock: Stock, positions: Array, placements: Sequence[Array], stop: Stop) -> None:
        self._stock, self._positions, self._placements = stock, positions, placements
        self._candidates = candidates = Candidates(stock, positions, placements, stop)
        self._as_items: dict[Rule, Linear] = {}
        self._with_helpers: dict[Rule, Linear] = {}
        self._is_allowed = np.ones(candidates.free, bool)
        for rule in stock.layout.rules:
            stop.check()
            sums = _less_placed(sums_of(rule, candidates), candidates)
            only_counts = sums.rows.values is None  # placements, as an item does
            if only_counts:
                self._as_items[rule] = sums
                self._is_allowed &= _allowed_by(sums)
            else:
                self._with_helpers[rule] = sums
        self.allowed = self._picked(self._is_allowed)
        self.item_titles: list[str] = []

    def _picked(self, is_allowed: Array) -> list[Array]:
        masks = np.split(is_allowed, np.cumsum(list(map(len, self._placements)), dtype=np.int64))
        return [rows[mask] for rows, mask in zip(self._placements, masks, strict=False)]

    def reasons(self) -> Iterator[str]:
        """Why the rules cannot be kept, where that takes no search."""
        for rule, sums in self._as_items.items():
            if reason := self._reason_alone(sums):
                yield f"{rule.title} cannot be kept: {reason}"
        for rule in self._with_helpers:
            if reason := self._lack_of_pieces(rule):
                yield f"{rule.title} cannot be kept: {reason}"
        if len(self._as_items) > 1 and (reason := reasons.by_placements(self._stock, self._positions, self.allowed)):
            yield f"under all the rules together, {reason}"

    def _reason_alone(self, sums: Linear) -> str | None:
        if (sums.upper < 0).any():
            return "the pieces that are down break it"
        if (sums.rows.sizes < sums.lower).any():
            return "too few ways to lay a piece count for it"
        if sums.rows.height == 1:
            least, most = self._reach(sums.rows.columns)
            if most < sums.lower[0]:
                return f"it needs {sums.lower[0]} more of the pieces, and at most {most} can count for it"
            if least > sums.upper[0] > 0:
                return f"it allows {sums.upper[0]} more of the pieces, and at least {least} must count for it"
        is_allowed = _allowed_by(sums)
        reason = not is_allowed.all() and reasons.by_placements(self._stock, self._positions, self._picked(is_allowed))
        return f"under it, {reason}" if reason else None

    def _reach(self, counted: Array) -> tuple[int, int]:
        """The least and the most of these placements that a solution can hold, by the pieces' counts alone."""
        classes = self._stock.classes
        shares = np.bincount(self._candidates.classes[counted], minlength=len(classes)).tolist()
        each = list(zip(classes, shares, self._placements, strict=True))
        least = sum(members.least for members, share, rows in each if share == len(rows))
        return least, sum(min(members.most, share) for members, share, _ in each)

    def _lack_of_pieces(self, rule: Rule) -> str | None:
        for piece in self._stock.layout.pieces:
            if piece.most is not None and piece.most < sum(group == {piece.name} for group in rule.groups):
                return f"piece {piece.name} has a count of only {piece.most}"
        return None

    def imposed(self, model: Model) -> Model:
        """The model's first variables must be the `allowed` placements. It gains items, and perhaps helpers."""
        return self._with_linear_rows(self._with_items(model))

    def _with_items(self, model: Model) -> Model:
        assert model.cover is not None
        cover, parts = model.cover, []
        for rule, sums in self._as_items.items():
            parts.append(_binding(replace(sums, rows=sums.rows.only(np.flatnonzero(self._is_allowed)))))
            self.item_titles += (f"{rule.title}, part {part + 1}" for part in range(parts[-1].rows.height))
        items = Linear.stacked(parts, model.variables)
        options = cover.options.beside(items.rows.transposed())
        lower, upper = np.append(cover.lower, items.lower), np.append(cover.upper, items.upper)
        return replace(model, cover=Covering(options, lower, upper))

    def _with_linear_rows(self, model: Model) -> Model:
        if not self._with_helpers:
            return model
        allowed, free, width, parts = np.flatnonzero(self._is_allowed), len(self._is_allowed), model.variables, []
        for sums in self._with_helpers.values():
            rows = sums.rows.only(np.append(allowed, np.arange(free, sums.rows.width)))
            columns = rows.columns + (rows.columns >= len(allowed)) * (width - len(allowed))  # helpers come last
            parts.append(replace(sums, rows=replace(rows, columns=columns)))
            width += sums.rows.width - free
        return replace(model.widened(np.ones(width - model.variables, np.int64)), linear=Linear.stacked(parts, width))


def _less_placed(sums: Linear, candidates: Candidates) -> Linear:
    """With the pieces that are down taken out of the sums, and off their ranges."""
    rows, is_placed = sums.rows, np.zeros(sums.rows.width, bool)
    is_placed[candidates.free : candidates.count] = True
    given = rows.sums(rows.coefficients * is_placed[rows.columns])
    return Linear(rows.only(np.flatnonzero(~is_placed)), sums.lower - given, sums.upper - given)


def _allowed_by(sums: Linear) -> Array:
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
