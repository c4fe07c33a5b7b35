"""How many states the lights of a flip game have."""

from __future__ import annotations

from math import lcm
from typing import Any

import numpy as np

from ...core import caps
from ...core.errors import InputError, quoted
from ...core.fields import Array
from ...geometry import Grid
from .legends import NUMBERS
from .pictures import read_shaped

_FORMS = f'give 2 to {caps.STATES:,}, "unbounded", or a number for each light'


def states_of(given: Any, symbols: tuple[str, ...] | None) -> int:
    """The number of states that all lights have; 0 if they differ or never wrap. By default, one for each symbol."""
    if given is None:
        return max(2, len(symbols or ()))
    if isinstance(given, int) and not 2 <= given <= caps.STATES:
        raise InputError(f"{quoted(given)} is out of range: {_FORMS}", "states")
    return given if isinstance(given, int) else 0


def read_moduli(given: Any, lights: Array, holes: Array | None, grid: Grid | None) -> tuple[Array, int]:
    """Each light's own number of states, and their least common multiple. A hole gets the number of some light."""
    if isinstance(given, str) and not any(map(str.isdecimal, given)):
        raise InputError(f"{quoted(given)} is no number of states: {_FORMS}", "states")
    if isinstance(given, tuple) and len(given) == lights.size and all(type(each) is int for each in given):
        given = np.array(given, object).reshape(lights.shape).tolist()
    moduli = read_shaped(given, grid, NUMBERS, lights.shape, "states")
    if holes is not None:
        moduli = np.where(holes, moduli[~holes][0], moduli)
    too_few = (moduli < 2) & (True if holes is None else ~holes)
    if too_few.any():
        at = np.argwhere(too_few)[0].tolist()
        raise InputError(f"light {at if grid else at[0]} needs a number of states from 2 up", "states")
    multiple = lcm(*np.unique(moduli).tolist())
    caps.enforce(multiple, caps.STATES, "as the least common multiple of the states", "states")
    return moduli, multiple


def check_below(states: Array, moduli: Array, place: str) -> None:
    """Refuses a light whose state is not below its own number of states."""
    too_high = states >= moduli
    if too_high.any():
        at = np.argwhere(too_high)[0].tolist()
        state = states[tuple(at)]
        own = moduli[tuple(at)]
        light = at if len(at) > 1 else at[0]
        raise InputError(f"light {light} is in state {state}, but its {own} states are 0 to {own - 1}", place)
