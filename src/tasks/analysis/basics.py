"""The rank of a flip game, its quiet patterns, and what follows from them.

A quiet pattern is a way of pressing that changes no light: a vector in the null space of the game's matrix. Two
solutions of one board differ by a quiet pattern.
"""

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

# Limits on the quiet patterns that are kept to be shown.
_MOST_PATTERNS = 64
_MOST_PATTERN_CELLS = 1 << 16


def system_for(encoding: FlipEncoding, stop: Stop) -> ParitySystem | ModularSystem:
    assert encoding.model.equations is not None
    return algebra.system_of(encoding.model.equations, stop)


def _null_vectors(system: ParitySystem | ModularSystem, stop: Stop) -> Iterator[Array]:
    """Generators of the null space. Over GF(2) they come packed 64 to a word, one in each bit."""
    if isinstance(system, ModularSystem):
        yield from system.null_vectors(stop)
        return
    for index in range(system.nullity):
        if index % 64 == 0:
            word = system.null_word(index // 64)
        yield (word >> np.uint64(index % 64) & np.uint64(1)).astype(np.uint8)


def _is_parity_fixed(system: ParitySystem | ModularSystem, buttons: int, states: int, stop: Stop) -> bool:
    """Whether the solutions of any one board are all even or all odd in their number of presses.

    With an even number of states, that is so if every quiet pattern is even. With an odd number, adding a quiet
    pattern makes some board's presses wrap round, which changes their parity.
    """
    if not system.nullity:
        return True
    if states % 2:
        return False
    if isinstance(system, ModularSystem):
        return not any(int((vector[:buttons] & np.uint64(1)).sum()) % 2 for vector in system.null_vectors(stop))
    for index in range((system.nullity + 63) // 64):
        stop.check()
        if np.bitwise_xor.reduce(system.null_word(index)[:buttons]):
            return False
    return True


def basics(flip: Flip, wants_patterns: bool, stop: Stop) -> Figures:
    """The figures that elimination gives.

    Rank and quiet patterns are those of the plain game, in which every light must go off. Parity and the share of
    solvable boards take the real goal into account, with its free lights.
    """
    game = flip.game
    with_goal = FlipEncoding(game)
    plain = with_goal if game.goal is not None and game.free is None else FlipEncoding(replace(game, goal=0, free=None))
    system, goal_system = system_for(plain, stop), system_for(with_goal, stop)
    buttons = plain.structure.buttons
    is_prime = _is_prime(game.states)  # only over a field is there a rank
    shown = min(system.nullity, _MOST_PATTERN_CELLS // game.lights.size, _MOST_PATTERNS) if wants_patterns else 0
    # There are states^constraints boards, of which states^variables / kernel_size are solvable.
    excess = with_goal.model.constraints - with_goal.model.variables
    solvable_one_in = goal_system.kernel_size * game.states ** max(excess, 0) // game.states ** max(-excess, 0)
    return Figures(
        flip,
        lights=plain.model.constraints,
        buttons=buttons,
        states=game.states,
        rank=buttons - system.nullity if is_prime else None,
        nullity=system.nullity if is_prime else None,
        quiet_patterns=system.kernel_size - 1,
        parity_fixed=_is_parity_fixed(goal_system, buttons, game.states, stop),
        solvable_one_in=solvable_one_in,
        patterns=[plain.decode(vector).presses for vector in islice(_null_vectors(system, stop), shown)],
        has_all_patterns=shown == system.nullity,
    )


def _is_prime(number: int) -> bool:
    """Miller and Rabin's test, which these bases make exact below 2^64."""
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if any(number % base == 0 for base in bases):
        return number in bases
    # number − 1 is odd · 2^twos.
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        pow(base, odd, number) == 1 or any(pow(base, odd << step, number) == number - 1 for step in range(twos))
        for base in bases
    )
