"""A traced search, move by move, as text or an animated GIF."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from ...core.result import Result
from ...pieces import Placement
from ...puzzles.tiling.drawing import board
from ...puzzles.tiling.puzzle import Tiling
from ...render.film import frame_of, save_film
from ...render.words import printable, verdict
from .recorder import Move

MOST_FRAMES = 400


def as_text(moves: Sequence[Move], skipped: int, result: Result) -> Iterator[str]:
    depth = 0
    for move in moves:
        depth -= move.kind == "take back"
        yield f"{'  ' * min(depth, 40)}{printable(move.words)}\n"
        depth += move.kind == "take"
    if skipped:
        yield f"and {skipped:,} more steps\n"
    yield f"{result.status}: {verdict(result)}" + (f": {printable(result.reason)}\n" if result.reason else "\n")


def save_gif(moves: Sequence[Move], skipped: int, result: Result, path: Path) -> None:
    tiling = result.puzzle
    assert isinstance(tiling, Tiling)

    laid: list[Placement | None] = [Placement(*given) for given in tiling.layout.placed]
    frames, times = [frame_of(board(tiling.layout, list(filter(None, laid))), "the empty board")], [600]
    steps = len(moves) + skipped
    for step, move in enumerate(moves, 1):
        if len(frames) == MOST_FRAMES - 1:
            break
        if move.kind in ("take", "take back"):
            laid = [*laid, move.subject] if move.kind == "take" else laid[:-1]
        picture = board(tiling.layout, list(filter(None, laid)), move.subject if move.kind == "stuck" else None)
        frames.append(frame_of(picture, f"{step}/{steps}: {move.words.partition(' on [')[0]}"))
        times.append({"stuck": 420, "take": 200}.get(move.kind, 100))
    ending = result.solution.placements if result.solution else [Placement(*given) for given in tiling.layout.placed]
    frames.append(frame_of(board(tiling.layout, ending), f"{verdict(result)} after {steps:,} steps"))
    save_film(frames, [*times, 4000], path)
