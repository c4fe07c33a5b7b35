"""The one rule for what is not a row of a pasted board.

A title, a header or a footer is a line that cannot be a row of this board. Dropping a row would change the puzzle
without a word, so a line that may be a row with a slip in it is refused. So is one that gives a setting.
"""

from __future__ import annotations

import re
from collections.abc import Set
from itertools import groupby

from ..core.errors import Advice, Choice, InputError, quoted
from .labels import is_series
from .legend import Legend
from .parsers import Delimited, Line, Parser
from .values import why_unknown

_SIDE = "([1-9][0-9]{0,8}+)"
_PADDING = r'[\s,;"]*+'
_DATE = r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}(?:[ T][0-9:]{4,8})?"

SIZE = re.compile(
    rf"{_PADDING}(?:(?i:size)\s*+[=:,]\s*+\[?)?{_SIDE}(?:(?:\s*+[xX×]\s*+|[\s,;]++){_SIDE})?\]?{_PADDING}"
).fullmatch
RULE = re.compile(rf"\s*+([-=*_~#])\1{{2,}}+{_PADDING}").fullmatch
NUMBERED_TITLE = re.compile(rf"{_PADDING}(?:[#№] ?[0-9]++|{_DATE}){_PADDING}").fullmatch
GOAL_TITLE = re.compile(r'(?i)[\s#"]*+(?:goal|target)(?: board| state| pattern)?[\s=:,;"]*+').fullmatch

_FIELDS = (
    "kind|states|rules?|goal|target|wrap|symbols|key|pressed|locked|costs|objective|size|buttons|edges|"
    "pieces|orient|blocked|optional|checkered|backs|matches|placed|max_empty"
)
_SETTING = re.compile(
    rf"""(?:^|[\s,;(\#"])(?:
        (?:{_FIELDS}|grid)"?\s*+[=:]\s*+[^\s,;]        # states: 3
      | (?!z)[^\s=<>!]{{1,2}}\ ?(?:=|means\ )\ ?[\w"']  # X = lit; but z = 0 is the title of a layer
      | mod(?:ulo)?\ ?[0-9]                            # mod 3
      | [0-9]++[ -](?:states?|colou?rs?)\b             # 3 states
      | all\ (?:the\ )?lights\ on
    ) | ^[\s\#"]*+(?:(?:{_FIELDS}|grid)"?[,;\t]\s*+[^\s,;] | (?:{_FIELDS})[\s=:,;"]*+$)""",
    re.IGNORECASE | re.VERBOSE,
).search
_CODE = re.compile(r"\s*+(?:[A-Za-z]\w*+ =|>++ ?\w*+)\s*+").fullmatch
_FENCE = re.compile(r"[\s`'\"\[\]{}();]*+").fullmatch
SHORT_NAME = re.compile(rf"{_PADDING}[A-Za-z][0-9]++{_PADDING}").fullmatch
_LOOK_ALIKES = frozenset("OoIl\u041e\u043e\u039f\u03bf\u0425\u0445\u03a7\u03c7")  # of 0, 1 and x
_LONGEST_SEARCHED = 1000


