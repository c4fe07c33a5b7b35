"""An SVG to cut: a red outline for each piece and for the tray's two layers, and in blue what is to be engraved."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from html import escape
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
from manifold3d import CrossSection

from ...core.errors import InputError, quoted, warn
from ...geometry.grid import Point
from ...render.words import printable
from .kit import SPACING, Kit, Part, grown, layers_of, shelved
from .measures import Measures, millimeters, sheet_size
from .nesting import Place, nested

_SVG = "http://www.w3.org/2000/svg"
_BETWEEN_SHEETS = 10.0  # in millimeters


class Cutting(NamedTuple):
    text: str
    summary: str = ""  # how many sheets it takes, if their size was given
    is_stopped: bool = False  # the time ran out in the search for fewer


class _Cutout(NamedTuple):
    """One part as it should come out, and what to engrave on it."""

    name: str
    section: CrossSection
    words: list[tuple[Point, str]]  # each after its place
    guide: CrossSection | None = None  # shows where to glue another part


def write(kit: Kit, measures: Measures, time_limit: float | None) -> Cutting:
    if kit.grid.is_round or not kit.grid.is_layered:
        raise InputError(f"{kit.grid.cell_name} cannot be cut from a sheet; export them to stl")
    kerf = millimeters(0 if measures.kerf is None else measures.kerf, 0, min(kit.cell / 4, SPACING / 2), "kerf")
    # Pieces come before the tray, since some may lie in its opening, which drops out when it is cut.
    pieces = {part.name: part for part in kit.parts}
    parts = [*(_piece(kit, part) for part in pieces.values()), *_tray(kit)]
    if not parts:
        raise InputError("there is nothing to cut")
    # The beam burns half the kerf on each side of its path, so the path runs that far outside the part.
    copies = Counter(f"piece {part.name}" for part in kit.parts)
    paths = [part._replace(section=grown(part.section, kerf / 2)) for part in parts]
    cutouts = [path for path in paths for _ in range(copies.get(path.name, 1))]
    if measures.sheet is None:
        return Cutting(_svg(kit, cutouts, *_in_rows(cutouts), ""))
    width, height = sheet_size(measures.sheet)
    nesting = nested([(cutout.name, cutout.section) for cutout in cutouts], (width, height), kit.cell, time_limit)
    summary = f"{nesting.sheets} sheet{'s' * (nesting.sheets > 1)} of {width:g}x{height:g} mm: {nesting.verdict}"
    return Cutting(_svg(kit, cutouts, nesting.places, (width, height), summary), summary, nesting.is_stopped)


def separate_sheets(text: str) -> list[str]:
    """An SVG for each sheet of one that `write` made. Each is as large as its sheet, and has no gray outline."""
    whole = ElementTree.fromstring(text)
    sheets = []
    for group in whole.findall(f"{{{_SVG}}}g"):
        outline = group.find(f"{{{_SVG}}}rect")
        if outline is None:  # a lone sheet has none
            return [text]
        group.remove(outline)
        del group.attrib["transform"]
        width, height = outline.attrib["width"], outline.attrib["height"]
        size = {"width": f"{width}mm", "height": f"{height}mm", "viewBox": f"0 0 {width} {height}"}
        sheet = ElementTree.Element("svg", whole.attrib | size | {"xmlns": _SVG})
        sheet.append(group)
        for element in group.iter():  # cutters' programs expect names with no prefix
            element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        sheets.append(ElementTree.tostring(sheet, "unicode") + "\n")
    return sheets


def _piece(kit: Kit, part: Part) -> _Cutout:
    """A piece, smaller by half the gap. Each colored cell bears its color's letter; a plain piece bears its name."""
    if len(layers_of(part.colors)) > 1:
        raise InputError(f"piece {quoted(part.name)} is not flat, so it cannot be cut from a sheet; export it to stl")
    words = {cell: color for cell, color in part.colors.items() if color} or {min(part.colors): part.name[:4]}
    section = grown(kit.section(part.colors), -kit.gap / 2)
    return _Cutout(f"piece {part.name}", section, [(kit.center(cell), word) for cell, word in words.items()])


