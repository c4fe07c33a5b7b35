"""Numbers above a board, which may be its size, the labels of its columns, or its first row."""

from __future__ import annotations

import re

from ..core.errors import InputError
from ..core.remarks import Remarks
from .cutting import fields_of
from .labels import counts
from .legend import Legend
from .prose import Body, is_surely_row
from .unwrapping import Line

_SIZE = re.compile(r"[\s\"]*+([0-9]{1,9})(?:(?:\s*+([xX×])\s*+|[\s,;]++)([0-9]{1,9}))?[\s,;\"]*+").fullmatch
_HEADER = re.compile(r"\W*[01]\W+[12]\W+[23]").match


def without_heading(rows: list[Line], legend: Legend, remarks: Remarks) -> list[Line]:
    """A line that can be a row stays one."""
    if len(rows) < 2 or legend.by_column or not (_SIZE(rows[0].text) or _HEADER(rows[0].text)):
        return rows
    first, rest = rows[0], rows[1:]
    body = Body.of([line.text for line in rest[:20]], legend)
    is_alike = body.fits(first.text) or (legend.gaps and not body.is_foreign(first.text))
    is_row = is_alike and is_surely_row(first.text, legend)
    if not is_row and _is_size(first, rest, body, remarks):
        remarks.notes.append(f"dropped line {first.number}, as the board's size")
        return rest
    if _is_header(first, is_row, body, remarks):
        remarks.notes.append(f"dropped line {first.number}, as a header")
        return rest
    return rows


def _is_size(line: Line, rows: list[Line], body: Body, remarks: Remarks) -> bool:
    """Bare numbers must match the board, in either order. Those with an × between them can be nothing else."""
    if not (size := _SIZE(line.text)):
        return False
    width = max(len(body.cells(row.text)) for row in rows) if body.legend.gaps else body.width
    given, sides = {int(side) for side in (size[1], size[3]) if side}, {len(rows), width}
    matches = given == sides or (size[3] is None and given <= sides)
    if size[2] and not matches:
        remarks.warnings.append(f"line {line.number} gives a size, but the board is {len(rows)}×{width}")
    return matches or bool(size[2])


def _is_header(line: Line, is_row: bool, body: Body, remarks: Remarks) -> bool:
    labels, where = fields_of(line.text, body.legend), f"line {line.number}"
    if not (body.is_apart and body.fits(line.text) and len(labels) > 2 and labels[0] in "01" and counts(labels)):
        return False
    if is_row and line.is_heading:
        raise InputError("the table's header could be labels or a row of the board; leave it blank", where)
    if is_row:
        remarks.warnings.append(f"{where} counts up as a header does, but is read as the first row; remove a header")
        return False
    if line.is_heading or not body.legend.digits:
        return True
    if len(labels) > 3:  # a shorter one is as likely a row of a game with more states, which its refusal will say
        remarks.warnings.append(f"{where} was taken for a header; if it is a row, set `states` (--states)")
    return len(labels) > 3
