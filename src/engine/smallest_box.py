"""Finds the smallest rectangle or box for a tiling's pieces, by solving one box after another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from math import inf, prod
from time import perf_counter

from .._kernels import Stopped
from ..core.errors import InputError, Interrupted
from ..core.puzzle import Puzzle
from ..core.question import Solve
from ..core.result import Limit, Result
from ..core.settings import Settings
from ..puzzles.tiling.boxes import Boxes, Sides
from ..runtime.watchdog import off_the_clock, seconds_left

_FIRST_TRY_SECONDS = 1.0
_LEAP = 1.08  # after a box that is too hard for a first try, the next one tried is so many times as large


def boxes_for(puzzle: Puzzle, question: Solve, settings: Settings) -> Boxes:
    """The boxes to try. Raises `InputError` if the question cannot be asked so."""
    others = {"any": question.any, "hint": question.hint, "trace": question.trace, "checkpoint": settings.checkpoint}
    for name, value in others.items():
        if value:
            raise InputError("this does not go with the search for the smallest box", name)
    try:
        return Boxes(puzzle, question.disassemble)
    except InputError as error:
        raise error.within(puzzle.source) from None


class BoxSearch:
    """Goes through the boxes twice, from the smallest.

    The first pass leaves a hard box open and leaps ahead, so that a limit finds some box in hand. The second settles
    each box that was left open. `solve` answers one tiling within the given settings.
    """

    def __init__(self, boxes: Boxes, settings: Settings, solve: Callable[[Puzzle, Settings], Result]) -> None:
        self._boxes = boxes
        self._settings = settings
        self._solve = solve
        self._started = perf_counter()
        self._seconds = seconds_left(settings.time_limit)
        self._bound = boxes.least_volume  # every box of less volume is refuted
        self._best: Result | None = None
        self._limit: Limit = "time"

    def result(self, why: Callable[[Limit, Settings], str]) -> Result:
        """Does the search. `why` puts a limit into words."""
        try:
            self._settle(self._first_pass())
            return self._answer(None, None)
        except Stopped:
            limit = self._limit
        except MemoryError:
            limit = "memory"
        except KeyboardInterrupt:
            raise Interrupted(self._answer("interrupt", why("interrupt", self._settings))) from None
        with off_the_clock():
            return self._answer(limit, why(limit, self._settings))

    def _first_pass(self) -> list[Sides]:
        """Finds some box that holds the pieces. Returns the smaller ones that are still open."""
        still_open: list[Sides] = []
        next_volume = 0.0
        for sides in self._in_order():
            if not still_open:
                self._bound = prod(sides)
            # Where the pieces must fill the box there is no roomier one to leap to.
            if prod(sides) < next_volume and self._boxes.may_leave_gaps:
                still_open.append(sides)
                continue
            result = self._try(sides, _FIRST_TRY_SECONDS)
            if result.solution is not None:
                break
            if result.status != "infeasible":
                still_open.append(sides)
                next_volume = prod(sides) * _LEAP
        return still_open

    def _in_order(self) -> Iterator[Sides]:
        for volume in self._boxes.volumes():
            self._time_left()
            yield from self._boxes.of_volume(volume)

    def _settle(self, still_open: list[Sides]) -> None:
        for sides in still_open:
            self._bound = prod(sides)
            result = self._try(sides, inf)
            if result.solution is not None:
                return
            if result.status != "infeasible":
                self._limit = result.stopped or "time"
                raise Stopped

    def _time_left(self) -> float:
        left = self._seconds - (perf_counter() - self._started)
        if left <= 0:
            raise Stopped
        return left

    def _try(self, sides: Sides, seconds: float) -> Result:
        seconds = min(seconds, self._time_left())
        settings = replace(self._settings, time_limit=None if seconds == inf else seconds)
        result = self._solve(self._boxes.tiling(sides), settings)
        if result.solution is not None:
            self._best = replace(result, size=list(sides), objective=prod(sides))
        elif result.stopped == "interrupt":
            self._limit = "interrupt"
            raise Stopped
        return result

    def _answer(self, limit: Limit | None, reason: str | None) -> Result:
        seconds = perf_counter() - self._started
        best = self._best
        if best and limit:
            return replace(best, status="feasible", bound=self._bound, stopped=limit, reason=reason, seconds=seconds)
        if best:
            return replace(best, status="optimal", bound=best.objective, seconds=seconds)
        if limit:
            return Result(
                self._boxes.loose, "unknown", bound=self._bound, stopped=limit, reason=reason, seconds=seconds
            )
        return Result(self._boxes.loose, "infeasible", reason=self._boxes.why_none(), seconds=seconds)
