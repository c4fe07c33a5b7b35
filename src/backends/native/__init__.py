"""Xomino's own kernels. This picks the family of methods by the model's constraints."""

from __future__ import annotations

import os
from typing import Any

from ... import __version__, _kernels
from ...core.errors import InputError
from ...core.lazy import load
from ...model import Feature, Model
from ..protocol import Backend, Emit, Fit, Limits, Task

_SMALL_SYSTEM = 400  # variables; one so small seldom needs a hard search


def _family(model: Model) -> Any:
    return load(f"{__name__}.{_family_name(model)}")


def _family_name(model: Model) -> str | None:
    equations, cover = model.equations, model.cover
    if model.linear is not None:
        return "picking" if load(f"{__name__}.picking:suits")(model) else None
    if equations is None:
        return "cover" if _is_searchable_cover(model) else None
    if cover is not None:
        is_one_choice = cover.lower.tolist() == cover.upper.tolist() == [1] and (cover.options.sizes == 1).all()
        is_one_choice = is_one_choice and (model.upper == 1).all()
        return "one_choice" if is_one_choice and equations.modulus == 2 and model.costs is None else None
    if not equations.modulus:
        return "integer" if model.charges is None else None
    upper = model.upper[:1] if model.upper.strides == (0,) else model.upper
    if any(most != equations.modulus - 1 for most in upper.tolist()):
        return None
    if equations.modulus == 2:
        return "parity" if model.charges is None else None
    pays_one_way = model.costs is not None and (model.charges is None or not model.costs.any())
    return "modular" if pays_one_way and Feature.NEGATIVE_COSTS not in model.features else None


def _is_searchable_cover(model: Model) -> bool:
    if model.cover is None or model.charges is not None or not (model.upper == 1).all():
        return False
    return bool(model.cover.options.sizes.all() and (model.hints.cells or Feature.NEGATIVE_COSTS not in model.features))


class Native(Backend):
    name = "native"
    accepts = frozenset(Feature) - {Feature.CLAUSES, Feature.PROJECTION}
    isolated = False
    traces = True

    def __init__(self, variant: str | None = None) -> None:
        super().__init__(variant)
        if forced := os.environ.get("XOMINO_ISA"):
            if forced not in _kernels.available_isas():
                raise InputError(f"this machine has only {', '.join(_kernels.available_isas())}", "XOMINO_ISA")
            _kernels.use_isa(forced)

    def version(self) -> str:
        return f"Xomino {__version__}, {_kernels.isa()}"

    def preload(self, model: Model) -> None:
        family = _family_name(model)
        if family:
            load(f"{__name__}.{family}")
        if family == "cover" and (flows := load(f"{__name__}.cover.flows")).cells_of_options(model):
            load(flows.SOLVER)
        if family in ("cover", "picking") or (family and model.variables > _SMALL_SYSTEM):
            load("numpy.ma")  # which NumPy's set routines import on first use
            if family in ("parity", "modular"):
                load("numpy.random")
            if family == "parity":
                load(f"{__name__}.parity.optima")

    def supports(self, model: Model, task: Task) -> bool:
        return _family_name(model) is not None

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        _family(model).run(model, task, limits, emit)

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        family = _family(model)
        return family.split(model, task, parts, limits) if hasattr(family, "split") else [task]

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        modulus = model.equations.modulus if model.equations and not model.linear else 0
        if modulus > _kernels.MOST_SCANNED_STATES and task.goal == "best":
            return Fit.FAVORITE, "elimination leaves little to search, unless a variable with many values stays free"
        if modulus:
            return (
                Fit.SURE,
                "elimination solves modular equations outright, and leaves only their null space to search",
            )
        if task.goal in ("count", "all"):
            return Fit.SURE, "it goes through solutions far faster than a solver that learns from each"
        return Fit.FAVORITE, "most searches of this kind end at once, but their structure does not tell which"
