"""One puzzle on its way through: encoded, searched, decoded and replayed."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from math import inf
from time import perf_counter
from typing import Any, Literal

from .. import caps
from .._kernels import Stop, Stopped
from ..backends.protocol import Backend, Event, Found, Limits, Task
from ..backends.registry import backend_named
from ..encoders import Encoding, Shortcuts, Verdict, encode, encoder_of
from ..errors import BackendError, InputError, Interrupted, Violation
from ..model import Array, Model
from ..puzzles import Puzzle
from .findings import Findings
from .launch import is_isolated, warm
from .local import run_here
from .result import Limit, Result, Status
from .settings import Settings, cores

_ANY, _BEST = Task("any"), Task("best")


class Job:
    """Does one task. Another thread may read `findings`, call `so_far()`, or set the `stop` that it was given."""

    def __init__(self, puzzle: Puzzle, settings: Settings, stop: Stop | None = None) -> None:
        if not isinstance(puzzle, Puzzle):
            raise InputError(f"a {type(puzzle).__name__} is not a puzzle; read a file with xomino.load")
        self.puzzle, self._settings, self._outer_stop = puzzle, settings, stop
        self._backend: Backend | None = None if settings.backend == "auto" else backend_named(settings.backend)
        self.encoding: Encoding | None = None
        self.findings: Findings | None = None
        self.listener: Callable[[Event], None] | None = None
        self.started = perf_counter()
        self._result, self._gives_hint = Result(puzzle, "unknown"), False

    def solve(self, any: bool = False, hint: bool = False, trace: bool = False) -> Result:
        self._gives_hint = hint
        return self._guarded(lambda: self._solve(any, trace))

    def count(self, optimal: bool = False, distinct: bool = False) -> Result:
        if distinct and self.puzzle.kind != "tiling":
            raise InputError("only tilings have a count up to symmetry", "distinct", self.puzzle.source)
        self._result.count, self._result.complete = 0, False
        return self._guarded(lambda: self._count(optimal, distinct))

    def list_all(self, visit: Callable[[Result], None], optimal: bool = False, limit: int | None = None) -> Result:
        """Visits each solution, or the first `limit`, and returns their count."""
        result = self._result
        result.count, result.complete = 0, False
        enough = self._outer_stop = Stop(parent=self._outer_stop)

        def visit_until_enough(one: Result) -> None:
            visit(one)
            if result.count == limit:
                enough.set()
                enough.check()

        self._guarded(lambda: self._list(visit_until_enough, optimal))
        if result.count == limit:
            result.stopped = result.reason = None
        return result

    def so_far(self) -> Result:
        """The best answer yet, checked."""
        return self._concluded(replace(self._result))

    def _guarded(self, work: Callable[[], None]) -> Result:
        """Holds the work to the limits; whatever ends it, the result has what was found."""
        settings, result = self._settings, self._result
        stopped: Limit | None = None
        try:
            try:
                backend = self._backend or backend_named("native")
                if settings.scheduler is not None:
                    from .cluster import connect

                    connect(settings.scheduler)
                elif is_isolated(backend, settings):
                    warm(backend, self._outer_stop or Stop())
                encoder_of(self.puzzle.kind)
                self.started = perf_counter()
                stop = Stop(inf if settings.time_limit is None else settings.time_limit, self._outer_stop)
                self._limits = Limits(stop, settings.workers or cores(), settings.seed)
                work()
            except Stopped:
                stopped = "interrupt" if self._outer_stop and self._outer_stop.is_set() else "time"
            except MemoryError:
                stopped = "memory"
            except KeyboardInterrupt:
                raise Interrupted(self._concluded(result, "interrupt")) from None
            return self._concluded(result, stopped)
        except InputError as error:
            raise error.within(self.puzzle.source) from None

    def _encode(self, shortcuts: Shortcuts) -> Model | None:
        """None when the encoder has answered."""
        encoded, result = encode(self.puzzle, shortcuts, self._limits.stop), self._result
        if not isinstance(encoded, Verdict):
            self.encoding = encoded
            result.stats["variables"] = encoded.model.variables
            if self._settings.own_process:
                result.stats["constraints"] = encoded.model.constraints
                result.stats["encode_seconds"] = round(perf_counter() - self.started, 6)
            paused = perf_counter()
            (self._backend or backend_named("native")).preload(encoded.model)
            self.started += perf_counter() - paused
            return encoded.model
        if encoded.solution is None:
            result.status, result.reason = "infeasible", encoded.reason
            result.complete = None if result.count is None else True
        else:
            result.solution, result.stats["method"] = encoded.solution, encoded.reason
            result.objective = result.bound = self._replayed(encoded.solution, None)
            result.status = "feasible" if result.objective is None else "optimal"
        return None

    def _run(self, model: Model, task: Task, listener: Callable[[Event], None] | None = None) -> Findings:
        settings, backend = self._settings, self._backend
        findings = Findings(model, task, listener or self.listener)
        if self.encoding is not None and model is self.encoding.model:
            self.findings = findings
        if settings.scheduler is not None or settings.checkpoint is not None:
            from .checkpoint import Checkpoint
            from .parts import run_in_parts

            assert self.encoding is not None
            path = settings.checkpoint
            checkpoint = None if path is None else Checkpoint(path, self.encoding.model.digest())
            run_in_parts(backend, findings, settings, self._limits, checkpoint)
        else:
            launched = perf_counter()
            run_here(backend, findings, settings, self._limits)
            if "search_seconds" in findings.notes and "raced" not in findings.notes:  # forking is start-up
                self.started += perf_counter() - launched - float(findings.notes["search_seconds"])
        findings.check_settled(self._limits.stop)
        return findings

    def _solve(self, any: bool, trace: bool) -> None:
        shortcuts = Shortcuts.CONSTRUCTIONS if self._backend is None else Shortcuts.LARGE_CONSTRUCTIONS
        if model := self._encode(Shortcuts.REASONS if trace else shortcuts):
            task = _ANY if any or model.costs is None else _BEST
            if trace or not self._settings.presolve:
                task = Task(task.goal, presolve=self._settings.presolve, trace=trace)
            if self._run(model, task).is_refuted:
                self._certify(model)

    def _certify(self, model: Model) -> None:
        """Whichever backend refuted the equations, elimination finds the proof and the rules check it."""
        assert self.encoding is not None
        if model.equations is None or not model.equations.modulus or model.cover is not None:
            return
        from ..algebra import refute
        from ..puzzles.flip_proofs import explain

        weights = refute(model.equations, self._limits.stop)
        if weights is None:
            raise BackendError("the backend claims that there is no solution, but elimination finds one")
        if (certificate := self.encoding.certificate(weights)) is not None:
            try:
                self._result.reason = explain(self.puzzle, certificate)  # type: ignore[arg-type]
            except Violation as violation:
                raise BackendError(f"the certificate failed its check: {violation}") from None
            self._result.certificate = certificate

    def _listing_task(self, model: Model, goal: Literal["count", "all"], optimal: bool) -> Task | None:
        """None if it turns out on the way that there is no solution."""
        assert self.encoding is not None
        presolve, optimum = self._settings.presolve, None
        wants_best = optimal and model.costs is not None
        if wants_best or self.encoding.endless:
            best = self._run(model, Task("best" if wants_best else "any", presolve=presolve)).best
            if best is None:
                self._result.complete = True
                return None
            if self.encoding.endless and (self.encoding.endless_at_no_cost or not wants_best):
                raise InputError(f"there are infinitely many solutions: {self.encoding.endless}")
            self._replayed(self.encoding.decode(best[1]), best[0])
            optimum = self._result.objective = self._result.bound = best[0]
        return Task(goal, optimum, presolve)

    def _count(self, optimal: bool, distinct: bool) -> None:
        result, model = self._result, self._encode(Shortcuts.REASONS)
        task = model and self._listing_task(model, "count", optimal)
        total = self._run(model, task).count if model and task else 0
        if distinct:
            result.distinct = self._classes(model, task, total) if model and task and total else 0
        result.complete = True

    def _classes(self, model: Model, task: Task, total: int) -> int:
        """Burnside's lemma: there are as many classes as a symmetry fixes solutions, on average."""
        from ..transforms.symmetry import conjugacy_classes, fixed_by

        symmetries = model.hints.symmetries
        assert symmetries is not None
        for symmetry, alike in conjugacy_classes(symmetries):
            self._limits.stop.check()
            total += alike * self._run(fixed_by(model, symmetry), task).count
        if total % len(symmetries):
            raise BackendError("the counts contradict the board's symmetries")
        return total // len(symmetries)

    def _list(self, visit: Callable[[Result], None], optimal: bool) -> None:
        result, model = self._result, self._encode(Shortcuts.REASONS)
        task = model and self._listing_task(model, "all", optimal)

        def listen(event: Event) -> None:
            if isinstance(event, Found):
                assert self.findings is not None
                assert model is not None
                one = Result(self.puzzle, "feasible", bound=result.bound, backend=self.findings.backend)
                self._accept(one, model.objective(event.values), event.values)
                one.seconds = perf_counter() - self.started
                result.count = (result.count or 0) + 1
                visit(one)

        if model and task and self._run(model, task, listen).count != result.count:
            raise BackendError("the backend's count differs from the solutions that it listed")
        result.complete = True

    def _replayed(self, solution: Any, claimed: int | None) -> int | None:
        try:
            objective = self.puzzle.replay(solution)
        except Violation as violation:
            raise BackendError(f"the answer failed its check: {violation}") from None
        if claimed is not None and objective not in (None, claimed):
            raise BackendError(f"the answer failed its check: it costs {objective}, not {claimed}")
        return objective

    def _accept(self, result: Result, claimed: int, values: Array) -> None:
        assert self.encoding is not None
        result.solution = self.encoding.decode(values)
        result.objective = self._replayed(result.solution, claimed)
        if result.objective is not None:
            result.bound = max(0, min(result.bound or 0, result.objective))  # no puzzle has a negative cost
        result.status = "optimal" if result.objective is not None and result.bound == result.objective else "feasible"

    def _concluded(self, result: Result, stopped: Limit | None = None) -> Result:
        findings = self.findings
        if findings is not None and self.encoding is not None:
            findings.check_consistent()
            result.backend = findings.backend
            result.stats = result.stats | findings.notes
            if findings.task.goal in ("count", "all"):
                result.count = max(result.count or 0, findings.count)
                has_some: Status = "feasible" if findings.task.optimum is None else "optimal"
                result.status = has_some if result.count else "infeasible" if findings.is_counted else "unknown"
            elif findings.is_refuted:
                result.status = "infeasible"
            else:
                result.bound, best = None if findings.model.costs is None else findings.bound, findings.best
                if best is not None:
                    self._accept(result, *best)
                if stopped and findings.is_settled and result.count is None:
                    stopped = None
            if result.status == "infeasible":
                result.reason = result.reason or self.encoding.exhausted
        if self._gives_hint and result.solution is not None:
            result.hint, result.solution = result.solution.first_move(), None
        if stopped:
            result.stopped, result.reason = stopped, self._why_stopped(stopped)
        result.seconds = perf_counter() - self.started
        return result

    def _why_stopped(self, limit: Limit) -> str:
        if limit == "time":
            return f"the time limit of {self._settings.time_limit:g} s ended the work"
        if limit == "memory" and self._settings.memory_limit:
            return f"the memory limit of {self._settings.memory_limit} MB ended the work"
        if limit == "memory":
            cap = caps.MATRIX_BYTES >> 20
            return f"a step would need more memory than the machine has, or than the cap of {cap:,} MB for one table"
        return "the work was interrupted"
