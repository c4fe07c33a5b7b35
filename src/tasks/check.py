"""Replays an answer from outside against a puzzle's rules."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..engine.result import Result, heading, json_safe
from ..errors import InputError, Violation, quoted
from ..puzzles import Puzzle
from ..puzzles.base import Solution


@dataclass(frozen=True)
class Check:
    """True if the answer obeys the rules. That does not say that it is the best."""

    puzzle: Puzzle
    valid: bool
    objective: int | None = None
    reason: str | None = None

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        return f"Check(valid={self.valid}, objective={self.objective}, reason={self.reason!r})"

    def to_dict(self) -> dict[str, Any]:
        fields = {"valid": self.valid, "objective": json_safe(self.objective), "reason": self.reason}
        return heading(self.puzzle) | {name: value for name, value in fields.items() if value is not None}


def check(puzzle: Puzzle, answer: Any) -> Check:
    """The answer is a result or a solution, the JSON form of either, or a picture of presses or pieces."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"a {type(puzzle).__name__} is not a puzzle; read a file with xomino.load")
    if isinstance(answer, Result | Solution):
        answer = answer.to_dict()
    claimed = None
    try:
        if isinstance(answer, Mapping) and {"status", "solution", "certificate"} & answer.keys():
            if answer.get("kind", puzzle.kind) != puzzle.kind:
                raise InputError(f"the answer is to a {quoted(answer['kind'])} puzzle, not a {puzzle.kind}")
            if answer.get("solution") is None:
                return Check(puzzle, True, reason=_certified(puzzle, answer.get("certificate")))
            answer, claimed = answer["solution"], answer.get("objective")
        objective = puzzle.replay(puzzle.read_solution(answer))
        if claimed is not None and str(claimed) != str(objective):
            raise Violation(f"the answer claims an objective of {quoted(claimed)}, but it is {objective}")
    except Violation as violation:
        return Check(puzzle, False, reason=str(violation))
    return Check(puzzle, True, objective)


def _certified(puzzle: Puzzle, certificate: Any) -> str:
    from ..puzzles.flip import Certificate, Flip
    from ..puzzles.flip_proofs import explain
    from ..puzzles.lights import NUMBERS, read_grid, read_list

    if not isinstance(puzzle, Flip) or not isinstance(certificate, Mapping) or "weights" not in certificate:
        raise InputError("the answer has neither a solution nor a certificate to replay")
    if str(certificate.get("modulus")) != str(puzzle.game.states):
        raise Violation("the certificate's modulus is not the number of states")
    weights = (read_grid if puzzle.game.lights.ndim == 2 else read_list)(certificate["weights"], NUMBERS, "weights")
    weights = weights.clip(0) % max(1, puzzle.game.states)
    return f"there is no solution; {explain(puzzle, Certificate(weights, puzzle.game.states))}"
