"""Proves the fewest presses for the all-on n×n board (OEIS A075464), each twice, in different bases.

Run `python -m benchmarks.record [FIRST [LAST [SECONDS]]]`. It prints docs/all-on.csv. A size that is not proved in
the time gets its bounds, and two runs that differ end it with an error.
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


def main(first_size: int = 1, last_size: int = 158, seconds: int = 300) -> None:
    print("n,nullity,fewest_presses,at_least,at_most")
    for n in range(first_size, last_size + 1):
        first = xomino.solve(xomino.Flip(size=(n, n)), time_limit=seconds)
        nullity = int(first.stats["nullity"])
        if first.status != "optimal":
            print(f"{n},{nullity},,{first.bound},{first.objective}", flush=True)
            continue
        second = xomino.solve(as_shuffled_buttons(n) if nullity <= _SCANNED else xomino.Flip(size=(n, n)), seed=1)
        if (second.status, second.objective) != ("optimal", first.objective):
            sys.exit(f"n = {n}: {first!r}, but {second!r}")
        print(f"{n},{nullity},{first.objective},,", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
