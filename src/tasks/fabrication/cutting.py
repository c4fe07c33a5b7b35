"""An SVG to cut: a red outline for each piece and for the tray, and in blue what is only to be engraved."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection

from ...core.errors import InputError, quoted, warn
from ...geometry.grid import Point
from ...render.words import printable
from .kit import SPACING, Kit, Part, grown, layers_of, shelved


class _Cutout(NamedTuple):
    """One part on the sheet, and the words to engrave on it, each after its place."""

    name: str
    section: CrossSection
    words: list[tuple[Point, str]]


def write(kit: Kit) -> str:
    if kit.grid.is_round or not kit.grid.is_layered:
        raise InputError(f"{kit.grid.cell_name} cannot be cut from a sheet; export them to stl")
    cutouts = [*(_piece(kit, part) for part in kit.parts), *_tray(kit)]
    if not cutouts:
        raise InputError("there is nothing to cut")
    shifts = np.array(shelved([cutout.section.bounds() for cutout in cutouts])) + np.array([SPACING, -SPACING])
    ends = np.array([cutout.section.bounds() for cutout in cutouts])[:, [2, 1]] + shifts
    width, height = (f"{side:.3f}" for side in abs(ends).max(axis=0) + SPACING)
    placed = list(zip(cutouts, shifts.tolist(), strict=True))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}mm" height="{height}mm"',
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" text-anchor="middle">',
        '<g id="cut" fill="none" stroke="#ff0000" stroke-width="0.1">',
        *(_outline(cutout, shift) for cutout, shift in placed),
        f'</g>\n<g id="engrave" fill="#0000ff" font-size="{kit.cell / 4:.3g}">',
        *(_text(at, shift, word, kit.cell) for cutout, shift in placed for at, word in cutout.words),
        "</g>\n</svg>\n",
    ]
    return "\n".join(lines)


def _piece(kit: Kit, part: Part) -> _Cutout:
    """A piece, smaller by half the gap. Each colored cell bears its color's letter; a plain piece bears its name."""
    if len(layers_of(part.colors)) > 1:
        raise InputError(f"piece {quoted(part.name)} is not flat, so it cannot be cut from a sheet; export it to stl")
    words = {cell: color for cell, color in part.colors.items() if color} or {min(part.colors): part.name[:4]}
    section = grown(kit.section(part.colors), -kit.gap / 2)
    return _Cutout(f"piece {part.name}", section, [(kit.center(cell), word) for cell, word in words.items()])


def _tray(kit: Kit) -> Iterator[_Cutout]:
    """The tray's frame, if there is one. What falls out of its opening bears the cells' labels, and is its floor."""
    layout, cells = kit.layout, kit.tray_cells()
    if len(layers_of(cells)) > 1:
        warn("there is no tray, since the board is not flat")
    elif cells:
        opening = grown(kit.section(cells), kit.gap / 2)
        words = {cell: layout.labels.get(cell) or layout.color_names[layout.colors[cell]] for cell in cells}
        yield _Cutout(
            "tray", kit.frame(opening) - opening, [(kit.center(at), word) for at, word in words.items() if word]
        )


def _outline(cutout: _Cutout, shift: list[float]) -> str:
    """One path, in which a hole is a closed loop of its own."""
    loops = ((np.array(loop) + shift) * [1, -1] for loop in cutout.section.to_polygons())
    path = "".join("M" + "L".join(f"{x:.3f} {y:.3f}" for x, y in loop) + "Z" for loop in loops)
    return f'<path d="{path}"><title>{escape(printable(cutout.name))}</title></path>'


def _text(at: Point, shift: list[float], word: str, cell: float) -> str:
    place = f'x="{at[0] + shift[0]:.3f}" y="{-at[1] - shift[1]:.3f}" dy=".35em"'
    size = f' font-size="{1.3 * cell / len(word):.3g}"' if len(word) > 5 else ""  # to stay in its cell
    return f"<text {place}{size}>{escape(printable(word))}</text>"
