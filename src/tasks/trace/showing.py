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
_MOST_INDENTS = 40
_MILLISECONDS = {"start": 600, "take": 200, "stuck": 420, "other": 100, "end": 4000}  # for which a frame is shown


def as_text(moves: Sequence[Move], skipped: int, result: Result) -> Iterator[str]:
    """A line for each move, indented by the depth of the search, and then the answer."""
    depth = 0
    for move in moves:
        if move.kind == "take back":
            depth -= 1
        yield f"{'  ' * min(depth, _MOST_INDENTS)}{printable(move.words)}\n"
        if move.kind == "take":
            depth += 1
    if skipped:
        yield f"and {skipped:,} more steps\n"
    reason = f": {printable(result.reason)}" if result.reason else ""
    yield f"{result.status}: {verdict(result)}{reason}\n"


def save_gif(moves: Sequence[Move], skipped: int, result: Result, path: Path) -> None:
    """Films a tiling's search: the board at the start, after each of the first moves, and at the end."""
    tiling = result.puzzle
    assert isinstance(tiling, Tiling)
    given = [Placement(*placed) for placed in tiling.layout.placed]
    frames = [frame_of(board(tiling.layout, given), "the empty board")]
    times = [_MILLISECONDS["start"]]
    taken: list[Placement | None] = list(given)  # None for an option that lays no piece
    steps = len(moves) + skipped
    for step, move in enumerate(moves[: MOST_FRAMES - 2], 1):
        if move.kind == "take":
            taken.append(move.subject)
        elif move.kind == "take back":
            del taken[-1:]
        stuck_on = move.subject if move.kind == "stuck" else None
        picture = board(tiling.layout, list(filter(None, taken)), stuck_on)
        words = move.words.partition(" on [")[0]  # the picture shows the cells
        frames.append(frame_of(picture, f"{step}/{steps}: {words}"))
        times.append(_MILLISECONDS.get(move.kind, _MILLISECONDS["other"]))
    ending = result.solution.placements if result.solution else given
    frames.append(frame_of(board(tiling.layout, ending), f"{verdict(result)} after {steps:,} steps"))
    save_film(frames, [*times, _MILLISECONDS["end"]], path)
