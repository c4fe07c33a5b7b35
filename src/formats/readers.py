"""The reader of each format. A run needs one of them, so each is imported only when its format turns up."""

from __future__ import annotations

from collections.abc import Callable

from .entry import Entries, Overrides


def reader_of(format: str) -> Callable[[str, Overrides], Entries]:
    match format:
        case "toml":
            from . import documents

            return documents.read_toml
        case "json":
            from . import documents

            return documents.read_json
        case "grid":
            from . import grid

            return grid.read
        case "tatham":
            from . import tatham

            return tatham.read
        case "merlin":
            from . import merlin

            return merlin.read
        case "dlx":
            from . import dlx

            return dlx.read
        case "matrix":
            from . import grid

            return grid.read_matrix
        case "cnf":
            from . import dimacs

            return dimacs.read
        case "wcnf":
            from . import dimacs

            return dimacs.read_weighted
        case "burrtools":
            from .burrtools import reading

            return reading.read
        case "checks":
            from . import grid

            return grid.read_checks
        case "alist":
            from .codes import alist

            return alist.read
        case "mtx":
            from .codes import matrix_market

            return matrix_market.read
        case "dem":
            from .codes import error_models

            return error_models.read
        case "aoc-lights":
            from . import advent

            return advent.read_lights
        case "aoc-counters":
            from . import advent

            return advent.read_counters
        case "aoc-presents":
            from . import advent

            return advent.read_presents
    raise ValueError(f"{format} is not among the FORMATS")
