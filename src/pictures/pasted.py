"""Finds the boards in pasted text, and says what else was there."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, groupby
from operator import attrgetter
from typing import Any

from ..core.errors import Advice, Choice, InputError, quoted
from .fields import layers_of
from .hints import Hints, Where
from .labels import without_labels, without_row_names
from .legend import Layer, Legend, alphabet_of, visible
from .markup import lines_of
from .parsers import Line, Parser, parsers_for, the_one_reading, without_margins
from .settings import named_fields
from .sheets import with_blanks_filled
from .titles import (
    END_TITLE,
    GOAL_TITLE,
    NUMBERED_TITLE,
    RULE,
    SHORT_NAME,
    SIZE,
    check_has_no_setting,
    check_is_text,
    check_rules_are_single,
    has_word,
    not_dropped,
)
from .values import as_lists, clash_in, why_unknown

_BLANK = Line(0, "")
_LONGEST_TITLE = 200
_LONGEST_NOTE = 200
_LIST_OF_CHARACTERS = re.compile(r"""\[ *+['"].['"](?:, *+['"].['"])++,? *+\]""")
_NOTE = re.compile(r"(?<=[^\s#]) ++(?:#|//|<-+|←) *+[^\W\d_]{3}.*+")


@dataclass
class Board:
    """One board of a pasted text."""

    lines: list[Line]
    """Its rows, with a blank line between two layers."""
    titles: list[Line] = field(default_factory=list)
    dropped: list[Line] = field(default_factory=list)
    """The lines round it that are no part of it, its titles too."""
    gap: list[Line] = field(default_factory=list)
    """The blank lines above it."""
    labels: Where = "none"
    layers: list[Layer] = field(default_factory=list)
    alphabet: frozenset[str] = frozenset()

    @property
    def name(self) -> str | None:
        for line in self.titles:
            words = line.text.strip(' \t,;"/%|').removeprefix("# ").strip("# " if "##" in line.text else " ")
            is_code = words.startswith((">", "```", "~~~")) or "=" in words[-2:]
            if any(map(str.isalnum, words)) and not is_code and not named_fields(words):
                return words[:_LONGEST_TITLE]
        return None

    @property
    def size(self) -> tuple[int, ...]:
        sides = max(map(len, self.layers)), max(map(len, chain.from_iterable(self.layers)))
        return sides if len(self.layers) == 1 else (len(self.layers), *sides)

    def has_title(self, matches: Callable[[str], object]) -> bool:
        return any(matches(line.text) for line in self.titles)

    def picture(self, legend: Legend) -> Any:
        """The board as the value of a field, in a form that has only this reading."""
        rows = list(chain.from_iterable(self.layers))
        if legend.by_column and all(isinstance(row, str) for row in rows) and self.size[-1] > 1:
            return rows if len(self.layers) == 1 else self.layers
        if len(self.layers) == 1 and all(len(cell) == 1 for cell in self.alphabet) and " " not in self.alphabet:
            return "\n".join([row if isinstance(row, str) else "".join(row) for row in rows])
        return as_lists(self.layers)


def find_boards(text: str, legend: Legend, hints: Hints, blank: str | None = None) -> list[Board]:
    """The boards of a text, each a rectangle unless the legend has gaps, and of symbols that the legend knows.

    `blank` is the cell that an empty one of a spreadsheet stands for, if the sheet has no such cell of its own.
    """
    text = visible(text)
    boards = _bare_boards(text, legend, hints)
    if boards and len(_joined(boards, hints, legend)) == len(boards):
        return boards
    if hints.skip_lines:
        text = "\n".join("" if number in hints.skip_lines else it for number, it in enumerate(text.split("\n"), 1))
    lines = lines_of(without_row_names(text, legend), legend, None)
    if hints.skip_lines:
        lines = [line for line in lines if line.number not in hints.skip_lines]

    def read(parser: Parser) -> list[Board]:
        found = _joined(list(_boards(parser.parse(lines), parser, hints, blank)), hints, legend)
        for board in found:
            _complete(board, parser)
            _check_is_no_column(board, text)
        return found

    return the_one_reading(
        parsers_for(lines, legend, None), read, lambda found: [row for it in found for row in it.layers[0]]
    )


def _bare_boards(text: str, legend: Legend, hints: Hints) -> list[Board]:
    """The boards, if the text is only rectangles of known symbols that touch; otherwise none.

    Such text has nothing to drop and only one reading, so a file of thousands of boards need not wait for the parsers.
    """
    if legend.gaps or legend.symbols or hints.skip_lines or hints.labels or " " in text or "\t" in text:
        return []
    if legend.strangers(text) - {"\n"}:
        return []
    boards = []
    number = 1
    for is_filled, run in groupby(text.split("\n"), bool):
        rows = list(run)
        if is_filled:
            alphabet = alphabet_of(rows)
            if len(rows) < 2 or len(set(map(len, rows))) > 1 or clash_in(alphabet, legend):
                return []
            lines = [Line(own, row, row) for own, row in enumerate(rows, number)]
            boards.append(Board(lines, layers=[list(rows)], alphabet=alphabet))
        number += len(rows)
    return boards


def _boards(lines: list[Line], parser: Parser, hints: Hints, blank: str | None) -> Iterator[Board]:
    """Text belongs to the board below it, and what follows the last board to that one."""
    notes: list[Line] = []
    labelled: dict[int, Where] = {}  # by a row's line number
    unlabelled: list[Line] = []
    for is_blank, run in groupby(lines, attrgetter("is_blank")):
        block = list(run)
        if not is_blank and not parser.legend.by_column:
            block = [_without_note(line, parser, notes, hints) if " " in line.text else line for line in block]
            block, header, where = without_labels(block, parser, hints)
            if header:
                notes.append(header)
            labelled |= {line.number: where for line in block if where != "none"}
        unlabelled += block
    if blank is not None:
        unlabelled = with_blanks_filled(unlabelled, parser.legend, blank, hints.size, hints.blank_line)
    boards = list(_grouped(_runs(unlabelled, parser.legend, hints), parser, hints))
    if not boards:
        raise _no_board(unlabelled, parser.legend)
    for index, board in enumerate(boards):
        board.labels = labelled.get(board.lines[0].number, "none")
        end = boards[index + 1].lines[0].number if index + 1 < len(boards) else float("inf")
        while notes and (notes[0].number <= board.lines[-1].number or notes[0].number < end - 1):
            board.dropped.append(notes.pop(0))
        yield board


def _without_note(line: Line, parser: Parser, notes: list[Line], hints: Hints) -> Line:
    """A row may end in a comment."""
    note = None if line.is_exact else _NOTE.search(line.text, len(line.text) - _LONGEST_NOTE)
    if note is None:
        return line
    cells = parser.split(line.text[: note.start()])
    if len(cells) < 2 or parser.legend.strangers(cells) or not parser.legend.strangers(note[0]) - {"/"}:
        return line
    notes.append(Line(line.number, note[0]))
    check_has_no_setting(notes[-1], hints)
    return Line(line.number, line.text[: note.start()], cells)


def _runs(lines: list[Line], legend: Legend, hints: Hints) -> list[tuple[bool, list[Line]]]:
    """Runs of rows and runs of other lines, in turn, and whether each is of rows."""
    are_rows: list[bool] = []
    for is_blank, run in groupby(lines, attrgetter("is_blank")):
        block = list(run)
        are_rows += [False] * len(block) if is_blank else _are_rows(block, legend, hints)
    runs = []
    start = 0
    for is_row, alike in groupby(are_rows):
        end = start + len(list(alike))
        runs.append((is_row, lines[start:end]))
        start = end
    return runs


def _are_rows(block: list[Line], legend: Legend, hints: Hints) -> list[bool]:
    strangers = [legend.strangers(line.cells) for line in block]
    are_rows = [not own for own in strangers]
    if legend.letters and any(strangers):
        are_rows = _with_rows_of_colors(block, strangers, legend, hints)
    if any(are_rows):
        first = are_rows.index(True)
        are_rows[first] = not _is_heading(block, are_rows, first, legend)
    return are_rows


def _may_be_colors(line: Line, strangers: set[str], legend: Legend, hints: Hints) -> bool:
    """Whether the line's cells that have no meaning could all be colors, and not a name or some words."""
    if not strangers:
        return True
    if SHORT_NAME(line.text) or not all(legend.is_color(cell) and cell.lower() != cell.upper() for cell in strangers):
        return False
    if not hints.has_colors and " " in line.text.strip() and has_word(line.text, legend):
        return False
    has_words = re.search(r"[^\W\d_]{2} +\S|\S +[^\W\d_]{2}", line.text)
    return not has_words or len(strangers) <= 2


def _with_rows_of_colors(block: list[Line], strangers: list[set[str]], legend: Legend, hints: Hints) -> list[bool]:
    """A line of letters is a row if it is as wide as most rows, or has two letters at most besides theirs."""
    lettered = [_may_be_colors(line, own, legend, hints) for line, own in zip(block, strangers, strict=True)]
    candidates = [line for line, is_lettered in zip(block, lettered, strict=True) if is_lettered]
    plain = [line for line, own in zip(block, strangers, strict=True) if not own]
    if not plain and len(candidates) == 1 and len(legend.strangers(candidates[0].cells)) > 2:
        return [False] * len(block)  # a word on its own
    widths = Counter(len(line.cells) for line in reversed(plain or candidates)).most_common(1)
    width = widths[0][0] if widths else 0
    colors = alphabet_of(line.cells for line in candidates if len(line.cells) == width)
    return [
        is_lettered and (len(own) < 3 or own <= colors) for own, is_lettered in zip(strangers, lettered, strict=True)
    ]


def _is_heading(block: list[Line], are_rows: list[bool], first: int, legend: Legend) -> bool:
    """Whether the first line that could be a row is rather a size, a title such as `#10`, or a title's underline."""
    text = block[first].text
    if len(text) > 80 or not (SIZE(text) or NUMBERED_TITLE(text) or RULE(text)):
        return False
    if re.search(r"[0-9]\s*x\s*[0-9]", text) and not legend.symbols:
        return True
    below = [line.cells for line, is_row in zip(block[first + 1 :], are_rows[first + 1 :], strict=True) if is_row]
    if not below:
        return bool(NUMBERED_TITLE(text)) or (bool(RULE(text)) and first > 0 and text.strip()[0] == "-")
    if legend.gaps:
        return bool(NUMBERED_TITLE(text)) and not set(block[first].cells) <= alphabet_of(below)
    if RULE(text) and text.strip()[0] in alphabet_of(below):
        return False
    return len(block[first].cells) != len(below[0])


def _grouped(runs: list[tuple[bool, list[Line]]], parser: Parser, hints: Hints) -> Iterator[Board]:
    """A board for each run of rows. Every other line must be safe to drop."""
    boards = [Board(run) for is_row, run in runs if is_row]
    count = 0
    for index, (is_row, run) in enumerate(runs):
        count += is_row
        text = [] if is_row else [line for line in run if not line.is_blank]
        if not is_row and count < len(boards):
            boards[count].gap = [line for line in run if line.is_blank]
        if not boards or not text:
            continue
        check_rules_are_single(run, parser.legend)
        above = boards[count - 1] if index else None
        below = boards[count] if count < len(boards) else None
        touches_above = above is not None and not run[0].is_blank
        if above and below and len(text) == len(run) and not _starts_a_board(text, above):
            _check(text[0], above, parser, hints)
            raise not_dropped(f"{quoted(text[0].text.strip())} stands between two rows", text[0])
        for line in text:
            if not (below and SIZE(line.text) and _may_be_size(line, below)):
                if above and (touches_above or not below):
                    _check(line, above, parser, hints)
                if below:
                    _check(line, below, parser, hints)
        owner = below or boards[-1]
        owner.dropped += text
        if below:
            below.titles = text
    yield from boards


def _may_be_size(line: Line, board: Board) -> bool:
    """Digits that are as wide as the rows are one, in a game with more states."""
    return not line.text.strip().isdecimal() or len(line.cells) != len(board.lines[0].cells) or len(line.cells) == 1


def _starts_a_board(text: list[Line], above: Board) -> bool:
    """Text between two rows does so if it is a rule, or a title like the one before, or that of a goal."""
    if all(RULE(line.text) for line in text) or GOAL_TITLE(text[0].text) or END_TITLE(text[0].text):
        return True
    stems = {re.sub(r"[0-9]+", "", line.text).strip() for line in above.titles}
    return re.sub(r"[0-9]+", "", text[0].text).strip() in stems and len(above.lines) > 1


def _check(line: Line, board: Board, parser: Parser, hints: Hints) -> None:
    rows = [row.cells.strip() if isinstance(row.cells, str) else row.cells for row in board.lines[:100]]
    check_is_text(line, parser, max(map(len, without_margins(rows))), alphabet_of(rows) - {"", " "}, hints)


def _joined(boards: list[Board], hints: Hints, legend: Legend) -> list[Board]:
    """Blank lines stand between boards, or a tiling's layers, unless the user or a stated size says otherwise."""
    if len(boards) < 2:
        return boards
    size = hints.size or _stated_size(boards[0])
    height = sum(len(board.lines) for board in boards)
    widths = {len(board.lines[0].cells) for board in boards}
    could_be_one = len(widths) == 1 and not any(board.titles for board in boards[1:])
    if hints.blank_line == "layers":
        return [_as_one(boards, lambda board: [_BLANK])]
    if hints.blank_line is None and legend.letters:
        return [_as_one(boards, lambda board: board.gap or [_BLANK])]
    if hints.blank_line == "nothing" or (could_be_one and not hints.blank_line and size and size[0] == height):
        return [_as_one(boards, lambda board: [])]
    heights = {len(board.lines) for board in boards}
    are_closed = all(board.gap and board.gap[0].is_exact for board in boards[1:])  # as by a bracket
    # A stray blank line leaves a single row, or parts that make a square, or two parts of unequal height.
    is_suspect = 1 in heights or widths == {height} or len(heights) == len(boards) == 2
    if could_be_one and is_suspect and not (hints.blank_line or size or are_closed):
        (width,) = widths
        cause = f"the blank lines make this {len(boards)} boards, but it could be one; "
        cause += Advice(
            f"say --blank-line boards, or --size {height}x{width}", "blank_line", "size", without_flags="say which"
        )
        choices = [
            Choice(f"it is {len(boards)} boards", {"blank_line": "boards"}),
            Choice("it is one board", {"size": [height, width]}),
        ]
        raise InputError(cause, code="ambiguous", line=boards[1].lines[0].number - 1, choices=choices)
    return boards


def _as_one(boards: list[Board], above: Callable[[Board], list[Line]]) -> Board:
    lines = boards[0].lines + [line for board in boards[1:] for line in [*above(board), *board.lines]]
    titles = [line for line in boards[0].titles if not re.match(r"(?i)\W*(?:layer|z ?=)", line.text)]
    return Board(lines, titles, [line for it in boards for line in it.dropped], labels=boards[0].labels)


def _stated_size(board: Board) -> tuple[int, ...] | None:
    for line in board.titles:
        if size := SIZE(line.text):
            return tuple(int(side) for side in size.groups() if side)
    return None


def _complete(board: Board, parser: Parser) -> None:
    """Fills in the board's layers and alphabet, and holds it to its shape and its stated size."""
    legend = parser.legend
    board.layers = layers_of(board.lines, parser)
    board.alphabet = alphabet_of(chain.from_iterable(board.layers))
    if not legend.gaps:
        _check_rectangles(board, legend)
    _check_symbols(board, legend)
    _check_stated_sizes(board)


def _check_rectangles(board: Board, legend: Legend) -> None:
    lines = (line for line in board.lines if not line.is_blank)
    for layer in board.layers:
        for row, line in zip(layer, lines, strict=False):
            if len(row) != len(layer[0]):
                cause = f"the rows are ragged: this one has {len(row)} cells, but the first has {len(layer[0])}"
                raise InputError(f"{cause}; give every row the same length", code="ragged", line=line.number)
            if "" in board.alphabet and "" in list(row):
                raise InputError(why_unknown("", legend), code="missing", line=line.number)


def _check_symbols(board: Board, legend: Legend) -> None:
    if clash := clash_in(board.alphabet, legend):
        cause, spelling = clash
        # The symbol that is in the fewest lines is the likeliest typo.
        lines_by_symbol = [[line for line in board.lines if symbol in list(line.cells)] for symbol in spelling]
        suspects = min(filter(None, lines_by_symbol), key=len, default=board.lines)
        if len(suspects) == 1 and RULE(suspects[0].text):
            raise not_dropped(cause, suspects[0])
        raise InputError(cause, code="ambiguous", line=suspects[0].number)


def _check_stated_sizes(board: Board) -> None:
    for line in board.titles:
        size = SIZE(line.text)
        if size is None:
            continue
        sides = board.size[-2:]
        # People give the width first as often as the height, and a matrix may give only its width.
        stated = [int(side) for side in size.groups() if side]
        if sorted(stated) not in (sorted(sides), [sides[0]], [sides[1]]):
            cause = f"{quoted(line.text.strip())} gives a size, but the board is {sides[0]}×{sides[1]}"
            raise not_dropped(cause, line)


def _check_is_no_column(board: Board, text: str) -> None:
    """Pasted, `['1', '0']` looks like one row of cells. In a field it is two rows, as any list of strings is."""
    if len(board.lines) == 1 and text.count("[") == 1 and _LIST_OF_CHARACTERS.search(text):
        cause = "a list of single characters could be one row or one column; give each row brackets of its own"
        raise InputError(cause, code="ambiguous", line=board.lines[0].number)


def _no_board(lines: list[Line], legend: Legend) -> InputError:
    """No line is a row. A rectangle of a few symbols is a board in symbols that are not known."""
    filled = [line for line in lines if not line.is_blank]
    widths = Counter(len(line.cells) for line in reversed(filled)).most_common(1)
    rows = [line for line in filled if len(line.cells) == widths[0][0]]
    cells = [cell for line in rows for cell in line.cells]
    is_of_numbers = all(cell.isdecimal() for cell in cells)
    if rows and 2 * len(rows) >= len(filled) and (is_of_numbers or len(set(cells)) <= max(4, len(cells) // 3)):
        stranger = next(cell for cell in rows[0].cells if cell in legend.strangers([cell]) or not legend.knows(cell))
        return InputError(why_unknown(stranger, legend), code="unknown-symbol", line=rows[0].number)
    return InputError("no line of this is a row of a board", code="unknown-format")
