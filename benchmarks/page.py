"""Writes docs/benchmarks.md and its plot from the figures."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from xomino.tasks.compare.plots import svg_of

DOCS = Path(__file__).parent.parent / "docs"
METHOD = """\
# Benchmarks

## Method

Each time stands beside another from the same run. That is either a **peer**, a program that you might use instead, or a
**baseline** for scale: a plain program of ours, or Xomino itself on an easier job. It is never an earlier release.
A figure for which neither was measured is in a table with no ratio, and the text above says what to compare it with.

- Both sides use one core, unless the row says otherwise.
- Xomino's time is the result's own `seconds`. It includes encoding and checking, and leaves out start-up. A row that
  times a command includes start-up. No factorization is kept from run to run.
- Work that takes under a second is timed several times, on both sides, and the least time counts.
- A peer that is **cut off** had not finished, so its ratio is a lower bound.
- Boards are random and solvable, with fixed seeds. On an **all-on** board, every light is on.
- On a shared machine, times vary by a fifth or more.

These are the peers and the baselines. Most of them are run by `benchmarks/peers.py`.

| name | is |
|---|---|
| miniexact, xcover | Exact-cover solvers from PyPI. A row names the faster of the two |
| M4RI | A C library for elimination modulo 2 |
| CryptoMiniSat, Ganak | A SAT solver and a model counter, called directly |
| CP-SAT | A general solver, given Xomino's model through the backend `cpsat` |
| the Gray-code walk | A baseline that tries a board's solutions in turn. Its time is scaled up from the first 2^22 |
| the polynomial method | A baseline that solves a plain grid by Euclid's algorithm, on Python's integers |
| the scan | A baseline: Xomino's own pass over 2^32 solutions |
| the plain cluster search | A baseline for a code's distance, `benchmarks/plain_clusters.cpp` |
| the plain frontier count | A baseline for counting tilings, `benchmarks/plain_frontier.cpp` |

