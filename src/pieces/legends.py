"""What the cells of the pictures of pieces, and of a tiling's board, mean."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache

from ..core.errors import Advice, InputError
from ..geometry import Grid
from ..pictures import Legend, legend_on
from ..pictures.legend import COLORED_EMOJI, DARK_EMOJI, LIGHT_EMOJI

PLAIN = 0  # the color of a cell that has none; the others count from 1
NO_CELL = -1
OPTIONAL = -2
MARKS = (
    dict.fromkeys([*"#xX*1●•■█", *COLORED_EMOJI, "true"], PLAIN)
    | dict.fromkeys([*"._0 ·□", *DARK_EMOJI, *LIGHT_EMOJI, "", "false"], NO_CELL)
    | {"?": OPTIONAL}
)
_NAMES = {PLAIN: "a cell", NO_CELL: "a gap", OPTIONAL: "a cell that may stay empty"}
_ADVICE = "write a cell as # and a gap as '.', or name your own, the gap first" + Advice(
    ", with `symbols` or --symbols", "symbols"
)


@lru_cache(16)
def legend_of(grid: type[Grid], symbols: tuple[str, ...] | None) -> Legend:
    """The legend of a tiling's pictures.

    `symbols` are those of a gap, a cell, and perhaps a cell that may stay empty. The usual marks serve beside them.
    """
    if symbols is not None and len(symbols) not in (2, 3):
        raise InputError(
            "give the symbol of a gap, then that of a cell, and perhaps that of an optional cell", "symbols"
        )
    own = dict(zip(symbols or (), (NO_CELL, PLAIN, OPTIONAL), strict=False))
    legend = Legend(MARKS | own, 1, _ADVICE, _NAMES, digits=False, symbols=frozenset(own), gaps=True, letters=True)
    return legend_on(grid, legend, (PLAIN, PLAIN, PLAIN))


def naming(legend: Legend, names: list[str]) -> Legend:
    """The legend of a picture in which the pieces' names stand on their cells. Each name means a plain cell."""
    meanings = {**legend.meanings, "-": PLAIN if legend.sticks else NO_CELL} | dict.fromkeys(names, PLAIN)
    advice = "a cell is # or the name of a piece"
    synonyms = legend.synonyms | {"-", *names}
    return replace(
        legend, meanings=meanings, limit=1 << 16, advice=advice, letters=False, synonyms=synonyms, digits=True
    )
