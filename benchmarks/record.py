"""Proves the fewest presses for the all-on n×n board (OEIS A075464), each twice, in different bases.

Run `python -m benchmarks.record [LAST]`. It prints docs/all-on.csv, and ends with an error on any doubt.
"""

from __future__ import annotations

import sys

import numpy as np

import xomino

_SCANNED = 36  # up to this nullity the second run can afford a plain scan


def as_shuffled_buttons(n: int) -> xomino.Flip:
    """The same game with no grid to see, so it is peeled, has another null basis, and has no groups."""
    cells = [(r, c) for r in range(n) for c in range(n)]
    steps = (0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)
    buttons = [[(r + i) * n + c + j for i, j in steps if 0 <= r + i < n and 0 <= c + j < n] for r, c in cells]
    return xomino.Flip(lights=[1] * n * n, buttons=[buttons[i] for i in np.random.default_rng(n).permutation(n * n)])


def main(last: int) -> None:
    print("n,nullity,fewest_presses")
    for n in range(1, last + 1):
        first = xomino.solve(xomino.Flip(size=(n, n)))
        nullity = int(first.stats["nullity"])
        second = xomino.solve(as_shuffled_buttons(n) if nullity <= _SCANNED else xomino.Flip(size=(n, n)), seed=1)
        if {(each.status, each.objective, each.bound) for each in (first, second)} != {
            ("optimal", first.objective, first.objective)
        }:
            sys.exit(f"n = {n}: {first!r}, but {second!r}")
        print(f"{n},{nullity},{first.objective}", flush=True)
        if first.seconds > 1:
            print(f"n = {n}: {first.seconds:.0f} s and {second.seconds:.0f} s", file=sys.stderr)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 158)
