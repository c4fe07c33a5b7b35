"""What can be said of a flip game whatever its board."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from math import inf
from time import perf_counter
from typing import Any

import numpy as np

from .. import algebra
from .._kernels import Stop, Stopped
from ..algebra import ModularSystem, ParitySystem
from ..encoders.flip import FlipEncoding
from ..engine.result import heading, json_safe
from ..errors import InputError, LimitReached
from ..model import Array
from ..puzzles import Puzzle
from ..puzzles.flip import Flip

_MOST_PATTERN_CELLS = 1 << 16


@dataclass(repr=False)
class Analysis:
    """The fields are those of `xomino analyze --json`; docs/reference.md describes each."""

    puzzle: Flip
    lights: int
    buttons: int
    states: int
    rank: int | None
    nullity: int | None
    quiet_patterns: int
    parity_fixed: bool
    solvable_one_in: int
    patterns: list[Array] = field(default_factory=list)
    has_all_patterns: bool = True
    worst_case: int | None = None
    worst_board: Array | None = None
    distribution: list[int] | None = None
    inverse: list[tuple[list[int], Array | None]] | None = None
    chase: list[tuple[Array, Array]] | None = None
    has_whole_chase: bool = True
    seconds: float = 0.0

    @property
    def reversible(self) -> bool:
        """Whether every board is solvable."""
        return self.solvable_one_in == 1

    def to_dict(self) -> dict[str, Any]:
        plain = "lights buttons states rank nullity quiet_patterns parity_fixed solvable_one_in reversible"
        plain += " worst_case distribution"
        fields = {"size": list(self.puzzle.game.lights.shape)} | {name: getattr(self, name) for name in plain.split()}
        fields["patterns"] = [pattern.tolist() for pattern in self.patterns]
        if self.worst_board is not None:
            fields["worst_board"] = self.worst_board.tolist()
        if self.inverse is not None:
            fields["inverse"] = [
                {"light": at if len(at) == 2 else at[0], "presses": None if presses is None else presses.tolist()}
                for at, presses in self.inverse
            ]
        if self.chase is not None:
            fields["chase"] = [{"last_row": last.tolist(), "press": top.tolist()} for last, top in self.chase]
        known = {name: json_safe(value) for name, value in fields.items() if value is not None}
        return heading(self.puzzle) | known | {"seconds": round(self.seconds, 6)}

    def __repr__(self) -> str:
        return f"Analysis(rank={self.rank}, nullity={self.nullity}, worst_case={self.worst_case})"

    def __str__(self) -> str:
        from ..render.analysis import describe

        return describe(self, False)

    def _repr_svg_(self) -> str:
        from ..render.analysis import draw
        from ..render.svg import svg_of

        return svg_of(draw(self))


def check_analyzable(puzzle: Puzzle) -> Flip:
    if not isinstance(puzzle, Flip) or not puzzle.game.states:
        source = getattr(puzzle, "source", None)
        raise InputError("only a flip game with finitely many states can be analyzed", source=source)
    return puzzle


def analyze(
    puzzle: Puzzle,
    worst_case: bool = False,
    inverse: bool = False,
    chase: bool = False,
    time_limit: float | None = None,
    stop: Stop | None = None,
    patterns: bool = True,
) -> Analysis:
    started, stop = perf_counter(), Stop(time_limit or inf, stop)
    puzzle = check_analyzable(puzzle)
    source = puzzle.source
    try:
        stop.check()
        analysis = _basics(puzzle, patterns, stop)
        if worst_case:
            from .worst_case import add_worst_case

            add_worst_case(analysis, time_limit is not None, stop)
        if inverse or chase:
            from . import hand_tables

            analysis.inverse = hand_tables.inverse(puzzle, stop) if inverse else None
            if chase:
                analysis.chase, analysis.has_whole_chase = hand_tables.chase(puzzle, stop)
    except InputError as error:
        raise error.within(source) from None
    except (Stopped, MemoryError) as limit:
        ran_out = "memory" if isinstance(limit, MemoryError) else "time"
        raise LimitReached(
            f"{source + ': ' if source else ''}the limit on {ran_out} ended the analysis", ran_out
        ) from None
    analysis.seconds = perf_counter() - started
    return analysis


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


def _basics(flip: Flip, wants_patterns: bool, stop: Stop) -> Analysis:
    """Rank and quiet patterns are of the buttons on all the lights; the rest takes the goal into account."""
    game = flip.game
    aimed = FlipEncoding(game)
    plain = aimed if game.goal is not None and game.free is None else FlipEncoding(replace(game, goal=0, free=None))
    system, aimed_system = system_for(plain, stop), system_for(aimed, stop)
    buttons, is_prime = plain.structure.buttons, _is_prime(game.states)
    shown = min(system.nullity, _MOST_PATTERN_CELLS // game.lights.size, 64) if wants_patterns else 0
    excess = aimed.model.constraints - aimed.model.variables
    return Analysis(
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
