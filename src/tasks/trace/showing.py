"""A traced search, move by move, as text or an animated GIF."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ...core.result import Result
from ...pieces import Placement
from ...puzzles.tiling.drawing import board
from ...puzzles.tiling.puzzle import Tiling
from ...render.raster import image_of
from ...render.scene import Scene, caption, flowed, padded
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

    def frame(picture: Scene, words: str) -> Image.Image:
        note = caption(words, max(picture.width, 280), 12)
        note = Scene(max(picture.width, 280), 36, note.shapes[:2])
        return image_of(padded(flowed([picture, note], 0, 8), 12), 1.25)

    laid: list[Placement | None] = [Placement(*given) for given in tiling.layout.placed]
    frames, times = [frame(board(tiling.layout, list(filter(None, laid))), "the empty board")], [600]
    steps = len(moves) + skipped
    for step, move in enumerate(moves, 1):
        if len(frames) == MOST_FRAMES - 1:
            break
        if move.kind in ("take", "take back"):
            laid = [*laid, move.subject] if move.kind == "take" else laid[:-1]
        picture = board(tiling.layout, list(filter(None, laid)), move.subject if move.kind == "stuck" else None)
        frames.append(frame(picture, f"{step}/{steps}: {move.words.partition(' on [')[0]}"))
        times.append({"stuck": 420, "take": 200}.get(move.kind, 100))
    ending = result.solution.placements if result.solution else [Placement(*given) for given in tiling.layout.placed]
    frames.append(frame(board(tiling.layout, ending), f"{verdict(result)} after {steps:,} steps"))
    samples = frames[:: max(1, len(frames) // 12)] + frames[-1:]
    strip = Image.fromarray(np.concatenate([np.asarray(each) for each in samples]))
    palette = strip.quantize(127, Image.Quantize.MAXCOVERAGE)  # one for all frames, so that only changes are stored
    frames = [each.quantize(palette=palette, dither=Image.Dither.NONE) for each in frames]
    frames[0].save(path, "GIF", save_all=True, append_images=frames[1:], duration=[*times, 4000], loop=0, optimize=True)
