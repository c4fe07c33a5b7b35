"""Finds a kind by its name: a built-in one, or one that another package adds to the entry points `xomino.kinds`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any

from .._kernels import Stop
from ..core.errors import BackendError, InputError, Unsupported, quoted, unknown
from ..core.plugins import entry_points, load
from ..core.puzzle import Puzzle
from ..encoders.encoding import Encoding, Shortcuts, Verdict
from .kind import Kind

BUILT_IN = {
    "flip": "xomino.kinds.flip:KIND",
    "tiling": "xomino.kinds.tiling:KIND",
    "edge-matching": "xomino.kinds.edges:KIND",
    "cover": "xomino.kinds.cover:KIND",
    "formula": "xomino.kinds.formula:KIND",
    "code": "xomino.kinds.code:KIND",
    "coins": "xomino.kinds.coins:KIND",
    "coin-strategy": "xomino.kinds.coins:STRATEGY_KIND",
}
"""Named as entry points are, so that a command imports only the kind that it meets."""


@cache
def _plug_ins() -> dict[str, str]:
    return {name.lower(): target for name, target in entry_points("xomino.kinds").items()}


def kind_names() -> list[str]:
    return list(BUILT_IN | _plug_ins())


@cache
def kind_named(name: str) -> Kind[Any]:
    if name in BUILT_IN:
        built_in: Kind[Any] = load(BUILT_IN[name])
        return built_in
    if name not in _plug_ins():
        raise InputError(unknown("kind", name, kind_names()), "kind", code="unknown-name")
    try:
        kind = load(_plug_ins()[name])
        if isinstance(kind, Kind):
            return replace(kind, **{part: load(given) for part, given in vars(kind).items() if isinstance(given, str)})
    except Exception as error:
        raise InputError(f"the kind {name} does not load: {error}") from error
    raise InputError(f"the entry point of the kind {name} is no xomino.extend.Kind")


def usable_kinds(built_in: bool = True) -> Iterator[tuple[str, Kind[Any]]]:
    """A plug-in that is broken says so when it is asked for by name, and hinders no other kind."""
    for name in kind_names():
        if built_in or name not in BUILT_IN:
            try:
                yield name, kind_named(name)
            except InputError:
                continue


def from_fields(fields: Any) -> Puzzle:
    """The puzzle that a problem file's fields describe."""
    if not isinstance(fields, Mapping):
        raise InputError(f"a problem is a table of fields, not {quoted(fields)}")
    if "kind" not in fields:
        near = [name for name in fields if get_close_matches(str(name).lower(), ["kind"], 1, 0.7)]
        cure = f"is {quoted(near[0])} meant as that?" if near else f"give one of {', '.join(kind_names())}"
        raise InputError(f"the problem has no `kind`; {cure}", code="missing")
    if "$schema" in fields:  # for editors
        fields = {name: value for name, value in fields.items() if name != "$schema"}
    kind: Kind[Puzzle] = kind_named(str(fields["kind"]).strip().lower())
    return kind.puzzle.from_fields(fields)


def encode_or_settle(puzzle: Puzzle, shortcuts: Shortcuts, stop: Stop) -> Encoding | Verdict:
    """The puzzle's model, or the answer if one of the `shortcuts` gives it. A plug-in's model is checked for form."""
    encoded = kind_named(puzzle.kind).encode(puzzle, shortcuts, stop)
    if puzzle.kind not in BUILT_IN and isinstance(encoded, Encoding):
        from ..model.faults import faults

        for fault in faults(encoded.model):
            raise BackendError(f"the model of the kind {puzzle.kind} is malformed: {fault}")
    return encoded


def encode(puzzle: Puzzle) -> Encoding:
    """The puzzle's plain model, with no shortcut taken.

    Raises:
        Unsupported: The puzzle has no model, as its encoder can only give a verdict.
    """
    encoding = encode_or_settle(puzzle, Shortcuts.NONE, Stop())
    if not isinstance(encoding, Encoding):
        raise Unsupported(f"there is no model to build, since {encoding.reason}")
    return encoding