`make benchmarks` measures everything and rewrites this page. It takes about an hour, and needs Linux and M4RI
(Debian's `libm4ri-dev`). `python -m benchmarks SECTION...` measures only those sections. A row whose file does not come
with Xomino is measured only if a variable names that file:

| environment variable | holds |
|---|---|
| `XOMINO_BURRS` | Paths of BurrTools files with `:` between them, such as its example `SolidSixPieceBurrs.xmpuzzle` |
| `XOMINO_ARNES_CUBE` | The path of the BurrTools file of Arne's Cube |
| `XOMINO_CODES` | The path of [the table of quantum codes](record.md#distances-of-quantum-codes), for [[180, 18, 14]] |
| `XOMINO_ISA` | An instruction set that the kernels must use. Without it they use the machine's best, as here |
"""
LOSSES = """\
## Where it loses

- **One small puzzle from the command.** Starting Python and NumPy takes [far longer than the
  solving](#the-whole-command). A compiled program, or twenty lines of plain Python, ends sooner. Give the command
  many problems, or use the library.
- **Counting a formula.** Ganak does that work, so Xomino is never faster. The command must also start, so on a formula
  that takes a second it is [well behind a script that imports Ganak](#formulas).
- **Hand-tuned packers.** BurrTools and Busche's polycube are not on PyPI, so they are not run here. Both use a puzzle's
  symmetry, as miniexact and xcover do not. So they come much closer than the ratios below suggest.
- **Taking apart** takes [several times as long](#taking-apart) as only counting the assemblies. BurrTools is the
  program to beat there, and we have no figure against it.
- **Huge plain boards.** Where the polynomial method applies, Xomino uses it too, and gains little or nothing on it.
- **Very many solutions.** Proving the fewest presses takes [exponential
  time](#the-fewest-presses-proved-where-solutions-are-very-many). The all-on 131×131 board is [open](record.md).
- **Hard searches for one answer.** `native` alone leaves some that CP-SAT settles, which is why
  [`auto`](#choosing-a-backend) races them.
- **A second core** halves none of the times below. On Dask, it gains [still less](#dask-on-loopback).
- **A count by transfer matrices** uses all the cores of one machine, but is not shared out on Dask.
"""
# For each section, what to compare its figures with where nothing was measured beside them.
BASELINES = {
    "Two states": "For scale in memory: at a byte for each light, a 10,000×10,000 board is itself 100 MB.",
    "More states, and analysis": "For scale, see the same work with [two states](#two-states), beside M4RI.",
    "The distance of a code": "No peer was run on these codes. CP-SAT is cut off on every code above.",
    "A table of quantum codes": (
        "The baseline is [the table itself](record.md#distances-of-quantum-codes), "
        "which gives most of its distances only as upper bounds."
    ),
    "Counting tilings and exact covers": (
        "No peer was run on these. The peers visit every solution, so they could never finish the dominoes."
    ),
    "Counting without listing, and sampling": "This is the memory for the first row above.",
    "The largest count": (
        "The baseline is the largest published count that we found, which is of 12×12 (Kai Liang, arXiv:2503.17698)."
    ),
    "One tiling by a big set": "No peer was run. For scale, see [the counts](#counting-tilings-and-exact-covers).",
    "The largest sets": "No peer was run. For scale, see [the smaller sets](#one-tiling-by-a-big-set).",
    "Long counts": "No peer was run. The ratios on [shorter counts](#counting-tilings-and-exact-covers) give a guide.",
    "Dominoes and lozenges, by determinants": "The baseline is the Aztec diamond of order 12, above.",
    "Solids with many variable cells": "The peer would be BurrTools, which is not run here.",
    "Designing solids": "No peer was run. The benchmark's own target is five minutes.",
    "The whole command": "The baseline for each job of 10,000 is the same job of 1,000.",
    "Choosing a backend": (
        "These backends ran on the same problems, so each is a peer of the others. "
        "[PAR-2](glossary.md#par-2) is the mean time, where a miss counts as twice the limit. "
        "In this table, a problem that a backend never had to search is charged at the slowest backend's time."
    ),
    "SAT encodings: PAR-2 of pysat at 3 s, each setting on its own few problems": (
        "Each setting's baseline is its default: `cut=5`, `amo=product`, `card=sequential` or `symmetry=on`."
    ),
    "The service, on loopback": "These test endurance. The memory should not grow, and no job should be lost.",
}
PLOTS = {"Choosing a backend": ["![Problems solved within a time, by backend](cactus.svg)"]}


def _times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"


def _line(row: dict[str, Any]) -> str:
    name, _, time = row["peer"].rpartition(": ")
    ratio = f"{_times(row['ratio'])} {'as fast' if row['sense'] == 'faster' else 'as long'}"
    return f"| {row['work']} | {row['ours']} | {name} | {time} | {ratio} |"


def _tables(section: dict[str, Any]) -> Iterator[str]:
    """A Markdown table of the rows that have a peer, and another of the rest."""
    rows = section["rows"]
    if paired := [row for row in rows if row["peer"]]:
        yield "\n".join(
            [
                "| work | Xomino | peer or baseline | its time | Xomino is |",
                "|---|--:|---|--:|--:|",
                *map(_line, paired),
            ]
        )
    if alone := [f"| {row['work']} | {row['ours']} |" for row in rows if not row["peer"]]:
        yield BASELINES[section["title"]]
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
    axes.set(xscale="log", xlim=(0.5, None), xlabel="times as fast as the peer or baseline")
    axes.tick_params(labelsize=8)
    axes.spines[["top", "right"]].set_visible(False)
    return svg_of(figure)


def write(sections: list[dict[str, Any]]) -> None:
    rows = [row for section in sections for row in section["rows"]]
    machines = [machine for machine, _ in Counter(section["machine"] for section in sections).most_common()]
    parts = [METHOD, "A section was measured on machine 1, unless it says otherwise."]
    parts.append("\n".join(f"{number}. {machine}." for number, machine in enumerate(machines, 1)))
    parts += ["![Speed against the peers](speed.svg)", LOSSES]
    for section in sections:
        parts += [f"## {section['title']}", *_tables(section), *PLOTS.get(section["title"], ())]
        if section["machine"] != machines[0]:
            parts.append(f"Measured on machine {machines.index(section['machine']) + 1}.")
    (DOCS / "benchmarks.md").write_text("\n\n".join(part.strip() for part in parts) + "\n", "utf-8")
    (DOCS / "speed.svg").write_text(_plot(rows), "utf-8")