def _tray(kit: Kit) -> Iterator[_Cutout]:
    """The tray's frame, and the base plate to glue it on, which bears the cells' labels."""
    cells = kit.tray_cells()
    if len(layers_of(cells)) > 1:
        warn("there is no tray, since the board is not flat")
    elif cells:
        opening = grown(kit.section(cells), kit.gap / 2)
        yield _Cutout("tray", kit.frame(opening) - opening, [])
        yield _Cutout("base plate", kit.frame(opening), kit.tray_words(cells), opening)


def _in_rows(cutouts: list[_Cutout]) -> tuple[list[Place], Point]:
    """Places for the parts side by side, and the size of a sheet that holds them."""
    bounds = np.array([cutout.section.bounds() for cutout in cutouts])
    shifts = np.array(shelved(bounds.tolist())) + np.array([SPACING, -SPACING])
    width, height = (abs(bounds[:, [2, 1]] + shifts).max(axis=0) + SPACING).tolist()
    return [Place(0, 0, (x, y + height)) for x, y in shifts.tolist()], (width, height)


def _svg(kit: Kit, cutouts: list[_Cutout], places: list[Place], sheet: Point, summary: str) -> str:
    """The sheets one below another, each a group in its own coordinates."""
    width, height = sheet
    sheets = 1 + max(place.sheet for place in places)
    whole = sheets * (height + _BETWEEN_SHEETS) - _BETWEEN_SHEETS
    lines = [
        f'<svg xmlns="{_SVG}" width="{width:.3f}mm" height="{whole:.3f}mm"',
        f'viewBox="0 0 {width:.3f} {whole:.3f}" font-family="sans-serif" text-anchor="middle">',
    ]
    if summary:
        lines.append(f"<desc>{summary}</desc>")
    for number in range(sheets):
        placed = [(cutout, place) for cutout, place in zip(cutouts, places, strict=True) if place.sheet == number]
        suffix = f"-{number + 1}" if number else ""
        lines.append(f'<g id="sheet-{number + 1}" transform="translate(0 {number * (height + _BETWEEN_SHEETS):g})">')
        if sheets > 1:
            lines.append(f'<rect width="{width:g}" height="{height:g}" fill="none" stroke="#999" stroke-width="0.2"/>')
        lines.append(f'<g id="engrave{suffix}" fill="#0000ff">')
        for cutout, place in placed:
            lines += _engraving(kit, cutout, place, height)
        lines.append(f'</g>\n<g id="cut{suffix}" fill="none" stroke="#ff0000" stroke-width="0.1">')
        lines += (_outline(cutout, place, height) for cutout, place in placed)
        lines.append("</g>\n</g>")
    return "\n".join([*lines, "</svg>\n"])


def _on_sheet(points: np.ndarray, place: Place, height: float) -> list[list[float]]:
    """Points of a part in the SVG's coordinates, where y runs down."""
    turned = (points @ [1, 1j]) * 1j ** (place.degrees // 90) + complex(*place.shift)
    moved: list[list[float]] = np.column_stack([turned.real, height - turned.imag]).tolist()
    return moved


def _loops(section: CrossSection, place: Place, height: float) -> list[list[str]]:
    return [[f"{x:.3f} {y:.3f}" for x, y in _on_sheet(np.array(loop), place, height)] for loop in section.to_polygons()]


def _outline(cutout: _Cutout, place: Place, height: float) -> str:
    """One path, in which a hole is a closed loop of its own."""
    path = "".join("M" + "L".join(loop) + "Z" for loop in _loops(cutout.section, place, height))
    return f'<path d="{path}"><title>{escape(printable(cutout.name))}</title></path>'


def _engraving(kit: Kit, cutout: _Cutout, place: Place, height: float) -> Iterator[str]:
    if cutout.guide is not None:
        for loop in _loops(cutout.guide, place, height):
            yield f'<polygon points="{" ".join(loop)}" fill="none" stroke="#0000ff" stroke-width="0.1"/>'
    for at, word in cutout.words:
        ((x, y),) = _on_sheet(np.array([at]), place, height)
        turn = f' transform="rotate({-place.degrees} {x:.3f} {y:.3f})"' if place.degrees else ""
        size = kit.letter_size(word)
        where = f'x="{x:.3f}" y="{y + 0.35 * size:.3f}"'
        yield f'<text {where} font-size="{size:.3g}"{turn}>{escape(printable(word))}</text>'
