"""Pasted boards: which kind of puzzle they are, and whether several tables are one board."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from ..core.errors import InputError
from ..core.lazy import load
from ..core.remarks import Remarks
from ..geometry import GRIDS, Grid, Square
from ..pictures import Legend, Table, find_tables, legend_on
from ..pictures.keys import without_key
from ..pictures.legend import symbols_of
from ..pictures.prose import cells_of
from ..puzzles.flip.legends import legend_of
from ..puzzles.flip.pictures import ARROWS
from ..puzzles.flip.states import states_of
from .entry import Entries, Overrides, Remarked


def read(text: str, overrides: Overrides) -> Entries:
    if "pieces" in overrides:
        yield "", _tiling(text, overrides)
        return
    fields: dict[str, Any] = {"kind": "flip"}
    symbols, size, remarks = symbols_of(overrides.get("symbols")), _size(overrides), Remarks()
    if "key" in overrides or (symbols is None and _has_coins(text)):
        fields["kind"], legend = "coins", load(".puzzles.coins.puzzle:SIDES")
    else:
        text, own = without_key(text, remarks)
        if own and symbols is None:
            fields["symbols"] = symbols = own
        legend = legend_on(_grid(overrides), legend_of(states_of(_states(overrides), symbols), symbols), ARROWS)
    blank = None if fields["kind"] == "coins" else (symbols or "0")[0]
    tables = find_tables(text, legend, size, blank)
    if len(tables) > 1 and (_grid(overrides).is_round or (size and len(size) == 3 and size[0] == len(tables))):
        yield "", _as_layers(tables, fields)
        return
    tables = _joined_if_one(tables, text, legend, size)
    for table in tables:
        table.remarks.notes += remarks.notes
        label = f":{table.rows[0].number}" if len(tables) > 1 else ""
        yield label, Remarked(fields | {"name": table.title, "board": table.text}, table.remarks)


def _grid(overrides: Overrides) -> type[Grid]:
    """A name that is unknown will be refused with the other fields."""
    if "grid" not in overrides and isinstance(pieces := overrides.get("pieces"), str):
        of_set: type[Grid] = load(".pieces.sets:grid_of")(pieces.partition(":")[0].strip().lower())
        return of_set
    return GRIDS.get(str(overrides.get("grid")).strip().lower(), Square)


def _size(overrides: Overrides) -> tuple[int, ...] | None:
    sides = re.findall(r"[0-9]{1,9}", str(overrides.get("size", "")))
    return tuple(map(int, sides)) or None


def _states(overrides: Overrides) -> int | str | None:
    states = overrides.get("states")
    return int(str(states)) if re.fullmatch(r"[0-9]{1,30}", str(states)) else states


def _has_coins(text: str) -> bool:
    """Whether the first table is of nothing but H and T."""
    if not re.search(r"(?i)\b(?:[HT]+|heads|tails)\b", text[: 1 << 12]):
        return False
    with suppress(InputError):
        tables = find_tables(text, load(".puzzles.coins.puzzle:SIDES"))
        return bool(tables) and not re.search(r"\w", re.sub("(?i)heads|tails|[HT]", "", tables[0].text))
    return False


def _joined_if_one(tables: list[Table], text: str, legend: Legend, size: tuple[int, ...] | None) -> list[Table]:
    """An empty row may stand between boards, or have strayed into one."""
    if len(tables) < 2 or any(table.title for table in tables[1:]):
        return tables
    rows, heights = [row for table in tables for row in table.rows], {len(table.rows) for table in tables}
    if size is not None:
        return [Table(rows, tables[0].title, tables[0].remarks)] if size[0] == len(rows) else tables
    is_sheet = re.search(r"(?m)^[,;\t]+\n[^\n]*\w", text.lstrip(",;\t\n"))
    is_doubtful = (
        (1 in heights or (is_sheet and len(heights) > 1))
        and not re.search(r"\]\]|\+-", text)
        and "/" not in rows[0].text
    )
    if is_doubtful and len({len(cells_of(table.rows[0].text, legend)) for table in tables}) == 1:
        raise InputError(
            f"the empty rows make this {len(tables)} boards, but it could be one; if so, give --size "
            f"{len(rows)}xCOLUMNS, and if not, give their size or put a title above each"
        )
    return tables


def _tiling(text: str, overrides: Overrides) -> Remarked:
    legend = load(".pieces.legends:legend_of")(_grid(overrides), symbols_of(overrides.get("symbols")))
    return _as_layers(find_tables(text, legend), {"kind": "tiling"})


def _as_layers(tables: list[Table], fields: dict[str, Any]) -> Remarked:
    remarks = Remarks()
    for table in tables:
        remarks.warnings += table.remarks.warnings
        remarks.notes += table.remarks.notes
    titles = [table.title for table in tables if table.title and not re.match(r"(?i)layer|z ?=", table.title)]
    if len(titles) > 1:
        remarks.warnings.append(
            "the titled boards are read as the layers of one; put separate boards in separate files"
        )
    board = "\n\n".join(table.text for table in tables)
    return Remarked(fields | {"name": titles[0] if titles else None, "board": board}, remarks)
