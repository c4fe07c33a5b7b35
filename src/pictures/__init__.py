"""The one reader of typed boards. It accounts for every line and symbol, or refuses.

A *picture* is a board as people type it. Its *cells* are still text, and a `Legend` says what each one means.

| module | from | to |
|---|---|---|
| `markup`, `literals` | text | lines, without the borders and brackets that a program put round them |
| `parsers` | lines | rows of cells: side by side, spaced, or delimited |
| `sticks` | text, in which lines are cells | rows of cells |
| `fields` | the value of a field | layers of rows. Every line must be a row |
| `pasted`, `labels`, `titles` | pasted text | boards, and the lines that are no part of them |
| `values`, `on_grids` | rows of cells | an array of their meanings |
"""

from .fields import split_picture
from .legend import Legend, symbols_of, visible
from .on_grids import centered, legend_on, read_on_grid
from .values import read_grid, read_list

__all__ = [
    "Legend",
    "centered",
    "legend_on",
    "read_grid",
    "read_list",
    "read_on_grid",
    "split_picture",
    "symbols_of",
    "visible",
]
