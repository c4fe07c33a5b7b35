"""A file of finished parts, from which a killed run resumes. It is JSON Lines: a heading, then a line a part."""

from __future__ import annotations

import json
import os
from pathlib import Path
from threading import Lock
from typing import Any
from zlib import crc32

from ..errors import InputError

_VERSION = 1


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], problem: str) -> None:
        """`problem` is the digest of the problem's model."""
        self._path, self._lock = Path(path), Lock()
        self._parts: dict[str, dict[str, Any]] = {}
        try:
            text = self._path.read_bytes() if self._path.exists() else b""
            if not text:
                self._append({"xomino_checkpoint": _VERSION, "problem": problem})
                return
            heading, *lines = map(_record, text.split(b"\n"))
            if heading.get("xomino_checkpoint") != _VERSION:
                raise InputError("this is not a checkpoint; name a new file", source=str(path))
            if heading.get("problem") != problem:
                raise InputError("this is the checkpoint of another problem; name a new file", source=str(path))
            self._parts = {line["part"]: line for line in lines if "part" in line}
            if not text.endswith(b"\n"):  # the run was killed in the middle of a line
                self._append({})
        except OSError as error:
            raise InputError(f"cannot use the checkpoint: {error.strerror}", source=str(path)) from None

    def get(self, key: str) -> dict[str, Any] | None:
        return self._parts.get(key)

    def add(self, key: str, outcome: dict[str, Any]) -> None:
        try:
            self._append({"part": key, **outcome})
        except OSError as error:
            raise InputError(f"cannot write the checkpoint: {error.strerror}", source=str(self._path)) from None

    def _append(self, record: dict[str, Any]) -> None:
        line = json.dumps(record | {"check": _check(record)}) if record else ""
        with self._lock, self._path.open("a") as file:
            file.write(line + "\n")
            file.flush()
            os.fsync(file.fileno())


def _check(record: dict[str, Any]) -> int:
    return crc32(json.dumps(record).encode())


def _record(line: bytes) -> dict[str, Any]:
    """A damaged line counts for nothing, so its part is done again."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) and record.pop("check", None) == _check(record) else {}
