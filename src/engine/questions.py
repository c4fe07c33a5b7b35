"""One function for each question, and `run`, through which the library, the command and the service all ask."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from .._kernels import Stop, Stopped
from ..backends.protocol import Backend, Limits, Task
from ..backends.registry import backend_named
from ..core import caps
from ..core.claims import Claim, CostsAtLeast, HasCount, HasNone, HasSolution, result_of
from ..core.errors import BackendError, InputError, Interrupted, unknown, warn
from ..core.kinds import kind_named
from ..core.lazy import load
from ..core.numbers import counted
from ..core.puzzle import Puzzle
from ..core.question import Count, Listing, Question, Solve, is_up_to_symmetry, sees_each_solution, sorted_by
from ..core.result import Limit, Result
from ..core.settings import Settings, cores
from ..encoders.encoding import Shortcuts
from ..model import Feature, Model
from ..runtime.watchdog import off_the_clock, seconds_left
from .findings import Findings
from .inquiry import Inquiry
from .launch import prepare
from .sieve import Sieve

Visit = Callable[[Result], None]

_ONE = Solve()


def run(
    puzzle: Puzzle,
    question: Question,
    settings: Settings,
    *,
    stop: Stop | None = None,
    watch: Callable[[Inquiry], None] | None = None,
    visit: Visit | None = None,
) -> Result:
    """Whatever ends the work, the result has what was established.

    Setting `stop` interrupts it. `watch` gets the inquiry as it starts, and `visit` each solution of a listing.
    """
    backend = check_question(puzzle, question, settings)
    inquiry: Inquiry | None = None
    try:
        try:
            kind_named(puzzle.kind).part("encode")  # starting up comes before the clock
            with off_the_clock():
                prepare(backend, settings, stop)
            limits = Limits(Stop(seconds_left(settings.time_limit), stop), settings.workers or cores(), settings.seed)
            inquiry = Inquiry(puzzle, question, settings, backend, limits)
            if watch:
                watch(inquiry)
            _answer(inquiry, visit)
            return inquiry.so_far()
        except Stopped:
            limit: Limit = "interrupt" if stop and stop.is_set() else "time"
        except MemoryError:
            limit = "memory"
        except KeyboardInterrupt:
            raise Interrupted(_cut_short(puzzle, question, settings, inquiry, "interrupt")) from None
        return _cut_short(puzzle, question, settings, inquiry, limit)
    except InputError as error:
        raise error.within(puzzle.source) from None


def check_question(puzzle: Puzzle, question: Question, settings: Settings) -> Backend | None:
    """Raises what can be known to be wrong before any work. Gives the named backend, or None for `auto`."""
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"a {type(puzzle).__name__} is not a puzzle; read a file with xomino.load")
    if question.disassemble:
        load(".disassembly:check_can_slide")(puzzle)
    if isinstance(question, Solve) and question.trace and question.disassemble:
        raise InputError("a trace shows the search for any assembly, so it does not go with this", "disassemble")
    if is_up_to_symmetry(question) and not puzzle.counts_distinct:
        raise InputError("only tilings have a count up to symmetry", "distinct", puzzle.source)
    if (by := sorted_by(question)) is not None and by not in puzzle.counts_by:
        cause = unknown("choice", by, puzzle.counts_by) if puzzle.counts_by else "only tilings are counted by pieces"
        raise InputError(cause, "by", puzzle.source)
    return None if settings.backend == "auto" else backend_named(settings.backend)


def _answer(inquiry: Inquiry, visit: Visit | None) -> None:
    question, settings = inquiry.question, inquiry.settings
    if sees_each_solution(question) or (isinstance(question, Solve) and question.trace):
        for option in ("checkpoint", "scheduler"):
            if getattr(settings, option) is not None:
                warn(f"the {option} is not used: work that sees each solution or step is done in one piece, here")
        inquiry.settings = replace(settings, checkpoint=None, scheduler=None)
    elif settings.checkpoint is not None:
        with load(".engine.resuming:resumed")(inquiry):
            _ask(inquiry, visit)
        return
    _ask(inquiry, visit)


def _ask(inquiry: Inquiry, visit: Visit | None) -> None:
    match inquiry.question:
        case Solve() as question:
            (_solve_apart if question.disassemble else _solve)(inquiry, question)
        case Count() as question if not sees_each_solution(question):
            _count(inquiry, question)
        case question:
            _list(inquiry, question, visit)


def _solve(inquiry: Inquiry, question: Solve) -> None:
    building = Shortcuts.CONSTRUCTIONS if inquiry.backend is None else Shortcuts.LARGE_CONSTRUCTIONS
    if model := inquiry.encode(Shortcuts.REASONS if question.trace else building):
        if question.trace and model.equations:
            raise InputError("this puzzle has no search to trace; only tilings and covers have")
        is_any_enough = question.any or model.costs is None
        task = Task("any" if is_any_enough else "best", None, inquiry.settings.presolve, trace=question.trace)
        if inquiry.search(task).is_refuted:
            _certify(inquiry, model)


def _count(inquiry: Inquiry, question: Count) -> None:
    model = inquiry.encode(Shortcuts.REASONS)
    if model is None or not (wanted := _wanted(inquiry, model, question.optimal)):
        return
    task = Task("count", wanted.optimum, wanted.presolve)
    findings = inquiry.search(task)
    if question.distinct and findings.count:
        orbits = _orbits(inquiry, model, task, findings.count)
        inquiry.claims.append(HasCount(findings.backend, findings.count, True, orbits))


def _orbits(inquiry: Inquiry, model: Model, task: Task, total: int) -> int:
    """Burnside's lemma: there are as many orbits as a symmetry fixes solutions, on average."""
    symmetry, group = load(".transforms.symmetry"), load(".transforms.orbits:group_of")(model)
    for index, (permutation, alike) in enumerate(symmetry.conjugacy_classes(group)):
        inquiry.limits.stop.check()
        fixed = Findings(symmetry.fixed_by(model, permutation), task)
        inquiry.settle(fixed, f"count under symmetry {index}")
        total += alike * fixed.count
    if total % len(group):
        raise BackendError("the counts contradict the board's symmetries")
    return total // len(group)


