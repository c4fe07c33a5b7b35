"""The page's buttons, boxes and tools, each with what it does.

Each has an `id`, which the page sends when it is used, and a `label`, which is only shown and may be reworded.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from ...core.errors import InputError, quoted
from ...core.fields import Position
from .state import Json, State

Value = TypeVar("Value")


class Control(NamedTuple):
    """A button or a box. `shown` tells the page how to draw it, and `act` turns its value into the next state."""

    id: str
    label: str
    shown: Json
    act: Callable[[Any], State]

    def to_json(self) -> Json:
        return {"id": self.id, "label": self.label, **self.shown}


class Panel(NamedTuple):
    """Rows of controls under a title, with `words` of help below. A None in a row is left out."""

    title: str
    rows: Sequence[Sequence[Control | None]]
    words: str = ""

    @property
    def controls(self) -> list[Control]:
        return [control for row in self.rows for control in row if control]

    def to_json(self) -> Json:
        rows = [[control.to_json() for control in row if control] for row in self.rows]
        return {"title": self.title, "rows": [row for row in rows if row], "words": self.words}


class Tool(NamedTuple):
    """What a click on the board does. One that `drags` takes all the cells of a stroke."""

    id: str  # browsers store it, so a change needs a migration in `stored.py`
    label: str
    help: str
    act: Callable[[list[Position]], State]
    drags: bool = True


def button(id: str, label: str, act: Callable[[], State], **shown: Any) -> Control:
    return Control(id, label, {"type": "button", **shown}, lambda _: act())


def text(id: str, label: str, value: str, act: Callable[[str], State], **shown: Any) -> Control:
    return Control(id, label, {"type": "text", "value": value, **shown}, lambda given: act(str(given).strip()))


def number(id: str, label: str, value: float, least: float, most: float, act: Callable[[Any], State]) -> Control:
    """A box for a number from `least` to `most`. It must be whole, unless `least` is a float."""

    def checked(given: Any) -> State:
        if type(given) not in (int, type(least)) or not least <= given <= most:
            raise InputError(f"give a number from {least:,} to {most:,}", label)
        return act(given)

    step = "any" if isinstance(least, float) else 1
    return Control(id, label, {"type": "number", "value": value, "min": least, "max": most, "step": step}, checked)


def choice(id: str, label: str, value: Any, choices: Mapping[str, Value], act: Callable[[Value], State]) -> Control:
    """A drop-down list. `choices` gives the value of each entry, by its words.

    A current `value` that is none of them is shown as "its own", or as a blank if it is None.
    """

    def checked(given: Any) -> State:
        if str(given) not in choices:
            raise InputError(f"{quoted(given)} is none of the choices", label)
        return act(choices[given])

    unlisted = "" if value is None else "its own"
    words = next((words for words, each in choices.items() if each == value), unlisted)
    return Control(id, label, {"type": "choice", "value": words, "choices": list(choices)}, checked)


def named(names: Iterable[str]) -> dict[str, str]:
    """Choices that are their own words."""
    return {name: name for name in names}
