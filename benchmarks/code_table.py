"""Proves the distances of a table of quantum codes.

Run `python -m benchmarks.code_table TABLE [SECONDS]`. It prints docs/distances.csv. The table is a gzipped JSON list.
Each code in it has a `name`, `n`, `k`, `listed_distance` and `certified`, and the columns of each of its `x_checks` and
`z_checks`.
"""

from __future__ import annotations

import csv
import gzip
import json
import sys
from pathlib import Path
from typing import Any

import xomino


def read(path: str | Path) -> list[dict[str, Any]]:
    return json.loads(gzip.decompress(Path(path).read_bytes()))


def code_of(entry: dict[str, Any]) -> xomino.Code:
    return xomino.Code(**{side: {"columns": entry["n"], "rows": entry[side]} for side in ("x_checks", "z_checks")})


def main(path: str, seconds: str = "60") -> None:
    listed = ["name", "n", "k", "listed_distance", "certified"]
    rows = csv.writer(sys.stdout, lineterminator="\n")
    rows.writerow([*listed, "at_least", "at_most", "seconds"])
    for entry in read(path):
        result = xomino.solve(code_of(entry), "native", workers=1, time_limit=float(seconds))
        rows.writerow([*(entry[name] for name in listed), result.bound, result.objective, f"{result.seconds:.3f}"])
        sys.stdout.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
