"""`vary`: one problem that stands for every combination of some of its values."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any

from ..changes import with_value
from ..core.errors import InputError, quoted
from ..core.fields import plain

Varied = dict[str, Any]  # from each key of `vary` to one of its values


def members(fields: Any) -> Iterator[tuple[Any, Varied]]:
    """The fields of each problem, the last key fastest."""
    if not isinstance(fields, Mapping) or "vary" not in fields:
        yield fields, {}
        return
    axes, shared = axes_of(fields["vary"]), {name: value for name, value in fields.items() if name != "vary"}
    for values in product(*axes.values()):
        own, varied = shared, dict(zip(axes, values, strict=True))
        for key, value in varied.items():
            own = with_value(own, key, value)
        yield own, varied


def axes_of(vary: Any, prefix: str = "") -> dict[str, list[Any]]:
    """TOML makes nested tables of a dotted key without quotes, so those are joined again."""
    if not isinstance(vary, Mapping):
        raise InputError("this is a table from fields to lists of their values, such as {states = [2, 3]}", "vary")
    axes: dict[str, list[Any]] = {}
    for key, values in vary.items():
        if isinstance(values, Mapping):
            axes |= axes_of(values, f"{prefix}{key}.")
        elif isinstance(listed := plain(values), list) and listed:
            axes[f"{prefix}{key}"] = listed
        else:
            raise InputError(f"give a list of values, not {quoted(listed)}", f"vary.{prefix}{key}")
    return axes


def in_words(varied: Varied) -> str:
    return ", ".join(f"{key}={_shown(key, value)}" for key, value in varied.items())


def _shown(key: str, value: Any) -> str:
    if key == "size" and isinstance(value, list):
        return "x".join(map(str, value))
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
