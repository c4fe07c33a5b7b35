"""Knuth's text for exact covers: the colors of DLX2, the multiplicities of DLX3, and the costs of DLX5.

A comment is a whole line that starts with `|`, with `//` as in xcover, or with a `#` that stands alone. To Knuth's
programs the last two are names like any other, so whatever may be either a name or a comment is refused.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

from ..core.errors import InputError, quoted, unknown
from .entry import Entries, Overrides, numbered_lines

_RANGED = re.compile(r"(?:([0-9]{1,18}):)?([0-9]{1,18})\|([^:|]+)")
_COST = re.compile(r"\|[0-9]{1,19}")
_COMMENT_MARKS = ("#", "/", "%", ";", "--")  # of this format's dialects, and of others
_CURE = "put a comment on a line of its own that starts with |"
_COLORS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"


def read(text: str, overrides: Overrides) -> Entries:
    lines = [(number, line) for number, line in numbered_lines(text) if not line.startswith(("|", "//"))]
    lines = _without_hash_comments(lines)
    if not lines:
        return
    items_line = lines[0][0]
    primary, secondary = _items(lines[0][1], items_line)
    names = {item if isinstance(item, str) else item["name"] for item in primary}
    secondary_names = set(secondary)
    options = []
    costs = []
    for number, line in lines[1:]:
        entries, cost = _option(line, names, secondary_names, number)
        options.append(entries)
        costs.append(cost)
    _refuse_comments_among(names | secondary_names, options, items_line)
    fields = {"kind": "cover", "primary": primary, "secondary": secondary, "options": options}
    if any(cost is not None for cost in costs):
        fields["costs"] = [cost or 0 for cost in costs]
    yield "", fields


def _without_hash_comments(lines: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """Drops the lines that start with a lone #, unless the line of items makes that a name."""
    hashed = {number for number, line in lines if line.split(maxsplit=1)[0] == "#"}
    others = [(number, line) for number, line in lines if number not in hashed]
    if not hashed or not others:
        return others
    first_number, first_line = lines[0]
    items_number, items_line = others[0]
    if first_number in hashed and _names_in(items_line) <= _names_in(first_line):
        cause = f"this may be a comment, or the items of which line {items_number} is an option"
        raise InputError(f"{cause}; start a comment with |, or put another item first", line=first_number)
    if "#" in _names_in(items_line):
        return [(number, line) for number, line in lines if number >= items_number]
    return others


def _names_in(line: str) -> set[str]:
    """Without their ranges and colors, and without costs."""
    words = (word for word in line.split() if not _COST.fullmatch(word))
    return {word.rpartition("|")[2].partition(":")[0] for word in words} - {""}


def _refuse_comments_among(names: set[str], options: list[list[str]], number: int) -> None:
    """A comment that was read as items would have no option, and so would make the cover infeasible."""
    suspects = {name for name in names if name.startswith(_COMMENT_MARKS)}
    if suspects:
        unused = suspects - {entry.partition(":")[0] for option in options for entry in option}
        if unused:
            raise InputError(
                f"{quoted(min(unused))} is in no option, so it may start a comment; {_CURE}", code="syntax", line=number
            )


def _option(line: str, primary: set[str], secondary: set[str], number: int) -> tuple[list[str], int | None]:
    """Its entries, and its cost if it has one. As in DLX5, several costs add up."""
    entries, cost = [], None
    for word in line.split():
        item = word.partition(":")[0]
        if item in primary or item in secondary:
            if word != item and (item in primary or not re.fullmatch(r"[^:]+:[^:]+", word)):
                raise InputError(
                    f"in {quoted(word)}: only a secondary item takes a color, as item:color", code="syntax", line=number
                )
            entries.append(word)
        elif _COST.fullmatch(word):
            cost = (cost or 0) + int(word[1:])
        elif word.startswith(("|", *_COMMENT_MARKS)):
            raise InputError(f"{quoted(word)} is no item, nor a cost such as |3; {_CURE}", code="syntax", line=number)
        else:
            cause = unknown("item", item, sorted(primary | secondary))
            if marked := [name for name in primary if name.startswith(_COMMENT_MARKS)]:
                cause += f" ({quoted(min(marked))} was read as an item; {_CURE})"
            raise InputError(cause, code="syntax", line=number)
    if len({entry.partition(":")[0] for entry in entries}) < len(entries):
        raise InputError("the option names an item twice", code="syntax", line=number)
    return entries, cost


