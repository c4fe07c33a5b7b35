"""Solves with `--trace`, and writes the trace."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from .._kernels import Stopped
from ..core.errors import InputError, XominoError
from ..core.puzzle import Puzzle
from ..core.question import Question
from ..core.result import Result
from ..core.settings import Settings
from ..engine import SolveState, run
from ..puzzles.tiling.puzzle import Tiling
from ..runtime.watchdog import restart_clock
from ..tasks.trace import showing
from ..tasks.trace.recorder import Recorder
from .session import Session, say, write_out


def traced(
    puzzle: Puzzle,
    question: Question,
    settings: Settings,
    watch: Callable[[SolveState], None],
    path: Path,
    session: Session,
) -> Result:
    """Solves while recording each step, and writes the steps to `path`. The result is returned even if that fails."""
    if path.suffix.lower() == ".gif" and not isinstance(puzzle, Tiling):
        raise InputError("only a tiling can be traced as a GIF; name a text file", "--trace", puzzle.source)

    recorder = Recorder()
    result = run(puzzle, question, settings, watch=watch, listener=recorder.record)
    restart_clock()
    try:
        _write(recorder, result, path)
    except (Stopped, MemoryError) as cause:  # the answer is still shown
        session.report(session.watchdog.reached(cause, str(path)))
    except XominoError as error:
        session.report(error)
    restart_clock()
    return result


def _write(recorder: Recorder, result: Result, path: Path) -> None:
    if path.suffix.lower() == ".gif":
        showing.save_gif(recorder.moves, recorder.skipped, result, path)
        if len(recorder.moves) > showing.MOST_FRAMES - 2:
            say("note", f"the GIF shows the first {showing.MOST_FRAMES - 2} steps, and then the end")
    else:
        lines = showing.as_text(recorder.moves, recorder.skipped, result)
        write_out(lines, None if str(path) == "-" else path)
