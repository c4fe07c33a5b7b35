"""Changes to a problem's fields by their paths, as `vary` and the choices of a refusal give them."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from .core.errors import InputError, quoted
from .core.fields import plain

Built = TypeVar("Built")


def in_first_reading(build: Callable[[Mapping[str, Any]], Built], fields: Mapping[str, Any]) -> Built:
    """Builds a problem, and takes the first choice wherever its fields are refused as ambiguous.

    An error that offers no choice is raised, and so is one whose first choice has been tried already.
    """
    tried = set()
    while True:
        try:
            return build(fields)
        except InputError as error:
            if not error.choices:
                raise
            changes = repr(error.choices[0].changes)
            if changes in tried:
                raise
            tried.add(changes)
            fields = changed(fields, error.choices[0].changes)


def changed(fields: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of the fields with each change, from a path to a value, applied in turn."""
    result = dict(fields)
    for path, value in changes.items():
        result = with_value(result, path, value)
    return result


def with_value(fields: Mapping[str, Any], path: str, value: Any) -> dict[str, Any]:
    """A copy with the value at a path such as `pieces.0.count`. None takes a field out."""
    match = re.match(r"(pieces|rules)\.[0-9]+(\.|$)", path)
    if match:
        fields = {**fields, match[1]: _as_list(match[1], fields.get(match[1]))}
    copy: dict[str, Any] = _with(fields, path.split("."), value, path)
    return copy


def _as_list(field: str, given: Any) -> Any:
    """`pieces` or `rules` as a list, so that an index counts its entries even where the file has a table."""
    if not isinstance(given, Mapping):
        return given
    if field == "rules":
        return [given]
    from .pieces.fields import as_list  # here, since every problem is read through this module

    return as_list(given)


def _with(whole: Any, path: list[str], value: Any, key: str) -> Any:
    """A copy with the value at that path. A list may grow by one, and a missing one starts empty."""
    if not path:
        return value
    step = path[0]
    rest = path[1:]
    is_index = step.isdecimal() and len(step) < 10
    if isinstance(whole, Mapping) or (whole is None and not is_index):
        if value is None and not rest:
            return {name: item for name, item in (whole or {}).items() if name != step}
        return {**(whole or {}), step: _with((whole or {}).get(step), rest, value, key)}
    items = [] if whole is None else whole
    if not isinstance(items, list | tuple) or not is_index or int(step) > len(items):
        raise InputError(f"there is no place {quoted(step)} in {quoted(plain(items))}", f"vary.{key}")
    index = int(step)
    return [*items[:index], _with([*items, None][index], rest, value, key), *items[index + 1 :]]
