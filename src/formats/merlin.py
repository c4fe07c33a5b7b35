"""Merlin's Magic Square as CodinGame sets it: three rows of lights, and then the keys already pressed."""

from __future__ import annotations

from ..core.errors import InputError
from .entry import Entries, Overrides, numbered_lines


def read(text: str, overrides: Overrides) -> Entries:
    lines = [line for _, line in numbered_lines(text)]
    if len(lines) not in (3, 4):
        raise InputError(f"there are {len(lines)} lines, but Merlin has three rows and then the keys pressed")
    yield "", {"kind": "flip", "rule": "merlin", "board": lines[:3], "pressed": "".join(lines[3:])}
