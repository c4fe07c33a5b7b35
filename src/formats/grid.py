"""Pasted boards: which kind of puzzle they are, and the fields that they give it."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

from ..core.errors import Advice, Choice, InputError
from ..core.reading import Reading
from ..geometry import GRIDS, Grid, Square
from ..pictures import Legend, legend_on, symbols_of, visible
from ..pictures.hints import Hints
from ..pictures.pasted import Board, find_boards
from ..pictures.sticks import rows_of_sticks
from ..pictures.titles import END_TITLE, GOAL_TITLE, START_TITLE, has_word, not_dropped
from ..puzzles.flip.legends import HOLE, legend_of
from ..puzzles.flip.pictures import ARROWS
from ..puzzles.flip.states import states_of
from .entry import Entries, Overrides, Pasted
from .hints import hints_of
from .keys import without_key

_COIN_WORDS = {"h", "t", "heads", "tails"}
_MOST_SYMBOLS_LISTED = 100
_SAMPLED_CHARACTERS = 1 << 12


def read(text: str, overrides: Overrides) -> Entries:
    """A board is a tiling's if `pieces` are given, one of coins if it is of H and T, and otherwise one of lights."""
    hints = hints_of(overrides)
    if "pieces" in overrides or overrides.get("kind") == "tiling":
        puzzles = _tilings(text, overrides, hints)
    elif _grid(overrides).has_junctions:
        raise InputError(
            "a board of sticks is a tiling's; give its `pieces`" + Advice(" (--pieces)", "pieces"), code="missing"
        )
    elif "key" in overrides:
        puzzles = _coins(text, hints)
    elif overrides.get("symbols") is None and re.search(r"(?i)\b(?:[HT]+|heads|tails)\b", text[:_SAMPLED_CHARACTERS]):
        puzzles = _coins_or_flips(text, overrides, hints)
    else:
        puzzles = _flips(text, overrides, hints)
    yield from puzzles


def read_matrix(text: str, overrides: Overrides) -> Entries:
    """The rows of 0 and 1 of an exact cover."""
    from ..puzzles.cover.puzzle import BITS

    return _read_bits(text, overrides, BITS, "cover", "matrix")


def read_checks(text: str, overrides: Overrides) -> Entries:
    """The parity checks of a code."""
    from ..puzzles.code.matrices import BITS

    return _read_bits(text, overrides, BITS, "code", "checks")


def _read_bits(text: str, overrides: Overrides, legend: Legend, kind: str, field: str) -> Entries:
    """In a matrix, blank lines mean nothing, unless the user says that they do."""
    hints = hints_of(overrides)
    boards = find_boards(text, legend, replace(hints, blank_line=hints.blank_line or "nothing"), blank="0")
    yield from _entries(boards, [{"kind": kind, field: it.picture(legend)} for it in boards], legend, text, hints)


def _entries(
    boards: list[Board], puzzles: list[dict[str, Any]], legend: Legend, text: str, hints: Hints, keyed: str = ""
) -> list[tuple[str, Pasted]]:
    """Each puzzle with its label and its reading. `keyed` is the text without its key, if it had one."""
    lines = text.split("\n")
    left_out = set(hints.skip_lines)
    if keyed and keyed is not text:
        pairs = zip(visible(text).split("\n"), keyed.split("\n"), strict=True)
        left_out.update(number for number, (whole, rest) in enumerate(pairs, 1) if whole != rest)
    meanings = {alphabet: _meanings(alphabet, legend) for alphabet in {board.alphabet for board in boards}}
    entries = []
    for board, fields in zip(boards, puzzles, strict=True):
        reading = Reading(board.size, dict(meanings[board.alphabet]), _dropped(board, lines, left_out), board.labels)
        label = f":{board.lines[0].number}" if len(boards) > 1 else ""
        entries.append((label, Pasted({"name": board.name} | fields, reading)))
    return entries


def _meanings(alphabet: frozenset[str], legend: Legend) -> dict[str, str]:
    cells = sorted(cell for cell in alphabet if cell.strip())
    if legend.symbols:
        cells.sort(key=legend.value)  # as the user listed them
    return {cell: legend.meaning(cell) for cell in cells} if len(cells) <= _MOST_SYMBOLS_LISTED else {}


def _dropped(board: Board, lines: list[str], left_out: set[int]) -> dict[int, str]:
    """A row may share its line with a comment, a key or a variable's name, and only that is dropped."""
    if not board.dropped and not left_out:
        return {}
    numbers = sorted(left_out.union(line.number for line in board.dropped))
    rows = {line.number for line in board.lines}
    partly = {line.number: line.text for line in board.dropped if line.number in rows}
    return {number: partly.get(number, lines[number - 1]).strip() for number in numbers}


