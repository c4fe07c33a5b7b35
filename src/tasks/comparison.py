"""Each backend on each problem, judged as a solver competition would."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import tee
from statistics import median
from typing import Any

from .._kernels import Stop
from ..backends.registry import backend_named, installed
from ..engine.job import Job
from ..engine.launch import warm
from ..engine.result import Result, digits
from ..engine.settings import Settings
from ..errors import BackendError, InputError, Unsupported, unknown
from ..puzzles import Puzzle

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
        if not 1 <= self.repeat <= 1000:
            raise InputError("give a number from 1 to 1,000", "repeat")
        names = [name if name == "auto" else backend_named(name).name for name in self.backends]
        limits = self.settings.time_limit or TIME_LIMIT, self.settings.memory_limit or MEMORY_LIMIT
        settings = replace(self.settings, time_limit=limits[0], memory_limit=limits[1], own_process=True)
        return replace(
            self, backends=tuple(dict.fromkeys(names or [each.name for each in installed()])), settings=settings
        )

    def runs(self, puzzle: Puzzle) -> Iterator[Run]:
        from ..backends.presolving import PresolvingBackend

        for name in self.backends:
            has_choice = name != "auto" and isinstance(backend_named(name), PresolvingBackend) and puzzle.kind == "flip"
            for presolve in self.presolve:
                is_separate = not presolve and len(self.presolve) > 1
                if is_separate and not has_choice:
                    continue
                settings = replace(self.settings, backend=name, presolve=presolve, scheduler=None)
                yield from [Run(puzzle, self.task, settings, name + NO_PRESOLVE * is_separate)] * self.repeat


@dataclass(frozen=True)
class Run:
    puzzle: Puzzle
    task: str
    settings: Settings
    label: str


def perform(run: Run, stop: Stop | None = None) -> Result:
    """Whatever goes wrong is this one result's status."""
    try:
        for backend in installed() if run.settings.backend == "auto" else ():
            warm(backend, stop or Stop())
        job = Job(run.puzzle, run.settings, stop)
        result = job.count() if run.task == "count" else job.solve()
        if result.backend and run.settings.backend == "auto":
            result.stats["chose"] = result.backend
    except (InputError, BackendError) as error:
        status = "unsupported" if isinstance(error, Unsupported) else "error"
        result = Result(run.puzzle, status, reason=getattr(error, "cause", str(error)))  # type: ignore[arg-type]
    result.backend = run.label
    return result


def results_of(puzzles: Iterable[Puzzle], plan: Plan, stop: Stop | None = None) -> Iterator[tuple[Result, bool]]:
    """Each result in order, with whether it is its problem's last."""

    def all_runs() -> Iterator[tuple[Run, bool]]:
        for puzzle in puzzles:
            runs = list(plan.runs(puzzle))
            yield from ((run, index == len(runs)) for index, run in enumerate(runs, 1))

    sent, kept = tee(all_runs())
    if plan.settings.scheduler is None:
        outcomes: Iterator[Any] = (perform(run, stop) for run, _ in sent)
    else:
        from ..engine.cluster import in_order

        outcomes = in_order(plan.settings.scheduler, perform, (run for run, _ in sent))
    for outcome, (run, is_last) in zip(outcomes, kept, strict=True):
        if not isinstance(outcome, Result):
            outcome = Result(run.puzzle, "error", reason=str(outcome), backend=run.label)
        yield outcome, is_last


def is_solved(result: Result) -> bool:
    return result.status in ("optimal", "feasible", "infeasible") and not result.stopped


