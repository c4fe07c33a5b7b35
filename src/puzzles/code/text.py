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
        shown += _matrices(code, set(support), side or "1", color)
    name = name_of_word(code, side)
    if result.hint:
        shown.append(f"Hint: the {name} has column {support[0]}")
    elif support:
        columns = [str(column) for column in support[:_MOST_LISTED]]
        if len(support) > _MOST_LISTED:
            columns.append(f"and {len(support) - _MOST_LISTED:,} more; --json lists them")
        shown += wrapped(f"The {name} has the {'column' if len(support) == 1 else 'columns'}", columns)
    elif result.solution is not None or result.hint is not None:
        shown.append("No error is needed, since the syndrome is zero.")
    return shown


def _matrices(code: Code, support: set[int], mark: str, color: bool) -> list[str]:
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
        shown.append(f"{'word':<{width}}  {row_of(support, mark)}")
    return shown
