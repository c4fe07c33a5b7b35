"""Analyzes a flip game as a linear system: what holds for the game, whatever board it starts from."""

from __future__ import annotations

from math import inf
from time import perf_counter

from ..._kernels import Stop, Stopped
from ...core.errors import InputError, LimitReached
from ...core.puzzle import Puzzle
from ...puzzles.flip.puzzle import Flip
from . import hand_tables
from .basics import basics
from .figures import Figures
from .lightest import lightest_quiet
from .worst_case import add_worst_case

__all__ = ["Analysis", "analyze", "check_analyzable"]


class Analysis(Figures):
    """The figures of a flip game, which show themselves under `print` and in a notebook."""

    def __str__(self) -> str:
        from .showing import describe

        return describe(self, False)

    def _repr_svg_(self) -> str:
        from ...render.svg import svg_of
        from .showing import draw

        return svg_of(draw(self))


def check_analyzable(puzzle: Puzzle) -> Flip:
    """The puzzle as a flip game. Raises `InputError` unless it is a plain linear system modulo its states."""
    if not isinstance(puzzle, Flip) or not puzzle.game.states:
        source = getattr(puzzle, "source", None)
        cure = "; `solve` gives a code's distance" if getattr(puzzle, "kind", None) == "code" else ""
        raise InputError(f"only a flip game with finitely many states can be analyzed{cure}", source=source)
    if puzzle.game.variations:
        variation = puzzle.game.variations[0]
        raise InputError(f"a game with {variation} cannot be analyzed; leave that out", source=puzzle.source)
    return puzzle


def analyze(
    puzzle: Puzzle,
    worst_case: bool = False,
    inverse: bool = False,
    chase: bool = False,
    time_limit: float | None = None,
    stop: Stop | None = None,
    patterns: bool = True,
    lightest: bool = False,
) -> Analysis:
    """The basic figures of a game, and those that the flags ask for. Raises `LimitReached` if a limit ends it."""
    started = perf_counter()
    stop = Stop(time_limit or inf, stop)
    puzzle = check_analyzable(puzzle)
    source = puzzle.source
    try:
        stop.check()
        analysis = basics(puzzle, patterns, stop)
        if lightest and analysis.quiet_patterns:
            analysis.lightest_quiet, analysis.lightest_pattern = lightest_quiet(puzzle.game, stop)
        if worst_case:
            add_worst_case(analysis, time_limit is not None, stop)
        if inverse:
            analysis.inverse = hand_tables.inverse(puzzle, stop)
        if chase:
            analysis.chase, analysis.has_whole_chase = hand_tables.chase(puzzle, stop)
    except InputError as error:
        raise error.within(source) from None
    except (Stopped, MemoryError) as limit:
        ran_out = "memory" if isinstance(limit, MemoryError) else "time"
        prefix = f"{source}: " if source else ""
        raise LimitReached(f"{prefix}the limit on {ran_out} ended the analysis", ran_out) from None
    analysis.seconds = perf_counter() - started
    return Analysis(**vars(analysis))
