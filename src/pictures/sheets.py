"""A spreadsheet or a table in which only the cells that are on were filled in."""

from __future__ import annotations

from ..core.errors import Advice, Choice, InputError
from .legend import Legend, alphabet_of
from .parsers import Line, without_margins


def with_blanks_filled(
    lines: list[Line], legend: Legend, blank: str, size: tuple[int, ...] | None, blank_line: str | None
) -> list[Line]:
    """Where no cell says `blank`, the empty ones do. Otherwise they are only the sheet's margins."""
    if not any("" in line.cells for line in lines if not isinstance(line.cells, str)):
        return lines
    indices = [index for index, line in enumerate(lines) if len(line.cells) > 1 and not legend.strangers(line.cells)]
    rows = [lines[index] for index in indices]
    alphabet = alphabet_of(line.cells for line in rows)
    if "" not in alphabet or any(cell and legend.value(cell) == legend.value(blank) for cell in alphabet):
        return lines

    width = max(len(line.cells) for line in rows)
    layer = [[*line.cells, *[""] * (width - len(line.cells))] for line in rows]
    filled = [index for index, row in enumerate(layer) if any(row)]
    if filled and not all(line.is_exact for line in rows):
        trimmed = without_margins([*layer[filled[0] : filled[-1] + 1]])
        whole, used = (len(layer), width), (len(trimmed), len(trimmed[0]))
        if size == used:
            indices, layer = indices[filled[0] : filled[-1] + 1], [list(row) for row in trimmed]
        elif size != whole and used != whole:
            cause = "the empty cells at the edges could be part of the board, or the sheet's margins; "
            cause += Advice(
                f"say --size {whole[0]}x{whole[1]} or --size {used[0]}x{used[1]}", "size", without_flags="say which"
            )
            choices = [Choice("they are cells", {"size": [*whole]}), Choice("they are margins", {"size": [*used]})]
            raise InputError(cause, code="ambiguous", choices=choices)
        for line in lines[indices[0] : indices[-1]] if blank_line is None else ():
            if not line.cells:
                cause = "the blank line could be a row of empty cells, or stand between boards; "
                cause += "fill in the row" + Advice(", or say --blank-line boards", "blank_line")
                choice = Choice("it stands between boards", {"blank_line": "boards"})
                raise InputError(cause, code="ambiguous", line=line.number, choices=[choice])

    lines = list(lines)
    for index, row in zip(indices, layer, strict=True):
        lines[index] = lines[index]._replace(cells=[cell or blank for cell in row], is_exact=True)
    return lines
