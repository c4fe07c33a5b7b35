"""Solves with `--trace`, and writes the trace."""

from __future__ import annotations

import sys
from pathlib import Path

from ..engine.job import Job
from ..engine.result import Result
from ..errors import InputError
from ..render import trace
from ..tasks.tracing import Recorder
from .session import say


def traced(job: Job, any: bool, path: Path) -> Result:
    is_gif = path.suffix.lower() == ".gif"
    if is_gif and job.puzzle.kind != "tiling":
        raise InputError("only a tiling can be traced as a GIF; name a text file", "--trace", job.puzzle.source)
    recorder = Recorder(job)
    result = job.solve(any, trace=True)
    if is_gif:
        trace.save_gif(recorder.moves, recorder.skipped, result, path)
        if len(recorder.moves) > trace.MOST_FRAMES - 2:
            say("note", f"the GIF shows the first {trace.MOST_FRAMES - 2} steps, and then the end")
    elif str(path) == "-":
        sys.stdout.writelines(trace.as_text(recorder.moves, recorder.skipped, result))
    else:
        path.write_text("".join(trace.as_text(recorder.moves, recorder.skipped, result)), "utf-8")
    return result
