"""Writes a scene to a file, in the format that its name says."""

from __future__ import annotations

from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from ..core.errors import InputError
from ..runtime.output import write_file
from .scene import PlacedScene, Scene
from .svg import svg_of

Target = Path | BinaryIO
STILL_FORMATS = ("svg", "png", "pdf")


def format_of(path: Path, formats: tuple[str, ...] = STILL_FORMATS) -> str:
    """The format that a file's suffix names. Raises `InputError` unless it is one of `formats`."""
    format = path.suffix.lower()[1:]
    if format not in formats:
        *firsts, last = (f".{each}" for each in formats)
        raise InputError(f"a picture's name ends in {', '.join(firsts)} or {last}", source=str(path))
    return format


def save(scene: Scene, target: Target, format: str, is_partial: bool = False) -> None:
    """Writes a scene in one of `STILL_FORMATS`. A partial picture, of unfinished work, replaces no earlier file."""
    picture = BytesIO()
    if format == "png":
        from .raster import image_of

        image_of(scene).save(picture, "PNG")
    elif format == "pdf":
        from .pdf import Pdf

        pdf = Pdf(picture)
        pdf.add_page(scene.width, scene.height, [PlacedScene(0, 0, 1, scene)])
        pdf.close()
    else:
        picture.write(svg_of(scene).encode())
    deliver(picture, target, is_partial)


def deliver(picture: BytesIO, target: Target, is_partial: bool = False) -> None:
    """Writes a picture that was finished in memory, so that a failure to draw it cannot harm its file."""
    if isinstance(target, Path):
        write_file(target, picture.getvalue(), is_partial)
    else:
        target.write(picture.getvalue())
