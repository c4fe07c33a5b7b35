"""Chooses pieces of named sets that have as many cells as a board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from ...core.errors import InputError
from ...formats.migrations import settled
from ...formats.tatham import SeededRandom
from ...pieces import Piece, Shape, entries_of


class Choices:
    """The choices from the `pieces` of these fields, each piece at most as often as its `count`.

    They are counted by their cells and pieces, so that each has a rank and none need be tried twice.
    """

    def __init__(self, fields: dict[str, Any], piece_count: int | None) -> None:
        whole = settled({**fields, "kind": "tiling"})
        self._stock: list[tuple[Piece, Shape]] = []
        for place, entry in entries_of(whole.pieces):
            if entry.set is None or entry.name or entry.group:
                raise InputError("pieces are chosen from plain sets, such as pentominoes", place)
            alone = settled({**fields, "kind": "tiling", "pieces": [entry]})
            self._stock += [(entry, shape) for shape in alone.layout.pieces]
        self._area = int(whole.layout.cells.sum())
        self._piece_count = piece_count or 0
        self._tally = int(piece_count is not None)  # what a piece adds to the number of pieces, if that matters
        # ways[i][cells, pieces] is the number of such choices among the first i of the stock.
        self._ways: list[Counter[tuple[int, int]]] = [Counter({(0, 0): 1})]
        for _, shape in self._stock:
            ways: Counter[tuple[int, int]] = Counter()
            for (cells, pieces), number in self._ways[-1].items():
                for copies in self._copies(shape, self._area - cells):
                    if pieces + copies * self._tally <= self._piece_count:
                        ways[cells + copies * len(shape.cells), pieces + copies * self._tally] += number
            self._ways.append(ways)
        self.total = self._ways[-1][self._area, self._piece_count]

    def shuffled(self, rng: SeededRandom) -> Iterator[tuple[Piece, ...]]:
        """Every choice once, in a random order, as the field `pieces`."""
        seen: set[int] = set()
        while len(seen) < self.total:
            rank = rng.below(self.total)
            if rank not in seen:
                seen.add(rank)
                yield self._of_rank(rank)

    def _of_rank(self, rank: int) -> tuple[Piece, ...]:
        cells = self._area
        pieces = self._piece_count
        picks: dict[tuple[str | None, str | None], list[str]] = {}
        for (entry, shape), earlier in reversed(list(zip(self._stock, self._ways, strict=False))):
            for copies in self._copies(shape, cells):
                left = cells - copies * len(shape.cells), pieces - copies * self._tally
                if rank < earlier[left]:
                    break
                rank -= earlier[left]
            cells, pieces = left
            picks.setdefault((entry.set, entry.orient), []).extend([shape.name] * copies)
        return tuple(
            Piece.model_validate(
                {"set": name, "pick": " ".join(letters[::-1])} | ({"orient": orient} if orient else {})
            )
            for (name, orient), letters in reversed(picks.items())
            if letters
        )

    @staticmethod
    def _copies(shape: Shape, cells: int) -> range:
        room = cells // len(shape.cells)
        return range(1 + (room if shape.most is None else min(room, shape.most)))
