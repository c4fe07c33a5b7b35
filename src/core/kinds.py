"""Kinds of puzzle: the built-in ones, and those that other packages add to the entry-point group `xomino.kinds`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal, TypeAlias

from .errors import InputError, quoted, unknown
from .lazy import entry_points, load

Part: TypeAlias = Callable[..., Any] | str
"""A class or a function; or its `module:name`, to be imported when it is first needed."""


@dataclass(frozen=True)
class Kind:
    """All that Xomino knows of one kind of puzzle. Nothing else asks for a kind by its name."""

    puzzle: Part
    """A subclass of `Puzzle`: the fields, and the rules that replay an answer or a certificate."""
    encode: Part
    """(puzzle, shortcuts, stop) → an `Encoding`, or a `Verdict` where no search is needed."""
    text: Part | None = None
    """(result, color) → the lines that show the puzzle, and its solution or hint if the result has one."""
    draw: Part | None = None
    """(result) → a `Scene` of the same. Without it, the text is drawn."""
    read: Part | None = None
    """(text) → the puzzle's fields, or None if the text is not such a puzzle as people type it."""
    view: Part | None = None
    """(puzzle) → the JSON that /v1/read gives as `view`, or None."""
    bench: Part | None = None
    """The page's editor, which only built-in kinds have. Without it, the page shows the drawing."""

    def part(self, name: Literal["puzzle", "encode", "text", "draw", "read", "view", "bench"]) -> Any:
        given = getattr(self, name)
        return load(given) if isinstance(given, str) else given


BUILT_IN = {
    "flip": Kind(
        ".puzzles.flip.puzzle:Flip",
        ".encoders.flip.encoder:encode",
        ".puzzles.flip.text:lines",
        ".puzzles.flip.drawing:draw",
        view=".puzzles.flip.view:view",
        bench=".service.bench.flip:FlipBench",
    ),
    "tiling": Kind(
        ".puzzles.tiling.puzzle:Tiling",
        ".encoders.tiling.encoder:encode",
        ".puzzles.tiling.text:lines",
        ".puzzles.tiling.drawing:draw",
        view=".puzzles.tiling.view:view",
        bench=".service.bench.tiling:TilingBench",
    ),
    "cover": Kind(
        ".puzzles.cover.puzzle:Cover",
        ".encoders.cover.encoder:encode",
        ".puzzles.cover.text:lines",
        ".puzzles.cover.drawing:draw",
    ),
    "formula": Kind(
        ".puzzles.formula.puzzle:Formula", ".encoders.formula.encoder:encode", ".puzzles.formula.text:lines"
    ),
    "coins": Kind(
        ".puzzles.coins.puzzle:Coins",
        ".encoders.coins.board:encode",
        ".puzzles.coins.text:board_lines",
        ".puzzles.coins.drawing:draw_board",
        view=".puzzles.coins.puzzle:view",
        bench=".service.bench.coins:CoinsBench",
    ),
    "coin-strategy": Kind(
        ".puzzles.coins.puzzle:CoinStrategy",
        ".encoders.coins.strategy:encode",
        ".puzzles.coins.text:strategy_lines",
        ".puzzles.coins.drawing:draw_strategy",
    ),
}


@cache
def _added() -> dict[str, str]:
    return {name.lower(): target for name, target in entry_points("xomino.kinds").items()}


def kind_names() -> list[str]:
    return list(BUILT_IN | _added())


def kind_named(name: str) -> Kind:
    if name in BUILT_IN:
        return BUILT_IN[name]
    if name not in _added():
        raise InputError(unknown("kind", name, kind_names()), "kind", code="unknown-name")
    try:
        kind = load(_added()[name])
    except Exception as error:
        raise InputError(f"the kind {name} does not load: {error}") from error
    if not isinstance(kind, Kind):
        raise InputError(f"the entry point of the kind {name} is no xomino.extend.Kind")
    return kind


def usable_kinds() -> Iterator[tuple[str, Kind]]:
    """A plug-in that is broken says so when it is asked for by name, and hinders no other kind."""
    for name in kind_names():
        try:
            yield name, kind_named(name)
        except InputError:
            continue


def from_fields(fields: Any) -> Any:
    """The puzzle that a problem file's fields describe."""
    if not isinstance(fields, Mapping):
        raise InputError(f"a problem is a table of fields, not {quoted(fields)}")
    if "kind" not in fields:
        near = [name for name in fields if get_close_matches(str(name).lower(), ["kind"], 1, 0.7)]
        cure = f"is {quoted(near[0])} meant as that?" if near else f"give one of {', '.join(kind_names())}"
        raise InputError(f"the problem has no `kind`; {cure}")
    if "$schema" in fields:  # for editors
        fields = {name: value for name, value in fields.items() if name != "$schema"}
    puzzle = kind_named(str(fields["kind"]).strip().lower()).part("puzzle")
    return puzzle.from_fields(fields) if hasattr(puzzle, "from_fields") else puzzle(**fields)
