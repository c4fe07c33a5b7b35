"""A spreadsheet in which only the cells that are on were filled in."""

from __future__ import annotations

import re

from ..core.remarks import Remarks
from .cutting import fields_of, separator_in
from .legend import Legend
from .unwrapping import Line

_EMPTY_CELL = re.compile(r"""^[ "]*+[,;\t]|[,;\t|][ "]*+[,;\t|]|[,;\t][ "]*+$""").search


def with_blanks_filled(
    lines: list[Line], legend: Legend, blank: str, size: tuple[int, ...] | None, remarks: Remarks
) -> list[Line]:
    """Where no cell says `blank`, the empty ones do. Otherwise they are only the sheet's margins."""
    if not any(separator_in(line.text, legend) and _EMPTY_CELL(line.text) for line in lines):
        return lines
    rows = {
        line: cells
        for line in lines
        if separator_in(line.text, legend) in (",", ";", "\t", "|") and (cells := _cells(line, legend)) is not None
    }
    said = {cell for cells in rows.values() for cell in cells}
    if "" not in said or any(cell and legend.value(cell) == legend.value(blank) for cell in said):
        return lines
    width = max(map(len, rows.values()))
    filled = [(r, c) for r, cells in enumerate(rows.values()) for c, cell in enumerate(cells) if cell]
    used = tuple(max(axis) - min(axis) + 1 for axis in zip(*filled, strict=True))
    if size == used and len(filled) == used[0] * used[1]:
        return lines
    remarks.notes.append(f"read each empty cell as {blank}")
    if size is None and used != (len(rows), width):
        remarks.warnings.append(
            f"the empty rows and columns at the edge count as part of the board, which makes it {len(rows)}×{width}; "
            "to confirm that or to leave them out, give --size"
        )
    texts = {
        line: ",".join(cell or blank for cell in [*cells, *[""] * (width - len(cells))]) for line, cells in rows.items()
    }
    return [line._replace(text=texts.get(line, line.text)) for line in lines]


def _cells(line: Line, legend: Legend) -> list[str] | None:
    """None if the line is no row."""
    cells = fields_of(line.text, legend)
    return cells if all(not cell or legend.knows(cell) for cell in cells) else None
