"""Measures the sections named, or all, and rewrites the tables of docs/benchmarks.md. Run nothing else meanwhile."""

from __future__ import annotations

import sys
import traceback
from argparse import ArgumentParser
from importlib import import_module

from xomino import _kernels
from xomino.tasks.compare.report import machine

from . import needs, page, store

SECTIONS = {
    "two_states": "flips",
    "large_null_spaces": "flips",
    "more_states": "flips",
    "quantum_codes": "codes",
    "classical_codes": "codes",
    "error_models": "codes",
    "exact_covers": "covers",
    "packings": "covers",
    "rules": "covers",
    "frontiers": "frontiers",
    "planar_matchings": "frontiers",
    "formulas": "formulas",
    "big_sets": "big_sets",
    "giant_sets": "big_sets",
    "other_kinds": "covers",
    "taking_apart": "designing",
    "designing": "designing",
    "commands": "commands",
    "two_workers": "cores",
    "choosing": "backends",
    "encodings": "backends",
    "service": "service",
}


def _measured(name: str) -> store.Section:
    """A section is a function of that name, whose docstring is its heading on the page."""
    measure = getattr(import_module(f".{SECTIONS[name]}", __package__), name)
    rows = []
    for row in measure():
        print("MISSED " * (row.advantage < row.target) + page.line(row), flush=True)
        rows.append(row)
    return store.Section(measure.__doc__, f"{machine()}, {_kernels.isa()} kernels", rows)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    wanted = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(wanted) - set(SECTIONS):
        parser.error(f"there is no section {unknown.pop()}")
    sys.path.append(str(page.ROOT / "tests"))  # for its servers, clusters and codes
    sections, has_failed = store.load(), False
    for name in wanted:
        try:
            sections[name] = _measured(name)
        except needs.Missing as missing:
            print(f"{name} keeps its figures: it needs {missing}", flush=True)
        except Exception:  # which should not cost the later sections their hour
            traceback.print_exc()
            has_failed = True
        store.save({name: sections[name] for name in SECTIONS if name in sections})
    page.write(list(store.load().values()))
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
