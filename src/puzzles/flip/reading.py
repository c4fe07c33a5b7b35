"""A flip game's fields, checked against each other and turned into arrays."""

from __future__ import annotations

import re
from math import prod
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import InputError, unknown
from ...core.fields import Array
from ...geometry import Grid
from ...geometry.boards import cells_of_size, wrapping
from ...pictures import Legend, read_list
from ...pictures.legend import symbols_of
from .buttons import set_buttons
from .fields import FlipFields
from .game import Game
from .goals import one_state, refuse_digits_of_picture
from .legends import FREE, HOLE, RULE, legend_of
from .pictures import read_board, read_net, read_shaped, sides_of
from .shapes import grid_type_of, pieces_of
from .states import check_below, read_moduli, states_of
from .wiring import RULES, grid_wiring, listed_wiring

GOALS = ("off", "on", "uniform")
_MERLIN_GOAL = ((1, 1, 1), (1, 0, 1), (1, 1, 1))
_WORD = re.compile(r"\s*[A-Za-z][A-Za-z _-]+\s*").fullmatch


def game_of(flip: FlipFields) -> Game:
    """Reads a flip game's fields: its states, lights, wiring, goal, buttons and pieces, in that order."""
    symbols = symbols_of(flip.symbols)
    states = states_of(flip.states if "states" in flip.model_fields_set else None, symbols)
    legend = legend_of(states, symbols)
    rule = _keyword(flip.rule, RULES, "rule", RULE) if flip.rule is not None else "plus"
    is_merlin = isinstance(rule, str) and rule == "merlin"
    state = one_state(flip.goal, legend, symbols)
    goal = _keyword(flip.goal, GOALS, "goal", legend) if state is None else None

    starts_off = flip.states == "unbounded" or state == 1
    lights, grid = _lights(flip, legend, is_merlin, starts_off)
    lights, holes = _without_holes(lights, "board" if grid else "lights")
    moduli = None
    # Each light has its own number of states.
    if not states and flip.states != "unbounded":
        moduli, states = read_moduli(flip.states, lights, holes, grid)
        check_below(lights, moduli, "board" if grid else "lights")
        legend = legend_of(int(moduli.max()), symbols)
        lights = lights.astype(legend.dtype)

    shape = lights.shape if flip.buttons is None or grid else (len(flip.buttons),)
    if grid and flip.buttons is None:
        wiring = grid_wiring(flip, rule, grid, None if holes is None else ~holes, shape)
    else:
        wiring = listed_wiring(flip, rule, lights.size)
    game = Game(
        states=states,
        legend=legend,
        grid=grid,
        lights=lights,
        holes=holes,
        goal=0,
        free=None,
        wiring=wiring,
        wrap=flip.wrap is True,
        button_shape=shape,
        is_merlin=is_merlin,
    )
    if state is not None:
        refuse_digits_of_picture(flip.goal, symbols, lights.shape)
        _set_one_state(game, state)
    elif goal is not None:
        _set_goal(game, goal)
    elif is_merlin:
        game.goal = np.array(_MERLIN_GOAL, legend.dtype)
    if moduli is not None and moduli.min() < states:
        game.moduli = moduli
        check_below(np.broadcast_to(game.goal if game.goal is not None else 0, moduli.shape), moduli, "goal")
    set_buttons(game, flip)
    game.pieces = pieces_of(flip, grid)
    return game


def _without_holes(lights: Array, place: str) -> tuple[Array, Array | None]:
    """The lights with 0 at each hole, and where those are."""
    if lights.min() >= 0:
        return lights, None
    if (lights == FREE).any():
        position = np.argwhere(lights == FREE)[0]
        raise InputError("? stands only in a goal; a hole is _", place, code="unknown-symbol", position=position)
    holes = lights == HOLE
    if holes.all():
        raise InputError("the board has no lights", "board")
    return np.where(holes, 0, lights), holes


def _keyword(value: Any, known: tuple[str, ...], place: str, legend: Legend) -> Any:
    """One of the `known` words in lower case, or a picture as it came."""
    if not isinstance(value, str) or not _WORD(value):
        return value
    word = value.strip().lower()
    if word in known:
        return word
    if all(map(legend.knows, "".join(value.split()))) or all(map(legend.knows, value.split())):
        return [value]
    raise InputError(unknown(place, value.strip(), known), place, code="unknown-name")


def _lights(flip: FlipFields, legend: Legend, is_merlin: bool, starts_off: bool) -> tuple[Array, Grid | None]:
    """The lights at the start, with their marks, and their grid if they are on one."""
    if flip.lights is not None:
        if flip.board is not None or flip.size is not None or flip.grid != "square":
            raise InputError("give either `lights`, or a grid with `board` or `size`", "lights")
        return read_list(flip.lights, legend, "lights"), None
    if flip.edges is not None:
        raise InputError("a graph needs `lights` in place of a grid", "edges")
    grid = grid_type_of(flip)
    size = flip.size or None
    if size is None and is_merlin and flip.board is None:
        size = (3, 3)
    parity = 0
    if flip.board is not None:
        read = read_net if flip.fold else read_board
        lights, parity = read(flip.board, grid, legend, "board")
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
        raise InputError("a flip game needs `board`, `size` or `lights`", code="missing")
    return lights, wrapping(grid(lights.ndim, (), parity), lights.shape, flip.wrap)


def _set_one_state(game: Game, state: int) -> None:
    """Sets a goal of one state. Off and on are kept as a number; any other as an array, with 0 at the holes."""
    if state >= game.legend.limit:
        raise InputError(f"no light has a state {state}", "goal")
    if state < 2:
        game.goal = state
        return
    game.goal = np.full(game.lights.shape, state, game.legend.dtype)
    if game.holes is not None:
        game.goal[game.holes] = 0


def _set_goal(game: Game, goal: Any) -> None:
    """Sets the goal `uniform`, or that of a picture."""
    if isinstance(goal, str) and goal == "uniform":
        if not game.states:
            raise InputError("counters that never wrap need a definite goal, not uniform", "goal")
        game.goal = None
        return
    goal = read_shaped(goal, game.grid, game.legend, game.lights.shape, "goal")
    lit = True if game.holes is None else ~game.holes
    stray = (goal == HOLE) & lit
    if stray.any():
        raise InputError(f"cell {np.argwhere(stray)[0].tolist()} is a hole here but not on the board", "goal")
    free = (goal == FREE) & lit
    game.goal = np.maximum(goal, 0)
    game.free = free if free.any() else None
