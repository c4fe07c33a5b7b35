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
        """Only `vary` can reach into a field, or take one out."""
        fields, paths = super().overrides(), {}
        for path, value in self.changes.items():
            if "." in path or value is None:
                paths[path] = [value]
            else:
                fields[path] = value
        return fields | {"vary": paths} if paths else fields


def migrated(request: SolveRequest) -> SolveRequest:
    """The same job, with its problem in the reading that it had; see `formats/migrations.py`."""
    given = request.model_dump(exclude_defaults=True)
    if request.problem is not None:
        given["problem"] = {"vary": {}} | request.problem  # so that it is read as a family, of one member
    changes: dict[str, Any] = {}
    while True:
        try:
            puzzle = puzzle_in(_Settling(**given, changes=changes))
            break
        except InputError as error:
            if not error.choices or (more := changes | dict(error.choices[0].changes)) == changes:
                raise
            changes = more
    if not changes:
        return request
    of_problem = {*PuzzleFields.model_fields, "problem", "text", "base64", "format"} - set(Timed.model_fields)
    rest = {name: value for name, value in given.items() if name not in of_problem}
    return SolveRequest(**rest, problem=json_safe(puzzle.to_dict()))
