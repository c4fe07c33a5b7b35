"""The lightest quiet pattern: the cheapest presses, other than none, that change no light.

In the words of coding theory, its cost is the minimum distance of the code that the quiet patterns form. The *pivots*
are buttons whose presses determine a quiet pattern, so every pattern presses one of them. Those that share their first
pressed pivot are the solutions of an ordinary board, which the searches for boards solve far sooner than the searches
for codes would. Those win only where the quiet patterns are a large part of all the ways to press.
"""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy as np

from ..._kernels import Stop, Stopped
from ...algebra import ModularSystem, bits, dense
from ...backends.protocol import Bound, Event, Limits, Task
from ...core.errors import BackendError, Violation
from ...core.settings import Settings, cores
from ...encoders.flip.encoder import FlipEncoding
from ...engine.findings import Findings
from ...engine.local import run_here
from ...model import Array, Clauses, Model
from ...puzzles.flip.game import Game
from ...puzzles.flip.replay import play, replay
from ...puzzles.flip.rules import Limit
from .basics import system_for

_MOST_TRIED_STATES = 256  # each number of presses of a pivot is a board of its own
_LEAST_RATE_OF_A_CODE = 0.15  # the nullity, as a share of the buttons


def lightest_quiet(game: Game, stop: Stop) -> tuple[int, Array]:
    """The least cost of a quiet pattern, and such a pattern. The game must have one."""
    dark = replace(game, lights=np.zeros_like(game.lights), goal=0, free=None, pressed=None)
    encoding = FlipEncoding(dark)
    is_code = game.states == 2 and bool(np.all(encoding.model.costs))  # each column of a code costs something
    if is_code and system_for(encoding, stop).nullity >= _LEAST_RATE_OF_A_CODE * encoding.model.variables:
        presses = _as_code(encoding, stop)
    elif game.states <= _MOST_TRIED_STATES:
        presses = _by_first_pivot(dark, stop)
    else:
        presses = _by_rule(dark, stop)
    if presses is None or not presses.any():
        raise BackendError("the search found no quiet pattern, though elimination shows one")
    return _replayed(dark, presses), presses


def _as_code(encoding: FlipEncoding, stop: Stop) -> Array | None:
    """A clause that asks for any press makes the equations those of a binary code."""
    buttons = encoding.model.variables
    any_press = Clauses.of([list(range(1, buttons + 1))], buttons)
    values = _cheapest(replace(encoding.model, clauses=any_press), inf, stop)
    return None if values is None else encoding.decode(values).presses


def _by_first_pivot(dark: Game, stop: Stop) -> Array | None:
    """Presses each pivot in turn, and then clears the board without it and the earlier ones."""
    locked = np.zeros(dark.button_shape, bool) if dark.locked is None else dark.locked
    lightest = None
    least_cost: float = inf
    for pivot, step in _pivots(dark, stop).items():
        locked = locked.copy()
        locked.flat[pivot] = True
        for times in range(step, dark.states, step):
            own_cost = times * (1 if dark.costs is None else int(dark.costs.flat[pivot]))
            if own_cost >= least_cost:
                break
            first = np.zeros(dark.button_shape, np.int64)
            first.flat[pivot] = times
            lights = play(dark, first).astype(dark.lights.dtype)
            rest = FlipEncoding(replace(dark, lights=lights, locked=locked))
            values = _cheapest(rest.model, least_cost - own_cost, stop)
            if values is not None:
                lightest = first + rest.decode(values).presses
                least_cost = _replayed(dark, lightest)
    return lightest


def _by_rule(dark: Game, stop: Stop) -> Array | None:
    """A rule that asks for a press of some pivot, for a general solver."""
    is_pivot = np.zeros(dark.button_shape, bool)
    is_pivot.flat[list(_pivots(dark, stop))] = True
    encoding = FlipEncoding(replace(dark, rules=(Limit("at least one press", is_pivot, 1, None),)))
    values = _cheapest(encoding.model, inf, stop)
    return None if values is None else encoding.decode(values).presses


def _pivots(dark: Game, stop: Stop) -> dict[int, int]:
    """The flat index of each pivot, in order, with the number that divides its presses if no earlier one is pressed."""
    system = system_for(FlipEncoding(dark), stop)
    if isinstance(system, ModularSystem):
        basis, pivots = system.kernel(stop)
        steps = basis[np.arange(len(pivots)), pivots].tolist()
    else:
        patterns = bits.unpack(system.null_columns(stop), system.nullity).T
        _, pivots = dense.echelon(bits.pack(np.ascontiguousarray(patterns)), stop)
        steps = [1] * len(pivots)
    buttons = np.flatnonzero(np.ones(dark.button_shape, bool) if dark.locked is None else ~dark.locked)
    return dict(zip(buttons[pivots].tolist(), steps, strict=True))


def _cheapest(model: Model, below: float, stop: Stop) -> Array | None:
    """A best solution; or None, as soon as it is proved that none costs less than `below`."""
    stop.check()
    own_stop = Stop(inf, stop)

    def give_up_when_beaten(event: Event) -> None:
        if isinstance(event, Bound) and event.value >= below:
            own_stop.set()

    findings = Findings(model, Task("best"), give_up_when_beaten)
    try:
        run_here(None, findings, Settings(), Limits(own_stop, cores()))
        findings.check_settled(own_stop)
    except Stopped:
        if findings.lower_bound < below:
            raise
    return findings.best[1] if findings.best and findings.best[0] < below else None


def _replayed(dark: Game, presses: Array) -> int:
    try:
        return replay(dark, presses)
    except Violation as violation:
        raise BackendError(f"the search gave a pattern that is not quiet: {violation}") from None
