"""The rank, the quiet patterns, and what follows from them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ... import algebra
from ..._kernels import Stop
from ...algebra import ModularSystem, ParitySystem
from ...encoders.flip.encoder import FlipEncoding
from ...model import Array
from ...puzzles.flip.puzzle import Flip
from .figures import Figures

_MOST_PATTERN_CELLS = 1 << 16


def system_for(encoding: FlipEncoding, stop: Stop) -> ParitySystem | ModularSystem:
    assert encoding.model.equations is not None
    return algebra.system_of(encoding.model.equations, stop)


def _null_vectors(system: ParitySystem | ModularSystem, stop: Stop) -> Iterator[Array]:
    if isinstance(system, ModularSystem):
        yield from system.null_vectors(stop)
        return
    for index in range(system.nullity):
        if index % 64 == 0:
            word = system.null_word(index // 64)
        yield (word >> np.uint64(index % 64) & np.uint64(1)).astype(np.uint8)


def _are_all_even(system: ParitySystem | ModularSystem, buttons: int, states: int, stop: Stop) -> bool:
    """With an odd number of states, some board's presses wrap round so as to change their parity."""
    if not system.nullity or states % 2:
        return not system.nullity
    if isinstance(system, ModularSystem):
        return not any(int((vector[:buttons] & np.uint64(1)).sum()) % 2 for vector in system.null_vectors(stop))
    for index in range(-(-system.nullity // 64)):
        stop.check()
        if np.bitwise_xor.reduce(system.null_word(index)[:buttons]):
            return False
    return True


def basics(flip: Flip, wants_patterns: bool, stop: Stop) -> Figures:
    """Rank and quiet patterns are of the buttons on all the lights; the rest takes the goal into account."""
    game = flip.game
    aimed = FlipEncoding(game)
    plain = aimed if game.goal is not None and game.free is None else FlipEncoding(replace(game, goal=0, free=None))
    system, aimed_system = system_for(plain, stop), system_for(aimed, stop)
    buttons, is_prime = plain.structure.buttons, _is_prime(game.states)
    shown = min(system.nullity, _MOST_PATTERN_CELLS // game.lights.size, 64) if wants_patterns else 0
    excess = aimed.model.constraints - aimed.model.variables
    return Figures(
        flip,
        plain.model.constraints,
        buttons,
        game.states,
        buttons - system.nullity if is_prime else None,
        system.nullity if is_prime else None,
        system.kernel_size - 1,
        _are_all_even(aimed_system, buttons, game.states, stop),
        aimed_system.kernel_size * game.states ** max(excess, 0) // game.states ** max(-excess, 0),
        [plain.decode(vector).presses for vector in islice(_null_vectors(system, stop), shown)],
        shown == system.nullity,
    )


def _is_prime(number: int) -> bool:
    """Miller and Rabin's test, which these bases make exact below 2^64."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if any(number % base == 0 for base in bases):
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        pow(base, odd, number) == 1 or any(pow(base, odd << step, number) == number - 1 for step in range(twos))
        for base in bases
    )
