"""A file of JSON Lines that only grows, and that a kill at any moment leaves usable: a heading, and then records."""

from __future__ import annotations

import json
import os
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import Any
from zlib import crc32

from ..core.errors import InputError, warn
from ..core.puzzle import Puzzle
from .output import WriteError, write_file

Record = dict[str, Any]

_NOT_THE_PUZZLE = ("name", "description", "expect", "difficulty")


def fingerprint(puzzle: Puzzle) -> str:
    """Of its own fields, whatever its name or path."""
    fields = {name: value for name, value in puzzle.to_dict().items() if name not in _NOT_THE_PUZZLE}
    return sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


class Journal:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path, self._lock = Path(path), Lock()
        self._is_mid_line = False
        self._has_warned = False

    def read(self) -> list[Record]:
        """The heading first; nothing if the file is new. A damaged line is an empty record."""
        try:
            text = self.path.read_bytes() if self.path.exists() else b""
        except OSError as error:
            raise InputError(f"cannot use the checkpoint: {error.strerror}", source=str(self.path)) from None
        self._is_mid_line = bool(text) and not text.endswith(b"\n")
        return list(map(_record, text.split(b"\n"))) if text else []

    def start(self, heading: Record) -> None:
        """Makes the file. This comes before any work, so a failure is an error."""
        try:
            write_file(self.path, _line(heading))
        except WriteError as error:
            raise InputError(str(error)) from None

    def append(self, record: Record) -> None:
        """A failure is only a warning: the work goes on to its answer, and the next record is tried afresh."""
        line = _line(record)
        with self._lock:
            try:
                with self.path.open("a") as file:
                    if self._is_mid_line and file.tell() > 0:
                        file.write("\n")
                    self._is_mid_line = True
                    file.write(line)
                    file.flush()
                    os.fsync(file.fileno())
                    self._is_mid_line = False
            except OSError as error:
                if not self._has_warned:
                    self._has_warned = True
                    cause = (error.strerror or "").lower()
                    warn(f"{self.path}: cannot write the checkpoint: {cause}; the work goes on, but may not be kept")


def _line(record: Record) -> str:
    return json.dumps(record | {"check": _check(record)}) + "\n"


def _check(record: Record) -> int:
    return crc32(json.dumps(record).encode())


def _record(line: bytes) -> Record:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) and record.pop("check", None) == _check(record) else {}
