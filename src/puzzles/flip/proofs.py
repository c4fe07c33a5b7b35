"""A flip game's certificate, and what it proves in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.fields import Array
from ...core.puzzle import Solution
from .game import Game
from .replay import check_certificate

_MOST_LISTED = 12


@dataclass(frozen=True, eq=False, slots=True)
class Certificate(Solution):
    """Why a board is unsolvable: no press changes this weighted sum of its lights, and the goal's differs."""

    weights: Array
    modulus: int

    def to_dict(self) -> dict[str, Any]:
        return {"weights": self.weights.tolist(), "modulus": self.modulus}


def explain(game: Game, certificate: Certificate, labels: Sequence[Any] | None) -> str:
    """What a certificate proves, in words. It is checked first, and `Violation` is raised if it proves nothing."""
    now, wanted = check_certificate(game, certificate.weights)
    weights = certificate.weights
    states = certificate.modulus
    count = int(np.count_nonzero(weights))
    lights = _marked_lights(certificate, labels)
    if states == 2 and count == 1:
        return f"no button changes {lights}, which is not as the goal has it"
    if states == 2:
        parity = ("even", "odd")
        return (
            f"watch {lights}: every press changes an even number of them, so the number that are on "
            f"stays {parity[now]}, but in the goal it is {parity[wanted]}"
        )
    if count == 1:
        lights += f" × {weights.max()}"
    weighting = ", each times its weight" if count > _MOST_LISTED else ""
    return (
        f"add up the states of {lights}{weighting}: no press changes "
        f"that sum modulo {states}, so it stays {now}, but in the goal it is {wanted}"
    )


def _marked_lights(certificate: Certificate, labels: Sequence[Any] | None) -> str:
    """The lights that have a weight, by name if they are few."""
    weights = certificate.weights
    count = int(np.count_nonzero(weights))
    if count > _MOST_LISTED:
        return f"the {count:,} lights that the certificate marks"
    if labels:
        names = [str(labels[light]) for light in np.flatnonzero(weights).tolist()]
    else:
        names = [str(at if len(at) > 1 else at[0]).replace(" ", "") for at in np.argwhere(weights).tolist()]
    if certificate.modulus > 2 and count > 1:
        names = [f"{name} × {weight}" for name, weight in zip(names, weights[weights != 0].tolist(), strict=True)]
    noun = "lights" if count > 1 else "light"
    return f"{noun} {', '.join(names)}"
