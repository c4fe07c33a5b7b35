"""Replays an answer from outside against a puzzle's rules."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..core.claims import HasNone, HasSolution
from ..core.errors import InputError, Violation, quoted
from ..core.numbers import json_safe
from ..core.puzzle import Puzzle, Solution
from ..core.result import Result, heading
from ..core.solver_output import SolverOutput, read_solver_output
from ..kinds import encode, kind_named


@dataclass(frozen=True)
class Check:
    """The verdict on an answer. It is true if the answer obeys the rules, which does not say that it is the best."""

    puzzle: Puzzle
    valid: bool
    objective: int | None = None
    reason: str | None = None
    solution: Solution | None = None  # where the answer was a SAT solver's

    def __bool__(self) -> bool:
        return self.valid

    def __repr__(self) -> str:
        return f"Check(valid={self.valid}, objective={self.objective}, reason={self.reason!r})"

    def to_dict(self) -> dict[str, Any]:
        fields = {"valid": self.valid, "objective": json_safe(self.objective), "reason": self.reason}
        if self.solution is not None:
            fields["solution"] = self.solution.to_json()
        return heading(self.puzzle) | {name: value for name, value in fields.items() if value is not None}


def check(puzzle: Puzzle, answer: Any) -> Check:
    """Replays an answer: a result or a solution, the JSON form of either, a picture, or a SAT solver's output."""
    output = _solver_output(answer) if isinstance(answer, str) and isinstance(puzzle, Puzzle) else None
    decoded = _decoded(puzzle, output) if output else None
    try:
        claim = claim_of(puzzle, decoded or answer)
    except Violation as violation:
        return Check(puzzle, False, reason=str(violation))
    if isinstance(claim, HasNone):
        return Check(puzzle, True, reason=f"there is no solution; {claim.reason}")
    cost = claim.cost or 0  # the wcnf of a puzzle with no objective has no soft clause
    if output and output.cost not in (None, cost):
        return Check(puzzle, False, reason=f"the `o` line claims an objective of {output.cost}, but it is {cost}")
    reason = "it obeys the rules, and its moves take it apart" if claim.disassembly else None
    return Check(puzzle, True, claim.cost, reason, decoded)


def _solver_output(text: str) -> SolverOutput | None:
    """The text as a SAT solver's output; None if it is something else, such as a picture."""
    output = read_solver_output(text)
    # A picture may have a row that starts with "c ", but only a comment goes on with a word.
    if output is None and re.search(r"^c [^\n]*[a-z]{4}", text, re.MULTILINE):
        raise InputError("this looks like a SAT solver's output, but has no `s` line with an answer")
    return output


def _decoded(puzzle: Puzzle, output: SolverOutput) -> Solution:
    """What a solver's values for the exported formula mean. The puzzle's variables come first under any encoding."""
    if output.true is None:
        raise InputError(f"the solver says {output.status}, so there is no solution to replay; see solve --proof")
    encoding = encode(puzzle)
    from ..transforms.cnf import Cnf

    solution: Solution = encoding.decode(Cnf(encoding.model).values(output.true))
    return solution


def claim_of(puzzle: Puzzle, answer: Any) -> HasSolution | HasNone:
    """What an answer proves once it is replayed: that there is a solution, or that there is none.

    Raises `Violation` if it breaks a rule, and `InputError` if it cannot be read as an answer.
    """
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"a {type(puzzle).__name__} is not a puzzle; read a file with xomino.load")
    if isinstance(answer, Result | Solution):
        answer = answer.to_dict()
    if isinstance(answer, Mapping) and isinstance(answer.get("expect"), Mapping):  # a problem with its own solution
        answer = {"kind": answer.get("kind", puzzle.kind), "solution": None, **answer["expect"]}
    claimed = moves = None
    if isinstance(answer, Mapping) and {"status", "solution", "certificate"} & answer.keys():
        if answer.get("kind", puzzle.kind) != puzzle.kind:
            raise InputError(f"the answer is to a {quoted(answer['kind'])} puzzle, not a {puzzle.kind}")
        if answer.get("solution") is None:
            return _certified(puzzle, answer.get("certificate"))
        claimed = answer.get("objective")
        moves = answer.get("moves")
        answer = answer["solution"]
    try:
        solution = puzzle.read_solution(answer)
    except (LookupError, TypeError, ValueError) as error:  # of a plug-in that trusts the answer's form
        raise InputError(f"this is no answer to a {puzzle.kind} puzzle ({type(error).__name__}: {error})") from None
    cost = puzzle.replay(solution)
    if claimed is not None and str(claimed) != str(cost):
        raise Violation(f"the answer claims an objective of {quoted(claimed)}, but it is {cost}")
    if moves is None:
        return HasSolution(None, solution, cost)
    return HasSolution(None, solution, cost, kind_named(puzzle.kind).disassembler_for(puzzle).replay(solution, moves))


def _certified(puzzle: Puzzle, given: Any) -> HasNone:
    """Checks a certificate that the puzzle has no solution."""
    if not isinstance(given, Mapping):
        raise InputError("the answer has neither a solution nor a certificate to replay")
    certificate = puzzle.read_certificate(given)
    return HasNone(None, puzzle.check_certificate(certificate), certificate)
