"""What every picture of a tiling needs: which piece lies on each cell, and what each looks like."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from ...core.fields import Array
from ...core.result import Result
from ...pieces import Placement
from ...render.palette import piece_color
from ...render.words import printable
from .layout import Layout
from .puzzle import Tiling

OFF_BOARD, EMPTY = -2, -1


@dataclass(frozen=True)
class Look:
    owners: Array  # by position: the index of a placement, or one of the two marks above
    labels: list[str]
    colors: list[str]


def placements_of(result: Result) -> Sequence[Placement]:
    if result.solution is not None:
        return result.solution.placements  # type: ignore[no-any-return]
    shown = [Placement(*given) for given in cast(Tiling, result.puzzle).layout.placed]
    return [*shown, Placement(result.hint["piece"], tuple(map(tuple, result.hint["cells"])))] if result.hint else shown


def look_of(layout: Layout, placements: Sequence[Placement]) -> Look:
    """A piece keeps its color from one solution to the next; further copies of it take new ones."""
    owners = np.where(layout.cells, EMPTY, OFF_BOARD)
    number = {piece.name: index for index, piece in enumerate(layout.pieces)}
    seen, colors, extra = Counter[str](), [], len(number)
    for index, (name, cells) in enumerate(placements):
        owners[tuple(zip(*cells, strict=True))] = index
        colors.append(piece_color(extra % 61 if seen[name] else number[name]))
        extra += bool(seen[name])
        seen[name] += 1
    short = {
        name: printable(name) if len(name) <= layout.grid.lettering.label_width else str(index + 1)
        for name, index in number.items()
    }
    return Look(owners, [short[name] for name, _ in placements], colors)


def shown_cells(layout: Layout) -> Array:
    """A blocked cell is shown too if it has a label, as a calendar shows its date."""
    shown = layout.cells.copy()
    for cell in layout.labels:
        shown[cell] = True
    return shown
