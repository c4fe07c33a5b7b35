"""Ganak (Sharma, Roy, Soos and Meel), which counts by splitting a formula into components and caching their counts.

It knows a cached component by a hash, so a collision could spoil a count; its Python module cannot turn that off. It
cannot be interrupted, and it prints, so it always runs in a worker process.
"""

from __future__ import annotations

import sys
from collections.abc import Sequence
from decimal import Decimal, localcontext
from math import isinf, log2
from random import Random
from typing import Any

from ..core.plugins import version_of
from ..model import WEIGHT_ARITHMETIC, Feature, Model
from ..transforms.cnf import Cnf
from .general import GeneralBackend
from .protocol import Counted, Emit, Fit, Found, Limits, Note, Refuted, Task

_PRECISION = 256  # bits, in a weighted count
_SAFE_EXPONENT = 1000  # a float holds 2^±1000 with all its digits


class Ganak(GeneralBackend):
    name = "ganak"
    imports = ("pyganak",)
    breaks_symmetry = False
    why_unsupported = "it counts, and samples formulas, but does not solve or list"

    def version(self) -> str:
        return f"pyganak {version_of('pyganak')}"

    def supports(self, model: Model, task: Task) -> bool:
        return task.goal in ("count", "sample")

    def can_weigh(self, model: Model, task: Task) -> bool:
        return True

    def can_sample(self, model: Model, task: Task) -> bool:
        return _is_mostly_clauses(model)

    def breaks_down(self, model: Model, task: Task) -> bool:
        # Solutions that count as one may differ in their cost, and in the variables that are not shown.
        return _is_mostly_clauses(model) and model.shown is None

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if _is_formula(model):
            return Fit.FAVORITE, "it counts a formula without visiting its solutions"
        return super().appraise(model, task)

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        if task.goal == "count" and not task.weighted and not task.breakdown:
            super().run(model, task, limits, emit)
        else:  # these speak of the model's own variables, which presolve would replace
            self.search(model, task, limits, emit)

    def search(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        cnf = _cnf(model, task.optimum, limits)
        emit(Note("clauses", len(cnf.formula.clauses)))
        if task.goal == "sample":
            _sample(cnf, task.samples, limits, emit)
            return
        counted = Counted(_count(cnf, limits))
        if task.weighted:
            counted.weighted = _weighted_count(cnf, limits) if counted.count else Decimal(0)
        if task.breakdown == "variables":
            counted.by_variable = [_count(cnf, limits, cnf.bits(variable)) for variable in range(model.variables)]
        if task.breakdown == "cost":
            counted.by_cost = _counts_by_cost(cnf, counted.count, task.optimum, limits)
        emit(counted)


def _is_formula(model: Model) -> bool:
    """Whether the model has only clauses and XORs, on variables of 0 or 1."""
    has_only_xors = model.equations is None or model.equations.modulus == 2
    is_binary = bool((model.upper <= 1).all())
    return has_only_xors and is_binary and model.features.isdisjoint({Feature.COVER, Feature.LINEAR})


def _is_mostly_clauses(model: Model) -> bool:
    """Whether many counts with no presolve are worth making. Where XORs prevail, as in codes, a listing is quicker."""
    xors = len(model.equations.sides) if model.equations else 0
    return _is_formula(model) and 2 * xors <= model.constraints


def _cnf(model: Model, most_cost: int | None, limits: Limits) -> Cnf:
    cnf = Cnf(model, stop=limits.stop)
    if most_cost is not None:
        cnf.limit_cost(most_cost)
    return cnf


def _load(counter: Any, cnf: Cnf, true: Sequence[int]) -> None:
    """Gives the counter the formula, with some literals made true."""
    counter.new_vars(cnf.formula.variables)
    counter.add_clauses(cnf.formula.clauses)
    counter.add_clauses([literal] for literal in true)


def _count(cnf: Cnf, limits: Limits, true: Sequence[int] = ()) -> int:
    """The number of the model's solutions in which these literals are true."""
    from pyganak import Counter

    if not cnf.formula.variables:  # Ganak would count 1, even past an empty clause
        return 0 if len(cnf.formula.clauses) else 1
    counter = Counter(seed=limits.seed)
    _load(counter, cnf, true)
    counter.set_sampling_set(cnf.counted_bits())  # a solution may leave auxiliary variables free
    most_digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # the count comes to Python as decimal text
    try:
        return int(counter.count())
    finally:
        sys.set_int_max_str_digits(most_digits)


def _weighted_count(cnf: Cnf, limits: Limits) -> Decimal:
    """Ganak's numbers have a vast range, but it returns a float. A sum that does not fit is scaled and redone."""
    weights = cnf.model.weights or {}
    # No solution whose weight is not 0 has one nearer to 0 than 2^least.
    least = sum(log2(min((abs(weight) for weight in pair if weight), default=1)) for pair in weights.values())
    steps = 0
    while True:
        scaled = _scaled_count(cnf, steps, limits)
        if isinf(scaled):
            steps -= 2
        elif abs(scaled) < 2.0**-_SAFE_EXPONENT and steps >= 0 and least + steps * _SAFE_EXPONENT < 0:
            steps += 2
        else:
            with localcontext(WEIGHT_ARITHMETIC):
                return Decimal(scaled) / Decimal(2) ** (steps * _SAFE_EXPONENT)


def _scaled_count(cnf: Cnf, steps: int, limits: Limits) -> float:
    """The weighted count times 2^(1000·steps). Each step is a further variable, which is true and has that weight."""
    from pyganak import WeightedCounter

    first_factor = cnf.formula.variables + 1
    factors = range(first_factor, first_factor + abs(steps))
    factor = 2.0 ** (_SAFE_EXPONENT if steps > 0 else -_SAFE_EXPONENT)
    weights = {cnf.bits(variable)[0]: pair for variable, pair in (cnf.model.weights or {}).items()}
    weights |= dict.fromkeys(factors, (1.0, factor))
    counter = WeightedCounter(seed=limits.seed, prec=_PRECISION)
    _load(counter, cnf, factors)
    counter.set_sampling_set([*cnf.counted_bits(), *factors])
    for bit, (if_false, if_true) in weights.items():
        counter.set_lit_weight(-bit, if_false)
        counter.set_lit_weight(bit, if_true)
    return float(counter.count())


def _counts_by_cost(cnf: Cnf, total: int, optimum: int | None, limits: Limits) -> dict[int, int]:
    """Halves each range of costs that holds a solution, by counting the solutions up to its middle."""
    if optimum is not None:
        return {optimum: total}
    by_cost = {}
    most = cnf.least_cost + sum(weight for _, weight in cnf.cost_terms)
    ranges = [(cnf.least_cost, most, 0, total)]  # each with the counts below its low end, and up to its high end
    while ranges:
        low, high, below, up_to = ranges.pop()
        if below == up_to:
            continue
        if low == high:
            by_cost[low] = up_to - below
            continue
        middle = (low + high) // 2
        up_to_middle = _count(_cnf(cnf.model, middle, limits), limits)
        ranges += [(low, middle, below, up_to_middle), (middle + 1, high, up_to_middle, up_to)]
    return by_cost


def _sample(cnf: Cnf, samples: int, limits: Limits, emit: Emit) -> None:
    """Draws a uniform rank for each sample, and finds the solution of that rank bit by bit, from conditioned counts."""
    total = _count(cnf, limits)
    if not total:
        emit(Refuted())
        return
    # The bits that are not shown come last. By then one solution is left, and a count of 0 or 1 finds values for them.
    every_bit = (bit for variable in range(cnf.model.variables) for bit in cnf.bits(variable))
    bits = list(dict.fromkeys([*cnf.counted_bits(), *every_bit]))
    counts: dict[tuple[int, int], int] = {}  # samples share their first bits, and so their first counts
    random = Random(limits.seed)
    for _ in range(samples):
        rank = random.randrange(total)
        first = 0  # the lowest rank of a solution that agrees with the chosen literals
        chosen: list[int] = []
        for depth, bit in enumerate(bits):
            if (depth, first) not in counts:
                counts[depth, first] = _count(cnf, limits, [*chosen, -bit])
            if rank < first + counts[depth, first]:
                chosen.append(-bit)
            else:
                first += counts[depth, first]
                chosen.append(bit)
        emit(Found(cnf.values(set(chosen))))
