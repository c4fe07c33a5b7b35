"""Lays outlines on as few sheets as will do.

A sheet is divided into a raster of small squares. An outline, with a margin round it, covers some of those in each of
its quarter turns, and so nesting is a packing of polyominoes. First fit gives a start; the engine then looks for a
packing on one sheet fewer, until there is none or the time is up.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from math import ceil
from random import Random
from typing import NamedTuple

import numpy as np
from manifold3d import CrossSection, JoinType

from ..._kernels import Stop
from ...core.errors import InputError
from ...core.question import Solve
from ...core.settings import Settings
from ...engine import run
from ...geometry.grid import Point
from ...puzzles.tiling.puzzle import Tiling
from ...runtime.watchdog import seconds_left
from .kit import grown
from .measures import NESTING_SECONDS

_SEARCHED_SHARE = 0.85  # of a time limit; the rest is for writing the sheets
_MARGIN = 1.0  # round each outline and inside the sheet's edge, so that a cut keeps twice this from both
_FINEST = 4  # squares of the raster across a cell
_MOST_SQUARES = 250_000  # on a sheet; a larger one gets a coarser raster
_MOST_SEARCHED = 20_000_000  # squares in all placements together
_FITTED = 2000  # outlines that first fit lays, in all the orders that it tries
_SLACK = 1e-3  # in millimeters, for rounding


class Place(NamedTuple):
    sheet: int
    degrees: int  # anticlockwise about the origin
    shift: Point  # after the turn, from the sheet's lower left corner


class Nesting(NamedTuple):
    places: list[Place]  # for each outline
    sheets: int
    verdict: str  # what is known of fewer sheets
    is_stopped: bool  # the time ran out


class _Footprint(NamedTuple):
    """The squares that an outline covers in one turn, by row from the top and by column."""

    degrees: int
    corner: Point  # the upper left one, in the turned outline's own coordinates
    squares: np.ndarray


class _Laid(NamedTuple):
    sheet: int
    footprint: _Footprint
    row: int
    column: int


class _Raster(NamedTuple):
    width: float  # of the sheet
    height: float
    pitch: float

    @property
    def shape(self) -> tuple[int, int]:
        rows, columns = (int((side - 2 * _MARGIN + _SLACK) / self.pitch) for side in (self.height, self.width))
        return max(1, rows), max(1, columns)

    def footprints(self, name: str, outline: CrossSection) -> list[_Footprint]:
        """One for each different turn in which the outline fits on a sheet."""
        found: list[_Footprint] = []
        for degrees in (0, 90, 180, 270):
            padded = grown(outline, _MARGIN).rotate(degrees)
            left, bottom, right, top = padded.bounds()
            if max(right - left - self.width, top - bottom - self.height) > _SLACK - 2 * _MARGIN:
                continue
            squares = self._covered(padded)
            # The last row and column of the raster reach to the sheet's margin, so they take in what overhangs them.
            for axis, most in enumerate(self.shape):
                squares = np.logical_or.reduceat(squares, np.arange(min(most, squares.shape[axis])), axis)
            if not any(np.array_equal(squares, other.squares) for other in found):
                found.append(_Footprint(degrees, (left, top), squares))
        if not found:
            left, bottom, right, top = grown(outline, 2 * _MARGIN).bounds()
            needed = f"{ceil(right - left - _SLACK)}x{ceil(top - bottom - _SLACK)}"
            raise InputError(f"{name} needs a sheet of {needed} mm; give a larger sheet or a smaller `cell`", "sheet")
        return found

    def _covered(self, region: CrossSection) -> np.ndarray:
        """Which squares the region meets. Each connected part of a row's strip meets a run of them."""
        left, bottom, right, top = region.bounds()
        squares = np.zeros([ceil((side - _SLACK) / self.pitch) for side in (top - bottom, right - left)], bool)
        strip = CrossSection.square((right - left, self.pitch - 2 * _SLACK))
        for row in range(len(squares)):
            for part in (region ^ strip.translate((left, top - (row + 1) * self.pitch + _SLACK))).decompose():
                start, _, end, _ = part.bounds()
                first = int((start - left + _SLACK) / self.pitch)
                squares[row, first : ceil((end - left - _SLACK) / self.pitch)] = True
        return squares

    def place(self, laid: _Laid) -> Place:
        left, top = laid.footprint.corner
        shift = _MARGIN + laid.column * self.pitch - left, self.height - _MARGIN - laid.row * self.pitch - top
        return Place(laid.sheet, laid.footprint.degrees, shift)


_Footprints = dict[str, list[_Footprint]]  # by the name of an outline
_Packing = list[tuple[str, _Laid]]


