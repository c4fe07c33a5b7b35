"""A flip game's fields, checked against each other and turned into arrays."""

from __future__ import annotations

import re
from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import InputError, quoted, unknown
from ...core.fields import Array, inside, plain
from ...geometry import GRIDS, Grid
from ...geometry.boards import cells_of_size, wrapping
from ...pictures import Legend, read_list
from ...pictures.legend import symbols_of
from .fields import FlipFields
from .legends import FREE, HOLE, NUMBERS, RULE, legend_of
from .pictures import read_board, read_like, sides_of
from .wiring import RULES, Links, Offsets, grid_wiring, listed_wiring

GOALS = ("off", "on", "uniform")
_MERLIN_GOAL = ((1, 1, 1), (1, 0, 1), (1, 1, 1))
_WORD = re.compile(r"\s*[A-Za-z][A-Za-z _-]+\s*").fullmatch


@dataclass(eq=False, slots=True)
class Game:
    """A flip game as arrays. None stands for no holes, no free lights, nothing pressed, and so on."""

    states: int  # 0 for counters that never wrap
    legend: Legend
    grid: Grid | None  # None for lights in a list
    lights: Array  # before `pressed`, and 0 at a hole
    holes: Array | None
    goal: Array | int | None  # None for `uniform`
    free: Array | None
    wiring: Offsets | Links  # from a button to the lights that it changes
    wrap: bool  # of the offsets
    button_shape: tuple[int, ...]
    is_merlin: bool = False
    pressed: Array | None = None
    locked: Array | None = None  # holes too, on a grid
    costs: Array | None = None


def game_of(flip: FlipFields) -> Game:
    symbols = symbols_of(flip.symbols)
    states = states_of(flip.states if "states" in flip.model_fields_set else None, symbols)
    legend = legend_of(states, symbols)
    rule = _keyword(flip.rule, RULES, "rule", RULE) if flip.rule is not None else "plus"
    is_merlin = isinstance(rule, str) and rule == "merlin"
    goal = _keyword(flip.goal, GOALS, "goal", legend) if flip.goal is not None else None

    lights, grid = _lights(flip, legend, is_merlin, starts_off=not states or (isinstance(goal, str) and goal == "on"))
    holes = None
    if lights.min() < 0:
        if (lights == FREE).any():
            raise InputError("? stands only in a goal; a hole is _", "board" if grid else "lights")
        holes = lights == HOLE
        if holes.all():
            raise InputError("the board has no lights", "board")
        if (
            states == 2
            and lights.all()
            and isinstance(flip.board, str)
            and "_" in flip.board
            and re.search("[xX*]", flip.board)
        ):
            flip.warn(
                "each _ is a hole, with no light and no button, and no light is off; if _ means off, write . instead"
            )
        lights = np.where(holes, 0, lights)

    shape = lights.shape if flip.buttons is None or grid else (len(flip.buttons),)
    if grid and flip.buttons is None:
        wiring = grid_wiring(flip, rule, grid, None if holes is None else ~holes, shape)
    else:
        wiring = listed_wiring(flip, rule, lights.size)
    game = Game(states, legend, grid, lights, holes, 0, None, wiring, flip.wrap is True, shape, is_merlin)
    if goal is not None:
        _set_goal(game, goal)
    elif is_merlin:
        game.goal = np.array(_MERLIN_GOAL, legend.dtype)
    _set_buttons(game, flip)
    return game


def states_of(given: int | str | None, symbols: tuple[str, ...] | None) -> int:
    """0 for unbounded. If they are not given, there are as many as the symbols."""
    if given is None:
        return max(2, len(symbols or ()))
    if isinstance(given, int) and not 2 <= given <= caps.STATES:
        raise InputError(f'{quoted(given)} is out of range: give 2 to {caps.STATES:,}, or "unbounded"', "states")
    return given if isinstance(given, int) else 0


def _keyword(value: Any, known: tuple[str, ...], place: str, legend: Legend) -> Any:
    """One of the `known` words in lower case, or a picture as it came."""
    if not isinstance(value, str) or not _WORD(value):
        return value
    word = value.strip().lower()
    if word in known:
        return word
    if all(map(legend.knows, "".join(value.split()))) or all(map(legend.knows, value.split())):
        return [value]
    raise InputError(unknown(place, value.strip(), known), place)


