"""The flags that several commands share."""

import re
from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, BadParameter, Option

from ..core.errors import InputError, quoted, unknown
from ..core.ranges import read_range, spelled_out
from ..core.settings import Settings


def _output_path(text: str) -> Path:
    """Parses the value of a flag that names an output. If that was left out, Typer gives the next flag in its place."""
    if re.fullmatch(r"--.*|-[A-Za-z]", text):
        raise BadParameter(f"it needs a name, and {quoted(text)} looks like a flag; for a file so named, start with ./")
    return Path(text)


def output_flag(description: str, *names: str, metavar: str = "FILE", panel: str | None = None) -> Any:
    """A flag that names a file or a folder to write."""
    return Option(*names, help=description, metavar=metavar, parser=_output_path, rich_help_panel=panel)


Paths = Annotated[
    list[str] | None,
    Argument(metavar="PATH...", help="Files, folders, - for standard input, or Flip game IDs.", show_default=False),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Picture = Annotated[
    Path | None,
    output_flag("Draw it, as .svg, .png or a paged .pdf; the moves of --disassemble also as .gif."),
]
TimeLimit = Annotated[float | None, Option(metavar="SECONDS", help="For each problem.")]
# What separates the cells of one --blocked, as in "0,1;2,3", "(0,1), (2,3)" and "0,1 2,3".
_BETWEEN_CELLS = r";|(?<=[\])])\s*,?\s*(?=[\[(])|(?<=\d)\s+(?=\d+,)"
_LABEL_PLACES = ("none", "top", "left", "both")


def _puzzle_flag(description: str, metavar: str | None, *names: str) -> Any:
    return Option(*names, help=description, metavar=metavar, rich_help_panel="The puzzle")


def _work_flag(description: str, metavar: str | None = None, *names: str) -> Any:
    return Option(*names, help=description, metavar=metavar, rich_help_panel="The work")


def _numbers(text: str, flag: str, example: str) -> list[int]:
    """The integers in a flag's value, such as `5x5`, `0,3` or `[0, 3]`."""
    if not re.fullmatch(r"[\[(\s]*-?[0-9]{1,30}(\s*[xX×, ]\s*-?[0-9]{1,30})*[\])\s]*", text):
        raise InputError(f"cannot read {quoted(text)}; write it like {example}", flag)
    return list(map(int, re.findall(r"-?[0-9]+", text)))


def _size(text: str) -> Any:
    """The value of `--size`: a named shape such as `hexagon:4` as it is, or else side lengths. One makes a square."""
    if ":" in text:
        return text
    sides = tuple(_numbers(text, "--size", "5x5"))
    return sides * 2 if len(sides) == 1 else sides


def _cell(text: str) -> Any:
    """One cell of `--blocked`. What may be labels, as `10,6` on a calendar, stays text for the board to read."""
    if re.fullmatch(r"[0-9]{1,9}([, ]+[0-9]{1,9}){1,2}", text.strip()):
        return text
    try:
        return _numbers(text, "--blocked", "0,3")
    except InputError:
        return text


def _states(text: str) -> Any:
    """The value of `--states`: "unbounded", one number, a list with one for each light, or rows of such lists."""
    if text.lower() == "unbounded":
        return text
    rows = [_numbers(row, "--states", "3, or 2,3/3,2 for each light") for row in text.split("/")]
    if len(rows) > 1:
        return rows
    return rows[0] if len(rows[0]) > 1 else rows[0][0]


@dataclass
class Fields:
    """Flags that set a puzzle's fields."""

    size: Annotated[
        str | None, _puzzle_flag("Rows x columns, layers x rows x columns, hexagon:4, or a range: 5..9.", "5x5")
    ] = None
    grid: Annotated[
        str | None, _puzzle_flag("square, hex, triangle, spheres, sticks, rhombic or tetra-octa.", "GRID")
    ] = None
    states: Annotated[str | None, _puzzle_flag("Of a light; unbounded; or of each, as in 2,3/3,2.", "N")] = None
    rule: Annotated[
        str | None,
        _puzzle_flag("plus, neighbors, king, diagonal, knight, row-column, merlin, or rows like 010/111/010.", "RULE"),
    ] = None
    goal: Annotated[
        str | None,
        _puzzle_flag(
            "off, on, uniform or rows; or fill, pack, most-cells, most-pieces, fewest-pieces, cheapest.", "GOAL"
        ),
    ] = None
    wrap: Annotated[bool, Option("--wrap", help="Join the edges, as on a torus.", rich_help_panel="The puzzle")] = False
    wrap_columns: Annotated[bool, _puzzle_flag("Join the last column to the first.", None, "--wrap-columns")] = False
    wrap_rows: Annotated[bool, _puzzle_flag("Join the last row to the first.", None, "--wrap-rows")] = False
    symbols: Annotated[
        str | None, _puzzle_flag("The board's symbols: state 0 first, or for a tiling the gap first.", "OX")
    ] = None
    blocked: Annotated[
        list[str] | None,
        _puzzle_flag("A cell to take out of a tiling's board, or labels as in Oct,6. It repeats.", "ROW,COLUMN"),
    ] = None
    pieces: Annotated[
        str | None, _puzzle_flag("A set, or some of it as in tetrominoes:IOTLL, which makes the board a tiling.", "SET")
    ] = None
    copies: Annotated[
        str | None,
        _puzzle_flag("Of each piece of --pieces: a number, a range such as 0..3, or any. By default 1.", "N"),
    ] = None
    started: Annotated[
        bool, Option("--started", help="A tiling's board shows the pieces that are down.", rich_help_panel="The puzzle")
    ] = False
    key: Annotated[str | None, _puzzle_flag("Where the key is, on a board of coins.", "ROW,COLUMN")] = None

    def overrides(self) -> dict[str, Any]:
        """The fields that the given flags set, as a problem file would have them. A range goes under `vary`."""
        values = {each.name: getattr(self, each.name) for each in fields(Fields)}
        given = {name: value for name, value in values.items() if value not in (None, False, [])}
        joined = [axis for axis in ("columns", "rows") if given.pop(f"wrap_{axis}", False)]
        if joined:
            given["wrap"] = joined[0] if len(joined) == 1 and not self.wrap else True
        for name, read in (("size", _size), ("states", _states)):
            if ".." in given.get(name, ""):
                given.setdefault("vary", {})[name] = list(map(read, spelled_out(given.pop(name), f"--{name}")))
            elif name in given:
                given[name] = read(given[name])
        for name in {"rule", "goal"} & set(given):
            given[name] = given[name].replace("/", "\n")
        if self.blocked:
            cells = [cell for flag in self.blocked for cell in re.split(_BETWEEN_CELLS, flag)]
            given["blocked"] = [_cell(cell) for cell in cells if cell.strip()]
        if self.copies is not None:
            from ..formats.copies import with_copies

            given["pieces"] = with_copies(self.pieces, given.pop("copies"), "--copies")
        if self.key is not None:
            given["key"] = _numbers(self.key, "--key", "0,3")
        return given


@dataclass
class Reading(Fields):
    """Those flags, and the ones that say how a file or a pasted text is read."""

    format: Annotated[
        str | None,
        _puzzle_flag(
            "toml, json, grid, tatham, merlin, dlx, matrix, cnf, wcnf, burrtools, checks, alist, mtx, dem, "
            "aoc-lights, aoc-counters or aoc-presents.",
            "FORMAT",
        ),
    ] = None
    skip_lines: Annotated[str | None, _puzzle_flag("Lines of the text that are no part of the puzzle.", "1,5")] = None
    labels: Annotated[
        str | None, _puzzle_flag("Where a pasted table has labels of its rows and columns.", "none|top|left|both")
    ] = None
    blank_line: Annotated[str | None, _puzzle_flag("What a blank line separates in pasted text.", "boards|layers")] = (
        None
    )

    def overrides(self) -> dict[str, Any]:
        if self.labels is not None and self.labels.lower() not in _LABEL_PLACES:
            raise InputError(unknown("value", self.labels, _LABEL_PLACES), "--labels", code="unknown-name")
        options = {"skip_lines": self.skip_lines, "labels": self.labels, "blank_line": self.blank_line}
        return super().overrides() | {name: value for name, value in options.items() if value is not None}


@dataclass
class Work:
    """Flags that limit and place the work."""

    time_limit: Annotated[float | None, _work_flag("For each problem.", "SECONDS")] = None
    memory_limit: Annotated[int | None, _work_flag("For each process.", "MB")] = None
    workers: Annotated[int | None, _work_flag("Threads; by default, all cores.", "N")] = None
    seed: Annotated[str, _work_flag("For the backends' random choices; in compare also a range, as 0..4.", "N")] = "0"
    no_presolve: Annotated[
        bool, _work_flag("Give CP-SAT and the SAT solvers the bare equations.", None, "--no-presolve")
    ] = False
    scheduler: Annotated[str | None, _work_flag("Send the work to this Dask scheduler.", "ADDRESS")] = None

    def settings(self, backend: str = "auto", checkpoint: Path | None = None) -> Settings:
        seed, *more = read_range(self.seed, "--seed")
        if more:
            raise InputError("only compare takes several", "--seed")
        return Settings(
            backend,
            self.time_limit,
            self.workers,
            seed,
            not self.no_presolve,
            self.memory_limit,
            self.scheduler,
            checkpoint,
        )


@dataclass
class Solving(Work):
    """Those flags, and the ones that only `solve` and `count` have."""

    backend: Annotated[
        str, _work_flag("auto, native, cpsat, mip, pysat[:SOLVER], cryptominisat, ganak or dimacs:COMMAND.", "NAME")
    ] = "auto"
    checkpoint: Annotated[
        Path | None, output_flag("Keep finished parts here, and resume from them.", panel="The work")
    ] = None
    verbose: Annotated[
        bool,
        _work_flag("Say why the backend was chosen, and what it did.", None, "--verbose", "-v"),
    ] = False


def with_groups(command: Callable[..., int]) -> Callable[..., int]:
    """Shows Typer each field of a dataclass parameter as a flag, and gathers them again for the command."""
    parameters = signature(command).parameters.values()
    groups: dict[str, Any] = {each.name: each.annotation for each in parameters if is_dataclass(each.annotation)}
    flat = [each.replace(kind=Parameter.KEYWORD_ONLY) for each in parameters if each.name not in groups]
    flat += [
        Parameter(field.name, Parameter.KEYWORD_ONLY, default=field.default, annotation=field.type)
        for group in groups.values()
        for field in fields(group)
    ]

    @wraps(command)
    def gathered(**given: Any) -> int:
        made = {
            name: group(**{field.name: given.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        return command(**made, **given)

    gathered.__signature__ = signature(command).replace(parameters=flat)  # type: ignore[attr-defined]
    gathered.__annotations__ = {each.name: each.annotation for each in flat}
    return gathered
