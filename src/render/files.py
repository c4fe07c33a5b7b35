"""Writes a scene to a file, in the format that its name says."""

from __future__ import annotations

from pathlib import Path
from typing import BinaryIO

from ..core.errors import InputError
from ..core.lazy import load
from .scene import Scene
from .svg import svg_of

Target = Path | BinaryIO
STILL_FORMATS = ("svg", "png", "pdf")


def format_of(path: Path, formats: tuple[str, ...] = STILL_FORMATS) -> str:
    if (format := path.suffix.lower()[1:]) not in formats:
        *firsts, last = (f".{each}" for each in formats)
        raise InputError(f"a picture's name ends in {', '.join(firsts)} or {last}", source=str(path))
    return format


def save(scene: Scene, target: Target, format: str) -> None:
    if format == "png":
        load(".render.raster:image_of")(scene).save(target, "PNG")
    elif format == "pdf":
        pdf = load(".render.pdf:Pdf")(target)
        pdf.add_page(scene.width, scene.height, [(0, 0, 1, scene)])
        pdf.close()
    else:
        (target.write_bytes if isinstance(target, Path) else target.write)(svg_of(scene).encode())