def _list(inquiry: Inquiry, question: Listing | Count, visit: Visit | None) -> None:
    """A count comes here too, if it has to see each solution."""
    model = inquiry.encode(Shortcuts.REASONS)
    if model is None or not (task := _wanted(inquiry, model, question.optimal)):
        return
    floors: list[Claim] = [claim for claim in inquiry.claims if isinstance(claim, CostsAtLeast)]
    if model.costs is not None:
        floors.append(CostsAtLeast(None, model.least_objective))
    listed = 0

    def take(claim: HasSolution) -> bool:
        nonlocal listed
        if isinstance(question, Count):
            return False
        one = result_of(inquiry.puzzle, _ONE, [claim, *floors])
        one.seconds, listed = inquiry.seconds, listed + 1
        if visit:
            visit(one)
        return listed == question.limit

    sieve = Sieve(inquiry, model, take)
    inquiry.claims.append(sieve.tally)  # which grows as the work goes on
    sieve.sift(task)
    if not sieve.tally.count:
        assert inquiry.encoding is not None
        inquiry.claims += inquiry.none(sieve.tally.by, inquiry.encoding.exhausted)
        _certify(inquiry, model)


def _solve_apart(inquiry: Inquiry, question: Solve) -> None:
    """Where assemblies have costs, the best ones are tried first, and only then all."""
    if not (model := inquiry.encode(Shortcuts.REASONS)):
        return
    floor = None
    if model.costs is not None and not question.any:
        inquiry.settle(cheapest := Findings(model, Task("best", None, inquiry.settings.presolve)), "best")
        if cheapest.best:
            inquiry.claims.append(CostsAtLeast(cheapest.backend, least := cheapest.best[0]))
            if not (tally := _sift_for_one(inquiry, model, least, least).tally).is_complete:
                return
            inquiry.claims.append(CostsAtLeast(tally.by, floor := least + 1))
    if (sieve := _sift_for_one(inquiry, model, None, floor)).tally.is_complete:
        inquiry.claims.append(_after_all_assemblies(inquiry, sieve))


