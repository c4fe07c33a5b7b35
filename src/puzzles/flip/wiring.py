"""The wiring of a flip game: which lights each button changes.

It has two forms. `Offsets` are the steps from a button to its lights, the same for every button of a flat board of
squares. `Links` list every pair of a button and a light, and serve for any other game.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import Choice, InputError, quoted
from ...core.fields import Array, plain
from ...geometry import Grid
from ...pictures import read_grid
from .fields import FlipFields, without_effect
from .legends import RULE
from .nets import folded_neighbors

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
# For each of the keys 1 to 9, the lights that it changes.
_MERLIN_KEYS = ("1245", "123", "2356", "147", "24568", "369", "4578", "789", "5689")


@dataclass(frozen=True, eq=False, slots=True)
class Links:
    """Button `buttons[i]` adds `amounts[i]` to light `lights[i]`. Both are flat indices."""

    buttons: Array
    lights: Array
    amounts: Array


def grid_wiring(
    flip: FlipFields, rule: Any, grid: Grid, is_cell: Array | None, shape: tuple[int, ...]
) -> Offsets | Links:
    """The wiring of a rule on a grid. It is offsets on flat squares that wrap both ways or not at all."""
    if flip.directed:
        raise without_effect("only `edges` have a direction", "directed")
    is_flat_square = grid.has_alike_axes and len(shape) == 2
    if flip.fold:
        if not is_flat_square or flip.wrap:
            cause = "only a flat board of squares that does not wrap can be folded"
            raise InputError(f'{cause}; type the cube unfolded, as in board = "_1__/1111/_1__"', "fold")
        return _folded_wiring(rule, np.ones(shape, bool) if is_cell is None else is_cell)
    if is_flat_square and isinstance(flip.wrap, bool):
        return _flat_wiring(flip, rule, shape)
    if not is_flat_square and not (isinstance(rule, str) and rule in ("plus", "neighbors")):
        raise InputError("this rule is for flat boards of squares; here the rule is plus or neighbors", "rule")
    steps = _flat_wiring(flip, rule, shape) if is_flat_square else None
    assert not isinstance(steps, Links)
    cells = np.argwhere(np.ones(shape, bool) if is_cell is None else is_cell)
    caps.enforce(
        len(cells) * len(grid.steps() if steps is None else steps), caps.LINKS, "links of a button to a light", "rule"
    )
    pairs = np.array(grid.reached(cells, steps))
    if steps is None and rule == "plus":
        pairs = np.hstack([np.tile(np.arange(len(cells)), (2, 1)), pairs[:, pairs[0] != pairs[1]]])
    buttons, lights = np.take(np.ravel_multi_index(tuple(cells.T), shape), pairs)
    return Links(buttons, lights, np.ones(len(buttons), np.int64))


def _folded_wiring(rule: Any, is_cell: Array) -> Links:
    """The wiring on the surface of a cube, of which the cells are a net."""
    if not isinstance(rule, str) or rule not in ("plus", "neighbors"):
        raise InputError("on a cube the rule is plus or neighbors", "rule")
    caps.enforce(int(is_cell.sum()) * len(STENCILS[rule]), caps.LINKS, "links of a button to a light", "rule")
    pairs = folded_neighbors(is_cell)
    if rule == "plus":
        pairs = np.hstack([np.tile(np.flatnonzero(is_cell), (2, 1)), pairs])
    buttons, lights = pairs
    return Links(buttons, lights, np.ones(len(buttons), np.int64))


def _flat_wiring(flip: FlipFields, rule: Any, shape: tuple[int, ...]) -> Offsets | Links:
    """The wiring of a named or drawn rule on flat squares. Only Merlin's differs from button to button."""
    height, width = shape
    if not isinstance(rule, str) or rule not in RULES:
        drawn = read_grid(rule, RULE, "rule")
        if not drawn.shape[0] % 2 or not drawn.shape[1] % 2:
            raise InputError(
                f"the picture is {'×'.join(map(str, drawn.shape))}; it needs odd sides, to have a center", "rule"
            )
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
    if isinstance(flip.wrap, str):  # it wraps one way, and the caller turns the offsets into links
        return offsets
    if flip.wrap:  # offsets that meet round the torus change their light once
        return tuple(dict.fromkeys((r % height, c % width) for r, c in offsets))
    if min(shape) > 2 and isinstance(rule, str) and rule in STENCILS:  # no stencil reaches further than 2
        return offsets
    return tuple((r, c) for r, c in offsets if abs(r) < height and abs(c) < width)


