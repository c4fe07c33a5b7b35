"""What each format's reader takes and yields."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from ..core.errors import InputError
from ..core.reading import Reading

Overrides: TypeAlias = Mapping[str, Any]
"""Fields and reading options that are set from outside the file, such as by a flag."""

Entries: TypeAlias = Iterator[tuple[str, Any | InputError]]
"""For each problem: what to add to the file's name, and its fields (perhaps `Pasted`) or its fault."""


class Pasted(NamedTuple):
    """The fields of a pasted board, and how its text was read."""

    fields: dict[str, Any]
    reading: Reading


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, and numbered from 1."""
    return ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip())
