"""The answer to one problem."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from decimal import Decimal
from typing import Any, Literal

from . import display
from .fields import plain
from .numbers import digits, json_safe
from .puzzle import Puzzle
from .reading import Reading

Status = Literal["optimal", "feasible", "infeasible", "unknown", "unsupported", "error"]
Limit = Literal["time", "memory", "interrupt"]


@dataclass(slots=True, repr=False)
class Result:
    """What is known of a puzzle after solving or counting. A field that does not apply is None.

    Attributes:
        puzzle: The problem that was answered.
        status: `optimal` (proved best), `feasible` (valid, with no objective or no proof), `infeasible` (proved
            impossible) or `unknown`. In a comparison, also `unsupported` or `error`.
        objective: The solution's cost.
        bound: A proved lower bound on the cost of any solution.
        solution: The answer, in its kind's own form. It has been replayed by the puzzle's rules.
        hint: The next move, in place of the solution, if only that was asked for. From a dead end, the pieces
            to `lift`.
        reason: Why the puzzle is infeasible, or what stopped the work.
        certificate: Evidence of infeasibility that can be checked by hand.
        count: The number of solutions.
        distinct: Their number up to symmetry.
        complete: Whether the counts are exact. If not, they are lower bounds.
        stopped: What ended the work early: `time`, `memory` or `interrupt`.
        backend: The one that answered; None if no search was needed.
        seconds: The time from the loaded puzzle to the checked answer.
        stats: Figures of the model and the search. Their names may change.
        seed: In a comparison, the run's seed.
        version: In a comparison, the solver's version.
        separable: How many of the distinct assemblies come apart by sliding.
        by_pieces: For each choice of pieces that has a solution, its `pieces` and its `count`.
        by_cost: For each cost that a solution has, rising, that `cost` and its `count`.
        by_placements: For each placement that a solution uses, its `piece`, its `cells`, and the `count` of those
            solutions. Other kinds have a `button`, an `option`, a `column` or a `variable` for the first two.
        samples: How many random solutions were drawn.
        weighted_count: For a formula with `weights`, the sum of the solutions' weights. It is a `Decimal`, and in JSON
            a string, only if it is too large or too small for a float.
        partial: Where a limit left an edge-matching puzzle `unknown`: the most tiles that the search had placed, in the
            form of a solution. It is no solution, and may not be part of one.
        size: The sides of the smallest box. The `objective` is its number of cells, and `puzzle` has it as its board.
        level: The fewest moves to the assembly's first separation.
        moves: Moves that free every piece, each with its `pieces` and the shift that they go `by`.

    Example:
        >>> import xomino
        >>> result = xomino.solve(xomino.Flip(size=(3, 3)))
        >>> result.status, result.objective, result.bound
        ('optimal', 5, 5)
        >>> result.solution.presses.tolist()
        [[1, 0, 1], [0, 1, 0], [1, 0, 1]]
    """

    puzzle: Puzzle
    status: Status
    objective: int | None = None
    bound: int | None = None
    solution: Any = None
    hint: dict[str, Any] | None = None
    reason: str | None = None
    certificate: Any = None
    count: int | None = None
    distinct: int | None = None
    complete: bool | None = None
    stopped: Limit | None = None
    backend: str | None = None
    seconds: float = 0.0
    stats: dict[str, int | float | str] = field(default_factory=dict)
    seed: int | None = None
    version: str | None = None
    separable: int | None = None
    by_pieces: list[dict[str, Any]] | None = None
    level: int | None = None
    moves: list[dict[str, list[int]]] | None = None
    by_cost: list[dict[str, int]] | None = None
    by_placements: list[dict[str, Any]] | None = None
    samples: int | None = None
    weighted_count: float | Decimal | None = None
    partial: Any = None
    size: list[int] | None = None

    @property
    def source(self) -> str | None:
        return self.puzzle.source

    @property
    def kind(self) -> str:
        return self.puzzle.kind

    @property
    def varied(self) -> dict[str, Any] | None:
        return self.puzzle.varied

    @property
    def reading(self) -> Reading | None:
        return self.puzzle.reading

    @property
    def lift(self) -> list[int]:
        """The indices of the placed pieces that a hint from a dead end says to take back; otherwise empty."""
        return list((self.hint or {}).get("lift", ()))

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        shown = heading(self.puzzle)
        for name in _SHOWN:
            value = getattr(self, name)
            if value is not None:
                shown[name] = json_safe(value) if isinstance(value, int) else value
        for name in ("solution", "certificate", "partial"):
            if name in shown:
                shown[name] = shown[name].to_json()
        if self.by_cost:
            shown["by_cost"] = json_safe(self.by_cost)
        if self.by_placements:
            # Many placements share a count, and thousands of digits are slow to write.
            written = {count: json_safe(count) for count in {row["count"] for row in self.by_placements}}
            shown["by_placements"] = [row | {"count": written[row["count"]]} for row in self.by_placements]
        if isinstance(self.weighted_count, Decimal):
            shown["weighted_count"] = f"{self.weighted_count:e}"
        if self.hint:
            shown["hint"] = plain(self.hint)
        if self.puzzle.reading:
            shown["reading"] = self.puzzle.reading.to_dict()
        shown["seconds"] = round(self.seconds, 6)
        if not self.stats:
            del shown["stats"]
        return shown

    def __repr__(self) -> str:
        shown: tuple[str, ...] = (
            "status",
            "objective",
            "bound",
            "count",
            "distinct",
            "separable",
            "level",
            "reason",
            "backend",
        )
        shown += ("weighted_count",)
        values = ((name, getattr(self, name)) for name in shown if getattr(self, name) is not None)
        words = (f"{name}={digits(value) if isinstance(value, int) else repr(value)}" for name, value in values)
        return f"Result({', '.join(words)})"

    def __str__(self) -> str:
        return display.shown(self, "text") or repr(self)

    def _repr_svg_(self) -> str | None:
        return display.shown(self, "svg")


_SHOWN = [each.name for each in fields(Result) if each.name != "puzzle"]


def heading(puzzle: Puzzle) -> dict[str, Any]:
    """The fields that say which problem an answer is to."""
    known = {"source": puzzle.source, "name": puzzle.name, "kind": puzzle.kind, "varied": json_safe(puzzle.varied)}
    return {name: value for name, value in known.items() if value is not None}
