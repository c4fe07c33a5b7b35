"""Records a real search, move by move."""

from __future__ import annotations

from .. import caps
from ..backends.protocol import Event, Found, Step
from ..engine.job import Job
from ..errors import InputError
from ..render.trace import Move


class Recorder:
    """Keeps the first steps of the job's search, and counts the rest."""

    def __init__(self, job: Job) -> None:
        if job.puzzle.kind in ("flip", "coins"):
            raise InputError(
                "this puzzle is solved by elimination, so there is no search to trace", source=job.puzzle.source
            )
        self._job, self.moves, self.skipped = job, list[Move](), 0
        job.listener = self._record

    def _record(self, event: Event) -> None:
        encoding = self._job.encoding
        if encoding is None or not isinstance(event, Step | Found):
            return
        if len(self.moves) >= caps.TRACE_STEPS:
            self.skipped += 1
        elif isinstance(event, Found):
            cost = "" if encoding.model.costs is None else f" of cost {encoding.model.objective(event.values)}"
            self.moves.append(Move("solution", f"a solution{cost}"))
        elif event.move == "stuck":
            what = encoding.describe_item(event.subject)
            why = (
                f"there is no room left for {what}"
                if what.startswith("piece")
                else f"nothing that is left can cover {what}"
            )
            self.moves.append(Move("stuck", f"dead end: {why}", encoding.cell(event.subject)))
        else:
            verb = {"take": "place", "take back": "take back", "too costly": "dead end: no better solution has"}[
                event.move
            ]
            self.moves.append(
                Move(event.move, f"{verb} {encoding.describe(event.subject)}", encoding.move(event.subject))
            )
