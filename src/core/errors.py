"""Every exception that Xomino raises on purpose."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class XominoError(Exception):
    """The base of Xomino's exceptions."""


class InputError(XominoError):
    """A puzzle, file or setting that cannot be used. It reads `source: place: cause`."""

    def __init__(self, cause: str, place: str | None = None, source: str | None = None) -> None:
        super().__init__(cause, place, source)
        self.cause, self.place, self.source = cause, place, source

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.place, self.cause) if part)

    def within(self, source: str | None) -> InputError:
        """The same error, naming `source` unless it names one already."""
        return type(self)(self.cause, self.place, self.source or source)


class Unsupported(InputError):
    """The backend cannot do this task on this problem."""


class BackendError(XominoError):
    """A backend crashed, or gave an answer that failed its check."""


class LimitReached(XominoError):
    """A limit on time or memory ended work that has no partial answer to give."""

    def __init__(self, message: str, limit: str = "time") -> None:
        super().__init__(message, limit)
        self.limit = limit

    def __str__(self) -> str:
        return str(self.args[0])


class Violation(XominoError):
    """An answer breaks the puzzle's rules."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C during a search. `result` is the best that was found before it."""

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result


class XominoWarning(UserWarning):
    """Something is odd, or an option has no effect, but the work goes on."""


def warn(message: str) -> None:
    warnings.warn(message, XominoWarning, stacklevel=3)


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number of more than 38 digits"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(what: str, given: object, known: Iterable[str]) -> str:
    """The cause for a name that is not among `known`, with the nearest one that is."""
    names = list(known)[:2000]
    near = get_close_matches(str(given)[:60], names, 1) or get_close_matches(str(given)[:60].lower(), names, 1)
    if near:
        return f"unknown {what} {quoted(given)}; did you mean {quoted(near[0])}?"
    choices = f"; choose from {', '.join(names)}" if 0 < len(names) <= 24 else ""
    return f"unknown {what} {quoted(given)}{choices}"
