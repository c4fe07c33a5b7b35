"""What the methods for codes add to those for parity systems: decoding by clusters, and counting by cost."""

from __future__ import annotations

from collections import Counter

import numpy as np

from .... import _kernels, algebra
from ....model import Model, Rows
from ...protocol import Counted, Emit, Limits, Note, Task
from ..distributions import convolved
from ..family import preload_set_routines
from ..parity import ParityFamily, trellis
from ..parity.low_rank_groups import groups_of
from ..parity.solutions import Solutions
from . import enumerators
from .lightest import LightestWord
from .problem import coset_problem

_BRIEF_STEP = 0.02  # seconds
_SCANNED_RANK = 40
_TRELLIS_SECONDS = 10
_MOST_DENSE_BITS = 1 << 28  # of the null space, which the methods for parity systems need


class CosetFamily(ParityFamily):
    """Equations modulo 2, as a syndrome and the errors that have it."""

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        if task.breakdown == "cost":
            by_cost = _by_cost(model, limits)
            if task.optimum is not None:
                by_cost = {task.optimum: by_cost[task.optimum]}
            emit(Counted(sum(by_cost.values()), by_cost=by_cost))
        elif task.goal != "best" or task.part is not None or not _decode(model, limits, emit):
            super().run(model, task, limits, emit)

    def breaks_down(self, model: Model, task: Task) -> bool:
        if task.breakdown != "cost":
            return super().breaks_down(model, task)
        return model.costs is not None and enumerators.has_few_weights(abs(model.costs))

    def preload(self, model: Model) -> None:
        super().preload(model)
        preload_set_routines()
        import numpy.random  # noqa: F401


def _decode(model: Model, limits: Limits, emit: Emit) -> bool:
    """Proves the cheapest solution, unless the methods for parity systems suit it better. Gives whether it did."""
    equations = model.equations
    assert equations is not None
    assert model.costs is not None
    if not isinstance(equations.matrix, Rows) or not equations.sides.any() or model.costs.min() <= 0:
        return False
    system = algebra.parity_system(equations.matrix, limits.stop)
    start = system.solve(equations.sides, limits.stop)
    if start is None:
        return False
    emit(Note("nullity", system.nullity))
    search = LightestWord([coset_problem(model)], model.offset, limits, emit)
    search.sides[0].offer(start)
    if search.prove(_BRIEF_STEP):
        return True
    if system.nullity * model.variables <= _MOST_DENSE_BITS:
        codes = Solutions(model, system, start, limits.stop).codes
        hard = [code for code in codes if code.rank > _SCANNED_RANK]
        if len(hard) != 1 or groups_of(hard[0], limits) or trellis.seconds_for(hard[0], limits.stop) < _TRELLIS_SECONDS:
            return False
    return search.prove()


def _by_cost(model: Model, limits: Limits) -> dict[int, int]:
    """The solutions are a direct sum of codes, so their distribution is the convolution of the codes' own."""
    assert model.equations is not None
    system = algebra.parity_system(model.equations.matrix, limits.stop)
    start = system.solve(model.equations.sides, limits.stop)
    if start is None:
        return {}
    if not system.nullity:
        return {model.objective(start): 1}
    solutions = Solutions(model, system, start, limits.stop)
    by_loss = Counter({0: 1 << len(solutions.free)})
    for code in solutions.codes:
        rows = _kernels.transpose(code.columns, code.rank)
        own = enumerators.by_weight(rows, (code.weights < 0).astype(np.uint8), abs(code.weights), limits)
        by_loss = convolved(by_loss, own, limits.stop)
    total_weight = sum(code.total_weight for code in solutions.codes)
    return {solutions.cost(total_weight - 2 * loss): count for loss, count in by_loss.items()}
