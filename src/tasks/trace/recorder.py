"""Records a real search, move by move."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from ...backends.protocol import Event, Found, Step
from ...core import caps
from ...encoders.encoding import Encoding

_VERBS = {"take": "place", "take back": "take back", "too costly": "dead end: no better solution has"}


@dataclass(frozen=True, slots=True)
class Move:
    """One step of a search. `subject` is the placement taken or taken back, or the cell that it is stuck on."""

    kind: str
    words: str
    subject: Any = None


class Recorder:
    """Keeps the first steps of a search, and counts the rest."""

    def __init__(self) -> None:
        self.moves: list[Move] = []
        self.skipped = 0

    def record(self, encoding: Encoding, event: Event) -> None:
        if not isinstance(event, Step | Found):
            return
        if len(self.moves) >= caps.TRACE_STEPS:
            self.skipped += 1
        elif isinstance(event, Found):
            cost = "" if encoding.model.costs is None else f" of cost {encoding.model.objective(event.values)}"
            self.moves.append(Move("solution", f"a solution{cost}"))
        elif event.move == "stuck":
            what = encoding.describe_item(event.subject)
            why = "there is no room left for" if what.startswith("piece") else "nothing that is left can cover"
            self.moves.append(Move("stuck", f"dead end: {why} {what}", encoding.cell(event.subject)))
        else:
            words = f"{_VERBS[event.move]} {encoding.describe(event.subject)}"
            self.moves.append(Move(event.move, words, encoding.move(event.subject)))
