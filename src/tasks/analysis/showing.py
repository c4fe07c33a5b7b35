"""The analysis of a flip game, and a sweep over sizes, as text and as scenes."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

import numpy as np

from ...core.fields import Array
from ...core.numbers import counted, number
from ...puzzles.flip import drawing as flip_drawing
from ...puzzles.flip import text as flip_text
from ...puzzles.flip.game import Game
from ...render import palette
from ...render.scene import Box, Label, Line, Scene, caption, flowed, padded, titled
from ...render.text import title
from ...render.words import position, side_by_side
from .figures import Figures

_MOST_SHOWN = 8  # quiet patterns in text
_WIDEST_SHOWN = 50  # buttons along a side of such a pattern
_MOST_BARS = 64  # lines of a distribution in text


def _rows(values: Array, game: Game) -> list[str]:
    """Presses or lights as lines of text, in the shape of the board; or one row of them."""
    if not values.size:
        return [""]
    width = len(str(int(values.max())))
    symbols = np.where(values == 0, "·", "●" if game.states == 2 else values.astype(str))
    gap = " "
    if game.grid is not None and values.ndim > 1:
        if game.holes is not None:
            symbols = np.where(game.holes, " ", symbols)
        if game.grid.is_staggered:
            gap = ""
    lines = []
    for layer in symbols.reshape(-1, *np.atleast_2d(symbols).shape[-2:]).tolist():
        lines += [gap.join(symbol.rjust(width) for symbol in row) for row in layer]
        lines.append("")
    return lines[:-1]


def _side_by_side(panels: Sequence[list[str]]) -> list[str]:
    rows = side_by_side(panels, max(len(line) for panel in panels for line in panel) + 4)
    return [f"  {line}".rstrip() for row in rows for line in (*row, "")][:-1]


def _lightest_in_words(analysis: Figures) -> str:
    assert analysis.lightest_quiet is not None
    if analysis.puzzle.game.costs is None:
        return f"has {counted(analysis.lightest_quiet, 'press', 'presses')}"
    return f"costs {number(analysis.lightest_quiet)}"


def facts(analysis: Figures) -> list[str]:
    lines = [
        f"{counted(analysis.lights, 'light')} of {analysis.states} states, and {counted(analysis.buttons, 'button')}."
    ]
    if analysis.rank is not None:
        lines.append(f"Rank {analysis.rank:,}, nullity {analysis.nullity:,}.")
    if analysis.reversible:
        lines.append("Every board is solvable: the game is reversible.")
    else:
        lines.append(f"1 board in {number(analysis.solvable_one_in)} is solvable, so the game is not reversible.")
    lines.append(f"{counted(analysis.quiet_patterns, 'quiet pattern')}: ways of pressing that change nothing.")
    if analysis.lightest_quiet is not None:
        lines.append(f"The lightest quiet pattern {_lightest_in_words(analysis)}.")
    if analysis.parity_fixed:
        lines.append(
            "A board's solutions are all even or all odd, so a player is always off the best by an even number."
        )
    else:
        lines.append("A board can have both even and odd solutions.")
    return lines


def describe(analysis: Figures, color: bool) -> str:
    """An analysis as the command line prints it."""
    game = analysis.puzzle.game
    lines = [*title(analysis.puzzle, color), *facts(analysis)]
    if analysis.patterns and max(game.button_shape) <= _WIDEST_SHOWN:
        lines.append(
            "Quiet patterns that generate the rest:" if analysis.has_all_patterns else "Quiet patterns, a few:"
        )
        lines += _side_by_side([_rows(pattern, game) for pattern in analysis.patterns[:_MOST_SHOWN]])
        if len(analysis.patterns) > _MOST_SHOWN:
            lines.append(f"and {len(analysis.patterns) - _MOST_SHOWN} more in --json")
    if analysis.lightest_pattern is not None:
        if game.grid is None or max(game.button_shape) <= _WIDEST_SHOWN:
            lines += ["A lightest quiet pattern:", *_side_by_side([_rows(analysis.lightest_pattern, game)])]
        else:
            lines.append("--json and --picture have a lightest quiet pattern.")
    if analysis.worst_case is not None and analysis.worst_board is not None:
        lines.append(f"The worst case is {counted(analysis.worst_case, 'press', 'presses')}, which this board needs:")
        lines += flip_text.grid(game, analysis.worst_board, None, color)
    if analysis.distribution:
        lines += _distribution_lines(analysis.distribution)
    if analysis.inverse is not None:
        lines += _inverse_lines(analysis.inverse, game)
    if analysis.chase is not None:
        lines.append(
            "Clear each row by pressing below it. Then find the last row here, press the top row, and chase again."
        )
        if not analysis.has_whole_chase:
            lines.append("Add entries together to make any other last row.")
        lines += (f"  {_rows(last, game)[0]}   →   {_rows(top, game)[0]}" for last, top in analysis.chase)
    return "\n".join(lines)


def _distribution_lines(distribution: list[int]) -> list[str]:
    if len(distribution) > _MOST_BARS:
        return ["--json lists how many boards need each number of presses, and --picture plots it."]
    top = max(distribution)
    width = len(number(top))
    lines = ["Solvable boards by their fewest presses:"]
    for presses, boards in enumerate(distribution):
        bar = "█" * (50 * boards // top) or "▏"
        lines.append(f"{presses:>4} {number(boards):>{width}} {bar}")
    return lines


def _inverse_lines(inverse: list[tuple[list[int], Array | None]], game: Game) -> list[str]:
    panels = []
    for light, presses in inverse:
        heading = position(light if len(light) > 1 else light[0])
        panels.append([heading, "none"] if presses is None else [heading, *_rows(presses, game)])
    return ["The fewest presses that step one light alone:", *_side_by_side(panels)]


def draw(analysis: Figures) -> Scene:
    game = analysis.puzzle.game
    parts = [caption(analysis.puzzle.name or "", 640, 16, palette.INK), caption(" ".join(facts(analysis)), 640)]
    if game.grid:
        dark = np.zeros(game.lights.shape, np.int8)
        panels = [flip_drawing.board(game, dark, pattern, side=240) for pattern in analysis.patterns[:16]]
        if panels:
            parts.append(titled(flowed(panels, 900), "Quiet patterns"))
        if analysis.lightest_pattern is not None:
            lightest = flip_drawing.board(game, dark, analysis.lightest_pattern, side=300)
            parts.append(titled(lightest, "A lightest one"))
        if analysis.worst_board is not None:
            worst = flip_drawing.board(game, analysis.worst_board, None, side=300)
            parts.append(titled(worst, f"Needs {analysis.worst_case} presses"))
    if analysis.distribution:
        parts.append(titled(_bars(analysis.distribution), "Solvable boards by their fewest presses"))
    return padded(flowed(parts, 0, 14))


def _bars(counts: list[int]) -> Scene:
    """A bar chart of the boards that need each number of presses."""
    scene = Scene(640, 232)
    step = scene.width / len(counts)
    top = max(counts)
    for presses, boards in enumerate(counts):
        # The counts may be too large for a float, so they are divided as integers.
        height = max(1.0, 190 * (1000 * boards // top) / 1000) if boards else 0
        scene.add(Box((presses + 0.08) * step, 210 - height, step * 0.84, height, palette.ACCENT))
        if presses % ceil(len(counts) / 20) == 0:
            scene.add(Label((presses + 0.5) * step, 222, str(presses), 11, palette.FAINT))
        if len(counts) <= 17:
            scene.add(
                Label((presses + 0.5) * step, 202 - height, f"{boards:,}", 7.5 if top > 99_999 else 10, palette.FAINT)
            )
    scene.add(Line(0, 210, 640, 210, palette.FAINT))
    return scene


def heat_map(values: dict[tuple[int, ...], float]) -> Scene:
    """The nullity by rows and columns; with a composite number of states, the logarithm that stands for it."""
    rows = sorted({shape[0] for shape in values})
    columns = sorted({shape[1] for shape in values})
    size = max(4, min(30, 840 // max(len(rows), len(columns))))
    highest = max(values.values()) or 1
    left, top = 30, 20  # room for the numbers along the axes
    scene = Scene(left + size * len(columns), top + size * len(rows))
    for (height, width), value in values.items():
        x = left + columns.index(width) * size
        y = top + rows.index(height) * size
        darkness = 0.15 + 0.85 * (value / highest) ** 0.6  # the power keeps small values apart
        fill = palette.mixed(palette.EMPTY, "#12359c", darkness) if value else palette.EMPTY
        scene.add(Box(x, y, size - 1, size - 1, fill))
        if value and size >= 14:
            ink = palette.PAPER if darkness > 0.45 else palette.INK
            scene.add(Label(x + size / 2 - 0.5, y + size / 2, f"{value:.3g}", size * 0.5, ink))
    stride = ceil(22 / size)  # a number on an axis takes 22 pixels
    for index in range(0, len(rows), stride):
        scene.add(Label(left - 6, top + (index + 0.5) * size, str(rows[index]), 10, palette.FAINT, "end"))
    for index in range(0, len(columns), stride):
        scene.add(Label(left + (index + 0.5) * size, top / 2, str(columns[index]), 10, palette.FAINT))
    heading = caption(f"Nullity by rows and columns, from 0 (palest) to {highest:.3g}", 600, 14, palette.INK)
    return padded(flowed([heading, scene], 0, 8))
