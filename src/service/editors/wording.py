"""The library's messages in the words of the page, which shows no problem file."""

from __future__ import annotations

import re
from collections.abc import Sequence

GOALS = {
    "fill the board": "fill",
    "fit all pieces in": "pack",
    "cover the most cells": "most-cells",
    "lay the most pieces": "most-pieces",
    "fill with the fewest": "fewest-pieces",
    "fill at the least cost": "cheapest",
}
_HYPHENED_GOALS = {name: words for words, name in GOALS.items() if "-" in name}
_GOAL = re.compile(rf"(?:the goal )?\b({'|'.join(_HYPHENED_GOALS)})\b")
_RULE = re.compile(r"\b(?:rules\[\d+\]|the grid's rule) \(([^()]*)\)")
_CELL = re.compile(r"\bat \[(\d+(?:, ?\d+){1,2})\]")
_FIELD = re.compile(r"`(\w+)`")


def place_in_words(cell: Sequence[int]) -> str:
    """As in "row 0, column 2"."""
    axes = ("layer", "row", "column")[-len(cell) :]
    return ", ".join(f"{axis} {index}" for axis, index in zip(axes, cell, strict=True))


def plainly(message: str) -> str:
    """The message with its rules, goals, cells and fields named as the page names them."""
    message = _RULE.sub(r"the rule “\1”", message)
    message = _GOAL.sub(lambda found: f"the goal “{_HYPHENED_GOALS[found[1]]}”", message)
    message = _CELL.sub(lambda found: f"at {place_in_words(list(map(int, found[1].split(','))))}", message)
    return _FIELD.sub(lambda found: found[1].replace("_", " "), message)
