"""A flip game's fields, checked against each other and turned into arrays."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import InputError, quoted, unknown
from ...core.fields import Array, inside, plain
from ...pictures import Legend, read_grid, read_list
from ...pictures.legend import symbols_of
from .fields import FlipFields
from .legends import FREE, HOLE, NUMBERS, RULE, legend_of

Offsets = tuple[tuple[int, int], ...]

_EDGES = ((-1, 0), (0, -1), (0, 1), (1, 0))
_CORNERS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_JUMPS = ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1))
STENCILS: dict[str, Offsets] = {
    "plus": ((0, 0), *_EDGES),
    "neighbors": _EDGES,
    "king": ((0, 0), *_EDGES, *_CORNERS),
    "diagonal": ((0, 0), *_CORNERS),
    "knight": ((0, 0), *_JUMPS),
}
RULES = (*STENCILS, "row-column", "merlin")
GOALS = ("off", "on", "uniform")
_MERLIN_KEYS = ("1245", "123", "2356", "147", "24568", "369", "4578", "789", "5689")
_MERLIN_GOAL = ((1, 1, 1), (1, 0, 1), (1, 1, 1))
_WORD = re.compile(r"\s*[A-Za-z][A-Za-z _-]+\s*").fullmatch


@dataclass(frozen=True, eq=False, slots=True)
class Links:
    """Button `buttons[i]` adds `amounts[i]` to light `lights[i]`. Both are flat indices."""

    buttons: Array
    lights: Array
    amounts: Array


@dataclass(eq=False, slots=True)
class Game:
    """A flip game as arrays. None stands for no holes, no free lights, nothing pressed, and so on."""

    states: int  # 0 for counters that never wrap
    legend: Legend
    lights: Array  # before `pressed`, and 0 at a hole
    holes: Array | None
    goal: Array | int | None  # None for `uniform`
    free: Array | None
    wiring: Offsets | Links  # from a button to the lights that it changes
    wrap: bool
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

    lights = _lights(flip, legend, is_merlin, starts_off=not states or (isinstance(goal, str) and goal == "on"))
    holes = None
    if lights.min() < 0:
        if (lights == FREE).any():
            raise InputError("? stands only in a goal; a hole is _", "board" if lights.ndim == 2 else "lights")
        holes = lights == HOLE
        if holes.all():
            raise InputError("the board has no lights", "board")
        if states == 2 and lights.all() and isinstance(flip.board, str) and re.search("[xX*]", flip.board):
            flip.warn(
                "each _ is a hole, with no light and no button, and no light is off; if _ means off, write . instead"
            )
        lights = np.where(holes, 0, lights)

    shape = lights.shape if flip.buttons is None or lights.ndim == 2 else (len(flip.buttons),)
    if lights.ndim == 2 and flip.buttons is None:
        wiring = _grid_wiring(flip, rule, shape)
    else:
        wiring = _listed_wiring(flip, rule, lights.size)
    game = Game(states, legend, lights, holes, 0, None, wiring, flip.wrap, shape, is_merlin)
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


def _lights(flip: FlipFields, legend: Legend, is_merlin: bool, starts_off: bool) -> Array:
    if flip.lights is not None:
        if flip.board is not None or flip.size is not None:
            raise InputError("give either `lights`, or a grid with `board` or `size`", "lights")
        return read_list(flip.lights, legend, "lights", flip.remarks)
    if flip.edges is not None:
        raise InputError("a graph needs `lights` in place of a grid", "edges")
    if flip.size is not None and len(flip.size) != 2:
        raise InputError("a flip board has two sides: [rows, columns]", "size")
    if flip.board is not None:
        lights = read_grid(flip.board, legend, "board", flip.remarks)
        if flip.size is not None and lights.shape == (1, flip.size[0] * flip.size[1]):
            return lights.reshape(flip.size)
        if flip.size is not None and flip.size != lights.shape:
            raise InputError(f"the board is {_sides(lights.shape)}, not {_sides(flip.size)}", "size")
        return lights
    size = flip.size or ((3, 3) if is_merlin else None)
    if size is None:
        raise InputError("a flip game needs `board`, `size` or `lights`")
    caps.enforce(size[0] * size[1], caps.LIGHTS, "cells", "size")
    return np.full(size, not starts_off, legend.dtype)


def _sides(shape: tuple[int, ...]) -> str:
    return "×".join(map(quoted, shape)) if len(shape) > 1 else f"{shape[0]} long"


def _grid_wiring(flip: FlipFields, rule: Any, shape: tuple[int, ...]) -> Offsets | Links:
    height, width = shape
    if flip.directed:
        raise InputError("only `edges` have a direction", "directed")
    if not isinstance(rule, str) or rule not in RULES:
        drawn = read_grid(rule, RULE, "rule")
        if not drawn.shape[0] % 2 or not drawn.shape[1] % 2:
            raise InputError(f"the picture is {_sides(drawn.shape)}; it needs odd sides, to have a center", "rule")
        offsets = tuple((r, c) for r, c in (np.argwhere(drawn == 1) - np.array(drawn.shape) // 2).tolist())
    elif rule == "merlin":
        if shape != (3, 3) or flip.wrap:
            raise InputError("merlin is played on a 3×3 board that does not wrap", "rule")
        return _links([(key, int(light) - 1, 1) for key, lights in enumerate(_MERLIN_KEYS) for light in lights])
    elif rule == "row-column":
        caps.enforce(height * width * (height + width - 1), caps.LINKS, "links of a button to a light", "rule")
        offsets = (*((r, 0) for r in range(1 - height, height)), *((0, c) for c in range(1 - width, width) if c))
    else:
        offsets = STENCILS[rule]
    if flip.wrap:
        return tuple(dict.fromkeys((r % height, c % width) for r, c in offsets))
    if min(shape) > 2 and isinstance(rule, str) and rule in STENCILS:
        return offsets
    return tuple((r, c) for r, c in offsets if abs(r) < height and abs(c) < width)


def _links(triples: list[tuple[int, int, int]]) -> Links:
    return Links(*np.array(triples, np.int64).reshape(-1, 3).T)


def _listed_wiring(flip: FlipFields, rule: Any, lights: int) -> Links:
    if flip.wrap:
        raise InputError("only a grid with a rule can wrap", "wrap")
    if (flip.buttons is None) == (flip.edges is None):
        raise InputError("`lights` needs either `buttons` or `edges`; for a grid, use `board`", "lights")
    if flip.buttons is None:
        if not isinstance(rule, str) or rule not in ("plus", "neighbors"):
            raise InputError("on a graph the rule is plus or neighbors", "rule")
        return _graph_links(flip.edges, lights, flip.directed, itself=rule == "plus")
    if flip.rule is not None or flip.directed:
        raise InputError("`buttons` says what each press changes", "directed" if flip.directed else "rule")
    if flip.lights is None and len(flip.buttons) != lights:
        raise InputError(f"a grid needs a button for each of its {lights} cells; or use `lights`", "buttons")
    triples = []
    for button, entries in enumerate(flip.buttons):
        seen = set()
        for entry in entries:
            light, amount = (entry, 1) if isinstance(entry, int) else entry
            if not 0 <= light < lights:
                raise InputError(f"there is no light {quoted(light)}, only 0 to {lights - 1}", f"buttons[{button}]")
            if light in seen:
                cure = f"a button lists the indices of its lights, not a 0 or 1 for each; [{light}, amount] adds more"
                raise InputError(f"light {light} is listed twice; {cure}", f"buttons[{button}]")
            if not 0 <= amount <= caps.STATES:
                raise InputError(f"the amount {quoted(amount)} is negative or too large", f"buttons[{button}]")
            seen.add(light)
            triples.append((button, light, amount))
    return _links(triples)


def _graph_links(edges: Any, lights: int, directed: bool, itself: bool) -> Links:
    edges = plain(edges)
    if not isinstance(edges, list):
        raise InputError("this is a list of pairs of lights", "edges")
    pairs = {(node, node) for node in range(lights if itself else 0)}
    for number, edge in enumerate(edges):
        if not isinstance(edge, list) or [type(node) for node in edge] != [int, int]:
            raise InputError(f"{quoted(edge)} is not a pair of lights", f"edges[{number}]")
        if not all(0 <= node < lights for node in edge):
            raise InputError(f"{quoted(edge)} names a light outside 0 to {lights - 1}", f"edges[{number}]")
        pairs.add((edge[0], edge[1]))
        if not directed:
            pairs.add((edge[1], edge[0]))
    return _links([(button, light, 1) for button, light in sorted(pairs)])


def _shaped(picture: Any, legend: Legend, shape: tuple[int, ...], place: str) -> Array:
    values = (read_grid if len(shape) == 2 else read_list)(picture, legend, place)
    if values.shape != shape:
        raise InputError(f"this is {_sides(values.shape)}, but should be {_sides(shape)}", place)
    return values


def _set_goal(game: Game, goal: Any) -> None:
    if isinstance(goal, str) and goal in GOALS:
        if goal == "uniform" and not game.states:
            raise InputError("counters that never wrap need a definite goal, not uniform", "goal")
        game.goal = {"off": 0, "on": 1, "uniform": None}[goal]
        return
    goal = _shaped(goal, game.legend, game.lights.shape, "goal")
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
        elif tally.ndim == 2:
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
        game.locked = _tally(game, flip.locked, "locked").astype(bool) | (False if absent is None else absent)
    if flip.pressed != ():
        game.pressed = _tally(game, flip.pressed, "pressed")
        if absent is not None and game.pressed[absent].any():
            at = np.argwhere(absent & (game.pressed > 0))[0].tolist()
            raise InputError(f"{at} is a hole, which has no button", "pressed")
    if flip.costs is not None and game.button_shape[0]:
        costs = _shaped(flip.costs, NUMBERS, game.button_shape, "costs")
        game.costs = costs if absent is None else np.where(absent, 0, costs)
        if game.costs.min() < 0:
            raise InputError(f"button {np.argwhere(game.costs < 0)[0].tolist()} needs a number", "costs")
        caps.enforce(sum(game.costs.ravel().tolist()), caps.TOTAL_COST, "as the sum of the costs", "costs")
