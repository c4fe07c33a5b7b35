"""The runs of a comparison: each backend on each problem, under the same limits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import tee
from typing import Any

from ..._kernels import Stop
from ...backends.general import GeneralBackend
from ...backends.registry import backend_named, installed
from ...core.errors import BackendError, InputError, Unsupported, unknown, warn
from ...core.puzzle import Puzzle
from ...core.question import Count, Solve
from ...core.result import Result
from ...core.settings import Settings, whole_number
from ...encoders.encoding import encode
from ...engine import run
from ...engine.launch import prepare
from ...runtime.cluster import in_order
from ...transforms.presolve import can_presolve

TIME_LIMIT, MEMORY_LIMIT = 10.0, 4096
NO_PRESOLVE = " (no presolve)"


@dataclass(frozen=True)
class Plan:
    backends: tuple[str, ...] = ()  # by default, all that are installed
    task: str = "solve"
    presolve: tuple[bool, ...] = (True,)
    repeat: int = 1
    settings: Settings = field(default_factory=Settings)

    def checked(self) -> Plan:
        """With the defaults filled in. Whatever is wrong with it is raised here, before any solving."""
        if self.task not in ("solve", "count"):
            raise InputError(unknown("task", self.task, ("solve", "count")))
        if self.settings.checkpoint is not None:
            warn("the checkpoint is not used: a comparison times each run from its start")
        names = [name if name == "auto" else backend_named(name).name for name in self.backends]
        memory_limit = self.settings.memory_limit or MEMORY_LIMIT
        return replace(
            self,
            backends=tuple(dict.fromkeys(names or [each.name for each in installed()])),
            repeat=whole_number(self.repeat, 1, 1000, "repeat"),
            settings=replace(
                self.settings,
                time_limit=self.time_limit,
                memory_limit=memory_limit,
                checkpoint=None,
                is_comparison=True,
            ),
        )

    @property
    def time_limit(self) -> float:
        return self.settings.time_limit or TIME_LIMIT

    def runs(self, puzzle: Puzzle) -> Iterator[Run]:
        tries_both = len(self.presolve) > 1 and _has_presolve(puzzle)
        for name in self.backends:
            has_choice = tries_both and name != "auto" and isinstance(backend_named(name), GeneralBackend)
            for presolve in self.presolve if has_choice else self.presolve[:1]:
                settings = replace(self.settings, backend=name, presolve=presolve, scheduler=None)
                label = name + NO_PRESOLVE * (has_choice and not presolve)
                yield from [Run(puzzle, self.task, settings, label, self.backends)] * self.repeat


def _has_presolve(puzzle: Puzzle) -> bool:
    try:
        return can_presolve(encode(puzzle).model)
    except InputError:  # each run will say so
        return False


@dataclass(frozen=True)
class Run:
    puzzle: Puzzle
    task: str
    settings: Settings
    label: str
    rivals: tuple[str, ...]


def perform(one: Run, stop: Stop | None = None) -> Result:
    """Whatever goes wrong is this one result's status."""
    try:
        # No worker may still be starting beside the run that is timed.
        for backend in installed() if "auto" in one.rivals else map(backend_named, one.rivals):
            prepare(backend, one.settings, stop)
        result = run(one.puzzle, Count() if one.task == "count" else Solve(), one.settings, stop=stop)
    except (InputError, BackendError) as error:
        reason = error.cause if isinstance(error, InputError) else str(error)
        return Result(
            one.puzzle, "unsupported" if isinstance(error, Unsupported) else "error", reason=reason, backend=one.label
        )
    handover = float(result.stats.pop("handover_seconds", 0))
    result.seconds -= 0 if "raced" in result.stats else handover
    if result.stats.get("variables_after_presolve") == 0:
        result.stats["answered_by"] = "presolve"
    elif result.backend is None and not result.stopped:
        result.stats["answered_by"] = "the encoder"
    if result.backend and one.settings.backend == "auto":
        result.stats["chose"] = result.backend
    result.backend = one.label
    return result


def results_of(puzzles: Iterable[Puzzle], plan: Plan, stop: Stop | None = None) -> Iterator[tuple[Result, bool]]:
    """Each result in order, with whether it is its problem's last."""

    def all_runs() -> Iterator[tuple[Run, bool]]:
        for puzzle in puzzles:
            runs = list(plan.runs(puzzle))
            yield from ((one, index == len(runs)) for index, one in enumerate(runs, 1))

    sent, kept = tee(all_runs())
    if plan.settings.scheduler is None:
        outcomes: Iterator[Any] = (perform(one, stop) for one, _ in sent)
    else:
        outcomes = in_order(plan.settings.scheduler, perform, (one for one, _ in sent), plan.time_limit)
    for outcome, (one, is_last) in zip(outcomes, kept, strict=True):
        if not isinstance(outcome, Result):
            outcome = Result(one.puzzle, "error", reason=str(outcome), backend=one.label)
        yield outcome, is_last
