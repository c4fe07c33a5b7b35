"""The part of a Tanner graph that a word touches. It stays readable however long the code is."""

from __future__ import annotations

from statistics import fmean

from ...render import palette
from ...render.scene import Box, Label, Line, Scene, disc

_MOST_COLUMNS, _MOST_CHECKS = 36, 60
_RADIUS = 14  # of a column's circle, and half the side of a check's square
_PITCH = 2 * _RADIUS + 4
_HEIGHT = 170


def tanner_graph(support: tuple[int, ...], checks: list[list[int]], logicals: list[list[int]]) -> Scene | None:
    """Circles for the word's columns, above squares for the rows that have one of them. None if they are too many."""
    columns = set(support)
    met = {
        f"{prefix}{index}": sorted(shared)
        for prefix, rows in (("", checks), ("L", logicals))
        for index, row in enumerate(rows)
        if (shared := columns.intersection(row))
    }
    if not met or len(support) > _MOST_COLUMNS or len(met) > _MOST_CHECKS:
        return None
    scene = Scene(max(_PITCH * max(len(support), len(met)), min(900, 80 * len(support))), _HEIGHT)
    column_xs = {column: (place + 0.5) * scene.width / len(support) for place, column in enumerate(_walk(support, met))}
    # Few edges cross if each check stands near the mean of its columns.
    names = sorted(met, key=lambda name: fmean(column_xs[column] for column in met[name]))
    check_xs = {name: (place + 0.5) * scene.width / len(met) for place, name in enumerate(names)}

    top, bottom = _RADIUS, _HEIGHT - _RADIUS - 1
    for name, x in check_xs.items():
        scene.add(*(Line(column_xs[column], top, x, bottom - _RADIUS, palette.FAINT) for column in met[name]))
    for column, x in column_xs.items():
        scene.add(disc(x, top, _RADIUS, palette.ACCENT), _label(x, top, str(column), palette.PAPER))
    for name, x in check_xs.items():
        fill, ink = (palette.BAD, palette.PAPER) if len(met[name]) % 2 else (palette.EMPTY, palette.INK)
        scene.add(Box(x - _RADIUS, bottom - _RADIUS, 2 * _RADIUS, 2 * _RADIUS, fill, 3, palette.DARK_SQUARE))
        scene.add(_label(x, bottom, name, ink))
    return scene


def _label(x: float, y: float, text: str, ink: str) -> Label:
    return Label(x, y, text, min(12, 40 / len(text)), ink)


def _walk(support: tuple[int, ...], met: dict[str, list[int]]) -> list[int]:
    """The columns depth first, from one with the fewest neighbors, so that a chain of errors is drawn as a chain."""
    neighbors: dict[int, set[int]] = {column: set() for column in support}
    for shared in met.values():
        for column in shared:
            neighbors[column].update(shared)
    order: list[int] = []
    waiting = sorted(support, key=lambda column: len(neighbors[column]), reverse=True)
    while waiting:
        column = waiting.pop()
        if column not in order:
            order.append(column)
            waiting += sorted(neighbors[column])
    return order
