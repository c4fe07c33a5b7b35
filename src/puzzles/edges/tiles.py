"""Tiles, each as its four sides clockwise from the top, and their placements."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias
from unicodedata import normalize

from ...core import caps
from ...core.errors import InputError, quoted
from ...core.fields import integers, plain
from ...core.numbers import counted
from ...core.puzzle import Solution

Sides: TypeAlias = tuple[str, ...]

TOP, RIGHT, BOTTOM, LEFT = range(4)
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
"""For each side, the rows and columns to the place beyond it."""
SIDE_NAMES = ("top", "right", "bottom", "left")


class TilePlacement(NamedTuple):
    """A tile's index, its row and column, and its quarter turns clockwise."""

    tile: int
    at: tuple[int, int]
    turns: int

    def to_dict(self) -> dict[str, Any]:
        return {"tile": self.tile, "at": list(self.at), "turns": self.turns}


@dataclass(frozen=True, eq=False)
class TilePlacements(Solution):
    """Tiles on the board. A solution has one in every place."""

    placements: tuple[TilePlacement, ...]

    def to_dict(self) -> dict[str, Any]:
        return {"placements": [each.to_dict() for each in self.placements]}


def turned(sides: Sides, turns: int) -> Sides:
    """The sides after so many quarter turns clockwise.

    >>> "".join(turned(tuple("abcd"), 1))
    'dabc'
    """
    return tuple(sides[(side - turns) % 4] for side in range(4))


def spelled(sides: Sides) -> str:
    """A tile as it is typed."""
    return ("" if all(len(side) == 1 for side in sides) else " ").join(sides)


def other_halves(side: str) -> set[str]:
    """What people might call the other half of the picture on this side.

    >>> sorted(other_halves("-1"))
    ['+1', '1']
    """
    bare = side.lstrip("+-")
    by_sign = {bare, f"+{bare}"} if side.startswith("-") else {f"-{bare}"}
    by_word = {side.replace("head", "tail"), side.replace("tail", "head")}
    return {side.swapcase(), *by_sign, *by_word} - {side}


def read_side(given: Any, place: str) -> str:
    """A side's word. A whole number stands for its digits."""
    if type(given) is int and given.bit_length() < 64:
        return str(given)
    if not isinstance(given, str) or not given.strip():
        raise InputError(f"a side is a character or a word, not {quoted(given)}", place)
    return normalize("NFC", given.strip())


def read_tiles(given: Any) -> tuple[Sides, ...]:
    """The field `tiles`: a list of tiles, or one text that holds them all."""
    entries = _tiles_in(given) if isinstance(given, str) else plain(given)
    if not isinstance(entries, list):
        raise InputError(f'should be a list of tiles, such as ["abcd", "bbca"], but is {quoted(entries)}', "tiles")
    caps.enforce(len(entries), caps.MATCHED_TILES, "tiles", "tiles")
    return tuple(_read_tile(entry, f"tiles[{index}]") for index, entry in enumerate(entries))


def _tiles_in(text: str) -> list[str]:
    """Each word is a tile, unless all are so short that they must be sides. Then each line is one."""
    words = text.replace(",", " ").split()
    if all(len(word) <= 2 for word in words):
        return [line for line in text.splitlines() if line.strip()]
    return words


def _read_tile(given: Any, place: str) -> Sides:
    if isinstance(given, str):
        text = normalize("NFC", given)
        words = re.findall(r"[^\s,]+", text)
        sides = list(words[0]) if len(words) == 1 else words
    elif isinstance(given, list):
        sides = given
    else:
        raise InputError(f"a tile is four characters in quotes, or a list of four words, not {quoted(given)}", place)
    if len(sides) != 4:
        cause = f"{quoted(given)} has {counted(len(sides), 'side')}, but a tile has four, clockwise from the top"
        raise InputError(cause, place)
    return tuple(read_side(side, place) for side in sides)


def read_placements(given: Any, field: str) -> tuple[TilePlacement, ...]:
    """Placements from their JSON form, in which `turns` may be left out. Only their form is checked."""
    entries = plain(given)
    form = '{"tile": index, "at": [row, column], "turns": 0 to 3}'
    if not isinstance(entries, list):
        raise InputError(f"should be a list of placements, each {form}", field)
    placements = []
    for index, entry in enumerate(entries):
        place = f"{field}[{index}]"
        if not isinstance(entry, Mapping) or entry.keys() - {"turns"} != {"tile", "at"}:
            raise InputError(f"a placement is {form}, not {quoted(entry)}", place)
        at = integers(entry["at"], f"{place}.at")
        if len(at) != 2:
            raise InputError(f"{quoted(at)} is no position; write [row, column]", f"{place}.at")
        for name in ("tile", "turns"):
            if type(entry.get(name, 0)) is not int:
                raise InputError(f"should be a whole number, but is {quoted(entry[name])}", f"{place}.{name}")
        placements.append(TilePlacement(entry["tile"], (at[0], at[1]), entry.get("turns", 0)))
    return tuple(placements)
