"""Each kind of puzzle: its fields, its solution, and its rules."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module
from typing import Any

from ..errors import InputError, quoted, unknown
from .base import Puzzle

__all__ = ["KINDS", "Puzzle", "class_of", "from_fields"]

KINDS = {
    "flip": ("flip", "Flip"),
    "tiling": ("tiling", "Tiling"),
    "cover": ("cover", "Cover"),
    "coins": ("coins", "Coins"),
    "coin-strategy": ("coins", "CoinStrategy"),
}
_classes: dict[str, type[Puzzle]] = {}


def class_of(kind: str) -> type[Puzzle]:
    if kind not in _classes:
        module, name = KINDS[kind]
        _classes[kind] = getattr(import_module(f".{module}", __name__), name)
    return _classes[kind]


def from_fields(fields: Any) -> Puzzle:
    """The puzzle that a problem file's fields describe."""
    if not isinstance(fields, Mapping):
        raise InputError(f"a problem is a table of fields, not {quoted(fields)}")
    if "kind" not in fields:
        raise InputError(f"the problem has no `kind`; give one of {', '.join(KINDS)}")
    kind = str(fields["kind"]).strip().lower()
    if kind not in KINDS:
        raise InputError(unknown("kind", fields["kind"], KINDS), "kind")
    if "$schema" in fields:  # for editors
        fields = {name: value for name, value in fields.items() if name != "$schema"}
    return class_of(kind)(**fields)
