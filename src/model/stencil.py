"""A matrix that is one pattern repeated over a grid. It is spelled out only for those who need rows."""

from __future__ import annotations

from dataclasses import dataclass
from math import prod

import numpy as np

from ..core import caps
from .rows import Array, Rows


@dataclass(frozen=True, eq=False)
class Stencil:
    """The variable at a cell has coefficient 1 in the row of each cell that lies one of the `offsets` away.

    Rows and variables are numbered in reading order over the cells that have one; None means every cell.
    With `shared`, one last variable has that coefficient in every row.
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
        """So many rows at the least have an entry for every offset, which is known without spelling them out."""
        spans = [0, 0] if self.wrap or not self.offsets else np.ptp([(0, 0), *self.offsets], axis=0).tolist()
        inner, cells = prod(max(0, side - span) for side, span in zip(self.shape, spans, strict=True)), prod(self.shape)
        return int(max(0, inner - (cells - self.height) - (cells - self._count(self.has_variable)) * len(self.offsets)))

    def rows(self) -> Rows:
        height, width = self.shape
        depth = len(self.offsets) + bool(self.shared)
        caps.enforce(height * width * depth, caps.LINKS, "links of a button to a light")
        index = np.arange(height * width, dtype=np.int32).reshape(self.shape)
        if self.has_variable is not None:
            index = np.where(self.has_variable, self.has_variable.cumsum(dtype=np.int32).reshape(self.shape) - 1, -1)
        table = np.full((height, width, depth), -1, np.int32)
        for layer, (down, right) in enumerate(self.offsets):
            if self.wrap:
                table[:, :, layer] = np.roll(index, (down, right), (0, 1))
            else:
                table[max(down, 0) : height + min(down, 0), max(right, 0) : width + min(right, 0), layer] = index[
                    max(-down, 0) : height + min(-down, 0), max(-right, 0) : width + min(-right, 0)
                ]
        if self.shared:
            table[:, :, -1] = self.width - 1
        entries = table.reshape(height * width, depth) if self.has_row is None else table[self.has_row]
        present = entries >= 0
        columns = entries[present]
        values = np.where(columns == self.width - 1, self.shared, 1) if self.shared > 1 else None
        return Rows.of_sizes(np.einsum("ij->i", present, dtype=np.int32), columns, self.width, values)
