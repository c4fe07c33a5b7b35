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
    """A comparison's journal of finished runs.

    Its first line holds the `terms` that all runs share, such as the limits. Each further line is one run, known
    by its puzzle and its `details`.
    """

    def __init__(self, path: str | os.PathLike[str], terms: Record) -> None:
        self._journal = Journal(path)
        lines = self._journal.read()
        if not lines:
            self._journal.start({"xomino_comparison": _VERSION, **terms})
        elif lines[0].get("xomino_comparison") != _VERSION:
            raise InputError("this is not the checkpoint of a comparison; name a new file", source=str(path))
        else:
            for name, value in terms.items():
                if lines[0].get(name) != value:
                    cause = f"its runs had {lines[0].get(name)} as their {name}, not {value}"
                    raise InputError(f"{cause}; keep to that, or name a new file", source=str(path))
        self._rows = {line["run"]: line["row"] for line in lines if "run" in line}
        self.count = len(self._rows)

    def get(self, puzzle: Puzzle, details: list[Any]) -> Result | None:
        row = self._rows.get(_key(puzzle, details))
        if row is None:
            return None
        return Result(puzzle, **row | {name: from_json(row[name]) for name in _NUMBERS if name in row})

    def add(self, result: Result, details: list[Any]) -> None:
        """Records a run, unless it failed or was interrupted, and so must be run again."""
        if result.status != "error" and result.stopped != "interrupt":
            row = {name: value for name, value in result.to_dict().items() if name in (*_NUMBERS, *_OTHERS)}
            self._journal.append({"run": _key(result.puzzle, details), "row": row})


def _key(puzzle: Puzzle, details: list[Any]) -> str:
    return json.dumps([fingerprint(puzzle), *details])
