"""Ranges of integers as people type them, such as 5..9."""

from __future__ import annotations

import re
from itertools import product
from math import prod

from . import caps
from .errors import InputError, quoted


def spelled_out(text: str, place: str) -> list[str]:
    """The text once for each combination of the numbers in its ranges, such as 5..9."""
    parts = re.split(r"([0-9]{1,18})\.\.([0-9]{1,18})", text)
    # `parts` repeats: plain text, a range's first number, its last number.
    ranges = [range(int(first), int(last) + 1) for first, last in zip(parts[1::3], parts[2::3], strict=True)]
    if not all(ranges):
        raise InputError(f"in {quoted(text)}, a range runs backwards", place)
    caps.enforce(prod(map(len, ranges)), caps.SWEPT_SIZES, "values", place)
    return [parts[0] + "".join(map("{}{}".format, numbers, parts[3::3])) for numbers in product(*ranges)]


def read_range(text: str, place: str) -> tuple[int, ...]:
    """The integers of a text that holds one, or a range such as `0..4`."""
    if not re.fullmatch(r"[-+]?[0-9]{1,100}|[0-9]{1,18}\.\.[0-9]{1,18}", text.strip()):
        raise InputError(f"cannot read {quoted(text)}; write it like 7 or 0..4", place)
    return tuple(map(int, spelled_out(text, place)))
