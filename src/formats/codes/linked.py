"""Matrices that a problem file names, as in `checks = {file = "h.mtx"}`, and that lie beside it."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...core import caps
from ...core.errors import InputError, quoted
from ...puzzles.code.matrices import read_matrix
from ...puzzles.code.puzzle import MATRICES
from ..contents import read_bytes
from ..decoding import decoded, unfenced, unpacked
from ..detect import detect, suffix_of
from ..documents import read_json, read_json_lines, read_toml
from . import alist, matrix_market


def with_matrices_read(fields: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """The fields of a code, with each matrix in place of the name of its file."""
    read = dict(fields)
    for field in MATRICES:
        link = fields.get(field)
        if isinstance(link, Mapping) and "file" in link:
            path = _path_of(link, folder, field)
            try:
                read[field] = _matrix_in(path, field)
            except InputError as error:
                place = (error.place or "").removeprefix(field).strip(", ")
                cause = ": ".join(part for part in (link["file"], place, error.cause_without_flags) if part)
                raise InputError(cause, field, code=error.code) from None
    return read


def _path_of(link: Mapping[str, Any], folder: Path, field: str) -> Path:
    name = link["file"]
    if len(link) > 1 or not isinstance(name, str):
        raise InputError('a matrix in a file is written as {"file": "h.mtx"}, with nothing else', field)
    if Path(name).anchor or ".." in Path(name).parts:
        raise InputError(f"{quoted(name)} must lie in the problem file's folder, or below it", field)
    return folder / name


def _matrix_in(path: Path, field: str) -> dict[str, Any]:
    try:
        if not path.is_file():
            raise InputError("there is no such file beside the problem file", code="missing")
        caps.enforce(path.stat().st_size, caps.DOCUMENT_BYTES, "bytes")
        with path.open("rb") as file:
            text = unfenced(decoded(read_bytes(file)))
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower(), code="missing") from None
    format = detect(text, suffix_of(path.name))
    if format == "grid":
        matrix = read_matrix(text, field)
        return {"columns": matrix.columns, "rows": matrix.rows}
    if format not in ("alist", "mtx"):
        raise InputError(f"a matrix is alist, mtx, or rows of 0 and 1, but this is {format}", code="unknown-format")
    _, fields = next((alist if format == "alist" else matrix_market).read(text, {}))
    assert isinstance(fields, dict)
    checks: dict[str, Any] = fields["checks"]
    return checks


def linked_files(path: Path) -> Iterator[Path]:
    """The files that the problems of a file name, without making their puzzles. Faults are left to its reader."""
    with suppress(InputError, OSError, EOFError):
        if not path.is_file():  # a pipe can be read only once
            return
        with path.open("rb") as file:
            if suffix_of(path.name) in (".jsonl", ".ndjson") and b"\0" not in file.peek(8)[:2]:
                entries = read_json_lines(decoded(line) for line in unpacked(file) if b"file" in line)
            else:
                text = unfenced(decoded(read_bytes(file)))
                format = detect(text, suffix_of(path.name)) if "file" in text else None
                if format not in ("toml", "json"):
                    return
                entries = (read_toml if format == "toml" else read_json)(text, {})
            for _, fields in entries:
                yield from (path.parent / name for name in _names_in(fields))


def _names_in(value: Any, key: str = "") -> Iterator[str]:
    """The values of `file` at any depth, which takes in those under `vary`."""
    if isinstance(value, str) and key.rpartition(".")[2] == "file":
        yield value
    elif isinstance(value, dict):
        for name, entry in value.items():
            yield from _names_in(entry, name)
    elif isinstance(value, list):
        for entry in value:
            yield from _names_in(entry, key)
