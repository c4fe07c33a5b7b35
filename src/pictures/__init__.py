"""The one reader of typed boards, in steps.

1. `characters` makes the text plain: no marks that editors add unseen, and no full-width forms.
2. `unwrapping` takes off what a program or a markup put round the rows.
3. `finding` finds the tables in pasted text, among titles, size lines and footers; `labels` drops their labels.
4. `cutting` splits the rows into cells.
5. `reading` gives each cell its meaning, by a `Legend`. That is all in which the kinds of puzzle differ.
   `on_grids` first checks that the cells lie as their grid has them.

A picture in a field of a problem file holds nothing but the board, so it skips the third step.
"""

from .characters import visible
from .finding import Table, find_tables
from .legend import Legend
from .on_grids import legend_on, read_on_grid
from .reading import read_grid, read_list

__all__ = ["Legend", "Table", "find_tables", "legend_on", "read_grid", "read_list", "read_on_grid", "visible"]
