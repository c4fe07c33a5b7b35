"""A comparison as a LaTeX table."""

from __future__ import annotations

from ...formats.families import in_words
from ...render.words import printable
from .comparison import Cell, Comparison, cells_of, fastest_of, label_of
from .digits import significant

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {character: f"{{{character}}}" for character in "[]*-`'"}  # which \\\\ or a ligature would take
    | {
        character: f"\\text{name}{{}}"
        for character, name in zip(
            "\\~^<>|", ["backslash", "asciitilde", "asciicircum", "less", "greater", "bar"], strict=True
        )
    }
)
_MOST_UNROTATED = 5  # with more backends than this, their headings are turned upright


def escaped(text: str) -> str:
    return printable(text).translate(_ESCAPES)


def latex_of(comparison: Comparison) -> str:
    """A `tabular` of times, with a row for each problem and a column for each backend."""
    plan, ranking = comparison.plan, comparison.ranking
    problems = comparison.by_problem()
    is_one_family = len({(each[0].source or "").partition("[")[0] for each in problems}) == 1
    rows = []
    for results in problems:
        puzzle = results[0].puzzle
        cells = cells_of(results, plan)
        if not puzzle.varied:
            name = puzzle.name or label_of(puzzle)
        elif is_one_family:
            name = in_words(puzzle.varied)
        else:
            name = label_of(puzzle)
        rows.append([escaped(name), *(_cell(cells.get(it.backend), it.backend == fastest_of(cells)) for it in ranking)])
    totals = [
        ["solved", *(str(each.solved) for each in ranking)],
        ["PAR-2", *(significant(each.par2) for each in ranking)],
    ]
    headings = [escaped(each.backend) for each in ranking]
    lines = [
        f"% Seconds: the median of {plan.repeat * len(plan.seeds)} for each cell, with a limit of {plan.time_limit:g}.",
        "% The fastest is bold. A dagger marks an answer of presolve or the encoder, and a dash none.",
    ]
    if len(headings) > _MOST_UNROTATED:
        headings = [f"\\rotatebox{{90}}{{{heading}}}" for heading in headings]
        lines.append("% The headings need the package graphicx.")
    lines.append(f"\\begin{{tabular}}{{l{'r' * len(ranking)}}}")
    for part in ([["problem", *headings]], rows, totals):
        lines += "\\hline", *(" & ".join(row) + " \\\\" for row in part)
    return "\n".join([*lines, "\\hline", "\\end{tabular}", ""])


def _cell(cell: Cell | None, is_fastest: bool) -> str:
    if cell is None:
        return ""
    if cell.shortfall is None or cell.is_unsearched:
        time = significant(cell.result.seconds)
        if cell.is_unsearched:
            time += "\\rlap{\\dag}"
        return f"\\textbf{{{time}}}" if is_fastest else time
    return "error" if cell.result.status == "error" else "--"
