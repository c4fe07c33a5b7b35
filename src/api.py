"""The library's functions. Each imports what only it needs when it is called, so that the others start quickly."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from ._kernels import Stop
from .core import caps
from .core.errors import InputError, Interrupted, LimitReached, unknown, warn
from .core.puzzle import Puzzle
from .core.question import NO_OBJECTIVE, Count, Listing, Sample, Solve, lacks_objective
from .core.result import Result
from .core.settings import Settings, whole_number
from .engine import check_question, run
from .formats import read_source, read_text
from .runtime.output import check_writable
from .runtime.watchdog import Watchdog
from .tasks.check import Check
from .tasks.check import check as replay

if TYPE_CHECKING:
    from .tasks.analysis import Analysis
    from .tasks.compare.comparison import Comparison

Source = str | os.PathLike[str]

_LARGEST_NUMBER = 1 << 126  # for `limit` and `below`; far more than any listing or objective reaches


class Options(TypedDict, total=False):
    """The keywords that solving, counting, listing, comparing and drawing share.

    Attributes:
        time_limit: Seconds for each problem.
        workers: Threads; by default, one for each core.
        seed: For the backends' random choices.
        presolve: False gives CP-SAT and the SAT solvers the bare equations.
        memory_limit: Megabytes for each process.
        scheduler: The address of a Dask scheduler to send the work to.
        checkpoint: A file that keeps finished parts of the work, so that it can resume.
    """

    time_limit: float | None
    workers: int | None
    seed: int
    presolve: bool
    memory_limit: int | None
    scheduler: str | None
    checkpoint: Source | None


def _settings(backend: str, options: Options) -> Settings:
    for name in options:
        if name not in Options.__annotations__:
            raise TypeError(unknown("keyword", name, Options.__annotations__))
    return Settings(backend, **options)


def _watchdog(time_limit: float | None, memory_limit: int | None) -> Watchdog:
    """A watchdog for limits as the user gave them, which `Settings` validates."""
    checked = Settings(time_limit=time_limit, memory_limit=memory_limit)
    return Watchdog(checked.time_limit, checked.memory_limit)


def _check_is_puzzle(given: object, place: str) -> None:
    if not isinstance(given, Puzzle):
        raise InputError(f"a {type(given).__name__} is no puzzle; `load` reads one from a file", place)


def _raising_errors(loaded: Iterable[Puzzle | InputError]) -> Iterator[Puzzle]:
    for each in loaded:
        if isinstance(each, InputError):
            raise each
        yield each


def _only_puzzle(loaded: Iterable[Puzzle | InputError], source: str) -> Puzzle:
    puzzles = _raising_errors(loaded)
    puzzle = next(puzzles)
    if next(puzzles, None) is not None:
        raise InputError("this holds several problems; read them with load_all", source=source)
    return puzzle


def load(source: Source, format: str | None = None, **fields: Any) -> Puzzle:
    """Reads one puzzle from a file, or from a game ID of Simon Tatham's Flip.

    Args:
        source: The path or the ID.
        format: A format of docs/reference/files.md; by default, it is told from the name and the content.
        **fields: Fields of the puzzle, and reading options, as the command's flags set them.

    Returns:
        A puzzle of the kind that the source holds.

    Raises:
        InputError: The source cannot be read, or it holds several problems.

    Example:
        >>> import pathlib, xomino
        >>> _ = pathlib.Path("board.toml").write_text('kind = "flip"\\nsize = [3, 3]')
        >>> xomino.load("board.toml", states=3).to_dict()["states"]
        3
    """
    return _only_puzzle(read_source(source, format, fields), os.fspath(source))


def load_all(source: Source, format: str | None = None, **fields: Any) -> list[Puzzle]:
    """Reads every puzzle in a file or a folder.

    Args:
        source: The path.
        format: As for `load`.
        **fields: As for `load`; they are set in each puzzle.

    Returns:
        The puzzles, in order. A file with `vary` gives each member of its family.

    Raises:
        InputError: Any of them cannot be read.

    Example:
        >>> import pathlib, xomino
        >>> _ = pathlib.Path("boards.jsonl").write_text('{"kind": "flip", "size": [3, 3]}\\n' * 2)
        >>> len(xomino.load_all("boards.jsonl"))
        2
    """
    return list(_raising_errors(read_source(source, format, fields)))


def loads(text: str, format: str | None = None, **fields: Any) -> Puzzle:
    """Reads one puzzle from a string.

    Args:
        text: What a file would hold, such as TOML or a pasted board.
        format: As for `load`.
        **fields: As for `load`.

    Returns:
        A puzzle of the kind that the text holds.

    Raises:
        InputError: The text cannot be read, or it holds several problems.

    Example:
        >>> import xomino
        >>> xomino.solve(xomino.loads("010\\n111\\n010")).objective
        1
    """
    return _only_puzzle(read_text(text, "<text>", format, fields), "<text>")


def solve(
    puzzle: Puzzle,
    backend: str = "auto",
    *,
    any: bool = False,
    hint: bool = False,
    disassemble: bool = False,
    smallest_box: bool = False,
    proof: Source | None = None,
    **options: Unpack[Options],
) -> Result:
    """Finds a best solution, and checks it against the puzzle's rules.

    Args:
        puzzle: The problem to solve.
        backend: A name that `xomino backends` lists. "auto" chooses by the puzzle's structure.
        any: Stop at the first solution, best or not.
        hint: Give only the solution's next move, in `Result.hint`.
        disassemble: Find an assembly that comes apart by sliding, and its moves.
        smallest_box: For a tiling with no board, find the least rectangle or box for its pieces, in `Result.size`.
        proof: A folder for the formula and the DRAT proof of `optimal` or `infeasible`.
        **options: `time_limit`, `memory_limit`, `workers`, `seed`, `presolve`, `scheduler` and `checkpoint`.

    Returns:
        The result. If a limit ended the search, its status is `feasible` or `unknown`, and `stopped` names the limit.

    Raises:
        InputError: An argument cannot be used; `Unsupported`, if the named backend cannot do this.
        BackendError: A backend failed, or its answer failed its check.
        LimitReached: A limit ended a step that has no partial answer, such as writing the proof.
        Interrupted: Ctrl-C was pressed. Its `result` has the best answer so far.

    Example:
        >>> import xomino
        >>> result = xomino.solve(xomino.Flip(size=(5, 5)))
        >>> result.status, result.objective
        ('optimal', 15)
    """
    if proof and disassemble:
        raise InputError("a DRAT proof cannot cover the sliding of pieces", "proof")
    if proof and smallest_box:
        raise InputError("a DRAT proof covers one board, and not the search for the smallest box", "proof")
    settings = _settings(backend, options)
    folder = None
    if proof:
        from .tasks.proofs import make_folder

        folder = make_folder(proof)
    with _watchdog(settings.time_limit, settings.memory_limit):
        result = run(puzzle, Solve(any, hint, disassemble=disassemble, smallest_box=smallest_box), settings)
    if folder:
        from .tasks.proofs import write_proof

        write_proof(result, folder, settings)
    return result


def count(
    puzzle: Puzzle,
    backend: str = "auto",
    *,
    optimal: bool = False,
    distinct: bool = False,
    rotations_only: bool = False,
    by: str | None = None,
    disassemble: bool = False,
    **options: Unpack[Options],
) -> Result:
    """Counts the solutions, whatever they cost.

    Args:
        puzzle: The problem whose solutions are counted.
        backend: As for `solve`.
        optimal: Count only the best solutions.
        distinct: For a tiling or edge matching, also count up to symmetry, in `Result.distinct`.
        rotations_only: With `distinct`, mirror images stay different.
        by: Also count for each "cost", in `Result.by_cost`; for each choice of "pieces", in `Result.by_pieces`; or
            for each of the "placements", in `Result.by_placements`.
        disassemble: Also count the distinct assemblies that come apart by sliding, in `Result.separable`.
        **options: As for `solve`.

    Returns:
        A result with a `count`. That is exact if `complete` is true, and otherwise a lower bound.

    Raises:
        InputError: An argument cannot be used; `Unsupported`, if the named backend cannot do this.
        BackendError: A backend failed, or its answer failed its check.
        Interrupted: Ctrl-C was pressed. Its `result` has the count so far.

    Example:
        >>> import xomino
        >>> result = xomino.count(xomino.Tiling(size=(3, 20), pieces="pentominoes"), distinct=True)
        >>> result.count, result.distinct
        (8, 2)
    """
    settings = _settings(backend, options)
    with _watchdog(settings.time_limit, settings.memory_limit):
        result = run(puzzle, Count(optimal, distinct, by, disassemble, rotations_only), settings)
    if optimal and lacks_objective(result.status, result.objective, result.stopped):
        warn(NO_OBJECTIVE)
    return result


def solutions(
    puzzle: Puzzle,
    backend: str = "auto",
    *,
    optimal: bool = False,
    limit: int | None = None,
    distinct: bool = False,
    rotations_only: bool = False,
    disassemble: bool = False,
    **options: Unpack[Options],
) -> Iterator[Any]:
    """Lists the solutions, each checked against the puzzle's rules.

    Args:
        puzzle: The problem whose solutions are listed.
        backend: As for `solve`.
        optimal: List only the best solutions.
        limit: List at most so many.
        distinct: List one of each class of symmetric solutions.
        rotations_only: With `distinct`, mirror images stay different.
        disassemble: List only assemblies that come apart by sliding.
        **options: As for `solve`.

    Returns:
        A lazy iterator, so the first few of very many solutions cost little.

    Raises:
        InputError: An argument cannot be used; `Unsupported`, if the named backend cannot do this.
        BackendError: While iterating, a backend failed, or its answer failed its check.
        LimitReached: While iterating, a limit ended the search before the last solution.

    Example:
        >>> import xomino
        >>> [int(solution.presses.sum()) for solution in xomino.solutions(xomino.Flip(size=(5, 5)))]
        [15, 15, 15, 15]
    """
    limit = None if limit is None else whole_number(limit, 0, _LARGEST_NUMBER, "limit")
    question = Listing(optimal, limit, distinct, disassemble, rotations_only)
    settings = _settings(backend, options)
    check_question(puzzle, question, settings)
    from .engine.stream import stream

    return stream(puzzle, question, settings)


def sample(
    puzzle: Puzzle, n: int = 1, backend: str = "auto", *, optimal: bool = False, **options: Unpack[Options]
) -> list[Any]:
    """Draws random solutions, independent and exactly uniform, each checked against the puzzle's rules.

    Args:
        puzzle: The problem whose solutions are drawn.
        n: How many to draw. The same solution may come more than once.
        backend: As for `solve`.
        optimal: Draw among the best solutions only.
        **options: As for `solve`. The same `seed` gives the same samples.

    Returns:
        The `n` solutions; or none, if it is proved that the puzzle has no solution.

    Raises:
        InputError: An argument cannot be used, or there are infinitely many solutions.
        BackendError: A backend failed, or its answer failed its check.
        LimitReached: A limit ended the work before the last sample.
        Interrupted: Ctrl-C was pressed.

    Example:
        >>> import xomino
        >>> [int(solution.presses.sum()) for solution in xomino.sample(xomino.Flip(size=(5, 5)), 3, seed=1)]
        [15, 15, 15]
    """
    question = Sample(whole_number(n, 1, caps.SAMPLES, "n"), optimal)
    settings = _settings(backend, options)
    drawn: list[Any] = []
    with _watchdog(settings.time_limit, settings.memory_limit):
        result = run(puzzle, question, settings, visit=lambda one: drawn.append(one.solution))
    if result.stopped:
        raise LimitReached(f"{result.reason} after {len(drawn):,} samples", result.stopped)
    if optimal and lacks_objective(result.status, result.objective, result.stopped):
        warn(NO_OBJECTIVE)
    return drawn


def check(puzzle: Puzzle, answer: Any, *, time_limit: float | None = None, memory_limit: int | None = None) -> Check:
    """Replays an answer against the puzzle's rules. It does not tell whether the answer is a best one.

    Args:
        puzzle: The problem that was answered.
        answer: A result, a solution, the JSON form of either, or a picture.
        time_limit: In seconds.
        memory_limit: In megabytes.

    Returns:
        An outcome that is true if the answer is valid. It has the answer's `objective`, or the `reason` why it fails.

    Raises:
        InputError: The answer cannot be read.
        LimitReached: A limit ended the work.

    Example:
        >>> import xomino
        >>> puzzle = xomino.Flip(board="010\\n111\\n010")
        >>> bool(xomino.check(puzzle, "000\\n010\\n000")), bool(xomino.check(puzzle, "100\\n000\\n000"))
        (True, False)
    """
    with _watchdog(time_limit, memory_limit):
        return replay(puzzle, answer)


def analyze(
    puzzle: Puzzle,
    *,
    worst_case: bool = False,
    inverse: bool = False,
    chase: bool = False,
    lightest: bool = False,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Analysis:
    """Finds the rank, the nullity and the quiet patterns of a flip game.

    A quiet pattern is a set of presses that changes no light: a vector of the null space.

    Args:
        puzzle: A flip game.
        worst_case: Also find the most presses that any board needs, and how many boards need each number.
        inverse: Also find the presses that change each light alone.
        chase: Also make the table for solving by hand, row by row.
        lightest: Also find the quiet pattern with the fewest presses or, if the game has costs, the cheapest.
        time_limit: In seconds.
        memory_limit: In megabytes.

    Returns:
        The analysis, whose fields docs/reference/results.md describes.

    Raises:
        InputError: The puzzle is no flip game, or is too large for what was asked.
        LimitReached: A limit ended the work.

    Example:
        >>> import xomino
        >>> analysis = xomino.analyze(xomino.Flip(size=(5, 5)))
        >>> analysis.rank, analysis.nullity
        (23, 2)
        >>> xomino.analyze(xomino.Flip(size=(5, 5)), lightest=True).lightest_quiet
        12
    """
    with _watchdog(time_limit, memory_limit):
        from .tasks import analysis

        return analysis.analyze(puzzle, worst_case, inverse, chase, time_limit, lightest=lightest)


def compare(
    puzzles: Puzzle | Iterable[Puzzle],
    backends: Sequence[str] = (),
    *,
    task: str = "solve",
    repeat: int = 1,
    seeds: Iterable[int] = (),
    **options: Unpack[Options],
) -> Comparison:
    """Runs each backend on each puzzle, ranks the backends, and finds where their answers disagree.

    Args:
        puzzles: One puzzle, or several.
        backends: Their names; by default, all that are installed.
        task: "solve" or "count".
        repeat: How often to do each run. The median time counts.
        seeds: Do each run with each of these seeds.
        **options: As for `solve`. The time limit is for each run, and by default 10 seconds.

    Returns:
        The `results`, the `ranking` and the `disagreements`. A backend that fails gives a result with the status
            `error`, and does not end the comparison. The ranking is best first, and each entry has a `backend`, its
            `par2`, and how many of the `problems` it `solved`, was `fastest` on, left `unsearched` or had `errors` on.

    Raises:
        InputError: An argument cannot be used.

    Example:
        >>> import xomino
        >>> comparison = xomino.compare(xomino.Flip(size=(5, 5)), ["native"])
        >>> [(result.backend, result.objective) for result in comparison.results]
        [('native', 15)]
    """
    from .tasks.compare import comparison
    from .tasks.compare.runs import Plan

    settings = _settings("auto", options)
    names = (backends,) if isinstance(backends, str) else tuple(backends)
    plan = Plan(names, task, (settings.presolve,), repeat, settings, tuple(seeds))
    problems = [puzzles] if isinstance(puzzles, Puzzle) else list(puzzles)
    for problem in problems:
        if isinstance(problem, Puzzle):
            problem.check_whole()
    return comparison.compare(problems, plan)


@overload
def generate(
    kind: str, *, count: int, seed: int = 0, time_limit: float | None = None, **options: Any
) -> list[Puzzle]: ...
@overload
def generate(kind: str, *, seed: int = 0, time_limit: float | None = None, **options: Any) -> Puzzle: ...
def generate(
    kind: str,
    *,
    count: int | None = None,
    from_: Puzzle | Sequence[Puzzle] | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    **options: Any,
) -> Puzzle | list[Puzzle]:
    """Makes a random puzzle that has a solution, or a pack of such puzzles.

    Args:
        kind: "flip", "tiling", "edge-matching" or "coins".
        count: Make a pack of so many, no two alike.
        from_: The flip game to make levels of, or the tiling to make challenges of. With `grades` it may be a list of
            tilings, such as the dates of a calendar. A tiling with no pieces is an outline to cut.
        seed: The same seed gives the same puzzles.
        time_limit: In seconds.
        memory_limit: In megabytes.
        **options: Fields of the puzzle, such as `size`. Also `presses`, a flip board's proved minimum; and for a
            tiling, `unique`, `checkered`, `piece_size`, `piece_count` and a solid's `level`. An edge-matching puzzle
            takes `colors`. Challenges take `grades`, from 1 to 5.
            With `solutions`, each puzzle's `expect` holds a solution.

    Returns:
        A puzzle; with `count`, or several `presses` or `grades`, a list. If they are too few, a warning says why.

    Raises:
        InputError: An argument cannot be used, or there is no such puzzle.
        LimitReached: A limit ended the work before any puzzle was made.
        Interrupted: Ctrl-C was pressed while a pack was made. Its `result` has the puzzles so far.

    Example:
        >>> import xomino
        >>> xomino.solve(xomino.generate("flip", size=(5, 5), presses=6)).objective
        6
    """
    if from_ is not None:
        for each in from_ if isinstance(from_, list | tuple) else [from_]:
            _check_is_puzzle(each, "from_")
    grades = options.get("grades") or options.get("presses")
    if count is None and isinstance(grades, Sequence) and len(grades) > 1:
        count = len(grades)
    from .tasks import generate as generating

    stop = Stop(Settings(time_limit=time_limit).time_limit or inf)
    with _watchdog(time_limit, memory_limit):
        if count is None and from_ is None and options.get("level") is None:
            return generating.generate(kind, seed, options, stop)
        pack = generating.generate_pack(kind, seed, options, 1 if count is None else count, from_, stop)
    if isinstance(pack.failure, KeyboardInterrupt):
        raise Interrupted(pack.puzzles)
    if pack.shortfall:
        warn(f"{pack.shortfall}: {pack.failure}" if pack.failure else pack.shortfall)
    return pack.puzzles[0] if count is None else pack.puzzles


def export(
    puzzle: Puzzle,
    to: str,
    *,
    below: int | None = None,
    cell: float | None = None,
    gap: float | None = None,
    kerf: float | None = None,
    sheet: str | tuple[float, float] | None = None,
    thickness: float | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> str:
    """Writes a puzzle in another format, or its pieces and tray to cut or print.

    Args:
        puzzle: The problem to write.
        to: cnf, xcnf, wcnf, dlx, cpsat, toml, json, tatham, xmpuzzle, cut or stl.
        below: In a formula, also ask for an objective below this.
        cell: For cut and stl, a cell's size in millimeters; by default 15.
        gap: For cut and stl, the play between two pieces in millimeters; by default 0.2.
        kerf: For cut, the width that the cutter burns away, in millimeters; by default 0.
        sheet: For cut, the width and height of a sheet in millimeters, as a pair or as "300x200". The parts are
            nested on as few as are found within the time limit, or 5 s. The SVG's `desc` says if that is proved least.
        thickness: For stl, that of a flat puzzle's pieces in millimeters; by default a cell, less the gap.
        time_limit: In seconds.
        memory_limit: In megabytes.

    Returns:
        The text of the file.

    Raises:
        InputError: The format is unknown, or cannot hold this puzzle.
        LimitReached: A limit ended the work.

    Example:
        >>> import xomino
        >>> puzzle = xomino.Flip(size=(3, 3))
        >>> xomino.loads(xomino.export(puzzle, "toml")) == puzzle
        True
    """
    _check_is_puzzle(puzzle, "puzzle")
    puzzle.check_whole()
    below = None if below is None else whole_number(below, 0, _LARGEST_NUMBER, "below")
    with _watchdog(time_limit, memory_limit):
        from .tasks import export as exporting
        from .tasks.fabrication.measures import Measures

        measures = Measures(cell, gap, kerf, sheet, thickness)
        return exporting.export(puzzle, to, (), below, measures, time_limit)


def draw(
    subjects: Puzzle | Result | Iterable[Puzzle | Result],
    picture: Source,
    *,
    answers: bool = False,
    solutions: Iterable[Any] | None = None,
    paper: str | None = None,
    per_page: int | None = None,
    title: str | None = None,
    **options: Unpack[Options],
) -> None:
    """Draws puzzles or results in a file. A PDF of puzzles is a booklet, with a cover, the rules and cards.

    Args:
        subjects: One puzzle or result, or several.
        picture: The file: .svg, .png or a paged .pdf; or .gif, for the moves that take an assembly apart.
        answers: Solve each puzzle, and add the answers at the back.
        solutions: Solutions of the one puzzle, to draw in its place.
        paper: The size of a PDF's pages: "a4" (the default) or "letter".
        per_page: How many cards a page of a booklet has, from 1 to 24; by default 6.
        title: The name on a booklet's cover; by default, that of its puzzles or their file.
        **options: As for `solve`.

    Raises:
        InputError: An argument cannot be used, or the file cannot be made.
        LimitReached: A limit ended the work.

    Example:
        >>> import pathlib, xomino
        >>> xomino.draw(xomino.solve(xomino.Flip(size=(3, 3))), "answer.svg")
        >>> "<svg" in pathlib.Path("answer.svg").read_text("utf-8")
        True
    """
    from .render.files import format_of
    from .tasks.document import FORMATS, Document, draw_all, draw_solutions

    settings = _settings("auto", options)
    document = Document(Path(picture), format_of(Path(picture), FORMATS), paper, per_page, title)
    check_writable(Path(picture))
    if solutions is not None:
        if answers or not isinstance(subjects, Puzzle):
            raise InputError("these go with one puzzle, and without `answers`", "solutions")
        with _watchdog(settings.time_limit, settings.memory_limit):
            draw_solutions(subjects, solutions, document)
        return
    remaining = iter([subjects] if isinstance(subjects, Puzzle | Result) else subjects)
    first = list(islice(remaining, 1))
    if not first:
        raise InputError("there is nothing to draw", "subjects")

    def answer(puzzle: Puzzle, *, disassemble: bool = False) -> Result:
        return run(puzzle, Solve(disassemble=disassemble), settings)

    with _watchdog(settings.time_limit, settings.memory_limit):
        draw_all(chain(first, remaining), document, answer if answers else None)
