"""MatrixMarket files. SciPy reads them, once their lines are known to be what the header says.

That check comes first because SciPy takes memory by the header alone, and passes over what follows a line's numbers.
"""

from __future__ import annotations

import re
from io import BytesIO
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import InputError, quoted
from ...core.numbers import counted
from ..entry import Entries, Overrides, numbered_lines

_Line = tuple[int, str]
_BANNER = re.compile(
    r"%%?matrixmarket\s+matrix\s+(coordinate|array)\s+(integer|unsigned-integer|real|double|pattern)"
    r"\s+(general|symmetric)"
)
_INDEX = "[0-9]{1,18}"
_VALUE = r"(?:[01]|0?1(?:\.0*)?(?:e[-+]?0+)?|-?0+(?:\.0*)?(?:e[-+]?[0-9]{1,3})?)"  # 0 or 1, as a program may print it
_FIELD = re.compile(r"^%\s*Field:\s*(\S+)", re.MULTILINE | re.IGNORECASE)  # in the files of the package QDistRnd


def read(text: str, overrides: Overrides) -> Entries:
    from scipy.io import mmread
    from scipy.sparse import csr_array

    lines = numbered_lines(text.lower())
    layout, values, symmetry = _banner(next(lines, (1, "")))
    if (field := _FIELD.search(text)) and field[1].upper() != "GF(2)":
        raise InputError(f"this matrix is over {quoted(field[1])}, but only binary codes are read", code="unsupported")
    body = [(number, " ".join(line.split())) for number, line in lines if not line.startswith("%")]
    if not body:
        raise InputError("the file is cut short: it ends before the matrix's size", code="syntax")
    rows, columns, entries = _size(body[0], layout, symmetry)
    if entries != len(body) - 1:
        cause = f"the size calls for {counted(entries, 'entry', 'entries')}, but the file has {len(body) - 1:,}"
        raise InputError(cause, code="syntax", line=body[0][0])
    if layout == "array":
        _check_values(body[1:])
    else:
        _check_coordinates(body[1:], rows, columns, values != "pattern", symmetry == "symmetric")

    ones: list[Any] = [[] for _ in range(rows)]
    if entries:
        banner = f"%%MatrixMarket matrix {layout} {'pattern' if values == 'pattern' else 'real'} {symmetry}"
        checked = "\n".join([banner, *(line for _, line in body), ""])
        matrix = csr_array(mmread(BytesIO(checked.encode()), spmatrix=False))
        matrix.eliminate_zeros()
        ones = [row.tolist() for row in np.split(matrix.indices, matrix.indptr[1:-1])]
    yield "", {"kind": "code", "checks": {"columns": columns, "rows": ones}}


def _banner(line: _Line) -> tuple[str, str, str]:
    number, text = line
    banner = _BANNER.fullmatch(text)
    if banner and (banner[1], banner[2]) != ("array", "pattern"):
        return banner[1], banner[2], banner[3]
    if "complex" in text.split():
        cause = "a complex matrix is no binary one; give a CSS code as `x_checks` and `z_checks`, a file for each"
        raise InputError(cause, code="unsupported", line=number)
    cause = "a binary matrix starts with a line such as %%MatrixMarket matrix coordinate integer general"
    raise InputError(cause, code="syntax", line=number)


def _size(line: _Line, layout: str, symmetry: str) -> tuple[int, int, int]:
    """The numbers of rows, of columns, and of the lines that must follow."""
    number, text = line
    wanted = ["rows", "columns"] if layout == "array" else ["rows", "columns", "entries"]
    if not re.fullmatch(" ".join([_INDEX] * len(wanted)), text):
        raise InputError(f"this must be the size: {', '.join(wanted)}", code="syntax", line=number)
    rows, columns, *entries = map(int, text.split())
    caps.enforce(columns, caps.CODE_COLUMNS, "columns")
    caps.enforce(rows, caps.CODE_COLUMNS, "rows")
    if not columns:
        raise InputError("the matrix has no columns", code="syntax", line=number)
    if symmetry == "symmetric" and rows != columns:
        raise InputError("a symmetric matrix must be square", code="syntax", line=number)
    if entries:
        caps.enforce(entries[0], caps.CODE_ONES, "entries")
        return rows, columns, entries[0]
    return rows, columns, rows * (rows + 1) // 2 if symmetry == "symmetric" else rows * columns


def _check_values(lines: list[_Line]) -> None:
    is_value = re.compile(_VALUE).fullmatch
    for number, text in lines:
        if not is_value(text):
            raise InputError(f"an entry is one number, 0 or 1, and not {quoted(text)}", code="syntax", line=number)


def _check_coordinates(lines: list[_Line], rows: int, columns: int, has_values: bool, is_symmetric: bool) -> None:
    form = re.compile(f"({_INDEX}) ({_INDEX})" + (f" {_VALUE}" if has_values else ""))
    seen = set()
    for number, text in lines:
        entry = form.fullmatch(text)
        if not entry:
            wanted = "a row, a column, and 0 or 1" if has_values else "a row and a column"
            raise InputError(f"an entry is {wanted}, and not {quoted(text)}", code="syntax", line=number)
        row, column = int(entry[1]), int(entry[2])
        if not (1 <= row <= rows and 1 <= column <= columns):
            cause = f"row {row}, column {column} is outside the {rows}×{columns} matrix; both count from 1"
            raise InputError(cause, code="syntax", line=number)
        place = (column, row) if is_symmetric and row < column else (row, column)
        if place in seen:
            cause = f"row {row}, column {column} is given twice, which may mean 1 or, modulo 2, 0"
            raise InputError(cause, code="ambiguous", line=number)
        seen.add(place)
