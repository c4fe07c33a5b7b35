"""Solves with `--trace`, and writes the trace."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path

from ..core.errors import InputError
from ..core.puzzle import Puzzle
from ..core.question import Question
from ..core.result import Result
from ..core.settings import Settings
from ..engine import Inquiry, run
from ..puzzles.tiling.puzzle import Tiling
from ..tasks.trace import showing
from ..tasks.trace.recorder import Recorder
from .session import say


def traced(
    puzzle: Puzzle, question: Question, settings: Settings, watch: Callable[[Inquiry], None], path: Path
) -> Result:
    is_gif, recorder = path.suffix.lower() == ".gif", Recorder()
    if is_gif and not isinstance(puzzle, Tiling):
        raise InputError("only a tiling can be traced as a GIF; name a text file", "--trace", puzzle.source)

    def watch_and_record(inquiry: Inquiry) -> None:
        watch(inquiry)
        recorder.watch(inquiry)

    result = run(puzzle, question, settings, watch=watch_and_record)
    if is_gif:
        showing.save_gif(recorder.moves, recorder.skipped, result, path)
        if len(recorder.moves) > showing.MOST_FRAMES - 2:
            say("note", f"the GIF shows the first {showing.MOST_FRAMES - 2} steps, and then the end")
    elif str(path) == "-":
        sys.stdout.writelines(showing.as_text(recorder.moves, recorder.skipped, result))
    else:
        path.write_text("".join(showing.as_text(recorder.moves, recorder.skipped, result)), "utf-8")
    return result
