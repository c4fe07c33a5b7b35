"""Writes docs/benchmarks.md and its plot from the figures."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from xomino.tasks.compare.plots import svg_of

DOCS = Path(__file__).parent.parent / "docs"
METHOD = """\
# Benchmarks

`make benchmarks` measures everything here and rewrites this page; it takes most of an hour, and needs Linux, git and
M4RI (Debian's `libm4ri-dev`). `python -m benchmarks SECTION...` redoes only some of it. The row for burrs
needs `XOMINO_BURRS`, the path of BurrTools' example `SolidSixPieceBurrs.xmpuzzle`.

Each figure is a ratio to a peer in the same run, on one worker unless the row says otherwise. Our time is the result's
own `seconds`: encoding and checking count, start-up does not, and no factorization is kept from run to run. Work that
takes under a second is timed several times, a peer's too, and the least counts. Boards are random and solvable, with
fixed seeds. The peers are in [`benchmarks/peers.py`](../benchmarks/peers.py); the Gray-code walk is scaled up from its
first 2^22 steps. Timings on a shared machine vary by a fifth or more, so a target that is barely met can be missed.
"""


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def _line(row: dict[str, Any]) -> str:
    ratio = target = ""
    if row["ratio"] is not None:
        is_faster = row["sense"] == "faster"
        ratio = f"{_times(row['ratio'])} {'as fast' if is_faster else 'as long'}"
        target = f"{'at least' if is_faster else 'at most'} {_times(row['target'])}, "
    verdict = {True: "met", False: "**missed**", None: ""}[row["is_met"]]
    return f"| {row['work']} | {row['ours']} | {row['peer']} | {ratio} | {target}{verdict} |"


def _plot(rows: list[dict[str, Any]]) -> str:
    from matplotlib.figure import Figure

    rows = [row for row in rows if row["ratio"] and row["sense"] == "faster" and row["peer"][:10] != "one worker"][::-1]
    figure = Figure((9, 0.3 * len(rows) + 1), layout="constrained")
    axes = figure.subplots()
    names = [f"{row['work'].partition(':')[0]} vs {row['peer'].partition(':')[0].partition(',')[0]}" for row in rows]
    axes.barh(names, [row["ratio"] for row in rows], color=["#2563eb" if row["is_met"] else "#e07b00" for row in rows])
    axes.plot([row["target"] for row in rows], names, "k|", markersize=13)
    axes.set(xscale="log", xlim=(0.5, None), xlabel="times as fast as the peer; the tick is the target")
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    return svg_of(figure)


def write(sections: list[dict[str, Any]]) -> None:
    rows = [row for section in sections for row in section["rows"]]
    missed = [row["work"] for row in rows if row["is_met"] is False]
    lines = [METHOD, f"Machine: {'; or '.join(dict.fromkeys(section['machine'] for section in sections))}.", ""]
    lines += ["![Speed against the peers](speed.svg)", "", f"Targets missed: {'; '.join(missed) or 'none'}."]
    for section in sections:
        lines += [
            "",
            f"## {section['title']}",
            "",
            "| work | Xomino | peer | ratio | target |",
            "|---|---|---|---|---|",
        ]
        lines += map(_line, section["rows"])
    (DOCS / "benchmarks.md").write_text("\n".join(lines) + "\n")
    (DOCS / "speed.svg").write_text(_plot(rows))
