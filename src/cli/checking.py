"""Runs `check`."""

from __future__ import annotations

import re
import sys
from itertools import repeat
from typing import Any

from ..core.errors import InputError
from ..core.puzzle import Puzzle
from ..core.result import Result
from ..formats.contents import read_bytes
from ..formats.decoding import decoded
from ..formats.documents import json_values
from ..kinds.text import board
from ..render.text import styled
from ..render.words import printable
from ..tasks.check import check
from .session import FAILED, Session


def _answers(path: str) -> list[Any]:
    """The answers in a file: each JSON value, or else the whole text, as a picture or a solver's output."""
    try:
        if path == "-":
            text = decoded(read_bytes(sys.stdin.buffer))
        else:
            with open(path, "rb") as file:
                text = decoded(read_bytes(file))
        if not text.strip():
            raise InputError("the answer is empty")
        if re.search(r"^(optimal|feasible|infeasible): ", text, re.MULTILINE):
            raise InputError("this is the text that solve prints; give it --json")
        is_json = re.match(r'(\s*\[)?\s*\{\s*"', text)  # an object, or a list of objects
        if not is_json:
            return [text]
        values = list(json_values(text))
        # A list of objects holds several results, unless it is one tiling's placements, which have `cells`.
        are_results = isinstance(values[0], list) and all(
            isinstance(each, dict) and "cells" not in each for each in values[0]
        )
        return values[0] if are_results and len(values) == 1 else values
    except OSError as error:
        raise InputError((error.strerror or "").lower(), source=path) from None
    except InputError as error:
        raise error.within(path) from None


def run(session: Session, puzzles: list[Puzzle], path: str) -> int:
    """Checks the answers in a file: one for each puzzle, or any number for a single puzzle. Returns the exit status."""
    if session.faults:
        return session.status
    answers = _answers(path)
    if len(puzzles) > 1 and len(answers) != len(puzzles):
        raise InputError(f"there are {len(answers)} answers for {len(puzzles)} problems", source=path)
    for puzzle, answer in zip(puzzles if len(puzzles) > 1 else repeat(puzzles[0]), answers, strict=False):
        try:
            outcome = check(puzzle, answer)
        except InputError as error:
            session.report_unanswered(error.within(path))
            continue
        if not outcome:
            session.record_status(FAILED)
        if session.as_json:
            session.print_json(outcome.to_dict())
            continue
        if outcome.reason:
            words = outcome.reason
        elif outcome.objective is None:
            words = "it obeys the rules"
        else:
            words = f"it obeys the rules, with an objective of {outcome.objective}"
        verdict = styled("valid", "good", session.color) if outcome else styled("invalid", "bad", session.color)
        if outcome.solution:
            print("\n".join(board(Result(puzzle, "feasible", solution=outcome.solution), session.color)))
        print(f"{printable(puzzle.source or '')}: {verdict}: {printable(words)}")
    return session.status
