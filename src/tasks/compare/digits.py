"""Times to three significant digits, so that the quickest runs can be told apart."""

from __future__ import annotations

from decimal import Decimal


def significant(number: float) -> str:
    """A number with no exponent, as in 0.000400 and 12.3. Whole digits are never rounded away."""
    return f"{number:.0f}" if number >= 100 else format(Decimal(f"{number:.2e}"), "f")


def timing(seconds: float) -> str:
    """A time with its unit, as in 0.400 ms and 12.3 s."""
    return f"{significant(seconds * 1e3)} ms" if seconds < 0.9995 else f"{significant(seconds)} s"
