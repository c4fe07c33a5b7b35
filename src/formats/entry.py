"""What each format's reader yields."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, TypeAlias

from ..core.errors import InputError
from ..core.remarks import Remarks

Overrides: TypeAlias = Mapping[str, Any]
"""Fields set from outside the file, such as by a flag."""

Entries: TypeAlias = Iterator[tuple[str, Any | InputError]]
"""For each problem: what to add to the file's name, and its fields (perhaps `Remarked`) or its fault."""


class Remarked(NamedTuple):
    """A problem's fields, with what their reader has to say."""

    fields: dict[str, Any]
    remarks: Remarks


def numbered_lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not blank, stripped, and numbered from 1."""
    return ((number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip())
