"""A matrix that is one pattern repeated over a grid, stored as the pattern and expanded to rows on demand."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod

import numpy as np

from ..core import caps
from .rows import Array, Rows


@dataclass(frozen=True, eq=False)
class Stencil:
    """The matrix of a game in which every button changes the same pattern of cells around it.

    The variable at a cell has coefficient 1 in the row of each cell that lies one of the `offsets` away. The masks
    `has_row` and `has_variable` say which cells have one, and None means every cell. Rows and variables are numbered in
    reading order. If `shared` is not 0, one last variable has that coefficient in every row.
    """

    shape: tuple[int, int]
    offsets: tuple[tuple[int, int], ...]
    wrap: bool = False
    has_row: Array | None = None
    has_variable: Array | None = None
    shared: int = 0

    def _count(self, mask: Array | None) -> int:
        return self.shape[0] * self.shape[1] if mask is None else int(np.count_nonzero(mask))

    @property
    def height(self) -> int:
        return self._count(self.has_row)

    @property
    def width(self) -> int:
        return self._count(self.has_variable) + bool(self.shared)

    @property
    def full_rows(self) -> int:
        """A lower bound on the number of rows that have an entry for every offset, found without building them."""
        spans = [0, 0] if self.wrap or not self.offsets else np.ptp([(0, 0), *self.offsets], axis=0).tolist()
        away_from_edges = prod(max(0, side - span) for side, span in zip(self.shape, spans, strict=True))
        cells = prod(self.shape)
        missing_rows = cells - self.height
        missing_entries = (cells - self._count(self.has_variable)) * len(self.offsets)
        return int(max(0, away_from_edges - missing_rows - missing_entries))

    def rows(self) -> Rows:
        """The same matrix as explicit rows."""
        height, width = self.shape
        depth = len(self.offsets) + bool(self.shared)
        caps.enforce(height * width * depth, caps.LINKS, "links of a button to a light")
        index = np.arange(height * width, dtype=np.int32).reshape(self.shape)
        if self.has_variable is not None:
            index = np.where(self.has_variable, self.has_variable.cumsum(dtype=np.int32).reshape(self.shape) - 1, -1)
        # For each cell and offset, the variable that acts on the cell through that offset, or −1 if there is none.
        table = np.full((height, width, depth), -1, np.int32)
        for layer, (down, right) in enumerate(self.offsets):
            if self.wrap:
                table[:, :, layer] = np.roll(index, (down, right), (0, 1))
            else:
                targets = np.s_[max(down, 0) : height + min(down, 0), max(right, 0) : width + min(right, 0), layer]
                sources = np.s_[max(-down, 0) : height + min(-down, 0), max(-right, 0) : width + min(-right, 0)]
                table[targets] = index[sources]
        if self.shared:
            table[:, :, -1] = self.width - 1
        entries = table.reshape(height * width, depth) if self.has_row is None else table[self.has_row]
        present = entries >= 0
        columns = entries[present]
        values = np.where(columns == self.width - 1, self.shared, 1) if self.shared > 1 else None
        return Rows.of_sizes(np.einsum("ij->i", present, dtype=np.int32), columns, self.width, values)
