"""The runs of a comparison: each backend on each problem, under the same limits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import product, tee
from typing import Any

from ... import __version__
from ..._kernels import Stop, Stopped
from ...backends.general import GeneralBackend
from ...backends.registry import backend_named, installed
from ...core.errors import BackendError, InputError, LimitReached, Unsupported, unknown
from ...core.puzzle import Puzzle
from ...core.question import Count, Solve
from ...core.result import Limit, Result
from ...core.settings import Settings, cores, whole_number
from ...engine import run
from ...engine.launch import prepare
from ...kinds import encode
from ...runtime.cluster import in_order
from ...runtime.watchdog import Watchdog, off_the_clock
from ...transforms.presolve import can_presolve
from .resuming import KeptRuns

TIME_LIMIT = 10.0  # seconds for each run, by default
MEMORY_LIMIT = 4096  # megabytes
NO_PRESOLVE = " (no presolve)"


@dataclass(frozen=True)
class Plan:
    """What to run on each problem: every backend, with every setting of presolve and every seed, `repeat` times."""

    backends: tuple[str, ...] = ()  # by default, all that are installed
    task: str = "solve"
    presolve: tuple[bool, ...] = (True,)
    repeat: int = 1
    settings: Settings = field(default_factory=Settings)
    seeds: tuple[int, ...] = ()  # by default, that of the settings

    def checked(self) -> Plan:
        """The plan with its defaults filled in. Whatever is wrong with it is raised here, before any solving."""
        if self.task not in ("solve", "count"):
            raise InputError(unknown("task", self.task, ("solve", "count")), code="unknown-name")
        names = [name if name == "auto" else backend_named(name).name for name in self.backends]
        memory_limit = self.settings.memory_limit or MEMORY_LIMIT
        return replace(
            self,
            backends=tuple(dict.fromkeys(names or [each.name for each in installed()])),
            repeat=whole_number(self.repeat, 1, 1000, "repeat"),
            seeds=tuple(
                dict.fromkeys(replace(self.settings, seed=seed).seed for seed in self.seeds or [self.settings.seed])
            ),
            settings=replace(
                self.settings,
                time_limit=self.time_limit,
                memory_limit=memory_limit,
                is_comparison=True,
            ),
        )

    @property
    def time_limit(self) -> float:
        return self.settings.time_limit or TIME_LIMIT

    def runs(self, puzzle: Puzzle) -> Iterator[Run]:
        """The runs for one problem. Presolve is tried both ways only where it can make a difference."""
        tries_both = len(self.presolve) > 1 and _has_presolve(puzzle)
        for name in self.backends:
            has_choice = tries_both and name != "auto" and isinstance(backend_named(name), GeneralBackend)
            for presolve in self.presolve if has_choice else self.presolve[:1]:
                settings = replace(self.settings, backend=name, presolve=presolve, scheduler=None, checkpoint=None)
                label = name + NO_PRESOLVE if has_choice and not presolve else name
                for seed, turn in product(self.seeds, range(self.repeat)):
                    yield Run(puzzle, self.task, replace(settings, seed=seed), label, self.backends, turn)

    def kept_runs(self) -> KeptRuns | None:
        settings = self.settings
        limits = {
            "time limit": self.time_limit,
            "memory limit": settings.memory_limit,
            "workers": settings.workers or cores(),
        }
        return None if settings.checkpoint is None else KeptRuns(settings.checkpoint, {"task": self.task, **limits})


def _has_presolve(puzzle: Puzzle) -> bool:
    try:
        return can_presolve(encode(puzzle).model)
    except (InputError, MemoryError, Stopped):  # each run will say so
        return False


@dataclass(frozen=True)
class Run:
    """One timed solve. `label` heads its column, and `rivals` are all the backends of its comparison."""

    puzzle: Puzzle
    task: str
    settings: Settings
    label: str
    rivals: tuple[str, ...]
    turn: int = 0  # of its repeats

    @property
    def version(self) -> str:
        return _version(self.settings.backend)

    @property
    def details(self) -> list[Any]:
        """What tells this run from the others of its problem, in a journal."""
        return [self.settings.backend, self.version, self.settings.presolve, self.settings.seed, self.turn]


@cache
def _version(backend: str) -> str:
    return f"Xomino {__version__}" if backend == "auto" else backend_named(backend).version()


def perform(one: Run, stop: Stop | None = None) -> Result:
    """Solves and times one run. Whatever goes wrong becomes this result's status, so that the others go on."""
    try:
        # No worker may still be starting beside the run that is timed.
        with off_the_clock():
            for backend in installed() if "auto" in one.rivals else map(backend_named, one.rivals):
                prepare(backend, one.settings, stop)
        with Watchdog(one.settings.time_limit, one.settings.memory_limit):
            result = run(one.puzzle, Count() if one.task == "count" else Solve(), one.settings, stop=stop)
    except LimitReached as error:
        stopped: Limit = "memory" if error.limit == "memory" else "time"
        seconds = one.settings.time_limit or 0.0
        return Result(one.puzzle, "unknown", reason=str(error), stopped=stopped, backend=one.label, seconds=seconds)
    except (InputError, BackendError) as error:
        reason = error.cause if isinstance(error, InputError) else str(error)
        return Result(
            one.puzzle, "unsupported" if isinstance(error, Unsupported) else "error", reason=reason, backend=one.label
        )
    handover = float(result.stats.pop("handover_seconds", 0))
    if "raced" not in result.stats:
        result.seconds -= handover  # passing the model to a worker is no part of the backend's time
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

    kept = plan.kept_runs()

    def all_runs() -> Iterator[tuple[Run, Result | None, bool]]:
        for puzzle in puzzles:
            runs = list(plan.runs(puzzle))
            for index, one in enumerate(runs, 1):
                yield one, kept.get(puzzle, one.details) if kept else None, index == len(runs)

    # A cluster reads runs ahead of the results that it has given, so the runs are gone through twice.
    ahead, behind = tee(all_runs())
    outcomes = _outcomes((one for one, earlier, _ in ahead if earlier is None), plan, stop)
    for one, earlier, is_last in behind:
        outcome = earlier or next(outcomes)
        result = outcome if isinstance(outcome, Result) else Result(one.puzzle, "error", reason=str(outcome))
        result.backend, result.seed, result.version = one.label, one.settings.seed, one.version
        if kept and not earlier:
            kept.add(result, one.details)
        yield result, is_last


def _outcomes(runs: Iterator[Run], plan: Plan, stop: Stop | None) -> Iterator[Any]:
    if plan.settings.scheduler is None:
        return (perform(one, stop) for one in runs)
    return in_order(plan.settings.scheduler, perform, runs, plan.time_limit)
