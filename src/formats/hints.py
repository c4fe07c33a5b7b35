"""The reading options, which settle pasted text that has two readings. They come among the overrides of fields."""

from __future__ import annotations

import re
from typing import Any, get_args

from ..core.errors import InputError, quoted, unknown
from ..core.fields import plain
from ..pictures.hints import Hints, Where
from .entry import Overrides


def options_in(overrides: Overrides) -> set[str]:
    """`labels` is also a field of tilings, which is a picture and never one of these words."""
    options = {name for name in ("skip_lines", "blank_line") if name in overrides}
    labels = overrides.get("labels")
    if "labels" in overrides and (labels is None or _word(labels) in get_args(Where)):
        options.add("labels")
    return options


def hints_of(overrides: Overrides) -> Hints:
    blank_line: Any = _word(overrides.get("blank_line"))
    if overrides.get("blank_line") is not None and blank_line not in ("boards", "layers"):
        cause = unknown("value", overrides["blank_line"], ("boards", "layers"))
        raise InputError(cause, "--blank-line", code="unknown-name")
    labels: Any = _word(overrides["labels"]) if "labels" in options_in(overrides) else None
    sides = () if ":" in str(overrides.get("size")) else re.findall(r"[0-9]{1,9}", str(plain(overrides.get("size"))))
    given = {name for name, value in overrides.items() if value is not None} | set(overrides.get("vary") or ())
    return Hints(skipped_lines(overrides), labels, blank_line, tuple(map(int, sides)) or None, given=given)


def skipped_lines(overrides: Overrides) -> frozenset[int]:
    given = plain(overrides.get("skip_lines"))
    if given is None:
        return frozenset()
    text = ",".join(map(str, given)) if isinstance(given, list) else str(given)
    if text and not re.fullmatch(r"\s*[1-9][0-9]{0,8}(?:[\s,]+[1-9][0-9]{0,8})*\s*", text):
        raise InputError(f"cannot read {quoted(given)}; give the lines' numbers from 1, as in 1,5", "--skip-lines")
    return frozenset(map(int, re.findall("[0-9]+", text)))


def _word(given: Any) -> str | None:
    return given.strip().lower() if isinstance(given, str) else None