def _items(line: str, number: int) -> tuple[list[Any], list[str]]:
    head, *tail = re.split(r"\s\|", line)
    if len(tail) > 1:
        raise InputError("only one | may stand between the primary and the secondary items", code="syntax", line=number)
    primary: list[Any] = []
    secondary = "".join(tail).split()
    for word in head.split():
        ranged = _RANGED.fullmatch(word)
        primary.append(
            {"name": ranged[3], "min": int(ranged[1] or ranged[2]), "max": int(ranged[2])} if ranged else word
        )
    for name in [*primary, *secondary]:
        if isinstance(name, str) and name.startswith("//"):
            raise InputError(f"{quoted(name)} is no item; {_CURE}", code="syntax", line=number)
        if isinstance(name, str) and re.search(r"[:|]", name):
            raise InputError(
                f"{quoted(name)} is no item; a name has no : or |, and only a primary item a range like 1:2|a",
                code="syntax",
                line=number,
            )
    return primary, secondary


Item = tuple[str, int, int]  # a name and a range


class Option(NamedTuple):
    comment: str
    entries: list[tuple[int, int]]  # items with their colors, 0 for none
    cost: int | None


def _in_single_colors(items: list[Item], options: list[Option]) -> tuple[list[Item], list[Option]]:
    """Knuth's programs take a color of one character, so each item numbers its own.

    An item with more colors than there are characters gets a further item for each further digit of that number.
    """
    numbers: dict[int, dict[int, int]] = defaultdict(dict)
    for option in options:
        for item, color in option.entries:
            if color:
                numbers[item].setdefault(color, len(numbers[item]))
    items = list(items)
    digits = {item: [item] for item in numbers}  # the items that hold the digits of an item's color
    for item, own in numbers.items():
        while len(_COLORS) ** len(digits[item]) < len(own):
            digits[item].append(len(items))
            items.append((f"digit {len(digits[item])} of the color of {items[item][0]}", 0, 1))

    def spelled(item: int, color: int) -> list[tuple[int, int]]:
        if not color:
            return [(item, 0)]
        number, base = numbers[item][color], len(_COLORS)
        return [(digit, 1 + number // base**place % base) for place, digit in enumerate(digits[item])]

    return items, [
        option._replace(entries=[each for entry in option.entries for each in spelled(*entry)]) for option in options
    ]


def write(items: list[Item], primaries: int, options: list[Option], offset: int | None) -> Iterator[str]:
    """The objective is the offset plus the options' costs; with None, there is no objective.

    Names that Knuth's programs would refuse, or that look like comments, are replaced and explained.
    """
    options = [option for option in options if all(items[item][2] for item, _ in option.entries)]
    items, options = _in_single_colors(items, options)
    names = [name for name, _, _ in items]
    if not all(re.fullmatch(r"[!-9;-{}~]{1,8}", name) and not name.startswith(_COMMENT_MARKS) for name in names):
        yield from (f"| i{index} is {' '.join(name.split())}\n" for index, name in enumerate(names))
        names = [f"i{index}" for index in range(len(names))]
    heads = [_ranged(name, least, most) for name, (_, least, most) in zip(names[:primaries], items, strict=False)]

    # The format has no constant, so that is the cost of an option which every solution needs. It also shows that there
    # is an objective where no other option does.
    constant = None
    if offset is not None and (offset or not options):
        taken = set(names)
        constant = next(name for number in count() if (name := f"paid{number or ''}") not in taken)
        heads.append(constant)
    if primaries < len(names):
        heads += ["|", *names[primaries:]]
    yield " ".join(heads) + "\n"
    for comment, entries, cost in options:
        if comment:
            yield f"| {' '.join(comment.split())}\n"
        words = [f"{names[item]}:{_COLORS[color - 1]}" if color else names[item] for item, color in entries]
        if cost is not None:
            words.append(f"|{cost}")
        yield " ".join(words) + "\n"
    if constant:
        yield f"| what every solution pays\n{constant} |{offset}\n"


def _ranged(name: str, least: int, most: int) -> str:
    """Knuth's programs take no upper bound of 0. The options of such an item are left out instead."""
    if least == most == 1:
        return name
    if least == most > 0:
        return f"{most}|{name}"
    return f"{least}:{max(most, 1)}|{name}"
