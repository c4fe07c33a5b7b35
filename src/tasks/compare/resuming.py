"""The finished runs of a comparison, kept so that a killed one resumes. A row is kept without its solution."""

from __future__ import annotations

import json
import os
from typing import Any

from ...core.errors import InputError
from ...core.numbers import from_json
from ...core.puzzle import Puzzle
from ...core.result import Result
from ...runtime.journal import Journal, Record, fingerprint

_VERSION = 1
_NUMBERS = ("objective", "bound", "count", "seed")
_OTHERS = ("status", "reason", "complete", "stopped", "backend", "seconds", "stats", "version")


class KeptRuns:
    """`terms` are what all the runs share. Each run is known by its puzzle and its own `details`."""

    def __init__(self, path: str | os.PathLike[str], terms: Record) -> None:
        self._journal, wanted = Journal(path), {"xomino_comparison": _VERSION, **terms}
        lines = self._journal.read()
        if not lines:
            self._journal.start(wanted)
        elif lines[0].get("xomino_comparison") != _VERSION:
            raise InputError("this is not the checkpoint of a comparison; name a new file", source=str(path))
        for name in (name for name in terms if lines and lines[0].get(name) != terms[name]):
            cause = f"its runs had {lines[0].get(name)} as their {name}, not {terms[name]}"
            raise InputError(f"{cause}; keep to that, or name a new file", source=str(path))
        self._rows = {line["run"]: line["row"] for line in lines if "run" in line}
        self.count = len(self._rows)

    def get(self, puzzle: Puzzle, details: list[Any]) -> Result | None:
        if (row := self._rows.get(_key(puzzle, details))) is None:
            return None
        return Result(puzzle, **row | {name: from_json(row[name]) for name in _NUMBERS if name in row})

    def add(self, result: Result, details: list[Any]) -> None:
        """A run that failed or was interrupted is not finished."""
        if result.status != "error" and result.stopped != "interrupt":
            row = {name: value for name, value in result.to_dict().items() if name in (*_NUMBERS, *_OTHERS)}
            self._journal.append({"run": _key(result.puzzle, details), "row": row})


def _key(puzzle: Puzzle, details: list[Any]) -> str:
    return json.dumps([fingerprint(puzzle), *details])
