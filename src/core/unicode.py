"""Finds lone surrogates in users' text, which could not be written to any file.

JSON's escapes, and the names of files, can bring half of a UTF-16 surrogate pair into a string. That is no character,
and UTF-8 has no bytes for it.
"""

from __future__ import annotations

import re
from itertools import chain
from typing import Any

import numpy as np

from . import caps
from .errors import InputError

_SURROGATE = r"[\ud800-\udfff]"


def mended(text: str) -> str:
    """The text with the replacement character in place of each surrogate."""
    return text if text.isascii() else re.sub(_SURROGATE, "\ufffd", text)


def refuse_surrogates(value: Any, place: str) -> None:
    """Raises `InputError` for a surrogate in any string of a nested value.

    It goes level by level, and looks at a whole level's types at once, so that a large table of numbers costs little.
    """
    level = [value]
    for _ in range(caps.NESTING):
        types = set(map(type, level))
        if types <= {int, float, bool}:
            return
        if types <= {list, tuple}:
            level = list(chain.from_iterable(level))
            continue
        deeper: list[Any] = []
        for item in level:
            if isinstance(item, str):
                if not item.isascii() and (found := re.search(_SURROGATE, item)):
                    cause = f"U+{ord(found[0]):04X} is half of a surrogate pair, and no character; type the text again"
                    raise InputError(cause, place)
            elif isinstance(item, list | tuple):
                deeper += item
            elif isinstance(item, dict):
                deeper += chain(item, item.values())
            elif isinstance(item, np.ndarray) and item.dtype.kind in "UO":
                deeper += item.ravel().tolist()
        level = deeper