def _links(triples: list[tuple[int, int, int]]) -> Links:
    return Links(*np.array(triples, np.int64).reshape(-1, 3).T)


def listed_wiring(flip: FlipFields, rule: Any, lights: int) -> Links:
    """The wiring that `buttons` or `edges` spell out."""
    if flip.wrap:
        raise without_effect("only a grid with a rule can wrap", "wrap")
    if flip.fold:
        raise without_effect("only a grid with a rule can be folded", "fold")
    if (flip.buttons is None) == (flip.edges is None):
        raise InputError("`lights` needs either `buttons` or `edges`; for a grid, use `board`", "lights")
    if flip.buttons is None:
        if not isinstance(rule, str) or rule not in ("plus", "neighbors"):
            raise InputError("on a graph the rule is plus or neighbors", "rule")
        return _graph_links(flip.edges, lights, flip.directed, itself=rule == "plus")
    if flip.rule is not None or flip.directed:
        raise without_effect("`buttons` says what each press changes", "directed" if flip.directed else "rule")
    if flip.lights is None and len(flip.buttons) != lights:
        raise InputError(f"a grid needs a button for each of its {lights} cells; or use `lights`", "buttons")
    can_turn_back = flip.states != "unbounded"  # or else nothing would bound the presses
    return _links(
        [
            (button, light, amount)
            for button, entries in enumerate(flip.buttons)
            for light, amount in _amounts(entries, lights, can_turn_back, f"buttons[{button}]").items()
        ]
    )


def _amounts(entries: Iterable[Any], lights: int, can_turn_back: bool, place: str) -> dict[int, int]:
    """What one button adds to each of its lights."""
    amounts: dict[int, int] = {}
    for entry in entries:
        light, amount = (entry, 1) if isinstance(entry, int) else entry
        if not 0 <= light < lights:
            raise InputError(f"there is no light {quoted(light)}, only 0 to {lights - 1}", place)
        if light in amounts:
            advice = f"a button lists the indices of its lights, not a 0 or 1 for each; [{light}, amount] adds more"
            raise InputError(f"light {light} is listed twice; {advice}", place)
        if abs(amount) > caps.STATES:
            raise InputError(f"the amount {quoted(amount)} is too large", place)
        if amount < 0 and not can_turn_back:
            raise InputError("only a light with a number of states can be turned back", place)
        amounts[light] = amount
    return amounts


def _graph_links(edges: Any, lights: int, directed: bool, itself: bool) -> Links:
    """The wiring of a graph: a button changes its neighbors, and with `itself` its own light too."""
    edges = plain(edges)
    if not isinstance(edges, list):
        raise InputError("this is a list of pairs of lights", "edges")
    pairs = {(node, node) for node in range(lights if itself else 0)}
    for number, edge in enumerate(edges):
        if not isinstance(edge, list) or [type(node) for node in edge] != [int, int]:
            raise InputError(f"{quoted(edge)} is not a pair of lights' indices", f"edges[{number}]")
        if not all(0 <= node < lights for node in edge):
            raise InputError(f"{quoted(edge)} names a light outside 0 to {lights - 1}", f"edges[{number}]")
        pairs.add((edge[0], edge[1]))
        if not directed:
            pairs.add((edge[1], edge[0]))
    _refuse_parallel(edges, lights, directed, itself)
    return _links([(button, light, 1) for button, light in sorted(pairs)])


def _refuse_parallel(edges: list[list[int]], lights: int, directed: bool, itself: bool) -> None:
    """Refuses parallel edges, which may act once or once each. An edge listed in both directions is one edge."""
    times = Counter((start, end) for start, end in edges)
    if len(times) == len(edges):
        return
    amounts = [Counter({light: 1} if itself else {}) for light in range(lights)]
    for (start, end), number in times.items():
        amounts[start][end] = max(amounts[start][end], number)
        if not directed:
            amounts[end][start] = max(amounts[end][start], number)
    buttons = [[list(entry) for entry in sorted(each.items())] for each in amounts]
    no_graph = dict.fromkeys(("edges", "directed", "rule", "nodes", "positions"))
    choices = [
        Choice("parallel edges act once", {"edges": [list(edge) for edge in times]}),
        Choice("each edge acts", no_graph | {"buttons": buttons}),
    ]
    edge, number = times.most_common(1)[0]
    cause = (
        f"there are {number} parallel edges {list(edge)}; if they act once, list the edge once (for a multigraph, "
        f"pass networkx.Graph(graph)), and if each acts, give `buttons` with amounts, as in [{edge[1]}, {number}]"
    )
    raise InputError(cause, "edges", code="ambiguous", choices=choices)
