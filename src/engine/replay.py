"""The only ways to a claim of a solution or of a certificate: each is first checked by the puzzle's own rules."""

from __future__ import annotations

from typing import Any

from ..core.claims import HasNone, HasPartial, HasSolution
from ..core.errors import BackendError, Violation
from ..core.puzzle import Puzzle, Solution
from ..encoders.encoding import Encoding
from ..model import Array


def replayed(puzzle: Puzzle, backend: str | None, solution: Solution) -> HasSolution:
    try:
        return HasSolution(backend, solution, puzzle.replay(solution))
    except Violation as violation:
        raise BackendError(f"the answer failed its check: {violation}") from None


def decoded(puzzle: Puzzle, encoding: Encoding, backend: str | None, values: Array) -> HasSolution:
    """The solution that a backend's values stand for. The rules and the model must agree on its cost."""
    claim = replayed(puzzle, backend, encoding.decode(values))
    expected = encoding.model.objective(values)
    if claim.cost not in (None, expected):
        raise BackendError(f"the answer failed its check: it costs {claim.cost}, not {expected}")
    return claim


def decoded_partial(puzzle: Puzzle, encoding: Encoding, backend: str | None, values: Array) -> list[HasPartial]:
    """The unfinished answer that the values stand for, if the puzzle's kind has such answers."""
    partial = encoding.decode_partial(values)
    if partial is None:
        return []
    try:
        puzzle.replay_partial(partial)
    except Violation as violation:
        raise BackendError(f"the unfinished answer failed its check: {violation}") from None
    return [HasPartial(backend, partial)]


def certified(puzzle: Puzzle, backend: str | None, certificate: Any) -> HasNone:
    try:
        return HasNone(backend, puzzle.check_certificate(certificate), certificate)
    except Violation as violation:
        raise BackendError(f"the certificate failed its check: {violation}") from None
