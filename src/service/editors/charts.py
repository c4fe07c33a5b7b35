"""The questions about all of a puzzle's solutions: one at random, the heat map and the bar chart."""

from __future__ import annotations

from typing import Any

from ...core.puzzle import Puzzle
from ...core.result import Result
from ...kinds.registry import kind_named
from ...puzzles.cover.puzzle import Cover
from ...puzzles.formula.puzzle import Formula
from ...puzzles.tiling.puzzle import Tiling
from ...render.bars import bar_chart
from .boards import Board
from .state import Json


def requests_for(puzzle: Puzzle) -> list[tuple[str, str, dict[str, Any]]]:
    """The id, label and request of each such question that the puzzle has. The page adds a sample's seed."""
    requests = [("random-solution", "Random solution", {"task": "sample"})]
    if kind_named(puzzle.kind).heat_map:
        requests.append(("heat-map", "Heat map", {"task": "count", "by": "placements"}))
    if _has_costs(puzzle):
        requests.append(("bar-chart", "Bar chart of costs", {"task": "count", "by": "cost"}))
    return requests


def _has_costs(puzzle: Puzzle) -> bool:
    if isinstance(puzzle, Tiling):
        return puzzle.goal not in ("fill", "pack")
    if isinstance(puzzle, Cover):
        return puzzle.costs is not None
    if isinstance(puzzle, Formula):
        return puzzle.soft is not None
    return puzzle.kind in ("flip", "code")


def as_one_solution(report: Json) -> Json:
    """A sample's report, with what it drew as its solution. Any other report is as it was."""
    if not report.get("samples"):
        return report
    return {name: value for name, value in report.items() if name != "solutions"} | {"solution": report["solutions"][0]}


def chart_of(result: Result) -> Board | None:
    """The chart that takes the board's place, if the result is a count by placements or by cost."""
    heat_map = kind_named(result.kind).heat_map
    if result.by_placements and heat_map:
        return Board("The heat map", heat_map(result))
    return Board("The number of solutions of each cost", bar_chart(result.by_cost)) if result.by_cost else None
