"""Integers of any size, for people and for JSON."""

from __future__ import annotations

import sys
from decimal import Decimal
from typing import Any

EXACT_IN_JSON = 1 << 53
"""The largest integer up to which a JSON reader that uses doubles, as JavaScript does, rounds nothing."""


def digits(value: int) -> str:
    """Any integer in decimal; `str` refuses those of more than 4,300 digits."""
    return str(value) if value.bit_length() < 10_000 else str(Decimal(value))


def number(value: int) -> str:
    """An integer with thousands separators, unless it is hundreds of digits long."""
    return f"{value:,}" if value.bit_length() < 1000 else digits(value)


def rounded(value: int) -> str:
    """An integer that is short enough for a table: exact below 10^15, and otherwise a power of ten."""
    return number(value) if value < 10**15 else f"about 10^{round(Decimal(value).log10())}"


def counted(value: int, noun: str, plural: str | None = None) -> str:
    """A number with its noun, as in "1 press" and "2 presses"."""
    if value != 1:
        noun = plural or f"{noun}s"
    return f"{number(value)} {noun}"


def float_if_it_fits(value: Decimal) -> float | Decimal:
    """A float; or, where a float would overflow or lose digits, a `Decimal` of 16 digits."""
    if not value or sys.float_info.min <= abs(float(value)) <= sys.float_info.max:
        return float(value)
    return Decimal(f"{value:.15e}")


def json_safe(value: Any) -> Any:
    """The value, with each integer that a JSON reader might round turned into a string of digits."""
    if isinstance(value, int):
        return digits(value) if abs(value) > EXACT_IN_JSON else value
    if isinstance(value, list):
        return [json_safe(item) for item in value]
    if isinstance(value, dict):
        return {key: json_safe(item) for key, item in value.items()}
    return value


def from_json(value: int | str) -> int:
    """An integer as `json_safe` wrote it."""
    return int(Decimal(value))


def in_range(amount: int, least: int, most: int | None) -> bool:
    return least <= amount and (most is None or amount <= most)


def range_in_words(least: int, most: int | None) -> str:
    if most is None:
        return f"at least {number(least)}"
    if least == most:
        return f"exactly {number(least)}"
    return f"{number(least)} to {number(most)}" if least else f"at most {number(most)}"
