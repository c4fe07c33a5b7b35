"""The answer to one problem."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from ..puzzles import Puzzle
    from ..puzzles.flip import Certificate

Status = Literal["optimal", "feasible", "infeasible", "unknown", "unsupported", "error"]
Limit = Literal["time", "memory", "interrupt"]

_EXACT_IN_JSON = 1 << 53
_FIELDS = [
    "status",
    "objective",
    "bound",
    "solution",
    "hint",
    "reason",
    "certificate",
    "count",
    "distinct",
    "complete",
    "stopped",
    "backend",
    "seconds",
    "stats",
]


def digits(number: int) -> str:
    """Any integer in decimal; `str` refuses those of more than 4,300 digits."""
    if number.bit_length() < 10_000:
        return str(number)
    from decimal import Decimal

    return str(Decimal(number))


def json_safe(value: Any) -> Any:
    """With each integer that a JSON reader might round as a string of digits."""
    if isinstance(value, int):
        return digits(value) if abs(value) > _EXACT_IN_JSON else value
    if isinstance(value, list):
        return [json_safe(item) for item in value]
    if isinstance(value, dict):
        return {key: json_safe(item) for key, item in value.items()}
    return value


@dataclass(slots=True, repr=False)
class Result:
    """What is known of a puzzle. A field that does not apply is None; docs/reference.md describes each."""

    puzzle: Puzzle
    status: Status
    objective: int | None = None
    bound: int | None = None
    solution: Any = None
    hint: dict[str, Any] | None = None
    reason: str | None = None
    certificate: Certificate | None = None
    count: int | None = None
    distinct: int | None = None
    complete: bool | None = None
    stopped: Limit | None = None
    backend: str | None = None
    seconds: float = 0.0
    stats: dict[str, int | float | str] = field(default_factory=dict)

    @property
    def source(self) -> str | None:
        return self.puzzle.source

    @property
    def kind(self) -> str:
        return self.puzzle.kind

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        fields = heading(self.puzzle)
        for name in _FIELDS:
            if (value := getattr(self, name)) is not None:
                fields[name] = json_safe(value) if isinstance(value, int) else value
        has_large_numbers = self.kind == "flip" and self.puzzle.states != 2  # type: ignore[attr-defined]
        for name in ("solution", "certificate"):
            if name in fields:
                fields[name] = json_safe(fields[name].to_dict()) if has_large_numbers else fields[name].to_dict()
        fields["seconds"] = round(self.seconds, 6)
        if not self.stats:
            del fields["stats"]
        return fields

    def __repr__(self) -> str:
        shown = ("status", "objective", "bound", "count", "distinct", "reason", "backend")
        values = ((name, getattr(self, name)) for name in shown if getattr(self, name) is not None)
        words = (f"{name}={digits(value) if isinstance(value, int) else repr(value)}" for name, value in values)
        return f"Result({', '.join(words)})"

    def __str__(self) -> str:
        from ..render import to_text

        return to_text(self)

    def _repr_svg_(self) -> str:
        from ..render import to_svg

        return to_svg(self)


def heading(puzzle: Puzzle) -> dict[str, Any]:
    """The fields that say which problem an answer is to."""
    fields = {"source": puzzle.source, "name": puzzle.name, "kind": puzzle.kind}
    return {name: value for name, value in fields.items() if value is not None}
