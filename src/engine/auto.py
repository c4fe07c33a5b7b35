"""The backend `auto`: runs the backend that suits the model, or races several where the model does not tell."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from threading import Lock
from time import perf_counter, sleep

from .._kernels import Stop, Stopped
from ..backends.protocol import Backend, Counted, Emit, Event, Fit, Limits, Note, Progress, objection
from ..backends.registry import backend_named, installed
from ..core.errors import BackendError, Unsupported
from ..core.settings import Settings
from .findings import Findings
from .launch import launch

_HEAD_START = 0.15  # seconds
_HEAD_START_PER_VARIABLE = 1.5e-4  # to find any solution; the rivals take about as long to get going
_COUNTER_HEAD_START = 1.0  # seconds in which a model counter works alone
_MOST_RACED_VARIABLES = 1 << 20


def run(findings: Findings, settings: Settings, limits: Limits) -> None:
    """Does the task of `findings`, in up to three stages.

    The native backend goes first: alone if it is sure to suit, and otherwise for a short head start. Then the backends
    that may be best race. If none of those can do the task, each capable backend is tried in turn.
    """
    model, task = findings.model, findings.task
    native = backend_named("native")  # asked before the others are even looked up, which takes time
    declined = None
    if not objection(native, model, task):
        fit, why = native.appraise(model, task)
        findings.backend = native.name
        findings.notes["why"] = why
        is_alone = fit == Fit.SURE or task.trace or model.variables > _MOST_RACED_VARIABLES
        head_start = _HEAD_START
        if task.goal == "any":
            head_start = max(head_start, _HEAD_START_PER_VARIABLE * model.variables)
        try:
            alone = limits if is_alone else replace(limits, stop=Stop(head_start, limits.stop))
            launch(native, model, task, settings, alone, findings.emit)
            return
        except Stopped:
            limits.stop.check()
        except Unsupported as error:
            declined = error

    candidates = [each for each in installed() if not (declined and each is native)]
    able = [each for each in candidates if not objection(each, model, task)]
    able.sort(key=lambda each: -each.appraise(model, task)[0])
    if task.goal == "count" and len(able) > 1 and able[0] is not native and _is_favorite(able[0], findings):
        # A counter tells nothing until it ends. A solver that visits each solution gives a lower bound meanwhile, and
        # wins where solutions are few.
        findings.backend = able[0].name
        findings.notes["why"] = f"{able[0].name} had a head start on {able[1].name}, which visits each solution"
        with suppress(Unsupported):
            _race(able[:2], findings, settings, limits, _COUNTER_HEAD_START)
            return
    racers = [each for each in able if each.appraise(model, task)[0] >= Fit.RIVAL]
    if task.goal == "best" and model.clauses is not None and model.cover is None:
        racers.append(backend_named("pysat:rc2"))  # cores prove a small optimum long before a falling bound meets it
    if len(racers) > 1:
        findings.notes["why"] = (
            f"{', '.join(each.name for each in racers)} raced, as the model does not tell which is best"
        )
        with suppress(Unsupported):
            _race(racers, findings, settings, limits)
            return
    for backend in able:
        findings.backend = backend.name
        findings.notes["why"] = backend.appraise(model, task)[1]
        try:
            launch(backend, model, task, settings, limits, findings.emit)
            return
        except Unsupported as error:
            declined = declined or error
    if task.trace and not declined:
        raise Unsupported("only the native backend can show its search, and it does not take this model")
    if declined:
        raise Unsupported(f"no backend can do this: {declined.cause}")
    raise Unsupported("no backend can do this")


def _is_favorite(backend: Backend, findings: Findings) -> bool:
    return backend.appraise(findings.model, findings.task)[0] == Fit.FAVORITE


def _race(racers: list[Backend], findings: Findings, settings: Settings, limits: Limits, head_start: float = 0) -> None:
    """Runs the backends at once, until the task is settled. All but the first wait for `head_start` seconds.

    All report to the same findings, so one's solution and another's bound can settle the task together.
    """
    from ..runtime.threads import spread

    finish = Stop(parent=limits.stop)
    failures: list[Exception] = []
    share = max(1, limits.workers // len(racers))
    others_start = perf_counter() + head_start
    lock = Lock()  # so that one racer's partial count cannot follow another's complete one

    def emit_for(backend: Backend) -> Emit:
        notes = {}

        def emit(event: Event) -> None:
            if isinstance(event, Note):
                notes[event.name] = event.value
            elif not isinstance(event, Progress) and not findings.is_settled:
                before = findings.best
                findings.emit(event)
                if findings.is_settled or isinstance(event, Counted) or findings.best is not before:
                    # The result names the backend that made the latest advance, and shows its figures.
                    findings.backend = backend.name
                    findings.notes = {"why": findings.notes["why"], "raced": len(racers), **notes}
                # A count ends with this event. Letting its backend return keeps that one's process for the next call.
                if findings.is_settled and not isinstance(event, Counted):
                    finish.set()

        def emit_in_turn(event: Event) -> None:
            with lock:
                emit(event)

        return emit_in_turn

    def race(backend: Backend, stop: Stop) -> None:
        try:
            while backend is not racers[0] and not failures and perf_counter() < others_start:
                stop.check()
                sleep(0.002)
            launch(
                backend, findings.model, findings.task, settings, Limits(stop, share, limits.seed), emit_for(backend)
            )
            if findings.is_settled:
                finish.set()
        except Stopped:
            pass
        except (Unsupported, BackendError, MemoryError) as failure:
            failures.append(failure)

    findings.fraction = None  # no one racer's progress is the race's

    spread(race, racers, Limits(finish, len(racers)))
    if not findings.is_settled:
        limits.stop.check()
        raise failures[0] if failures else BackendError("every backend ended without an answer")
