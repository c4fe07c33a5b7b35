"""Makes solvable puzzles. The same seed gives the same puzzle on any machine, since no choice rests on a solver's."""

from __future__ import annotations

from dataclasses import replace
from math import prod
from operator import eq
from string import ascii_uppercase
from typing import Any

import numpy as np

from .._kernels import Stop
from ..core import caps
from ..core.errors import InputError, unknown
from ..core.fields import Position
from ..core.puzzle import Puzzle
from ..core.question import Count, Listing, Solve
from ..core.settings import Settings, whole_number
from ..engine import run
from ..formats.tatham import Dice, random_shapes
from ..geometry import Grid
from ..model import Array
from ..pieces import Piece
from ..puzzles.coins.puzzle import Coins
from ..puzzles.flip.boards import before, picture_of, with_lights
from ..puzzles.flip.puzzle import Flip
from ..puzzles.flip.replay import play
from ..puzzles.tiling.layout import Layout
from ..puzzles.tiling.puzzle import Tiling
from .analysis import analyze

_MOST_STEPS, _MOST_CUTS = 3000, 400
_OWN_OPTIONS = {"flip": {"presses"}, "tiling": {"unique", "piece_size"}, "coins": set()}


def generate(kind: str, seed: int, options: dict[str, Any], stop: Stop) -> Puzzle:
    """`options` holds fields of the kind, and `presses`, `unique` or `piece_size`."""
    kind = kind.lower()
    if kind not in _OWN_OPTIONS:
        raise InputError(unknown("kind to generate", kind, _OWN_OPTIONS))
    fields = {name: value for name, value in options.items() if value is not None and value is not False}
    own = {name: fields.pop(name) for name in _OWN_OPTIONS[kind] if name in fields}
    for name in set(own) - {"unique"}:
        own[name] = whole_number(own[name], int(name == "piece_size"), caps.STATES, name)
    for name in set(fields) & {"presses", "unique", "piece_size"}:
        raise InputError(f"this does not apply to {kind}", name.replace("_", " "))
    return {"flip": _flip, "tiling": _tiling, "coins": _coins}[kind](fields, Dice(str(seed)), stop, **own)  # type: ignore[operator,no-any-return]


def _numbers(dice: Dice, limit: int, shape: tuple[int, ...]) -> Array:
    caps.enforce(prod(shape), caps.GENERATED_CELLS, "cells to generate")
    return np.array([dice.below(limit) for _ in range(prod(shape))], np.int64).reshape(shape)


def _flip(fields: dict[str, Any], dice: Dice, stop: Stop, presses: int | None = None) -> Flip:
    rule = str(fields.get("rule")).lower()
    if not {"board", "lights"} & set(fields) and rule != "merlin":
        fields.setdefault("size", (5, 5))
    if rule == "random":
        del fields["rule"]
        if fields.get("grid", "square") != "square" or Flip(**fields).game.lights.ndim != 2:
            raise InputError("random shapes are for flat boards of squares", "rule")
        fields["buttons"] = random_shapes(*Flip(**fields).game.lights.shape, dice)  # type: ignore[call-arg]
    if "symbols" in fields:
        raise InputError("a generated board is written in digits", "symbols")
    base = Flip(**fields)
    game = base.game
    for variation in game.variations:
        raise InputError(f"a game with {variation} cannot be generated")
    is_open = np.ones(game.button_shape, bool) if game.locked is None else ~game.locked
    if not game.states:
        return _counters(base, dice, is_open, presses)
    if presses is None:
        lights = before(base, _numbers(dice, game.states, game.button_shape) * is_open)
        if game.free is not None:
            lights = np.where(game.free, _numbers(dice, game.states, lights.shape), lights)
        return with_lights(base, (lights + (dice.below(game.states) if game.goal is None else 0)) % game.states)
    lights = _needing(base, presses, np.flatnonzero(is_open).tolist(), dice, stop)
    return with_lights(
        base, lights, **({"expect": {"status": "optimal", "objective": presses}} if base.costs is None else {})
    )


def _counters(base: Flip, dice: Dice, is_open: Array, presses: int | None) -> Flip:
    if presses is not None:
        raise InputError("this needs finitely many states", "presses")
    goal = play(base.game, _numbers(dice, 10, is_open.shape) * is_open)
    return base.model_copy(update={"goal": picture_of(base.game, goal)})


def _needing(base: Flip, wanted: int, buttons: list[int], dice: Dice, stop: Stop) -> Array:
    """Starts from that many presses, and walks on to boards that need no fewer, until one needs them all."""
    states = base.game.states
    most = len(buttons) * (states - 1)
    if wanted > most:
        raise InputError(f"no board needs {wanted} presses, as the buttons allow only {most}", "presses")
    caps.enforce(wanted, caps.GENERATED_CELLS, "presses")
    presses, left = np.zeros(base.game.button_shape, np.int64), list(buttons)
    for _ in range(wanted):
        place = dice.below(len(left))
        presses.flat[left[place]] += 1
        if presses.flat[left[place]] == states - 1:
            left[place] = left[-1]
            left.pop()

    def needs(trial: Array) -> int:
        result = run(with_lights(base, before(base, trial), costs=None), Solve(), Settings(), stop=stop)
        stop.check()
        if result.status != "optimal" or result.objective is None:
            raise InputError("the fewest presses of such a board cannot be proved", "presses")
        return result.objective

    needed = needs(presses)
    for step in range(_MOST_STEPS):
        if needed == wanted:
            return before(base, presses)
        if step == 50:
            try:
                worst = analyze(base, worst_case=True, stop=stop, patterns=False).worst_case or 0
            except InputError:
                worst = most
            if wanted > worst:
                raise InputError(f"no board needs {wanted} presses; the worst case is {worst}", "presses")
        trial, button = presses.copy(), buttons[dice.below(len(buttons))]
        trial.flat[button] = (trial.flat[button] + 1 + dice.below(states - 1)) % states
        if (now := needs(trial)) <= wanted and (now >= needed or not dice.below(12)):
            presses, needed = trial, now
    raise InputError(f"no board that needs {wanted} presses turned up in {_MOST_STEPS} tries; ask for fewer", "presses")


