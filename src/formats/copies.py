"""`copies`: a flag of the command and a field of a request, which gives a named set of pieces its `count`."""

from __future__ import annotations

import re
from typing import Any

from ..core.errors import InputError, quoted
from ..pieces.reading import entries_of


def with_copies(pieces: Any, copies: int | str, place: str) -> list[dict[str, Any]]:
    """The field `pieces` for so many copies of each piece of a set.

    Args:
        pieces: The set's name, perhaps with the letters that it picks.
        copies: A number, a range such as "0..3", or "any".
        place: What the user calls `copies`, for messages.

    Raises:
        InputError: No set is named, or `copies` cannot be read.

    >>> with_copies("dominoes", "0..3", "--copies")
    [{'set': 'dominoes', 'count': [0, 3]}]
    """
    if not isinstance(pieces, str):
        cause = "this goes with a set that is named beside it, as `pieces`; in a file, give each piece its `count`"
        raise InputError(cause, place, code="no-effect")
    count = _count(str(copies).strip().lower(), place)
    sets = (piece.model_dump(include={"set", "pick"}, exclude_none=True) for _, piece in entries_of(pieces))
    return [named | {"count": count} for named in sets]


def _count(text: str, place: str) -> int | str | list[int]:
    if text == "any":
        return text
    if not re.fullmatch(r"[0-9]{1,18}(\.\.[0-9]{1,18})?", text):
        raise InputError(f"cannot read {quoted(text)}; write it like 2, 0..3 or any", place)
    numbers = list(map(int, text.split("..")))
    return numbers if len(numbers) == 2 else numbers[0]