def _coins(text: str, hints: Hints) -> list[tuple[str, Pasted]]:
    from ..puzzles.coins.puzzle import SIDES

    boards = find_boards(text, SIDES, hints)
    return _entries(boards, [{"kind": "coins", "board": it.picture(SIDES)} for it in boards], SIDES, text, hints)


def _coins_or_flips(text: str, overrides: Overrides, hints: Hints) -> list[tuple[str, Pasted]]:
    """H and T are no states of a light, so at most one of the two kinds takes the text."""
    try:
        return _flips(text, overrides, hints)
    except InputError as as_flips:
        try:
            coins = _coins(text, hints)
        except InputError as as_coins:
            is_of_coins = re.search(r"(?im)^\W*(?:(?:[HT]|heads|tails)\W*){2,}$", text[:_SAMPLED_CHARACTERS])
            raise (as_coins if is_of_coins else as_flips) from None
        if all({symbol.lower() for symbol in pasted.reading.symbols} <= _COIN_WORDS for _, pasted in coins):
            return coins
        raise as_flips from None


def _flips(text: str, overrides: Overrides, hints: Hints) -> list[tuple[str, Pasted]]:
    shared: dict[str, Any] = {"kind": "flip"}
    symbols, states, grid = symbols_of(overrides.get("symbols")), overrides.get("states"), _grid(overrides)
    key = without_key(text, symbols, hints.skip_lines)
    if key.symbols and symbols is None:
        shared["symbols"] = symbols = key.symbols
    if re.fullmatch(r"[0-9]{1,30}", str(states)):
        states = int(str(states))
    elif "states" in overrides.get("vary", {}):
        states = "unbounded"  # each member of the family holds the board to its own states
    legend = legend_on(grid, legend_of(states_of(states, symbols), symbols), ARROWS)
    hints = replace(_for_kind(hints, "flip", grid), has_open_states=states is None and symbols is None)
    if hints.blank_line is None and (grid.is_round or len(hints.size or ()) == 3):
        hints = replace(hints, blank_line="layers")
    try:
        boards = find_boards(key.text, legend, hints, None if legend.by_column else (symbols or ".")[0])
    except InputError as error:
        if error.code == "unknown-symbol" and symbols is None:
            _offer_symbols(key.text, legend, hints, error)
        raise
    if symbols is None and not legend.by_column:
        for board in boards:
            _check_holes(board, legend)
    if goal := _goal_among(boards):
        boards = [_start_of(goal, boards, overrides)]
        shared["goal"] = goal.picture(legend)
    return _entries(boards, [shared | {"board": it.picture(legend)} for it in boards], legend, text, hints, key.text)


def _for_kind(hints: Hints, kind: str, grid: type[Grid]) -> Hints:
    """A set of pieces may imply the grid, which then counts as given."""
    given = hints.given if grid is Square else {*hints.given, "grid"}
    return replace(hints, kind=kind, given=given)


def _offer_symbols(text: str, legend: Legend, hints: Hints, error: InputError) -> None:
    """If the text is a board in just two symbols, raises `error` again with the two ways to read them."""
    rows = [line for line in text[:_SAMPLED_CHARACTERS].split("\n") if not has_word(line, legend)]
    marks = list(dict.fromkeys(re.findall(r"""[^\s,;|&"'\[\]]""", "".join(rows))))
    if len(marks) != 2 or any(mark.isdecimal() for mark in legend.strangers(marks)):  # a digit is a further state
        return
    first, second = marks
    try:
        find_boards(text, legend_of(2, (first, second)), hints)
    except InputError:
        return
    cause = f"cannot tell which of {first!r} and {second!r} is on"
    cause += Advice(f"; say --symbols {first}{second} if it is {second}, or else --symbols {second}{first}", "symbols")
    choices = [Choice(f"{on} is on", {"symbols": [off, on]}) for off, on in (marks, marks[::-1])]
    raise InputError(cause, code=error.code, line=error.line, column=error.column, choices=choices) from None


def _check_holes(board: Board, legend: Legend) -> None:
    """People also write `_` for a light that is off, and then the board seems to have only one state."""
    if "_" not in board.alphabet:
        return
    states = [cell for cell in board.alphabet if legend.value(cell) != HOLE]
    if len(states) == 1 and legend.value(states[0]) == 1:
        (on,) = states
        cause = "each _ could be a hole or a light that is off"
        cause += Advice(f"; say --symbols .{on} for holes, or --symbols _{on}", "symbols")
        choices = [Choice("_ is a hole", {"symbols": [".", on]}), Choice("_ is off", {"symbols": ["_", on]})]
        raise InputError(cause, code="ambiguous", line=board.lines[0].number, choices=choices)


