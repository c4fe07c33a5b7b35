"""Knuth's text for exact covers, with the colors of DLX2 and the multiplicities of DLX3, and xcover's dialect."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..core.errors import InputError, quoted, unknown
from ..pictures import find_tables
from ..puzzles.cover.puzzle import BITS
from .entry import Entries, Overrides, Remarked, numbered_lines

_RANGED = re.compile(r"(?:([0-9]{1,18}):)?([0-9]{1,18})\|([^:|]+)")
_COLORS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"


def read(text: str, overrides: Overrides) -> Entries:
    marks = ("|", "//") if _has_hash_item(text) else ("|", "//", "#")
    lines = ((number, line) for number, line in numbered_lines(text) if not line.startswith(marks))
    for number, line in lines:
        primary, secondary = _items(line, f"line {number}")
        break
    else:
        return
    names = {item if isinstance(item, str) else item["name"] for item in primary}
    shared, options = set(secondary), []
    for number, line in lines:
        options.append(line.split())
        items = [entry.partition(":")[0] for entry in options[-1]]
        for entry, item in zip(options[-1], items, strict=True):
            if item not in names and item not in shared:
                raise InputError(unknown("item", item, sorted(names | shared)), f"line {number}")
            if entry != item and (item in names or not re.fullmatch(r"[^:]+:[^:]+", entry)):
                raise InputError(
                    f"in {quoted(entry)}: only a secondary item takes a color, as item:color", f"line {number}"
                )
        if len(set(items)) < len(items):
            raise InputError("the option names an item twice", f"line {number}")
    yield "", {"kind": "cover", "primary": primary, "secondary": secondary, "options": options}


def _has_hash_item(text: str) -> bool:
    """An item's name may start with #. Where no option could be using one, a line that starts so is a comment."""
    lines = (
        [line.split() for _, line in numbered_lines(text) if not line.startswith(("|", "//"))] if "#" in text else []
    )
    items = {word.rpartition("|")[2] for word in lines[0]} if lines else set()
    used = ({word.partition(":")[0] for word in line} for line in lines[1:])
    return any(names <= items and any(name.startswith("#") for name in names) for names in used)


def _items(line: str, place: str) -> tuple[list[Any], list[str]]:
    head, *tail = re.split(r"\s\|", line)
    if len(tail) > 1:
        raise InputError("only one | may stand between the primary and the secondary items", place)
    primary, secondary = list[Any](), "".join(tail).split()
    for word in head.split():
        ranged = _RANGED.fullmatch(word)
        primary.append(
            {"name": ranged[3], "min": int(ranged[1] or ranged[2]), "max": int(ranged[2])} if ranged else word
        )
    for name in [*primary, *secondary]:
        if isinstance(name, str) and re.search(r"[:|]", name):
            raise InputError(
                f"{quoted(name)} is no item; a name has no : or |, and only a primary item a range like 1:2|a", place
            )
    return primary, secondary


def read_matrix(text: str, overrides: Overrides) -> Entries:
    """Rows of 0 and 1, perhaps below their size. Blank lines mean nothing here."""
    lines = "\n".join(line for line in text.split("\n") if line.strip(" ,;\t"))
    for table in find_tables(lines, BITS, blank="0"):
        yield "", Remarked({"kind": "cover", "name": table.title, "matrix": table.text}, table.remarks)


Item = tuple[str, int, int]  # a name and a range
Option = tuple[str, list[tuple[int, int]]]  # a comment, and items with their colors, 0 for none


def _in_single_colors(items: list[Item], options: list[Option]) -> tuple[list[Item], list[Option]]:
    """Knuth's programs take a color of one character, so each item numbers its own.

    An item with more colors than there are characters gets a further item for each further digit of that number.
    """
    numbers: dict[int, dict[int, int]] = defaultdict(dict)
    for _, entries in options:
        for item, color in entries:
            if color:
                numbers[item].setdefault(color, len(numbers[item]))
    items, digits = list(items), {item: [item] for item in numbers}
    for item, own in numbers.items():
        while len(_COLORS) ** len(digits[item]) < len(own):
            digits[item].append(len(items))
            items.append((f"digit {len(digits[item])} of the color of {items[item][0]}", 0, 1))

    def spelled(item: int, color: int) -> list[tuple[int, int]]:
        if not color:
            return [(item, 0)]
        number, base = numbers[item][color], len(_COLORS)
        return [(digit, 1 + number // base**place % base) for place, digit in enumerate(digits[item])]

    return items, [(comment, [each for entry in entries for each in spelled(*entry)]) for comment, entries in options]


def write(items: list[Item], primaries: int, options: list[Option]) -> Iterator[str]:
    """Names that Knuth's programs would refuse are replaced, and explained in comments."""
    items, options = _in_single_colors(items, options)
    names = [name for name, _, _ in items]
    if not all(re.fullmatch(r"[!-9;-{}~]{1,8}", name) and not name.startswith("//") for name in names):
        yield from (f"| i{index} is {' '.join(name.split())}\n" for index, name in enumerate(names))
        names = [f"i{index}" for index in range(len(names))]
    heads = [
        name if least == most == 1 else f"{most}|{name}" if least == most > 0 else f"{least}:{max(most, 1)}|{name}"
        for name, (_, least, most) in zip(names[:primaries], items, strict=False)
    ]
    yield " ".join(heads + ["|"] * (primaries < len(names)) + names[primaries:]) + "\n"
    for comment, entries in options:
        if all(items[item][2] for item, _ in entries):
            words = (names[item] + (f":{_COLORS[color - 1]}" if color else "") for item, color in entries)
            yield f"| {' '.join(comment.split())}\n" * bool(comment) + " ".join(words) + "\n"
