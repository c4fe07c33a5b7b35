"""An input error in the page's words. Where the command has a flag, the form for opening a puzzle has a box."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ...core.errors import InputError
from ..messages import READING_OPTIONS
from ..work import UNNAMED

_BOXES = ("format", "grid", "symbols", "states", "size", "started", *READING_OPTIONS)  # see `page/open.js`


def _box(option: str) -> str:
    return f"the box “{option.replace('_', ' ').capitalize()}”"


def in_page_words(error: InputError) -> str:
    """The message, with boxes in place of flags, and without the name that stands in for a file's."""
    source = None if error.source == UNNAMED else error.source
    place = _box(error.field) if error.field in READING_OPTIONS else error.place
    cause = error.cause_without_flags
    boxes = [_box(option) for option in error.options if option in _BOXES]
    if boxes:
        cause += f"; use {' or '.join(boxes)}"
    return ": ".join(part for part in (source, place, cause) if part)


@contextmanager
def reworded_for_page() -> Iterator[None]:
    """Gives any input error the page's words. Its facts stay."""
    try:
        yield
    except InputError as error:
        reworded = InputError(in_page_words(error), code=error.code, choices=error.choices)
        # Set afterwards, since the words have the place already.
        reworded.field = error.field
        reworded.position = error.position
        reworded.line = error.line
        reworded.column = error.column
        raise reworded from None
