"""The backend of Xomino's own kernels. It picks a family of methods by the model's constraints."""

from __future__ import annotations

import os

from ... import __version__, _kernels
from ...core.errors import InputError
from ...model import Contacts, Feature, Model
from ..protocol import Backend, Emit, Fit, Limits, Task
from .family import Family

_WIDE_NULL_SPACE = 40  # dimensions, beyond which a scan takes too long


def _family_of(model: Model, task: Task | None = None) -> Family | None:
    """The methods for this model, if there are any. Each family is imported when a model first needs it."""
    equations = model.equations
    if model.packing is not None:
        from .beam import PackingFamily, fits_a_box

        is_sought = task is None or task.goal in ("any", "best")
        return PackingFamily() if is_sought and fits_a_box(model.packing) else None
    if model.clauses is not None:
        if equations is None:
            return None
        from .codes import CodeFamily, problems_of

        problems = problems_of(model)
        return None if problems is None else CodeFamily(problems)
    if isinstance(model.linear, Contacts):
        from .cover.contacts import ContactFamily

        return ContactFamily() if _is_cover_with_contacts(model, model.linear) else None
    if model.linear is not None:
        from . import picking

        return picking.PickingFamily() if picking.suits(model) else None
    if equations is None:
        return _cover_family(model, task) if _is_searchable_cover(model) else None
    if model.cover is not None:
        from .one_choice import OneChoiceFamily

        return OneChoiceFamily() if equations.modulus == 2 and _is_one_choice(model) else None
    if not equations.modulus:
        from .integer import IntegerFamily

        return IntegerFamily() if model.charges is None else None
    upper = model.upper[:1] if model.upper.strides == (0,) else model.upper  # a large board's is one number, broadcast
    if any(most != equations.modulus - 1 for most in upper.tolist()):
        return None
    if equations.modulus == 2:
        return _parity_family(model, task) if model.charges is None else None
    from .modular import ModularFamily

    # The kernels take a cost for each step of a variable, or a fixed cost for using it, but not both.
    has_one_kind_of_cost = model.costs is not None and (model.charges is None or not model.costs.any())
    return ModularFamily() if has_one_kind_of_cost and Feature.NEGATIVE_COSTS not in model.features else None


def _cover_family(model: Model, task: Task | None) -> Family:
    """The searches take every cover, but a determinant counts and samples a large planar matching."""
    if model.cover and task and task.goal in ("count", "sample"):
        from .matchings import family_for

        if family := family_for(model.cover, task):
            return family
    from .cover import CoverFamily

    return CoverFamily()


def _parity_family(model: Model, task: Task | None) -> Family:
    """The methods for codes are imported only where they may help, so that a small board starts quickly."""
    if (task and task.breakdown) or model.variables - model.constraints > _WIDE_NULL_SPACE:
        from .codes.cosets import CosetFamily

        return CosetFamily()
    from .parity import ParityFamily

    return ParityFamily()


def _is_one_choice(model: Model) -> bool:
    """Whether its cover only says that exactly one variable is set."""
    cover = model.cover
    if cover is None or model.costs is not None or not (model.upper == 1).all():
        return False
    return bool(cover.lower.tolist() == cover.upper.tolist() == [1] and (cover.options.sizes == 1).all())


def _is_searchable_cover(model: Model) -> bool:
    """Whether the cover searches take it. They need cells to reduce negative costs against."""
    if model.cover is None or model.charges is not None or not (model.upper == 1).all():
        return False
    return bool(model.cover.options.sizes.all() and (model.hints.cells or Feature.NEGATIVE_COSTS not in model.features))


def _is_cover_with_contacts(model: Model, contacts: Contacts) -> bool:
    """Whether the model has no other constraints, and no variables but its options and the contacts' helpers."""
    if model.cover is None or model.equations or model.charges is not None or not (model.upper == 1).all():
        return False
    return bool((model.cover.options.sizes == 0).sum() == sum(contacts.steps))


class Native(Backend):
    """Solves in this process, with the C++ kernels. XOMINO_ISA forces one of their instruction sets."""

    name = "native"
    accepts = frozenset(Feature) - {Feature.PROJECTION}
    isolated = False
    traces = True

    def __init__(self, variant: str | None = None) -> None:
        super().__init__(variant)
        forced = os.environ.get("XOMINO_ISA")
        if forced:
            if forced not in _kernels.available_isas():
                raise InputError(f"this machine has only {', '.join(_kernels.available_isas())}", "XOMINO_ISA")
            _kernels.use_isa(forced)

    def version(self) -> str:
        return f"Xomino {__version__}, {_kernels.isa()}"

    def preload(self, model: Model) -> None:
        family = _family_of(model)
        if family:
            family.preload(model)

    def supports(self, model: Model, task: Task) -> bool:
        return _family_of(model) is not None and not (task.trace and isinstance(model.linear, Contacts))

    def run(self, model: Model, task: Task, limits: Limits, emit: Emit) -> None:
        family = _family_of(model, task)
        assert family is not None
        family.run(model, task, limits, emit)

    def split(self, model: Model, task: Task, parts: int, limits: Limits) -> list[Task]:
        return self.split_reporting(model, task, parts, limits, lambda _: None)

    def split_reporting(self, model: Model, task: Task, parts: int, limits: Limits, emit: Emit) -> list[Task]:
        family = _family_of(model, task)
        return family.split_reporting(model, task, parts, limits, emit) if family else [task]

    def breaks_down(self, model: Model, task: Task) -> bool:
        family = _family_of(model, task)
        return family is not None and family.breaks_down(model, task)

    def can_sample(self, model: Model, task: Task) -> bool:
        family = _family_of(model, task)
        return family is not None and family.can_sample(model, task)

    def appraise(self, model: Model, task: Task) -> tuple[Fit, str]:
        if model.clauses is not None:
            return Fit.SURE, "these are the words of a binary code, which general solvers bound poorly"
        modulus = model.equations.modulus if model.equations and not model.linear else 0
        if modulus > _kernels.MOST_SCANNED_STATES and task.goal == "best":
            return Fit.FAVORITE, "elimination leaves little to search, unless a variable with many values stays free"
        if modulus:
            return (
                Fit.SURE,
                "elimination solves modular equations outright, and leaves only their null space to search",
            )
        if task.goal in ("count", "all", "sample"):
            return Fit.SURE, "it goes through solutions far faster than a solver that learns from each"
        return Fit.FAVORITE, "most searches of this kind end at once, but their structure does not tell which"
