"""The JSON form of the qLDPC challenge. Only its checks are read, and not the `k` and the distance it claims."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ...core.errors import InputError, quoted
from ...puzzles.code.matrices import read_matrix


def fields_of(entry: Mapping[str, Any]) -> dict[str, Any]:
    """The fields of the CSS code of an object that has a `code_type`."""
    if str(entry["code_type"]).strip().upper() != "CSS":
        raise InputError(
            f'only "CSS" codes are read, not {quoted(entry["code_type"])}', "code_type", code="unsupported"
        )
    length, checks = entry.get("n"), entry.get("checks")
    if type(length) is not int or length < 1:
        raise InputError("this must be the number of qubits, a whole number from 1 up", "n")
    fields: dict[str, Any] = {"kind": "code"}
    for side in "XZ":
        rows = checks.get(side) if isinstance(checks, Mapping) else None
        if not isinstance(rows, list):
            raise InputError("this must be a list of checks, each a list of qubits", f"checks.{side}", code="missing")
        matrix = {"columns": length, "rows": rows}
        try:
            read_matrix(matrix, f"checks.{side}")
        except InputError as error:  # it is reported at its place in this file, which has no `rows`
            raise InputError(error.cause, (error.place or "").replace(".rows", ""), code=error.code) from None
        fields[f"{side.lower()}_checks"] = matrix
    return fields
