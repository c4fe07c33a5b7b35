"""Puzzles and results as text, SVG, PNG and GIF."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError

if TYPE_CHECKING:
    from ..engine.result import Result
    from ..puzzles import Puzzle
    from .scene import Scene


def to_text(result: Result, color: bool = False) -> str:
    from .text import describe

    return describe(result, color)


def to_svg(subject: Puzzle | Result) -> str:
    from .drawing import draw
    from .svg import svg_of

    return svg_of(draw(subject))


def check_picture_path(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError("a picture's name ends in .svg or .png", source=str(path))


def save(scene: Scene, path: Path) -> None:
    check_picture_path(path)
    if path.suffix.lower() == ".svg":
        from .svg import svg_of

        path.write_text(svg_of(scene), "utf-8")
    else:
        from .raster import image_of

        image_of(scene).save(path, "PNG")
