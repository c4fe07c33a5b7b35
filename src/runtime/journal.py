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

_DESCRIPTIVE_FIELDS = ("name", "description", "expect", "difficulty", "grade")


def fingerprint(puzzle: Puzzle) -> str:
    """A digest of the fields that define the puzzle, which stays the same if it is renamed or moved."""
    fields = {name: value for name, value in puzzle.to_dict().items() if name not in _DESCRIPTIVE_FIELDS}
    return sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


class Journal:
    """One such file, which several threads may append to. Each line has a checksum, so damage is noticed."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        self._lock = Lock()
        self._is_mid_line = False  # whether a kill or a failed write has left the last line unfinished
        self._has_warned = False

    def read(self) -> list[Record]:
        """Every record, with the heading first; none if the file is new. A damaged line gives an empty record."""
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
        """Adds a record. A failure is only a warning: the work goes on, and the next record is tried afresh."""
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
    return json.dumps(record | {"check": _checksum(record)}) + "\n"


def _checksum(record: Record) -> int:
    return crc32(json.dumps(record).encode())


def _record(line: bytes) -> Record:
    """The record on a line; empty if the line is damaged."""
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) and record.pop("check", None) == _checksum(record) else {}
