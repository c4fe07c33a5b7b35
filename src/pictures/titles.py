"""The one rule for what is not a row of a pasted board.

A title, a header or a footer is a line that cannot be a row of this board. Dropping a row would change the puzzle
without a word, so a line that may be a row with a typo in it is refused. So is one that gives a
setting. The board's *alphabet* is the set of symbols that its rows use.
"""

from __future__ import annotations

import re
from collections.abc import Sequence, Set
from itertools import groupby, pairwise

from ..core.errors import Advice, Choice, InputError, quoted
from .hints import Hints
from .labels import check_labels_name_cells, is_series
from .legend import Legend
from .parsers import Delimited, Line, Parser
from .settings import how_to_give, mentioned_fields, named_fields, stated_fields
from .values import why_unknown

_SIDE = "([1-9][0-9]{0,8}+)"
_PADDING = r'[\s,;"]*+'  # what a spreadsheet puts round a line of text
_DATE = r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}(?:[ T][0-9:]{4,8})?"

SIZE = re.compile(
    rf"{_PADDING}(?:(?i:size)\s*+[=:,]\s*+\[?)?{_SIDE}(?:(?:\s*+[xX×]\s*+|[\s,;]++){_SIDE})?\]?{_PADDING}"
).fullmatch
"""`5`, `3 4`, `3x4` or `size: [3, 4]`."""
RULE = re.compile(rf"\s*+([-=*_~#])\1{{2,}}+{_PADDING}").fullmatch
"""A horizontal rule, such as a title's underline."""
NUMBERED_TITLE = re.compile(rf"{_PADDING}(?:[#№] ?[0-9]++|{_DATE}){_PADDING}").fullmatch
"""`#12`, or a date."""
SHORT_NAME = re.compile(rf"{_PADDING}[A-Za-z][0-9]++{_PADDING}").fullmatch
"""`L12`."""


def _title(words: str) -> re.Pattern[str]:
    return re.compile(rf'(?i)[\s#"]*+(?:{words})(?:[ _](?:board|state|pattern|position|grid))?[\s=:,;"]*+')


GOAL_TITLE = _title("goal|target|desired|wanted").fullmatch
START_TITLE = _title("start|starting|initial|from|before|current").fullmatch
END_TITLE = _title("final|to|end|finish|after").fullmatch
"""These name a goal only opposite a `START_TITLE`, since a level may be called "Final" too."""

_ASSIGNMENT = re.compile(r"\s*+[A-Za-z]\w*+ =\s*+").fullmatch
_PROMPT = re.compile(r"\s*+>++ ?(?P<variable>[A-Za-z]\w*+)?\s*+").fullmatch
_FENCE = re.compile(r"[\s`'\"\[\]{}();]*+").fullmatch
_LEVEL_NUMBER = re.compile(r"(?<=[^\W\d_] )[0-9]{1,2}([-.])[0-9]{1,2}(?![\w.-])")  # of "Level 1-1"
_LOOK_ALIKES = frozenset("OoIl\u041e\u043e\u039f\u03bf\u0425\u0445\u03a7\u03c7")  # of 0, 1 and x
_LONGEST_SEARCHED = 1000


def check_is_text(line: Line, parser: Parser, width: int, alphabet: Set[str], hints: Hints) -> None:
    """Refuses a line that is no row of a board with this width and alphabet, unless it is safe to drop."""
    legend = parser.legend
    text = line.text[:_LONGEST_SEARCHED]
    if not GOAL_TITLE(text) and (fields := stated_fields(text)):
        _check_are_given(fields, line, hints)
        if named_fields(text):  # its value may well look like a row, as that of `pressed: 1,1` does
            return
    if NUMBERED_TITLE(text) or RULE(text) or _is_code(text, width, alphabet):
        return
    cells = [cell for cell in line.cells[:_LONGEST_SEARCHED] if cell.strip()]
    if len(alphabet) == 1:  # the other rows happen not to show the second symbol
        alphabet = {*alphabet, *(mark for mark in text if mark.strip() and legend.knows(mark))}
    if _may_be_row(text, cells, isinstance(line.cells, str), parser, width, alphabet):
        raise _as_row_with_typo(line, cells, width, legend)
    if len(cells) == width and not isinstance(line.cells, str):
        check_labels_name_cells(cells, line)
    _check_are_given(mentioned_fields(text, hints), line, hints)


def check_rules_are_single(lines: Sequence[Line], legend: Legend) -> None:
    """Refuses a horizontal rule of a known symbol with the same below it, since that may be a board of one state."""
    for line, below in pairwise(lines):
        if line.text == below.text and RULE(line.text) and legend.knows(line.text.strip()[0]):
            raise not_dropped(f"{quoted(line.text.strip())} may be a row of another board; if so, correct it", line)


def check_has_no_setting(comment: Line, hints: Hints) -> None:
    """Refuses a comment after a row if it speaks of a field that the user has not given."""
    _check_are_given(named_fields(comment.text) + mentioned_fields(comment.text, hints), comment, hints)


def _check_are_given(fields: list[str], line: Line, hints: Hints) -> None:
    for field in fields:
        if field not in hints.given:
            cause = f"{quoted(line.text.strip())} gives a setting, which pasted text cannot; " + how_to_give(field)
            raise not_dropped(cause, line)


def _is_code(text: str, width: int, alphabet: Set[str]) -> bool:
    """Whether the line is `A =`, or an interpreter's prompt with at most a variable's name. `> xxx` is a row."""
    if _ASSIGNMENT(text):
        return True
    prompt = _PROMPT(text)
    if prompt is None:
        return False
    variable = prompt["variable"] or ""
    return len(variable) != width and (len(variable) < 2 or not _is_half_in(variable, alphabet))


