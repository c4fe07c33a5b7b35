"""A file from which a killed run resumes. It is a journal, and a damaged line is a part to do again.

The heading names the puzzle by its own fields. A record is the best answer so far, or a finished part of one
`step` of the work. A part counts only under the very `split` that it was cut by.
"""

from __future__ import annotations

import os
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError, warn
from ..core.puzzle import Puzzle
from .journal import Journal, Record, fingerprint

_VERSION = 2


class Split(NamedTuple):
    backend: str
    model: str  # the start of its digest
    partition: str
    parts: int


class Checkpoint:
    def __init__(self, path: str | os.PathLike[str], puzzle: Puzzle) -> None:
        self.path, self._journal = Path(path), Journal(path)
        self.answers: list[Record] = []
        self._parts: dict[str, dict[Split, dict[int, Record]]] = defaultdict(lambda: defaultdict(dict))
        try:
            self._open({"xomino_checkpoint": _VERSION, "puzzle": fingerprint(puzzle)})
        except OSError as error:
            raise InputError(f"cannot use the checkpoint: {error.strerror}", source=str(path)) from None

    def _open(self, wanted: Record) -> None:
        if not (lines := self._journal.read()):
            self._journal.start(wanted)
            return
        heading, *records = lines
        version = heading.get("xomino_checkpoint")
        if version == 1:
            self._take_over(records, wanted)
        elif heading == wanted:
            for record in records:
                self._remember(record)
        else:
            what = {None: "not a checkpoint", _VERSION: "the checkpoint of another problem"}
            cause = what.get(version, "a checkpoint of a later Xomino")
            older = self.path.with_name(f"{self.path.name}.v1")
            cure = f"name a new file, or {older}, which stood here before" if older.exists() else "name a new file"
            raise InputError(f"this is {cause}; {cure}", source=str(self.path))

    def _take_over(self, records: list[Record], heading: Record) -> None:
        """Version 1 recorded how a count was cut, but not how a scan was."""
        names = (self.path.with_name(f"{self.path.name}.v1{f'-{copy}' if copy else ''}") for copy in count())
        aside = self.path.rename(next(name for name in names if not name.exists()))
        warn(
            f"{self.path} is in the first release's format, and is kept as {aside}. "
            "Its parts are resumed where they are known to mean the same, and the rest starts again"
        )
        self._journal.start(heading)
        for record in records:
            words = record.pop("part", "").split(" ")
            if len(words) == 7 and words[2:4] == ["native", "count"] and words[5]:
                model, _, backend, goal, optimum, partition, place = words
                index, parts = map(int, place.split("/"))
                step = goal if optimum == "None" else f"{goal} at {optimum}"
                self.add_part(step, Split(backend, model, partition, parts), index, record)

    def splits(self, step: str) -> dict[Split, dict[int, Record]]:
        """The finished parts of a step, by their split and their index."""
        return dict(self._parts[step])

    def add_part(self, step: str, split: Split, index: int, outcome: Record) -> None:
        self._add({"step": step, "split": list(split), "part": index, **outcome})

    def add_answer(self, answer: Record) -> None:
        self._add({"answer": answer})

    def _add(self, record: Record) -> None:
        self._journal.append(record)
        self._remember(record)

    def _remember(self, record: Record) -> None:
        if "answer" in record:
            self.answers.append(record["answer"])
        elif "part" in record:
            self._parts[record["step"]][Split(*record["split"])][record["part"]] = record
