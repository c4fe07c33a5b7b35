"""Problems that version 1 of the fields stored, which is that of Xomino 0.1.

That version gave a meaning to much that is now refused as ambiguous or as having no effect. Each such refusal lists
its readings, and the first is the one that version 1 took. So a migration takes the first, until none is left.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..changes import in_first_reading
from ..kinds import from_fields

VERSION = 2


def settled(fields: Mapping[str, Any]) -> Any:
    """The puzzle, in the most literal reading of whatever has several."""
    return in_first_reading(from_fields, fields)


def from_stored(fields: Mapping[str, Any], version: int) -> Any:
    """The puzzle that was meant when these fields were stored."""
    return settled(fields) if version == 1 else from_fields(fields)
