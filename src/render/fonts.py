"""The fonts of PNG and PDF: DejaVu Sans, and for the characters that it lacks, fonts of the system."""

from __future__ import annotations

import warnings
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from ..core.errors import warn

FAMILY = "DejaVu Sans"  # comes with Matplotlib, so pictures are the same on any machine
FONT_SCALE = 0.95  # DejaVu Sans is wider than the fonts that browsers use for the SVG
_MOST_NAMED = 8  # missing characters in a warning


class _Face(NamedTuple):
    """A font file, with the code points that it has."""

    path: str
    family: str
    codes: frozenset[int]
    is_true_type: bool
    is_regular: bool


def font_for(text: str, size: float, is_bold: bool = False) -> FontProperties:
    """A font of this size, whose families between them have all of the text that any has."""
    families = dict.fromkeys([FAMILY, *(face.family for face in _faces_for(text))])
    return _font(tuple(families), size, is_bold and len(families) == 1)  # a font of the system may have no bold


def is_true_type(text: str) -> bool:
    """Whether all the fonts of the text are TrueType, the one sort that Matplotlib embeds soundly in a PDF."""
    return all(face.is_true_type for face in _faces_for(text))


@lru_cache(4096)
def outline_of(text: str, is_bold: bool = False) -> Path:
    """The outline of a text in a font of size 1.

    A board repeats a few labels many times, and filling a kept outline is far quicker than setting the text again.
    """
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # `warn_of_missing` speaks once for the whole picture
        vertices, codes = text_to_path.get_text_path(font_for(text, 1, is_bold), text, ismath=False)
    return Path(np.reshape(vertices, (-1, 2)) / text_to_path.FONT_SCALE, codes)


@lru_cache(4096)
def width_of(text: str, is_bold: bool = False) -> float:
    """The width of a text in a font of size 1."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        width, _, _ = text_to_path.get_text_width_height_descent(text, font_for(text, 1, is_bold), ismath=False)
    return width


def warn_of_missing(characters: Iterable[str]) -> None:
    """Names those of the characters that no font has."""
    missing = sorted(each for each in set(characters) if not each.isascii() and _face_with(each) is None)
    if missing:
        named = ", ".join(f"{each} (U+{ord(each):04X})" for each in missing[:_MOST_NAMED])
        more = f" and {len(missing) - _MOST_NAMED} more" if len(missing) > _MOST_NAMED else ""
        advice = "install one that has, such as Noto Sans CJK or WenQuanYi Micro Hei for Chinese and Japanese"
        warn(f"the picture has boxes for {named}{more}, which no font of this system has; {advice}")


@lru_cache(256)
def _font(families: tuple[str, ...], size: float, is_bold: bool) -> FontProperties:
    return FontProperties(family=list(families), size=size, weight="bold" if is_bold else "normal")


def _faces_for(text: str) -> list[_Face]:
    return [face for each in text if not each.isascii() and (face := _face_with(each))]


@cache
def _face_with(character: str) -> _Face | None:
    if ord(character) in _own_face().codes:
        return _own_face()
    face = next((face for face in _system_faces() if ord(character) in face.codes), None)
    if face:
        _register(face.path)
    return face


@cache
def _register(path: str) -> None:
    """Matplotlib keeps its list of fonts on disk, and so does not know one that was installed since."""
    font_manager.fontManager.addfont(path)


@cache
def _own_face() -> _Face:
    return _read(font_manager.findfont(FontProperties(family=[FAMILY])))


@cache
def _system_faces() -> list[_Face]:
    """The system's fonts. The fullest of regular weight come first, so that one font serves for a whole name."""
    faces = []
    for path in font_manager.findSystemFonts():
        try:
            face = _read(path)
        except (OSError, RuntimeError):  # a damaged font, or one of bitmaps
            continue
        if "lastresort" not in face.family.lower().replace(" ", ""):  # it has a box for every character
            faces.append(face)
    return sorted(faces, key=lambda face: (not face.is_regular, -len(face.codes), face.path))


def _read(path: str) -> _Face:
    font = FT2Font(path)
    profile = font.get_sfnt_table("maxp")  # its version is 1.0 in TrueType, and 0.5 with PostScript outlines
    codes = frozenset(font.get_charmap() if font.scalable else ())
    is_true_type = profile is not None and profile["version"][0] == 1
    return _Face(path, font.family_name, codes, is_true_type, font.style_name in ("Regular", "Book", "Normal"))
