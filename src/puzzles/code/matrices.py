"""A binary matrix as a field gives it: a picture, an array, a SciPy sparse array, or its rows' columns."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, TypeAlias

import numpy as np
from pydantic import BeforeValidator, WithJsonSchema

from ...core import caps
from ...core.errors import InputError, quoted, unknown
from ...core.fields import Picture, plain
from ...pictures import Legend, read_grid

_BITS = {"false": 0, "true": 1, "0": 0, "1": 1, ".": 0, "·": 0}
BITS = Legend(_BITS, 2, "a matrix holds 0 and 1", {0: "0", 1: "1"}, digits=False)
SYNDROME_BITS = Legend(_BITS, 2, "a syndrome holds 0 and 1, so take it modulo 2", {0: "0", 1: "1"}, digits=False)
_STABILIZERS = {  # which people also type as Pauli strings, such as XIXI
    f"{pauli.lower()}_checks": Legend(
        _BITS | {"I": 0, "_": 0, pauli: 1},
        2,
        f"these checks hold 0 and 1, or I and {pauli}; a quantum code must be a CSS code",
        {0: "0", 1: "1"},
        digits=False,
    )
    for pauli in "XZ"
}
_SPARSE_FORM = '{"columns": n, "rows": [[indices of the ones], …]}'

_FILE_NAME = re.compile(r"[\w./-]+\.(?:mtx|alist|txt|csv)", re.IGNORECASE)
_PAULI_STRING = re.compile(r"\s*+[+-]?[I_]*+[XYZ][IXYZ_]*+\s*+")


def _from_scipy(given: Any) -> Any:
    """A sparse array becomes the form that a file has, so that the puzzle can be stored."""
    if isinstance(given, np.ndarray) and given.ndim == 2 and not len(given):  # no list could keep its width
        return {"columns": given.shape[1], "rows": []}
    if not hasattr(given, "tocsr"):
        return given
    rows = given.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    if (rows.data != 1).any():
        entries = rows.tocoo()
        first = np.flatnonzero(entries.data != 1)[0]
        cell = f"[{entries.row[first]}, {entries.col[first]}]"
        raise InputError(f"a matrix holds 0 and 1, but this has {quoted(entries.data[first].item())} at {cell}")
    indices = rows.indices.tolist()
    return {"columns": rows.shape[1], "rows": [indices[start:end] for start, end in pairwise(rows.indptr.tolist())]}


def _table_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


_ROWS_SCHEMA = {"type": "array", "items": {"type": "array", "items": {"type": "integer", "minimum": 0}}}
_SCHEMA = {
    "anyOf": [
        {"type": ["string", "array"], "description": "A picture or an array of 0 and 1."},
        _table_schema(columns={"type": "integer", "minimum": 1}, rows=_ROWS_SCHEMA),
        _table_schema(file={"type": "string", "description": "A matrix beside the problem file; not for the service."}),
    ]
}
MatrixField: TypeAlias = Annotated[Picture, BeforeValidator(_from_scipy), WithJsonSchema(_SCHEMA)]


@dataclass(frozen=True)
class Matrix:
    columns: int
    rows: list[list[int]]
    """The columns of each row's ones, rising."""

    def masks(self) -> list[int]:
        """Each row as a number, in which bit i is column i."""
        return [mask_of(row, self.columns) for row in self.rows]


def mask_of(columns: list[int] | tuple[int, ...], width: int) -> int:
    octets = bytearray(width // 8 + 1)
    for column in columns:
        octets[column // 8] |= 1 << column % 8
    return int.from_bytes(octets, "little")


def read_matrix(given: Any, place: str) -> Matrix:
    if isinstance(given, Mapping):
        return _from_rows(given, place)
    _refuse_other_notations(given, place)
    if isinstance(given, list) and all(isinstance(row, str) for row in given):
        given = list(map(_without_divider, given))
    elif isinstance(given, str):
        given = "\n".join(map(_without_divider, given.split("\n")))
    dense = read_grid(given, _STABILIZERS.get(place, BITS), place)
    caps.enforce(dense.shape[1], caps.CODE_COLUMNS, "columns", place)
    caps.enforce(int(np.count_nonzero(dense)), caps.CODE_ONES, "ones", place)
    return Matrix(dense.shape[1], [np.flatnonzero(row).tolist() for row in dense])


def _refuse_other_notations(given: Any, place: str) -> None:
    """Names the cure for a file's name, or for Pauli strings in the wrong field."""
    if isinstance(given, str) and _FILE_NAME.fullmatch(given):
        raise InputError(f'a matrix in a file is written as {{file = "{given}"}}', place, code="unknown-symbol")
    rows = given.strip().split("\n", 1) if isinstance(given, str) else given
    first = rows[0] if isinstance(rows, list) and rows else None
    if place not in _STABILIZERS and isinstance(first, str) and _PAULI_STRING.fullmatch(first):
        cause = "Pauli strings go in `x_checks` and `z_checks`; a quantum code must be a CSS code"
        raise InputError(cause, place, code="unknown-symbol")


def _without_divider(row: str) -> str:
    """A row of a matrix in the standard form [I | A], without its one bar."""
    halves = [half.strip() for half in row.split("|")]
    if len(halves) != 2 or not halves[0].endswith(("0", "1")) or not halves[1].startswith(("0", "1")):
        return row
    left, right = row.split("|")
    is_spaced = any(" " in half.strip("[]() ") for half in halves)
    return left.rstrip() + " " * is_spaced + right.lstrip()


def _from_rows(given: Mapping[str, Any], place: str) -> Matrix:
    if "file" in given:
        raise InputError("a matrix can name a file only in a problem file that is read from a disk", place)
    for name in given.keys() - {"columns", "rows"}:
        raise InputError(unknown("field", name, ["columns", "rows"]), place, code="unknown-name")
    columns, rows = plain(given.get("columns")), plain(given.get("rows"))
    if type(columns) is not int or columns < 1 or not isinstance(rows, list):
        raise InputError(f"a sparse matrix is written as {_SPARSE_FORM}", place, code="missing")
    caps.enforce(columns, caps.CODE_COLUMNS, "columns", place)
    caps.enforce(len(rows), caps.CODE_COLUMNS, "rows", place)
    for index, row in enumerate(rows):
        own_place = f"{place}.rows[{index}]"
        if not isinstance(row, list) or any(type(column) is not int for column in row):
            raise InputError(f"{quoted(row)} is not a list of columns", own_place)
        if row and not 0 <= min(row) <= max(row) < columns:
            outside = min(row) if min(row) < 0 else max(row)
            raise InputError(f"there is no column {quoted(outside)}; they count from 0 to {columns - 1}", own_place)
        if len(set(row)) < len(row):
            cause = "a column is listed twice; a row lists the columns of its ones, and is no row of 0 and 1"
            raise InputError(cause, own_place, code="ambiguous")
    caps.enforce(sum(map(len, rows)), caps.CODE_ONES, "ones", place)
    return Matrix(columns, [sorted(row) for row in rows])