def _is_half_in(cells: Sequence[str], alphabet: Set[str]) -> bool:
    return 2 * sum(cell in alphabet for cell in cells) >= len(cells)


def _may_be_row(
    text: str, cells: list[str], has_short_cells: bool, parser: Parser, width: int, alphabet: Set[str]
) -> bool:
    """Whether the line may be a row with a typo in it, or a row with more text beside it."""
    legend = parser.legend
    if has_word(text, legend):
        if isinstance(parser, Delimited) and len(cells) > 1:  # no sentence falls into such cells by chance
            is_as_wide_as_row = len(cells) == width
            if cells[0] in alphabet or (is_as_wide_as_row and not alphabet.isdisjoint(cells)):
                return True
        return _words_may_be_row(text, legend, width, alphabet)
    if SHORT_NAME(text):
        return has_short_cells and _is_half_in(cells, alphabet)
    is_header = is_series(cells) and not cells[0].isdecimal() and not legend.is_color(cells[0])
    if is_header:
        return False
    has_symbols = any(mark.isalnum() or not mark.isascii() or mark in alphabet for mark in text)
    is_punctuation_as_wide = len(cells) == width and not _FENCE(text)  # as +++ is, above rows of ---
    marks = set("".join(text.split()))
    is_row_in_other_symbols = len(marks) > 1 and all(map(legend.knows, marks))  # as #.# is, below rows of 0 and 1
    return has_symbols or is_punctuation_as_wide or is_row_in_other_symbols


def _as_row_with_typo(line: Line, cells: list[str], width: int, legend: Legend) -> InputError:
    unknown_cells = [cell for cell in cells if not legend.knows(cell)]
    if len(cells) != width or not unknown_cells:
        cause = f"{quoted(line.text.strip())} may be a row, or hold one; if so, correct it or remove the extra text"
        return not_dropped(cause, line)
    cause = why_unknown(unknown_cells[0], legend) + "; or, if that is a typo, correct it"
    return not_dropped(cause, line, unknown_cells[0])


def has_word(text: str, legend: Legend) -> bool:
    """Whether the text has letters that read as language. Rows such as BWB, OXO, lOl and TRUE,FALSE have none."""
    for letters in re.findall(r"[^\W\d_]+", text):
        if legend.knows(letters) or all(legend.knows(mark) or mark in _LOOK_ALIKES for mark in letters):
            continue
        has_many_letters = len(set(letters.lower())) > 2
        is_short_word = len(letters) == 2 and letters.istitle()  # "My"
        is_of_caseless_script = letters.lower() == letters.upper()
        if has_many_letters or is_short_word or is_of_caseless_script:
            return True
    return False


def not_dropped(cause: str, line: Line, unknown_cell: str | None = None) -> InputError:
    """The refusal of a line, with the way to drop it. `unknown_cell` is a cell in it that has no meaning."""
    cause += Advice(f"; if the line is no part of the puzzle, give --skip-lines {line.number}", "skip_lines")
    choice = Choice("the line is no part of the puzzle", {"skip_lines": [line.number]})
    if unknown_cell is None:
        return InputError(cause, code="ambiguous", line=line.number, choices=[choice])
    column = None if line.is_exact else line.text.find(unknown_cell) + 1
    return InputError(cause, code="unknown-symbol", line=line.number, column=column, choices=[choice])


def _words_may_be_row(text: str, legend: Legend, width: int, alphabet: Set[str]) -> bool:
    """For a line with a word: whether it holds a row but for one cell, or repeats itself as a row does."""
    tokens = re.findall(r"[^\s,;|&\"'\[\](){}=:]+", _without_title_marks(text, legend, width, alphabet))
    counts = [_cells_in(token, alphabet) for token in tokens]
    most_adjacent = max(sum(run) for _, run in groupby([0, *counts], bool))
    if most_adjacent >= max(2, width - 1) or sum(counts) >= max(3, width - 1):
        return True
    if len(tokens) == 1:
        (word,) = tokens
        repeats_a_letter = len(set(word)) < len(word)
        return len(word) == width and repeats_a_letter and not word.istitle()
    last = tokens[-width:]  # after any label
    is_in_few_symbols = len(set(last)) < len(last) and len(set(last)) <= max(2, len(alphabet))  # "lit dark lit"
    is_half_a_row = len(tokens) == width and _is_half_in(tokens, alphabet)
    return is_in_few_symbols or is_half_a_row


def _without_title_marks(text: str, legend: Legend, width: int, alphabet: Set[str]) -> str:
    """Without what only looks like cells in a title: Markdown's `##`, a date, and a number such as 1-1."""
    heading = re.match(r"\s*(#+) ", text)
    if heading and len(heading[1]) != width and has_word(text[heading.end() :].split(" ")[0], legend):
        text = text[heading.end() :]
    text = re.sub(_DATE, "", text)
    return _LEVEL_NUMBER.sub(lambda number: number[0] if number[1] in alphabet else "", text)


def _cells_in(token: str, alphabet: Set[str]) -> int:
    """How many of the board's symbols a token has, but for those within a word or a number: `Level 12.` has none."""
    if token in alphabet:
        return 1
    if token.isdecimal() and len(token) == 2:  # more likely the number of a level than most of a row
        return 0
    familiar = sum(mark in alphabet for mark in token)
    if 2 * familiar > len(token):
        return familiar
    return sum(mark in alphabet for mark in re.sub(r"[^\W\d_]{3,}(?:\.+$)?|^[0-9]+$", "", token))
