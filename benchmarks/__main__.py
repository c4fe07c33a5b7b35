"""Measures the sections named, or all, and rewrites docs/benchmarks.md. Run nothing else meanwhile."""

from __future__ import annotations

import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from xomino import _kernels
from xomino.tasks.compare.report import machine

from . import page

SECTIONS = {
    "two_states": "flips",
    "large_null_spaces": "flips",
    "more_states": "flips",
    "distances": "codes",
    "table_of_codes": "codes",
    "counts": "covers",
    "frontiers": "frontiers",
    "largest_frontier": "frontiers",
    "big_sets": "large_covers",
    "giant_sets": "large_covers",
    "plain_covers": "large_covers",
    "long_counts": "large_covers",
    "planar_matchings": "matchings",
    "edge_matching": "edges",
    "sticks": "sticks",
    "rules": "rules",
    "touching": "rules",
    "variable_cells": "rules",
    "formulas": "formulas",
    "designing": "designing",
    "taking_apart": "designing",
    "interlocking": "designing",
    "commands": "commands",
    "choosing": "backends",
    "encodings": "backends",
    "dask": "backends",
    "service": "service",
}
FIGURES = Path(__file__).with_name("figures.json")
PEERS = ("ortools", "python-sat", "pycryptosat", "miniexact", "xcover")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    wanted = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(wanted) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    sys.path.append(str(Path(__file__).parent.parent / "tests"))  # for its servers and clusters
    figures = json.loads(FIGURES.read_text("utf-8")) if FIGURES.exists() else {}
    setting = f"{machine()}, {_kernels.isa()} kernels ({', '.join(f'{name} {version(name)}' for name in PEERS)})"
    for name in wanted:
        measure = getattr(import_module(f".{SECTIONS[name]}", __package__), name)
        figures[name] = {"title": measure.__doc__, "machine": setting, "rows": []}
        for row in measure():
            mark = "MISSED " if row.is_met is False else ""
            print(f"{mark}{row.work}: {row.ours}; {row.peer}; {row.ratio or 0:.3g}", flush=True)
            figures[name]["rows"].append(asdict(row))
        FIGURES.write_text(json.dumps(figures, indent=1, ensure_ascii=False) + "\n", "utf-8")
    page.write([figures[name] for name in SECTIONS if name in figures])


if __name__ == "__main__":
    main()
