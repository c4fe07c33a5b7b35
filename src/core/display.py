"""How a puzzle or a result shows itself in a notebook, or under `print`.

Only its kind can do that, and `core` knows no kind. So the package `kinds` sets this one hook as it is imported.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, Protocol, TypeAlias


class Subject(Protocol):
    """A puzzle or a result."""

    @property
    def kind(self) -> str: ...


Form: TypeAlias = Literal["text", "svg"]

_hook: Callable[[Subject, Form], str] | None = None


def set_hook(hook: Callable[[Subject, Form], str]) -> None:
    global _hook
    _hook = hook


def shown(subject: Subject, form: Form) -> str | None:
    """The subject as text or SVG; None if no kind has been imported, as when the subject was only unpickled."""
    return _hook(subject, form) if _hook else None
