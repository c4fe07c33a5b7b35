"""Problems that version 1 of the fields stored, which is that of Xomino 0.1.

That version gave a meaning to much that is now refused as ambiguous or as having no effect. Each such refusal lists
its readings, and the first is the one that version 1 took. So a migration takes the first, until none is left.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..core.errors import InputError
from ..core.kinds import from_fields
from ..pieces.fields import as_list
from .families import with_value


def changed(fields: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The fields with a choice's changes. A path counts the pieces, also where they are a table by name."""
    result = dict(fields)
    for path, value in changes.items():
        if path.startswith("pieces."):
            result["pieces"] = as_list(result.get("pieces"))
        elif path.startswith("rules.") and isinstance(result.get("rules"), Mapping):
            result["rules"] = [result["rules"]]
        result = with_value(result, path, value)
    return result


def settled(fields: Mapping[str, Any]) -> Any:
    """The puzzle, in the most literal reading of whatever has several. Any other fault is raised."""
    tried = set()
    while True:
        try:
            return from_fields(fields)
        except InputError as error:
            if not error.choices or (changes := repr(error.choices[0].changes)) in tried:
                raise
            tried.add(changes)
            fields = changed(fields, error.choices[0].changes)