def _lights(flip: FlipFields, legend: Legend, is_merlin: bool, starts_off: bool) -> tuple[Array, Grid | None]:
    if flip.lights is not None:
        if flip.board is not None or flip.size is not None or flip.grid != "square":
            raise InputError("give either `lights`, or a grid with `board` or `size`", "lights")
        return read_list(flip.lights, legend, "lights", flip.remarks), None
    if flip.edges is not None:
        raise InputError("a graph needs `lights` in place of a grid", "edges")
    grid, size, parity = GRIDS[flip.grid], flip.size or ((3, 3) if is_merlin and flip.board is None else None), 0
    if flip.board is not None:
        lights, parity = read_board(flip.board, grid, legend, "board", flip.remarks)
        if isinstance(size, tuple) and lights.shape == (1, prod(size)) and grid.has_alike_axes and len(size) in (2, 3):
            lights = lights.reshape(size)
        if size is not None and size != lights.shape:
            wanted = size if isinstance(size, str) else sides_of(size)
            raise InputError(f"the board is {sides_of(lights.shape)}, not {wanted}", "size")
    elif size is not None:
        if isinstance(size, tuple):
            caps.enforce(prod(size), caps.LIGHTS, "cells", "size")
        is_cell = cells_of_size(grid, size, flip.wrap)
        lights = np.full(is_cell.shape, not starts_off, legend.dtype)
        if not is_cell.all():
            lights[~is_cell] = HOLE
    else:
        raise InputError("a flip game needs `board`, `size` or `lights`")
    return lights, wrapping(grid(lights.ndim, (), parity), lights.shape, flip.wrap)


def _shaped(picture: Any, grid: Grid | None, legend: Legend, shape: tuple[int, ...], place: str) -> Array:
    values = read_like(picture, grid, shape, legend, place)
    if values.shape != shape:
        raise InputError(f"this is {sides_of(values.shape)}, but should be {sides_of(shape)}", place)
    return values


def _set_goal(game: Game, goal: Any) -> None:
    if isinstance(goal, str) and goal in GOALS:
        if goal == "uniform" and not game.states:
            raise InputError("counters that never wrap need a definite goal, not uniform", "goal")
        game.goal = {"off": 0, "on": 1, "uniform": None}[goal]
        return
    goal = _shaped(goal, game.grid, game.legend, game.lights.shape, "goal")
    lit = True if game.holes is None else ~game.holes
    if (stray := (goal == HOLE) & lit).any():
        raise InputError(f"cell {np.argwhere(stray)[0].tolist()} is a hole here but not on the board", "goal")
    free = (goal == FREE) & lit
    game.goal, game.free = np.maximum(goal, 0), free if free.any() else None


def _tally(game: Game, buttons: Any, place: str) -> Array:
    """How often each button is named."""
    if not isinstance(buttons, tuple):
        buttons = buttons if isinstance(buttons, str) else quoted(buttons)
        if not game.is_merlin or not re.fullmatch(r"[0-9\s,]*", buttons):
            raise InputError("this is a list of buttons; only merlin's keys may be a string of digits", place)
        buttons = [int(key) for key in re.findall("[0-9]", buttons)]
    tally = np.zeros(game.button_shape, np.int64)
    for button in buttons:
        if game.is_merlin and isinstance(button, int):
            if not 1 <= button <= 9:
                raise InputError(f"there is no key {quoted(button)}; merlin's keys are 1 to 9", place)
            tally.flat[button - 1] += 1
        elif tally.ndim > 1:
            tally[inside(button, tally.shape, place)] += 1
        elif isinstance(button, int) and 0 <= button < tally.size:
            tally[button] += 1
        else:
            raise InputError(f"there is no button {quoted(plain(button))}, only 0 to {tally.size - 1}", place)
    return tally


def _set_buttons(game: Game, flip: FlipFields) -> None:
    absent = game.holes if flip.buttons is None or flip.lights is None else None
    game.locked = absent
    if flip.locked != ():
        named = _tally(game, flip.locked, "locked") > 0
        if absent is not None and game.grid and game.grid.is_typed_by_column and (named & absent).any():
            at = np.argwhere(named & absent)[0].tolist()
            raise InputError(f"{at} is no cell of the board; a column is one character", "locked")
        game.locked = named if absent is None else named | absent
    if flip.pressed != ():
        game.pressed = _tally(game, flip.pressed, "pressed")
        if absent is not None and game.pressed[absent].any():
            at = np.argwhere(absent & (game.pressed > 0))[0].tolist()
            raise InputError(f"{at} is a hole, which has no button", "pressed")
    if flip.costs is not None and game.button_shape[0]:
        costs = _shaped(flip.costs, game.grid, NUMBERS, game.button_shape, "costs")
        game.costs = costs if absent is None else np.where(absent, 0, costs)
        if game.costs.min() < 0:
            raise InputError(f"button {np.argwhere(game.costs < 0)[0].tolist()} needs a number", "costs")
        caps.enforce(sum(game.costs.ravel().tolist()), caps.TOTAL_COST, "as the sum of the costs", "costs")
