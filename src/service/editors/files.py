"""The files that a user can take away."""

from __future__ import annotations

from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple

from ... import api
from ...core.puzzle import Puzzle
from ...tasks.document import Document, draw_all

_IN_A_BOOKLET = 12
_SECONDS_TO_GENERATE = 20


class File(NamedTuple):
    """A file on offer. The page asks for it by its `id`, and only then is it made."""

    id: str
    label: str
    suffix: str
    make: Callable[[], bytes]
    name_ending: str = ""  # ends its name, where another file has the same suffix


def exported(
    id: str, label: str, suffix: str, puzzle: Puzzle, to: str, cell: float | None = None, gap: float | None = None
) -> File:
    return File(id, label, suffix, lambda: api.export(puzzle, to, cell=cell, gap=gap).encode())


def drawn(id: str, label: str, format: str, fill: Callable[[Document], None], title: str | None = None) -> File:
    """A file of pictures. `fill` adds them to the document, and closes it."""

    def make() -> bytes:
        picture = BytesIO()
        fill(Document(picture, format, title=title))
        return picture.getvalue()

    return File(id, label, format, make)


def booklet(id: str, label: str, puzzle: Puzzle) -> File:
    """New puzzles like this one, with their answers at the back."""

    def fill(document: Document) -> None:
        pack = api.generate(puzzle.kind, count=_IN_A_BOOKLET, from_=puzzle, time_limit=_SECONDS_TO_GENERATE)
        draw_all(pack, document, api.solve)

    return drawn(id, label, "pdf", fill, puzzle.name)._replace(name_ending="booklet")
