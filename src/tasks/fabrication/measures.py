"""The lengths that a maker may give, all in millimeters, and the formats to which each applies."""

from __future__ import annotations

import re
from collections.abc import Sequence
from numbers import Real
from typing import NamedTuple

from ...core.errors import InputError, quoted

NESTING_SECONDS = 5.0  # for the search for fewer sheets, where no time limit is given
_FORMATS = {"cell": ("cut", "stl"), "gap": ("cut", "stl"), "kerf": ("cut",), "sheet": ("cut",), "thickness": ("stl",)}
_SHEET = re.compile(r"\s*(\d+(?:\.\d+)?)\s*(?:mm)?\s*[x×]\s*(\d+(?:\.\d+)?)\s*(?:mm)?\s*", re.IGNORECASE)


class Measures(NamedTuple):
    """As they were given; None leaves one to its default."""

    cell: float | None = None
    gap: float | None = None
    kerf: float | None = None
    sheet: str | Sequence[float] | None = None
    thickness: float | None = None

    def check_for(self, target: str) -> None:
        """Refuses any that does not apply to this format."""
        for name, formats in _FORMATS.items():
            if getattr(self, name) is not None and target not in formats:
                raise InputError(f"only {' and '.join(formats)} can use this, and not {target}", name)


def millimeters(value: object, least: float, most: float, option: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not least <= float(value) <= most:
        raise InputError(f"give a number of millimeters from {least:g} to {most:g}, not {quoted(value)}", option)
    return float(value)


def sheet_size(given: object) -> tuple[float, float]:
    """The width and the height of a sheet, from a pair or from a text such as 300x200."""
    if isinstance(given, str) and (match := _SHEET.fullmatch(given)):
        given = [float(side) for side in match.groups()]
    if not isinstance(given, list | tuple) or len(given) != 2:
        raise InputError(f"give a width and a height in millimeters, as in 300x200, not {quoted(given)}", "sheet")
    return millimeters(given[0], 10, 5000, "sheet"), millimeters(given[1], 10, 5000, "sheet")
