"""A code in the terminal: its parameters, its matrices if they are small, and the word."""

from __future__ import annotations

from typing import cast

from ...core.result import Result
from ...render.text import styled
from ...render.words import wrapped
from .puzzle import Code
from .words import headline, marked, name_of_word

_MOST_COLUMNS, _MOST_ROWS = 40, 24  # of matrices that are printed
_MOST_LISTED = 400


def lines(result: Result, color: bool) -> list[str]:
    code = cast(Code, result.puzzle)
    support, side = marked(result)
    shown = [headline(result)]
    if code.length <= _MOST_COLUMNS and sum(len(matrix.rows) for matrix in code.matrices.values()) <= _MOST_ROWS:
        shown += _matrices(code, set(support), "hint" if result.hint else "word", side or "1", color)
    if result.status == "infeasible":
        shown += _likely_mistake(code)
    return shown + word_lines(result)


def word_lines(result: Result) -> list[str]:
    """The columns of the solution or the hint, as a sentence."""
    support, side = marked(result)
    name = name_of_word(cast(Code, result.puzzle), side)
    if result.hint:
        return [f"Hint: the {name} has column {support[0]}"]
    if support:
        columns = [str(column) for column in support[:_MOST_LISTED]]
        if len(support) > _MOST_LISTED:
            columns.append(f"and {len(support) - _MOST_LISTED:,} more; --json lists them")
        return list(wrapped(f"The {name} has the {'column' if len(support) == 1 else 'columns'}", columns))
    if result.solution is not None or result.hint is not None:
        return ["No error is needed, since the syndrome is zero."]
    return []


def _likely_mistake(code: Code) -> list[str]:
    """A question to ask about a code that has no word."""
    if code.logicals is not None and not code.matrices["logicals"].rows:
        return ["There are no logicals. Does the circuit lack an OBSERVABLE_INCLUDE?"]
    if code.syndrome is None and code.matrices.keys() == {"checks"} and len(code.matrices["checks"].rows) > code.length:
        return ["There are more checks than columns. Is the matrix transposed? Each row is a check."]
    return []


def _matrices(code: Code, support: set[int], label: str, mark: str, color: bool) -> list[str]:
    """Each matrix beside its name, with any syndrome on its right, and the word below them all."""

    def row_of(ones: set[int], symbol: str) -> str:
        cells = (symbol if column in ones else "·" for column in range(code.length))
        return " ".join(styled(cell, "mark", color and column in support) for column, cell in enumerate(cells))

    width = max(map(len, code.matrices))
    shown = []
    for field, matrix in code.matrices.items():
        for index, row in enumerate(matrix.rows):
            bit = "" if code.syndrome is None else f"  = {code.syndrome_bits[index]}"
            shown.append(f"{'' if index else field:<{width}}  {row_of(set(row), '1')}{bit}")
    if support:
        shown.append(f"{label:<{width}}  {row_of(support, mark)}")
    return shown
