"""Checkpoints: the files from which a killed run resumes.

A long search is split into parts, and a checkpoint is a journal of those that have finished. Its heading identifies the
puzzle. Each record is either the best answer so far, or the outcome of one part of one step, such as "count". A damaged
line only means that its part is done again.
"""

from __future__ import annotations

import os
from collections import defaultdict
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError, warn
from ..core.puzzle import Puzzle
from .journal import Journal, Record, fingerprint

_VERSION = 2


class Split(NamedTuple):
    """How a step was divided into parts. A part's index means nothing under any other split."""

    backend: str
    model: str  # the start of its digest
    partition: str
    parts: int


class Checkpoint:
    """An open checkpoint file, which is made if it is new. One for another puzzle raises `InputError`."""

    def __init__(self, path: str | os.PathLike[str], puzzle: Puzzle) -> None:
        self.path = Path(path)
        self._journal = Journal(path)
        self.answers: list[Record] = []
        self._parts: dict[str, dict[Split, dict[int, Record]]] = defaultdict(lambda: defaultdict(dict))
        try:
            self._open({"xomino_checkpoint": _VERSION, "puzzle": fingerprint(puzzle)})
        except OSError as error:
            raise InputError(f"cannot use the checkpoint: {error.strerror}", source=str(path)) from None

    def _open(self, wanted: Record) -> None:
        lines = self._journal.read()
        if not lines:
            self._journal.start(wanted)
            return
        heading, *records = lines
        version = heading.get("xomino_checkpoint")
        if version == 1:
            self._migrate_version_1(records, wanted)
        elif heading == wanted:
            for record in records:
                self._remember(record)
        else:
            what = {None: "not a checkpoint", _VERSION: "the checkpoint of another problem"}
            cause = what.get(version, "a checkpoint of a later Xomino")
            older = self.path.with_name(f"{self.path.name}.v1")
            cure = f"name a new file, or {older}, which stood here before" if older.exists() else "name a new file"
            raise InputError(f"this is {cause}; {cure}", source=str(self.path))

    def _migrate_version_1(self, records: list[Record], heading: Record) -> None:
        """Keeps a file of version 1 under another name, and starts a new one with the parts that still hold.

        Those are the parts of counts. Version 1 did not record how a scan was split, so a scan starts again.
        """
        endings = chain([".v1"], (f".v1-{copy}" for copy in count(1)))
        names = (self.path.with_name(self.path.name + ending) for ending in endings)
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
