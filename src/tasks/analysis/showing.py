"""The analysis of a flip game, and a sweep over sizes, as text and as scenes."""

from __future__ import annotations

from collections.abc import Sequence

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

_MOST_SHOWN = 8


def _rows(values: Array, game: Game) -> list[str]:
    """Presses or lights, in the shape of the board; or one row of them."""
    width, is_board = len(str(int(values.max(initial=0)))), game.grid is not None and values.ndim > 1
    symbols = np.where(values == 0, "·", "●" if game.states == 2 else values.astype(str))
    if is_board and game.holes is not None:
        symbols = np.where(game.holes, " ", symbols)
    gap = "" if is_board and game.grid and game.grid.is_staggered else " "
    layers = symbols.reshape(-1, *np.atleast_2d(symbols).shape[-2:]).tolist() if symbols.size else [[[]]]
    return [line for layer in layers for line in (*(gap.join(it.rjust(width) for it in row) for row in layer), "")][:-1]


def _side_by_side(panels: Sequence[list[str]]) -> list[str]:
    rows = side_by_side(panels, max(len(line) for panel in panels for line in panel) + 4)
    return [f"  {line}".rstrip() for row in rows for line in (*row, "")][:-1]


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
    if analysis.parity_fixed:
        return [
            *lines,
            "A board's solutions are all even or all odd, so a player is always off the best by an even number.",
        ]
    return [*lines, "A board can have both even and odd solutions."]


def describe(analysis: Figures, color: bool) -> str:
    game, lines = analysis.puzzle.game, [*title(analysis.puzzle, color), *facts(analysis)]
    fits = max(game.button_shape) <= 50
    if analysis.patterns and fits:
        lines += [f"Quiet patterns{' that generate the rest' if analysis.has_all_patterns else ', a few'}:"]
        lines += _side_by_side([_rows(pattern, game) for pattern in analysis.patterns[:_MOST_SHOWN]])
        lines += [f"and {len(analysis.patterns) - _MOST_SHOWN} more in --json"] * (len(analysis.patterns) > _MOST_SHOWN)
    if analysis.worst_case is not None and analysis.worst_board is not None:
        lines += [f"The worst case is {counted(analysis.worst_case, 'press', 'presses')}, which this board needs:"]
        lines += flip_text.grid(game, analysis.worst_board, None, color)
    if analysis.distribution and len(analysis.distribution) <= 64:
        top, width = max(analysis.distribution), len(number(max(analysis.distribution)))
        lines.append("Solvable boards by their fewest presses:")
        lines += (
            f"{n:>4} {number(boards):>{width}} {'█' * (50 * boards // top) or '▏'}"
            for n, boards in enumerate(analysis.distribution)
        )
    elif analysis.distribution:
        lines.append("--json lists how many boards need each number of presses, and --picture plots it.")
    if analysis.inverse is not None:
        lines.append("The fewest presses that step one light alone:")
        panels = [
            [position(at if len(at) > 1 else at[0]), *(["none"] if presses is None else _rows(presses, game))]
            for at, presses in analysis.inverse
        ]
        lines += _side_by_side(panels)
    if analysis.chase is not None:
        lines.append(
            "Clear each row by pressing below it. Then find the last row here, press the top row, and chase again."
        )
        lines += ["Add entries together to make any other last row."] * (not analysis.has_whole_chase)
        lines += (f"  {_rows(last, game)[0]}   →   {_rows(top, game)[0]}" for last, top in analysis.chase)
    return "\n".join(lines)


def draw(analysis: Figures) -> Scene:
    game = analysis.puzzle.game
    parts = [caption(analysis.puzzle.name or "", 640, 16, palette.INK), caption(" ".join(facts(analysis)), 640)]
    if game.grid:
        dark = np.zeros(game.lights.shape, np.int8)
        panels = [flip_drawing.board(game, dark, pattern, side=240) for pattern in analysis.patterns[:16]]
        parts += [titled(flowed(panels, 900), "Quiet patterns")] * bool(panels)
        if analysis.worst_board is not None:
            parts.append(
                titled(
                    flip_drawing.board(game, analysis.worst_board, None, side=300),
                    f"Needs {analysis.worst_case} presses",
                )
            )
    if analysis.distribution:
        parts.append(titled(_bars(analysis.distribution), "Solvable boards by their fewest presses"))
    return padded(flowed(parts, 0, 14))


def _bars(counts: list[int]) -> Scene:
    scene, step, top = Scene(640, 232), 640 / len(counts), max(counts)
    for presses, boards in enumerate(counts):
        height = max(1.0, 190 * (1000 * boards // top) / 1000) if boards else 0
        scene.add(Box((presses + 0.08) * step, 210 - height, step * 0.84, height, palette.ACCENT))
        if presses % -(-len(counts) // 20) == 0:
            scene.add(Label((presses + 0.5) * step, 222, str(presses), 11, palette.FAINT))
        if len(counts) <= 17:
            scene.add(
                Label((presses + 0.5) * step, 202 - height, f"{boards:,}", 7.5 if top > 99_999 else 10, palette.FAINT)
            )
    scene.add(Line(0, 210, 640, 210, palette.FAINT))
    return scene


def heat_map(values: dict[tuple[int, ...], float]) -> Scene:
    """The nullity by rows and columns; with a composite number of states, the logarithm that stands for it."""
    rows, columns = (sorted({shape[axis] for shape in values}) for axis in (0, 1))
    size, top = max(4, min(30, 840 // max(len(rows), len(columns)))), max(values.values()) or 1
    scene, every = Scene(30 + size * len(columns), 20 + size * len(rows)), -(-22 // size)
    for (height, width), value in values.items():
        x, y, share = (
            30 + columns.index(width) * size,
            20 + rows.index(height) * size,
            0.15 + 0.85 * (value / top) ** 0.6,
        )
        scene.add(
            Box(x, y, size - 1, size - 1, palette.mixed(palette.EMPTY, "#12359c", share) if value else palette.EMPTY)
        )
        if value and size >= 14:
            scene.add(
                Label(
                    x + size / 2 - 0.5,
                    y + size / 2,
                    f"{value:.3g}",
                    size * 0.5,
                    palette.PAPER if share > 0.45 else palette.INK,
                )
            )
    scene.add(
        *(
            Label(24, 20 + (i + 0.5) * size, str(side), 10, palette.FAINT, "end")
            for i, side in enumerate(rows)
            if i % every == 0
        )
    )
    scene.add(
        *(
            Label(30 + (i + 0.5) * size, 10, str(side), 10, palette.FAINT)
            for i, side in enumerate(columns)
            if i % every == 0
        )
    )
    return padded(
        flowed(
            [caption(f"Nullity by rows and columns, from 0 (palest) to {top:.3g}", 600, 14, palette.INK), scene], 0, 8
        )
    )
