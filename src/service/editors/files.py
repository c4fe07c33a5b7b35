"""The files that a user can take away."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from io import BytesIO
from math import inf
from threading import Timer
from time import monotonic
from typing import NamedTuple

from ... import api
from ..._kernels import Stop
from ...core.errors import warn
from ...core.puzzle import Puzzle
from ...tasks.document import Document, draw_all

_IN_A_BOOKLET = 12
_OF_EACH_GRADE = 2
_LEAST_PATIENCE = 30  # seconds of waiting for one more puzzle
_SHARE_TO_GENERATE = 0.8  # of the time; the rest is for solving and drawing


class Order(NamedTuple):
    """How a file is to be made. `progress` takes the share of the work that is done."""

    paper: str
    seconds: float | None = None
    progress: Callable[[float], None] = lambda _: None


class File(NamedTuple):
    """A file on offer. The page asks for it by its `id`, and only then is it made."""

    id: str
    label: str
    suffix: str
    make: Callable[[Order], bytes]
    name_ending: str = ""  # ends its name, where another file has the same suffix
    is_job: bool = False  # as it may take long


def exported(
    id: str, label: str, suffix: str, puzzle: Puzzle, to: str, cell: float | None = None, gap: float | None = None
) -> File:
    return File(id, label, suffix, lambda _: api.export(puzzle, to, cell=cell, gap=gap).encode())


def drawn(id: str, label: str, format: str, fill: Callable[[Document], None]) -> File:
    """A file of pictures. `fill` adds them to the document, and closes it."""

    def make(order: Order) -> bytes:
        picture = BytesIO()
        fill(Document(picture, format, order.paper if format == "pdf" else None))
        return picture.getvalue()

    return File(id, label, format, make)


def booklet(id: str, label: str, puzzle: Puzzle, grades: Sequence[int] | None = None) -> File:
    """New puzzles like this one, with their answers at the back. Only a tiling's can have `grades`."""
    count = _OF_EACH_GRADE * len(grades) if grades else _IN_A_BOOKLET

    def make(order: Order) -> bytes:
        puzzles = _pack(puzzle, count, grades, order)
        picture = BytesIO()
        draw_all(puzzles, Document(picture, "pdf", order.paper, title=puzzle.name), api.solve)
        return picture.getvalue()

    return File(id, label, "pdf", make, id, is_job=True)


def _pack(puzzle: Puzzle, count: int, grades: Sequence[int] | None, order: Order) -> list[Puzzle]:
    """Up to `count` puzzles. It can take long to prove that there are no more, so a long wait for the next ends it."""
    from ...tasks.generate import generate_pack

    stop = Stop(_SHARE_TO_GENERATE * (order.seconds or inf))
    started = monotonic()
    patience = Timer(0, stop.set)  # only started in its renewals, once there is a puzzle to show

    def on_made(made: int) -> None:
        nonlocal patience
        order.progress(made / (count + 1))  # drawing them all counts as one more
        patience.cancel()
        patience = Timer(max(_LEAST_PATIENCE, monotonic() - started), stop.set)
        patience.start()

    try:
        pack = generate_pack(puzzle.kind, 0, {"grades": grades}, count, puzzle, stop, on_made)
    finally:
        patience.cancel()
    if pack.shortfall:
        warn(f"{pack.shortfall}: {pack.failure}" if pack.failure else pack.shortfall)
    return pack.puzzles
