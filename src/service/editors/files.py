"""The files that a user can take away."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple

from ... import api
from ...core.puzzle import Puzzle
from ...tasks.document import Document, draw_all

_IN_A_BOOKLET, _SECONDS_TO_DEAL = 12, 20


class File(NamedTuple):
    label: str
    suffix: str
    make: Callable[[], bytes]
    sort: str = ""  # ends its name, where another file has the same suffix


def exported(
    label: str, suffix: str, puzzle: Puzzle, to: str, cell: float | None = None, gap: float | None = None
) -> File:
    return File(label, suffix, lambda: api.export(puzzle, to, cell=cell, gap=gap).encode())


def drawn(label: str, format: str, fill: Callable[[Document], None]) -> File:
    """`fill` adds the pictures, and closes the document."""

    def make() -> bytes:
        fill(Document(picture := BytesIO(), format))
        return picture.getvalue()

    return File(label, format, make)


def booklet(label: str, puzzle: Puzzle) -> File:
    """New puzzles like this one, with their answers at the back."""

    def fill(document: Document) -> None:
        pack = api.generate(puzzle.kind, count=_IN_A_BOOKLET, from_=puzzle, time_limit=_SECONDS_TO_DEAL)
        draw_all(pack, document, api.solve)

    return drawn(label, "pdf", fill)._replace(sort="booklet")
