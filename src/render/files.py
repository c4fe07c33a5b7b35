"""Writes a scene to a file, in the format that its name says."""

from __future__ import annotations

from pathlib import Path

from ..core.errors import InputError
from ..core.lazy import load
from .scene import Scene
from .svg import svg_of


def check_picture_path(path: Path) -> None:
    if path.suffix.lower() not in (".svg", ".png"):
        raise InputError("a picture's name ends in .svg or .png", source=str(path))


def save(scene: Scene, path: Path) -> None:
    check_picture_path(path)
    if path.suffix.lower() == ".svg":
        path.write_text(svg_of(scene), "utf-8")
    else:
        load(".render.raster:image_of")(scene).save(path, "PNG")
