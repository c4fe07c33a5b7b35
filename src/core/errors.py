"""Every exception that Xomino raises on purpose."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable, Mapping
from copy import copy
from difflib import get_close_matches
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias


class XominoError(Exception):
    """The base of Xomino's exceptions."""


Code: TypeAlias = Literal[
    "invalid",
    "syntax",
    "missing",
    "unknown-name",
    "unknown-symbol",
    "unknown-format",
    "ragged",
    "off-board",
    "ambiguous",
    "no-effect",
    "too-large",
    "unsupported",
]
"""The sorts of bad input; docs/reference/results.md describes each."""


class Choice(NamedTuple):
    """One way to settle input that could be read in several."""

    words: str
    """What the input then means."""
    changes: Mapping[str, Any]
    """New values of fields or of reading options. A key is a path, as in `vary`; None takes a field out."""


class Advice(str):
    """Words of a message that name flags of the command, together with what to say where there are no flags.

    It is a string, and `+` with any other gives an `Advice` again. So a cause can be put together as usual, and its
    `InputError` still knows `without_flags`, and the `options` that the flags set. An f-string would lose both.
    """

    options: tuple[str, ...]
    without_flags: str

    def __new__(cls, words: str, *options: str, without_flags: str = "") -> Advice:
        advice = super().__new__(cls, words)
        advice.options = options
        advice.without_flags = without_flags
        return advice

    def __add__(self, other: str) -> Advice:
        return _joined(self, other)

    def __radd__(self, other: str) -> Advice:
        return _joined(other, self)


def _as_advice(words: str) -> Advice:
    return words if isinstance(words, Advice) else Advice(words, without_flags=words)


def _joined(left: str, right: str) -> Advice:
    first, second = _as_advice(left), _as_advice(right)
    without_flags = first.without_flags + second.without_flags
    return Advice(f"{first}{second}", *first.options, *second.options, without_flags=without_flags)


class InputError(XominoError):
    """A puzzle, file or setting that cannot be used. It reads `source: place: cause`.

    A program finds the same facts in the attributes, and need not match the words.

    Attributes:
        cause: What is wrong, and if possible the cure.
        cause_without_flags: The same, less any advice that only a user of the command can follow.
        options: The fields and reading options that such advice is about.
        place: Where, in words: a field or a flag, then any line, column and cell.
        source: The file.
        code: The sort of fault.
        field: The field or flag, as a path such as `pieces.0.shape`.
        line, column: In the file, counted from 1.
        position: Of a cell on the board or in a picture, counted from 0.
        choices: For the codes `ambiguous` and `no-effect`, the ways to go on. The most literal reading is first.
    """

    default_code: ClassVar[Code] = "invalid"

    def __init__(
        self,
        cause: str,
        place: str | None = None,
        source: str | None = None,
        *,
        code: Code | None = None,
        line: int | None = None,
        column: int | None = None,
        position: Iterable[int] | None = None,
        choices: Iterable[Choice] = (),
    ) -> None:
        super().__init__(cause, place, source)
        advice = _as_advice(cause)
        self.cause = str(cause)
        self.cause_without_flags = advice.without_flags
        self.options = advice.options
        self.source = source
        self.code = code or self.default_code
        self.field = None if place is None else path_of(place)
        self.line = line
        self.column = column
        self.position = None if position is None else [int(index) for index in position]
        self.choices = tuple(choices)
        spots = {"line": line, "column": column, "cell": self.position}
        parts = [place, *(f"{name} {value}" for name, value in spots.items() if value is not None)]
        self.place = ", ".join(part for part in parts if part) or None

    def __str__(self) -> str:
        return ": ".join(part for part in (self.source, self.place, self.cause) if part)

    def within(self, source: str | None) -> InputError:
        """The same error, naming `source` unless it names one already."""
        error = copy(self)
        error.source = self.source or source
        return error

    def to_dict(self) -> dict[str, Any]:
        """The error as JSON, with its words in `detail`. What does not apply is left out."""
        facts = {name: getattr(self, name) for name in ("code", "place", "field", "line", "column", "position")}
        facts["choices"] = [choice._asdict() for choice in self.choices] or None
        return {"detail": str(self)} | {name: value for name, value in facts.items() if value is not None}


def path_of(place: str) -> str:
    """The path of the field or flag that a place starts with: `pieces[0].shape (L)` gives `pieces.0.shape`."""
    name = re.split(r" \(|,", place.removeprefix("--"))[0]
    return re.sub(r"\[(\d+)\]", r".\1", re.sub(r"[- ]", "_", name))


class Unsupported(InputError):
    """The backend cannot do this task on this problem."""

    default_code = "unsupported"


class BackendError(XominoError):
    """A backend crashed, or gave an answer that failed its check."""


class LimitReached(XominoError):
    """A limit ended work that has no partial answer to give. `limit` says which: "time" or "memory"."""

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
    """Issues a `XominoWarning`, attributed to the caller's caller."""
    warnings.warn(message, XominoWarning, stacklevel=3)


def quoted(value: object) -> str:
    """A user's value, short enough for a message."""
    if isinstance(value, int) and value.bit_length() > 128:  # `repr` is slow for huge integers, or refuses them
        return "a number of more than 38 digits"
    text = repr(value)
    return text if len(text) <= 60 else f"{text[:57]}..."


def unknown(what: str, given: object, known: Iterable[str]) -> str:
    """The message for a name that is not among `known`. It suggests the nearest one, or lists them if they are few."""
    names = list(known)[:2000]  # near matches are slow to find among very many names, or long ones
    near = get_close_matches(str(given)[:60], names, 1) or get_close_matches(str(given)[:60].lower(), names, 1)
    if near:
        return f"unknown {what} {quoted(given)}; did you mean {quoted(near[0])}?"
    choices = f"; choose from {', '.join(names)}" if 0 < len(names) <= 24 else ""
    return f"unknown {what} {quoted(given)}{choices}"