def nested(
    outlines: Sequence[tuple[str, CrossSection]], sheet: tuple[float, float], cell: float, time_limit: float | None
) -> Nesting:
    """Places named outlines on sheets of this width and height. Outlines with the same name must be alike."""
    stop = Stop(_SEARCHED_SHARE * seconds_left(time_limit) if time_limit else NESTING_SECONDS)
    names = [name for name, _ in outlines]
    pitch = cell / max(1, min(_FINEST, int(cell / (2.5 * _MARGIN))))
    raster = _Raster(*sheet, max(pitch, (sheet[0] * sheet[1] / _MOST_SQUARES) ** 0.5))
    footprints = {name: raster.footprints(name, outline) for name, outline in dict(outlines).items()}
    areas = {name: outline.offset(_MARGIN, JoinType.Round).area() for name, outline in dict(outlines).items()}
    area = sum(areas[name] for name in names)
    least = ceil(area / ((sheet[0] - 2 * _MARGIN) * (sheet[1] - 2 * _MARGIN)) - 1e-6)

    best = _best_fit(names, footprints, raster, least, stop)
    status = "feasible"
    while _sheets_in(best) > least and status == "feasible":
        status, packing = _searched(names, footprints, raster, _sheets_in(best) - 1, stop)
        best = packing or best

    sheets = _sheets_in(best)
    if sheets == least:
        verdict = "proved least" if sheets == 1 else "proved least, by area"
    elif status == "infeasible":
        verdict = f"proved least for quarter turns on a raster of {raster.pitch:.3g} mm"
    else:
        cause = "the time ran out" if stop.is_set() else "the packing is too large to search"
        verdict = f"not proved least, as {cause}; by area it takes at least {least}"
    places: dict[str, list[Place]] = {name: [] for name in footprints}
    for name, laid in best:
        places[name].append(raster.place(laid))
    return Nesting([places[name].pop() for name in names], sheets, verdict, status == "unknown" and stop.is_set())


def _sheets_in(packing: _Packing) -> int:
    return 1 + max(laid.sheet for _, laid in packing)


def _best_fit(names: list[str], footprints: _Footprints, raster: _Raster, least: int, stop: Stop) -> _Packing:
    """The best of first fit with the largest outlines first, and in some orders near to that."""
    sizes = {name: turns[0].squares.size for name, turns in footprints.items()}
    best = _first_fit(sorted(names, key=lambda name: -sizes[name]), footprints, raster)
    random = Random(0)
    for _ in range(_FITTED // len(names)):
        if _sheets_in(best) == least or stop.is_set():
            break
        order = sorted(names, key=lambda name: -sizes[name] * random.uniform(0.5, 1.5))
        best = min(best, _first_fit(order, footprints, raster), key=_sheets_in)
    return best


def _first_fit(names: list[str], footprints: _Footprints, raster: _Raster) -> _Packing:
    """Lays each outline in turn on the first sheet with room for it, where it ends nearest to the top.

    A sheet's free squares are the bits of an integer, row by row. Each row ends with a square that is never free.
    """
    rows, columns = raster.shape
    stride = columns + 1
    empty = sum(((1 << columns) - 1) << row * stride for row in range(rows))
    sheets: list[int] = []
    first_open = dict.fromkeys(footprints, 0)  # earlier sheets have no room for this outline
    packing = []
    for name in names:
        while True:
            sheet = first_open[name]
            if sheet == len(sheets):
                sheets.append(empty)
            fits = []
            for footprint in footprints[name]:
                bits = (np.argwhere(footprint.squares) @ [stride, 1]).tolist()
                if (start := _first_room(sheets[sheet], bits, footprint.squares.shape[1], raster)) is not None:
                    fits.append((start + bits[-1], start, bits, footprint))
            if fits:
                break
            first_open[name] += 1
        _, start, bits, footprint = min(fits, key=lambda fit: fit[:2])
        sheets[sheet] -= sum(1 << bit for bit in bits) << start
        packing.append((name, _Laid(sheet, footprint, *divmod(start, stride))))
    return packing


def _first_room(free: int, bits: list[int], width: int, raster: _Raster) -> int | None:
    """The least shift that puts all these bits on free squares, with no row running over into the next."""
    rows, columns = raster.shape
    starts = int(("0" * width + "1" * (columns - width + 1)) * rows, 2)
    for bit in bits:
        starts &= free >> bit
        if not starts:
            return None
    return (starts & -starts).bit_length() - 1


def _searched(
    names: list[str], footprints: _Footprints, raster: _Raster, sheets: int, stop: Stop
) -> tuple[str, _Packing]:
    """Asks the engine for a packing on so many sheets. Gives its status, and the packing if it found one."""
    rows, columns = raster.shape
    size = sum(
        int(turn.squares.sum()) * (rows + 1 - turn.squares.shape[0]) * (columns + 1 - turn.squares.shape[1])
        for turns in footprints.values()
        for turn in turns
    )
    if sheets * size > _MOST_SEARCHED or stop.is_set():
        return "unknown", []
    # The sheets lie one below another. Blank rows between them keep an outline, even one in several parts, on one.
    board = (["#" * columns] * rows + ["." * columns] * rows) * sheets
    counts = Counter(names)
    by_label = {f"p{number}": name for number, name in enumerate(footprints)}
    pieces = [
        {"name": label, "count": counts[name], "shapes": [_picture(turn.squares) for turn in footprints[name]]}
        for label, name in by_label.items()
    ]
    puzzle = Tiling.model_validate({"board": board[:-rows], "pieces": pieces, "goal": "pack", "orient": "fixed"})
    result = run(puzzle, Solve(), Settings(), stop=stop)
    if result.solution is None:
        return result.status, []
    packing = []
    for placement in result.solution.placements:
        name, cells = by_label[placement.piece], np.array(sorted(placement.cells))
        top, left = cells.min(axis=0).tolist()
        turn = next(it for it in footprints[name] if np.array_equal(np.argwhere(it.squares), cells - [top, left]))
        packing.append((name, _Laid(top // (2 * rows), turn, top % (2 * rows), left)))
    used = sorted({laid.sheet for _, laid in packing})
    return "feasible", [(name, laid._replace(sheet=used.index(laid.sheet))) for name, laid in packing]


def _picture(squares: np.ndarray) -> list[str]:
    return ["".join(row) for row in np.where(squares, "#", ".").tolist()]
