"""Jobs that Xomino 0.1 queued, whose problems are of version 1."""

from __future__ import annotations

from typing import Any

from ..core.errors import InputError
from ..core.numbers import json_safe
from .messages import PuzzleFields, SolveRequest, Timed
from .work import puzzle_in


class _Settling(SolveRequest):
    """A request with the changes that settle how its problem is read."""

    changes: dict[str, Any]

    def overrides(self) -> dict[str, Any]:
        """The fields to set. A change that reaches into a field, or takes one out, needs `vary`."""
        fields = super().overrides()
        paths = {}
        for path, value in self.changes.items():
            if "." in path or value is None:
                paths[path] = [value]
            else:
                fields[path] = value
        return fields | {"vary": paths} if paths else fields


def migrated(request: SolveRequest) -> SolveRequest:
    """The same job, with its problem in the reading that it had; see `formats/migrations.py`.

    Each refusal's first choice is what version 1 did, so those are gathered until the problem can be read.
    """
    given = request.model_dump(exclude_defaults=True)
    if request.problem is not None:
        given["problem"] = {"vary": {}} | request.problem  # so that it is read as a family, of one member
    changes: dict[str, Any] = {}
    while True:
        try:
            puzzle = puzzle_in(_Settling(**given, changes=changes))
            break
        except InputError as error:
            more = changes | dict(error.choices[0].changes if error.choices else {})
            if "skip_lines" in more:
                more["skip_lines"] = sorted({*changes.get("skip_lines", ()), *more["skip_lines"]})
            if more == changes:
                raise
            changes = more
    if not changes:
        return request
    of_problem = {*PuzzleFields.model_fields, "problem", "text", "base64", "format"} - set(Timed.model_fields)
    rest = {name: value for name, value in given.items() if name not in of_problem}
    fields = puzzle.to_dict()
    if puzzle.reading and 1 in changes.get("skip_lines", ()):  # version 1 took such a line for the title
        fields["name"] = puzzle.reading.dropped[1]
    return SolveRequest(**rest, problem=json_safe(fields))