def check_is_text(line: Line, parser: Parser, width: int, alphabet: Set[str]) -> None:
    """Refuses a line that is no row of a board with this width and these symbols, unless it is safe to drop."""
    legend, text = parser.legend, line.text[:_LONGEST_SEARCHED]
    if _SETTING(text) and not GOAL_TITLE(text):
        cause = f"{quoted(text.strip())} gives a setting, which pasted text cannot; use a flag or a problem file"
        raise not_dropped(cause, line)
    if NUMBERED_TITLE(text) or RULE(text) or _CODE(text):
        return
    cells = [cell for cell in line.cells[:_LONGEST_SEARCHED] if cell.strip()]
    if len(alphabet) == 1:  # the other rows happen not to show the second symbol
        alphabet = {*alphabet, *(mark for mark in text if mark.strip() and legend.knows(mark))}
    if has_word(text, legend):
        may_be_row = _is_like_a_row(text, legend, width, alphabet)
        if isinstance(parser, Delimited) and len(cells) > 1:  # no sentence is cut so by chance
            may_be_row |= cells[0] in alphabet or (len(cells) == width and not alphabet.isdisjoint(cells))
    elif SHORT_NAME(text):
        may_be_row = isinstance(line.cells, str) and 2 * sum(cell in alphabet for cell in cells) >= len(cells)
    else:
        is_header = is_series(cells) and not cells[0].isdecimal() and not legend.is_color(cells[0])
        has_symbols = any(mark.isalnum() or not mark.isascii() or mark in alphabet for mark in text)
        is_as_wide = len(cells) == width and not _FENCE(text)  # as +++ is, above rows of ---
        may_be_row = not is_header and (has_symbols or is_as_wide)
    if may_be_row:
        strangers = [cell for cell in cells if not legend.knows(cell)]
        if len(cells) != width or not strangers:
            raise not_dropped(f"{quoted(text.strip())} may be a row, or hold one", line)
        raise not_dropped(why_unknown(strangers[0], legend), line, strangers[0])


def has_word(text: str, legend: Legend) -> bool:
    """Whether it has letters that read as language. Rows such as BWB, OXO, lOl and TRUE,FALSE have none."""
    for run in re.findall(r"[^\W\d_]+", text):
        if not legend.knows(run) and not all(legend.knows(mark) or mark in _LOOK_ALIKES for mark in run):
            has_no_case = run.lower() == run.upper()
            if len(set(run.lower())) > 2 or (len(run) == 2 and run.istitle()) or has_no_case:
                return True
    return False


def not_dropped(cause: str, line: Line, stranger: str | None = None) -> InputError:
    """The refusal of a line, with the way to drop it. `stranger` is a cell in it that has no meaning."""
    cause += Advice(f"; if the line is no part of the puzzle, give --skip-lines {line.number}", "skip_lines")
    choice = Choice("the line is no part of the puzzle", {"skip_lines": [line.number]})
    if stranger is None:
        return InputError(cause, code="ambiguous", line=line.number, choices=[choice])
    column = None if line.is_exact else line.text.find(stranger) + 1
    return InputError(cause, code="unknown-symbol", line=line.number, column=column, choices=[choice])


def _is_like_a_row(text: str, legend: Legend, width: int, alphabet: Set[str]) -> bool:
    """For a line with a word: whether it holds a row but for one cell, or repeats itself as a row does."""
    heading = re.match(r"\s*(#+) ", text)
    if heading and len(heading[1]) != width and has_word(text[heading.end() :].split(" ")[0], legend):
        text = text[heading.end() :]
    tokens = re.findall(r"[^\s,;|&\"'\[\](){}=:]+", re.sub(_DATE, "", text))
    counts = [_cells_in(token, alphabet) for token in tokens]
    together = max(sum(run) for _, run in groupby([0, *counts], bool))
    if together >= max(2, width - 1) or sum(counts) >= max(3, width - 1):
        return True
    if len(tokens) == 1:
        (word,) = tokens
        return len(word) == width > len(set(word)) and not word.istitle()
    last = tokens[-width:]  # after any label
    in_few_symbols = len(set(last)) < len(last) and len(set(last)) <= max(2, len(alphabet))
    is_half_a_row = len(tokens) == width <= 2 * sum(token in alphabet for token in tokens)
    return in_few_symbols or is_half_a_row


def _cells_in(token: str, alphabet: Set[str]) -> int:
    """How many of the board's symbols it has, but for those within a word or a number: `Level 12.` has none."""
    if token in alphabet:
        return 1
    familiar = sum(mark in alphabet for mark in token)
    if token.isdecimal() and len(token) == 2:  # more likely the number of a level than most of a row
        return 0
    if 2 * familiar > len(token):
        return familiar
    return sum(mark in alphabet for mark in re.sub(r"[^\W\d_]{3,}(?:\.+$)?|^[0-9]+$", "", token))
