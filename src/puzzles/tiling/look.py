"""What every picture of a tiling needs: which piece lies on each cell, and what each looks like."""

from __future__ import annotations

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

OFF_BOARD = -2
EMPTY = -1


@dataclass(frozen=True)
class Look:
    """How placements look: the owner of each cell, and the label and fill color of each placement."""

    owners: Array  # by position: the index of a placement, or one of the two marks above
    labels: list[str]
    colors: list[str]


def placements_of(result: Result) -> Sequence[Placement]:
    """What a result shows on the board: its solution, or else the given pieces and that of its hint."""
    if result.solution is not None:
        return result.solution.placements  # type: ignore[no-any-return]
    shown = [Placement(*given) for given in cast(Tiling, result.puzzle).layout.placed]
    if not result.hint or result.lift:
        return shown
    return [*shown, Placement(result.hint["piece"], tuple(map(tuple, result.hint["cells"])))]


def look_of(layout: Layout, placements: Sequence[Placement]) -> Look:
    """The look of these placements. A piece keeps its color in every solution; further copies take new ones."""
    owners = np.where(layout.cells, EMPTY, OFF_BOARD)
    number = {piece.name: index for index, piece in enumerate(layout.pieces)}
    seen: set[str] = set()
    colors = []
    extra = len(number)
    for index, (name, cells) in enumerate(placements):
        owners[tuple(zip(*cells, strict=True))] = index
        if name in seen:
            colors.append(piece_color(extra % 61))
            extra += 1
        else:
            colors.append(piece_color(number[name]))
            seen.add(name)
    short = {
        name: printable(name) if len(name) <= layout.grid.lettering.label_width else str(index + 1)
        for name, index in number.items()
    }
    return Look(owners, [short[name] for name, _ in placements], colors)


def shown_cells(layout: Layout) -> Array:
    """The cells to draw: the board's, and blocked ones that have a label, as a calendar shows its date."""
    shown = layout.cells.copy()
    for cell in layout.labels:
        shown[cell] = True
    return shown
