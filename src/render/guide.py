"""What a kind of puzzle gives to a booklet: its rules for a player, and the pictures of a card."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from .scene import Scene

GRADES = ("Starter", "Junior", "Expert", "Master", "Wizard")


class Figure(NamedTuple):
    """Some pictures under a heading. It `is_rule` if it says something that neither the words nor a card do."""

    heading: str
    pictures: Sequence[Scene]
    is_rule: bool = False


class Guide(NamedTuple):
    """How to play a puzzle. Puzzles with the same rules share a page, which has the figures that they all have."""

    rules: tuple[str, ...]
    figures: Sequence[Figure] = ()


class Card(NamedTuple):
    """A puzzle or its answer: the board, and what a player needs beside it, such as the pieces that are left."""

    board: Scene
    extras: Sequence[Scene] = ()


def listed(words: Sequence[str]) -> str:
    """The words as in "A, B and C"."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)