def _goal_among(boards: list[Board]) -> Board | None:
    """The board whose title makes it the goal of another, if there is one."""
    if len(boards) < 2:
        return None
    for board in boards:
        if board.titles and board.has_title(GOAL_TITLE):
            return board
    starts = [board for board in boards if board.titles and board.has_title(START_TITLE)]
    ends = [board for board in boards if board.titles and board.has_title(END_TITLE)]
    if starts and ends:
        return ends[0]
    if len(boards) == 2 and (starts or ends):
        cause = "one of these two boards may be the goal of the other; if so, title it Goal"
        raise not_dropped(cause, (starts + ends)[0].titles[-1])
    return None


def _start_of(goal: Board, boards: list[Board], overrides: Overrides) -> Board:
    """The one other board, which also takes over the lines that were dropped round the goal."""
    starts = [board for board in boards if board is not goal]
    if len(starts) != 1 or starts[0].has_title(GOAL_TITLE) or "goal" in overrides:
        cause = "a board under this title is the goal of one other board, which then takes no --goal"
        raise InputError(cause, code="ambiguous", line=goal.titles[-1].number)
    return replace(starts[0], dropped=starts[0].dropped + goal.dropped)


def _tilings(text: str, overrides: Overrides, hints: Hints) -> list[tuple[str, Pasted]]:
    from ..pieces import legends

    grid = _grid(overrides)
    legend = legends.legend_of(grid, symbols_of(overrides.get("symbols")))
    if legend.sticks:
        return [("", _sticks(text, hints))]
    if overrides.get("started") is True:  # a piece's name may be X or 1, which elsewhere is a plain cell
        legend = replace(legend, synonyms=legend.synonyms | {"x", "X", "1"})
    has_colors = overrides.get("started") is True or _set_named(overrides) is None  # a set has none
    boards = find_boards(text, legend, replace(_for_kind(hints, "tiling", grid), has_colors=has_colors))
    if len(boards[0].layers) > 1 and not (hints.blank_line or grid.is_round or len(hints.size or ()) == 3):
        _check_are_layers(boards[0], legend, overrides)
    return _entries(boards, [{"kind": "tiling", "board": it.picture(legend)} for it in boards], legend, text, hints)


def _sticks(text: str, hints: Hints) -> Pasted:
    """A board of sticks is the whole text, since its lines could not be told from the borders of a table."""
    if hints.labels not in (None, "none") or hints.blank_line not in (None, "nothing"):
        raise InputError("a picture of sticks is one flat board with no labels", code="no-effect")
    lines = dict(enumerate(text.split("\n"), 1))
    dropped = {number: lines.pop(number).strip() for number in sorted(hints.skip_lines) if number in lines}
    rows = rows_of_sticks("\n".join(lines.values()))
    return Pasted(
        {"kind": "tiling", "board": rows}, Reading((len(rows), max(map(len, rows))), {"- or |": "a stick"}, dropped)
    )


def _check_are_layers(board: Board, legend: Legend, overrides: Overrides) -> None:
    """Blank lines are sure to separate layers only if no layer alone could hold the pieces."""
    from ..puzzles.tiling.fields import TilingFields
    from ..puzzles.tiling.layout import layout_of

    if "pieces" not in overrides:  # an outline to cut is one board
        return
    given = {name: overrides[name] for name in ("pieces", "grid", "symbols", "started") if name in overrides}
    layout = layout_of(TilingFields(board=board.picture(legend), **given))
    volume = sum(piece.least * min(len(each.cells) for each in piece.variants()) for piece in layout.pieces)
    is_solid = any(min(len(set(axis)) for axis in zip(*piece.cells, strict=True)) > 1 for piece in layout.pieces)
    if not is_solid and not layout.cells.sum(axis=(1, 2)).max() < volume <= layout.cells.sum():
        cause = "the blank lines could separate boards, or the layers of one"
        cause += Advice("; say --blank-line boards or layers", "blank_line")
        choices = [
            Choice("they are the layers of one board", {"blank_line": "layers"}),
            Choice("they are separate boards", {"blank_line": "boards"}),
        ]
        raise InputError(
            cause, code="ambiguous", line=board.lines[len(board.layers[0]) - 1].number + 1, choices=choices
        )


def _set_named(overrides: Overrides) -> str | None:
    """The name of the set, if the pieces are one set, with or without a `count`."""
    match overrides.get("pieces"):
        case str(name) | [{"set": str(name)}]:
            return name
    return None


def _grid(overrides: Overrides) -> type[Grid]:
    """A name that is unknown will be refused with the other fields."""
    if "grid" not in overrides and (pieces := _set_named(overrides)):
        from ..pieces.sets import grid_of

        return grid_of(pieces.partition(":")[0].strip().lower())
    return GRIDS.get(str(overrides.get("grid")).strip().lower(), Square)