def disagreements(results: Sequence[Result]) -> list[str]:
    """How the results for one problem contradict each other, or what the problem expects."""
    least: dict[str, list[tuple[int, str]]] = defaultdict(list)  # by quantity, claims that it is at least something
    most: dict[str, list[tuple[int, str]]] = defaultdict(list)

    def claim(
        who: str, status: str | None, objective: int | None, bound: int | None, count: int | None, exact: bool
    ) -> None:
        if status in ("optimal", "feasible"):
            least["count"].append((1, f"{who} has a solution"))
        if status == "infeasible":
            most["count"].append((0, f"{who} says there is no solution"))
        if count is not None:
            for side in (least, most) if exact else (least,):
                side["count"].append((count, f"{who} counts {'' if exact else 'at least '}{digits(count)}"))
        if objective is not None:
            most["cost"].append((objective, f"{who} has a solution of {objective}"))
        if bound is not None:
            least["cost"].append((bound, f"{who} says none is below {bound}"))

    for each in results:
        claim(each.backend or "", each.status, each.objective, each.bound, each.count, bool(each.complete))
    if expect := results[0].puzzle.expect:
        is_best = expect.status != "feasible"
        claim("expect", expect.status, expect.objective, expect.objective if is_best else None, expect.count, True)
        if expect.distinct is not None:
            claim("expect", "feasible" if expect.distinct else "infeasible", None, None, None, True)
    return [
        f"{max(least[quantity])[1]}, but {min(most[quantity])[1]}"
        for quantity in ("count", "cost")
        if least[quantity] and most[quantity] and max(least[quantity])[0] > min(most[quantity])[0]
    ]


@dataclass
class Standing:
    backend: str
    problems: int = 0
    solved: int = 0
    errors: int = 0
    fastest: int = 0
    penalty: float = 0.0

    @property
    def par2(self) -> float:
        """The mean time, where a problem not solved counts as twice the limit."""
        return self.penalty / self.problems


@dataclass(repr=False)
class Comparison:
    """The results in order, the backends by PAR-2, and any contradictions, which should be none."""

    plan: Plan
    results: list[Result] = field(default_factory=list)
    disagreements: list[str] = field(default_factory=list)
    _standings: dict[str, Standing] = field(default_factory=dict)

    @property
    def ranking(self) -> list[Standing]:
        return sorted(self._standings.values(), key=lambda standing: standing.par2)

    def score(self, results: Sequence[Result]) -> list[str]:
        """Takes one problem's results into the ranking, and gives their contradictions."""
        times = penalized_times(results, self.plan)
        for label, seconds in times.items():
            standing = self._standings.setdefault(label, Standing(label))
            is_in_time = seconds <= (self.plan.settings.time_limit or TIME_LIMIT)
            standing.problems += 1
            standing.solved += is_in_time
            standing.errors += any(each.status == "error" for each in results if each.backend == label)
            standing.fastest += is_in_time and seconds == min(times.values())
            standing.penalty += seconds
        found = [f"{label_of(results[0].puzzle)}: {words}" for words in disagreements(results)]
        self.disagreements += found
        return found

    def __iter__(self) -> Iterator[Result]:
        return iter(self.results)

    def __len__(self) -> int:
        return len(self.results)

    def __repr__(self) -> str:
        ranks = ", ".join(f"{each.backend} {each.par2:.3g} s" for each in self.ranking)
        return f"Comparison({len(self.results)} results; PAR-2: {ranks}; {len(self.disagreements)} disagreements)"


def label_of(puzzle: Puzzle) -> str:
    return puzzle.source or puzzle.name or puzzle.kind


def penalized_times(results: Sequence[Result], plan: Plan) -> dict[str, float]:
    """For one problem, each backend's median time. Finishing late is a time-out too."""
    limit, times = plan.settings.time_limit or TIME_LIMIT, defaultdict(list)
    for each in results:
        times[each.backend or ""].append(each.seconds if is_solved(each) and each.seconds <= limit else 2 * limit)
    return {label: median(seconds) for label, seconds in times.items()}


def compare(puzzles: Iterable[Puzzle], plan: Plan, stop: Stop | None = None) -> Comparison:
    comparison, first = Comparison(plan := plan.checked()), 0
    for result, is_last in results_of(puzzles, plan, stop):
        comparison.results.append(result)
        if is_last:
            comparison.score(comparison.results[first:])
            first = len(comparison.results)
    return comparison