def _sift_for_one(inquiry: Inquiry, model: Model, cost: int | None, floor: int | None) -> Sieve:
    """Claims ever cheaper assemblies that come apart, of this `cost` or any, until one is as cheap as the `floor`."""

    def take(claim: HasSolution) -> bool:
        inquiry.claims.append(claim)
        sieve.ceiling = claim.cost
        return floor is None or claim.cost == floor

    (sieve := Sieve(inquiry, model, take)).sift(Task("all", cost, inquiry.settings.presolve))
    return sieve


def _after_all_assemblies(inquiry: Inquiry, sieve: Sieve) -> CostsAtLeast | HasNone:
    tally = sieve.tally
    assert inquiry.encoding is not None
    if sieve.ceiling is not None:
        return CostsAtLeast(tally.by, sieve.ceiling)
    if not tally.distinct:
        return HasNone(tally.by, inquiry.encoding.exhausted)
    assemblies = counted(tally.distinct, "distinct assembly", "distinct assemblies")
    return HasNone(tally.by, f"the pieces fit, in {assemblies}, but none comes apart by sliding")


def _wanted(inquiry: Inquiry, model: Model, optimal: bool) -> Task | None:
    """The task of going through the solutions. None if it turns out on the way that there are none."""
    encoding, presolve = inquiry.encoding, inquiry.settings.presolve
    assert encoding is not None
    wants_best = optimal and model.costs is not None
    if not wants_best and not encoding.endless:
        return Task("all", None, presolve)
    findings = inquiry.search(Task("best" if wants_best else "any", None, presolve))
    if findings.best is None:
        _certify(inquiry, model)
        return None
    if encoding.endless and (encoding.endless_at_no_cost or not wants_best):
        raise InputError(f"there are infinitely many solutions: {encoding.endless}")
    if not sees_each_solution(inquiry.question):
        inquiry.claims.append(HasCount(findings.backend, 1, False))
    return Task("all", findings.best[0], presolve)


def _certify(inquiry: Inquiry, model: Model) -> None:
    """Whichever backend refuted modular equations, elimination finds the proof, and the rules check it."""
    assert inquiry.encoding is not None
    assert inquiry.findings is not None
    equations = model.equations
    if equations is None or not equations.modulus or model.features & {Feature.COVER, Feature.CLAUSES, Feature.LINEAR}:
        return
    weights = load(".algebra:refute")(equations, inquiry.limits.stop)
    if weights is None:
        if (model.upper >= equations.modulus - 1).all():
            raise BackendError("the backend claims that there is no solution, but elimination finds one")
    elif (certificate := inquiry.encoding.certificate(weights)) is not None:
        inquiry.claims.append(inquiry.certified(inquiry.findings.backend, certificate))


def _cut_short(puzzle: Puzzle, question: Question, settings: Settings, inquiry: Inquiry | None, limit: Limit) -> Result:
    """A limit that comes after the last claim that was needed has cut nothing short."""
    result = inquiry.so_far() if inquiry else result_of(puzzle, question, [])
    if isinstance(question, Solve):
        is_enough = result.status == "feasible" and (question.any or result.objective is None)
        is_answered = is_enough or result.status in ("optimal", "infeasible")
    else:
        is_answered = bool(result.complete)
    if not is_answered or limit == "interrupt":
        result.stopped, result.reason = limit, result.reason or _why(limit, settings)
    if result.backend is None and inquiry and inquiry.findings:
        result.backend = inquiry.findings.backend
    return result


def _why(limit: Limit, settings: Settings) -> str:
    if limit == "time":
        return f"the time limit of {settings.time_limit:g} s ended the work"
    if limit == "memory" and settings.memory_limit:
        return f"the memory limit of {settings.memory_limit} MB ended the work"
    if limit == "memory":
        cap = caps.MATRIX_BYTES >> 20
        return f"a step would need more memory than the machine has, or than the cap of {cap:,} MB for one table"
    return "the work was interrupted"
