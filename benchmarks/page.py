"""Writes the figures into the tables of docs/benchmarks.md and of the README, and leaves their text alone."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

from xomino.render.words import duration
from xomino.tasks.compare.plots import svg_of

from .rows import Row
from .store import Section

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
HEADLINES = [  # the README's rows, by the start of their work and their peer
    ("the fewest presses on a random 19×19", "CryptoMiniSat"),
    ("any solution of 200×200 with 5% holes", "M4RI"),
    ("the distance of a [[180, 18, 14]] code", "dist-m4ri"),
    ("counting 13 queens", ""),
    ("counting pentominoes on 6×10", "BurrTools"),
    ("counting pentominoes on 6×10", "polycube"),
    ("pentominoes on 6×10, as a whole command", "polycube"),
    ("counting the tetromino tilings of 12×12", "the plain frontier count"),
    ("the 369 octominoes", "polycube"),
]


def _figure(value: float, unit: str) -> str:
    return duration(value) if unit == "seconds" else f"{value:,.0f}" + " MB" * (unit == "megabytes")


def _times(ratio: float) -> str:
    """To two digits, since a second run may differ by a fifth."""
    return f"{float(f'{ratio:.2g}'):,.{int(ratio < 9.95)}f}×"


def _verdict(row: Row) -> str:
    if row.unit != "seconds":
        return f"{_times(row.ours / row.peer.figure)} as {'many' if row.unit == 'count' else 'large'}"
    if _times(max(row.advantage, 1 / row.advantage)) == "1.0×" and not row.peer.is_cut_off:
        return "level"
    if row.advantage >= 1:
        return f"{'over ' * row.peer.is_cut_off}{_times(row.advantage)} as fast"
    return f"{_times(1 / row.advantage)} as slow"


def line(row: Row) -> str:
    peer = f"*{row.peer.name}*" if row.peer.is_baseline else row.peer.name
    theirs = "over " * row.peer.is_cut_off + _figure(row.peer.figure, row.unit)
    verdict = f"**{_verdict(row)}**" if row.is_lost else _verdict(row)
    return f"| {row.work} | {_figure(row.ours, row.unit)} | {peer} | {theirs} | {verdict} |"


def _table(rows: Iterable[Row]) -> list[str]:
    return ["| work | Xomino | beside | its figure | Xomino is |", "|---|--:|---|--:|--:|", *map(line, rows)]


def _machines(sections: list[Section]) -> list[str]:
    """The machine of most sections comes first, and the others name theirs."""
    headings: dict[str, list[str]] = {}
    for section in sections:
        headings.setdefault(section.machine, []).append(section.heading)
    usual, *others = sorted(headings, key=lambda machine: -len(headings[machine]))
    lines = ["| machine | measured |", "|---|---|", f"| {usual} | {'The rest' if others else 'Everything'} |"]
    return lines + [f"| {machine} | {'; '.join(headings[machine])} |" for machine in others]


def _with_table(text: str, heading: str, table: list[str]) -> str:
    """Replaces the first table under the heading."""
    found = re.search(rf"^#+ {re.escape(heading)}\n(?:[^#|\n].*\n|\n)*((?:\|.*\n)+)", text, re.MULTILINE)
    if not found:
        raise LookupError(f"there is no table under the heading {heading!r}")
    return text[: found.start(1)] + "\n".join(table) + "\n" + text[found.end(1) :]


def _headline(rows: list[Row], work: str, peer: str) -> Row:
    for row in rows:
        if row.work.startswith(work) and row.peer.name.startswith(peer):
            return row
    raise LookupError(f"the README needs a figure for {work!r}")


def texts(sections: list[Section]) -> dict[Path, str]:
    """What the two pages should hold."""
    page, readme = DOCS / "benchmarks.md", ROOT / "README.md"
    text = _with_table(page.read_text("utf-8"), "The machine", _machines(sections))
    for section in sections:
        text = _with_table(text, section.heading, _table(section.rows))
    rows = [row for section in sections for row in section.rows]
    headlines = [_headline(rows, work, peer) for work, peer in HEADLINES]
    return {page: text, readme: _with_table(readme.read_text("utf-8"), "How fast", _table(headlines))}


def _plot(sections: list[Section]) -> str:
    """An SVG chart with a dot for each time that stands beside a peer's."""
    from matplotlib.figure import Figure

    lines = {
        section.heading: rows
        for section in sections
        if (rows := [row for row in section.rows if row.unit == "seconds" and not row.peer.is_baseline])
    }
    figure = Figure((8, 0.32 * len(lines) + 1.2), layout="constrained")
    axes = figure.subplots()
    for label, style, belongs in (
        ("Xomino wins", {"color": "#2563eb"}, lambda row: not row.is_lost and not row.peer.is_cut_off),
        ("the peer was cut off", {"color": "#2563eb", "marker": ">"}, lambda row: row.peer.is_cut_off),
        ("the peer wins", {"color": "#dc2626"}, lambda row: row.is_lost),
    ):
        dots = [(row.advantage, y) for y, rows in enumerate(lines.values()) for row in rows if belongs(row)]
        axes.scatter([x for x, _ in dots], [y for _, y in dots], label=label, alpha=0.7, **style)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlabel="the peer's time divided by Xomino's", ylim=(len(lines) - 0.5, -0.5))
    axes.set_yticks(range(len(lines)), list(lines))
    axes.xaxis.set_major_formatter("{x:,g}")
    axes.grid(axis="y", color="#e5e7eb")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    return svg_of(figure)


def write(sections: list[Section]) -> None:
    for path, text in {**texts(sections), DOCS / "speed.svg": _plot(sections)}.items():
        path.write_text(text, "utf-8")