def _flat(size: Any) -> tuple[int, ...]:
    if len(shape := Flip(size=size).game.lights.shape) != 2:
        raise InputError("a board of coins has two sides: [rows, columns]", "size")
    return shape


def _coins(fields: dict[str, Any], dice: Dice, stop: Stop) -> Coins:
    height, width = _flat(fields.pop("size", (8, 8)))
    if height * width & (height * width - 1):
        raise InputError(f"{height * width} coins have no strategy; their number must be a power of two", "size")
    board = "".join(" ".join("TH"[coin] for coin in row) + "\n" for row in _numbers(dice, 2, (height, width)).tolist())
    return Coins(**fields, board=board, key=divmod(dice.below(height * width), width))


def _tiling(
    fields: dict[str, Any], dice: Dice, stop: Stop, unique: bool = False, piece_size: int | None = None
) -> Tiling:
    if "pieces" in fields:
        raise InputError("the pieces are cut from the board, and cannot be given", "pieces")
    if fields.get("rules"):
        raise InputError("a tiling with `rules` cannot be generated")
    if "board" not in fields:
        fields.setdefault("size", (6, 6))
    if fields.get("checkered"):
        fields.setdefault("orient", "rotate")
    layout = Tiling(**fields, pieces=(Piece(cells=((0, 0),)),)).layout
    cells = list(map(tuple, np.argwhere(layout.cells).tolist()))
    caps.enforce(len(cells), caps.UNIQUE_CELLS if unique else caps.PIECES, "cells to cut")
    for attempt in range(_MOST_CUTS):
        size = piece_size or min(5 + attempt // 20, max(1, len(cells) // 2))
        shapes = [_drawn(region, layout) for region in _cut(layout.grid, cells, size, dice)]
        shapes.sort(key=lambda _: dice.below(1 << 30))
        names = ascii_uppercase if len(shapes) <= len(ascii_uppercase) else range(1, len(shapes) + 1)
        pieces = tuple(Piece(name=str(name), shape=shape) for name, shape in zip(names, shapes, strict=False))
        tiling = Tiling(**fields, pieces=pieces)
        if not unique:
            return tiling
        if _is_unique(tiling, stop):
            return tiling.model_copy(update={"expect": {"status": "feasible", "distinct": 1}})
    raise InputError(f"none of {_MOST_CUTS} cuts has just one solution; try larger pieces with --piece-size", "unique")


def _cut(grid: Grid, cells: list[Position], size: int, dice: Dice) -> list[list[Position]]:
    """Grows each piece from the first cell left. One that is cut off small joins a neighbor."""
    owner: dict[Position, list[Position] | None] = dict.fromkeys(cells)
    regions = []

    def around(region: list[Position]) -> list[Position]:
        return [near for cell in region for near in _by_axis(cell, grid.around(cell)) if near in owner]

    for cell in cells:
        if owner[cell] is not None:
            continue
        region = owner[cell] = [cell]
        while len(region) < size and (free := [near for near in around(region) if owner[near] is None]):
            region.append(free[dice.below(len(free))])
            owner[region[-1]] = region
        others = [other for near in around(region) if (other := owner[near]) is not None and other is not region]
        if 2 * len(region) <= size and others:
            host = min(others, key=len)
            host += region
            owner |= dict.fromkeys(region, host)
        else:
            regions.append(region)
    return regions


def _by_axis(cell: Position, neighbors: list[Position]) -> list[Position]:
    """An order that does not rest on the grid's table, since a seed must always give the same cut."""
    return sorted(neighbors, key=lambda near: (list(map(eq, near, cell)), near))


def _drawn(region: list[Position], layout: Layout) -> Any:
    cells = np.array(replace(layout.grid, parity=0).fitted(region, layout.grid.parity))
    box = np.full(cells.max(axis=0) + 1, ".")
    box[tuple(cells.T)] = [layout.color_names[layout.colors[cell]] or "#" for cell in region]
    if box.ndim == 2:
        return ["".join(row) for row in box.tolist()]
    return box.tolist() if box.shape[2] == 1 else [["".join(row) for row in layer] for layer in box.tolist()]


def _is_unique(tiling: Tiling, stop: Stop) -> bool:
    """Listing gives up as soon as there are more solutions than a board has symmetries."""
    most = len(tiling.layout.grid.symmetries(np.argwhere(tiling.layout.cells))[0])
    seen = run(tiling, Listing(limit=most + 1), Settings(), stop=stop).count or 0
    is_unique = seen <= most and run(tiling, Count(distinct=True), Settings(), stop=stop).distinct == 1
    stop.check()
    return is_unique
