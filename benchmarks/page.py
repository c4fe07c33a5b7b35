"""Writes docs/benchmarks.md and its plot from the figures."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from statistics import mode
from typing import Any

from xomino.tasks.compare.plots import svg_of

DOCS = Path(__file__).parent.parent / "docs"
METHOD = """\
# Benchmarks

## Method

Each time stands beside that of a **peer** from the same run: another program, or Xomino itself on an easier job. Both
use one core, unless the row says otherwise. Xomino's time is the result's own `seconds`: encoding and checking count,
start-up does not, and no factorization is kept from run to run. Work that takes under a second is timed several times,
a peer's too, and the least counts. On a shared machine, times vary by a fifth or more. Work for which no peer is run
has its time alone, with no ratio.

Boards are random and solvable, with fixed seeds; on an **all-on** board every light is on. For a cover, the peer is the
faster of miniexact and xcover. The **Gray-code walk** tries a board's solutions one after another, and its time is
scaled up from the first 2^22. **The scan** is Xomino's own pass over 2^32 solutions, which serves as a yardstick.
The **plain cluster search** is [our baseline](../benchmarks/plain_clusters.cpp) for a code's distance. A peer
that is **cut off** had not finished, so its ratio is a lower bound.
The **plain frontier count** is [our baseline](../benchmarks/plain_frontier.cpp) for counting.
**PAR-2** is the mean time, with twice the limit for a miss. [`benchmarks/peers.py`](../benchmarks/peers.py) has the
peers.

`make benchmarks` measures everything and rewrites this page. It takes about an hour, and needs Linux and M4RI
(Debian's `libm4ri-dev`); `python -m benchmarks SECTION...` redoes a part. The rows for burrs need `XOMINO_BURRS`, the
paths of BurrTools files with `:` between them, such as its example `SolidSixPieceBurrs.xmpuzzle`.
The rows from the table of quantum codes need `XOMINO_CODES`,
as [the records](record.md#distances-of-quantum-codes) say. The row for Arne's Cube needs `XOMINO_ARNES_CUBE`, the path
of that design's BurrTools file.
"""
LOSSES = """\
## Where it loses

- **One small puzzle from the command.** Starting Python and NumPy takes [far longer than the
  solving](#the-whole-command), so a compiled program, or twenty lines of plain Python, ends sooner. Give the command
  many problems, or use the library.
- **Hand-tuned packers.** BurrTools and Busche's polycube are not on PyPI, so they are not run here. Both use a puzzle's
  symmetry, as miniexact and xcover do not, and so they come much closer than the ratios below suggest.
- **Huge plain boards.** Where the polynomial method applies, Xomino uses it too, and gains little or nothing on it.
- **Hard searches for one answer.** `native` alone leaves some that CP-SAT settles, which is why
  [`auto`](#choosing-a-backend) races them.
- **A second core** does not halve a frontier count of pieces in limited supply, since the workers share no states.
- **A count by transfer matrices** uses all the cores of one machine, but is not shared out on Dask.
"""
PLOTS = {"Choosing a backend": ["![Problems solved within a time, by backend](cactus.svg)"]}


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def _line(row: dict[str, Any]) -> str:
    name, _, time = row["peer"].rpartition(": ")
    ratio = f"{_times(row['ratio'])} {'as fast' if row['sense'] == 'faster' else 'as long'}"
    return f"| {row['work']} | {row['ours']} | {name} | {time} | {ratio} |"


def _tables(rows: list[dict[str, Any]]) -> Iterator[str]:
    """A Markdown table of the rows that have a peer, and another of the rest."""
    if paired := [row for row in rows if row["peer"]]:
        yield "\n".join(
            ["| work | Xomino | peer | its time | Xomino is |", "|---|--:|---|--:|--:|", *map(_line, paired)]
        )
    if alone := [f"| {row['work']} | {row['ours']} |" for row in rows if not row["peer"]]:
        yield "\n".join(["| work | figure |", "|---|--:|", *alone])


def _plot(rows: list[dict[str, Any]]) -> str:
    """An SVG bar chart of the speed-ups over other programs."""
    from matplotlib.figure import Figure

    rows = [
        row for row in rows if row["ratio"] and row["sense"] == "faster" and not row["peer"].startswith("one worker")
    ]
    rows.reverse()  # bars are drawn from the bottom up
    figure = Figure((9, 0.3 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    names = [f"{row['work'].partition(':')[0]} vs {re.split('[:,]| on ', row['peer'])[0]}" for row in rows]
    axes.barh(names, [row["ratio"] for row in rows], color="#2563eb")
    axes.set(xscale="log", xlim=(0.5, None), xlabel="times as fast as the peer")
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    return svg_of(figure)


def write(sections: list[dict[str, Any]]) -> None:
    rows = [row for section in sections for row in section["rows"]]
    usual = mode(section["machine"] for section in sections)
    parts = [METHOD, f"Machine: {usual}.", "![Speed against the peers](speed.svg)", LOSSES]
    for section in sections:
        parts += [f"## {section['title']}", *_tables(section["rows"]), *PLOTS.get(section["title"], ())]
        if section["machine"] != usual:
            parts.append(f"Measured on another machine: {section['machine']}.")
    (DOCS / "benchmarks.md").write_text("\n\n".join(part.strip() for part in parts) + "\n", "utf-8")
    (DOCS / "speed.svg").write_text(_plot(rows), "utf-8")
