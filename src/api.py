"""The library's functions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

from ._kernels import Stop
from .core.errors import InputError, Interrupted, unknown, warn
from .core.puzzle import Puzzle
from .core.question import Count, Listing, Solve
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


class Options(TypedDict, total=False):
    """The keywords that solving, counting, listing and comparing share; see docs/reference.md."""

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
    checked = Settings(time_limit=time_limit, memory_limit=memory_limit)
    return Watchdog(checked.time_limit, checked.memory_limit)


def _check_is_puzzle(given: object, place: str) -> None:
    if not isinstance(given, Puzzle):
        raise InputError(f"a {type(given).__name__} is no puzzle; `load` reads one from a file", place)


def _all(loaded: Iterable[Puzzle | InputError]) -> Iterator[Puzzle]:
    for each in loaded:
        if isinstance(each, InputError):
            raise each
        yield each


def _only(loaded: Iterable[Puzzle | InputError], source: str) -> Puzzle:
    puzzles = _all(loaded)
    puzzle = next(puzzles)
    if next(puzzles, None) is not None:
        raise InputError("this holds several problems; read them with load_all", source=source)
    return puzzle


def load(source: Source, format: str | None = None, **fields: Any) -> Puzzle:
    """The puzzle in a file, or of a Flip game ID. Keywords set fields, as the command's flags do."""
    return _only(read_source(source, format, fields), os.fspath(source))


def load_all(source: Source, format: str | None = None, **fields: Any) -> list[Puzzle]:
    """Every puzzle in a file or a folder."""
    return list(_all(read_source(source, format, fields)))


def loads(text: str, format: str | None = None, **fields: Any) -> Puzzle:
    """The puzzle in some text, of any format."""
    return _only(read_text(text, "<text>", format, fields), "<text>")


def solve(
    puzzle: Puzzle,
    backend: str = "auto",
    *,
    any: bool = False,
    hint: bool = False,
    disassemble: bool = False,
    proof: Source | None = None,
    **options: Unpack[Options],
) -> Result:
    """The best solution, checked. With `any`, the first one found; with `hint`, only its next move.

    With `disassemble`, one that comes apart by sliding, and its moves.
    `proof` is a folder, for the formula and the DRAT proof of `optimal` or `infeasible`.
    """
    if proof and disassemble:
        raise InputError("a DRAT proof cannot cover the sliding of pieces", "proof")
    settings, folder = _settings(backend, options), None
    if proof:
        from .tasks.proofs import make_folder

        folder = make_folder(proof)
    with _watchdog(settings.time_limit, settings.memory_limit):
        result = run(puzzle, Solve(any, hint, disassemble=disassemble), settings)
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
    by: str | None = None,
    disassemble: bool = False,
    **options: Unpack[Options],
) -> Result:
    """A result whose `count` is the number of solutions, or with `optimal`, of best ones."""
    settings = _settings(backend, options)
    with _watchdog(settings.time_limit, settings.memory_limit):
        return run(puzzle, Count(optimal, distinct, by, disassemble), settings)


def solutions(
    puzzle: Puzzle,
    backend: str = "auto",
    *,
    optimal: bool = False,
    limit: int | None = None,
    distinct: bool = False,
    disassemble: bool = False,
    **options: Unpack[Options],
) -> Iterator[Any]:
    """Each solution, checked, and found only when it is asked for. A time limit raises `LimitReached`."""
    limit = None if limit is None else whole_number(limit, 0, 1 << 126, "limit")
    question = Listing(optimal, limit, distinct, disassemble)
    settings = _settings(backend, options)
    check_question(puzzle, question, settings)
    from .engine.stream import stream

    found: Iterator[Any] = stream(puzzle, question, settings)
    return found


def check(puzzle: Puzzle, answer: Any, *, time_limit: float | None = None, memory_limit: int | None = None) -> Check:
    """Replays a result, a solution, the JSON form of either, or a picture. The outcome is true if it is valid."""
    with _watchdog(time_limit, memory_limit):
        return replay(puzzle, answer)


def analyze(
    puzzle: Puzzle,
    *,
    worst_case: bool = False,
    inverse: bool = False,
    chase: bool = False,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> Analysis:
    """The rank, nullity and quiet patterns of a flip game, and on request its worst case and tables."""
    with _watchdog(time_limit, memory_limit):
        from .tasks.analysis import analyze

        analysis: Analysis = analyze(puzzle, worst_case, inverse, chase, time_limit)
    return analysis


def compare(
    puzzles: Puzzle | Iterable[Puzzle],
    backends: Sequence[str] = (),
    *,
    task: str = "solve",
    repeat: int = 1,
    seeds: Iterable[int] = (),
    **options: Unpack[Options],
) -> Comparison:
    """Each backend, by default all that are installed, on each puzzle, and with each of the `seeds`."""
    settings, names = _settings("auto", options), (backends,) if isinstance(backends, str) else tuple(backends)
    from .tasks.compare.runs import Plan

    plan = Plan(names, task, (settings.presolve,), repeat, settings, tuple(seeds))
    problems = [puzzles] if isinstance(puzzles, Puzzle) else puzzles
    from .tasks.compare.comparison import compare

    comparison: Comparison = compare(problems, plan)
    return comparison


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
    from_: Puzzle | None = None,
    seed: int = 0,
    time_limit: float | None = None,
    memory_limit: int | None = None,
    **options: Any,
) -> Puzzle | list[Puzzle]:
    """A solvable flip, tiling or coins puzzle. Keywords are its fields, `presses`, `unique` and `piece_size`.

    With `count`, a list of so many, no two alike. `from_` gives the game, or the tiling to make challenges of.
    """
    if from_ is not None:
        _check_is_puzzle(from_, "from_")
    from .tasks import generate

    generating, stop = generate, Stop(Settings(time_limit=time_limit).time_limit or inf)
    with _watchdog(time_limit, memory_limit):
        if count is None and from_ is None:
            puzzle: Puzzle = generating.generate(kind, seed, options, stop)
            return puzzle
        pack = generating.generate_pack(kind, seed, options, 1 if count is None else count, from_, stop)
    if isinstance(pack.failure, KeyboardInterrupt):
        raise Interrupted(pack.puzzles)
    if pack.shortfall:
        warn(f"{pack.shortfall}: {pack.failure}" if pack.failure else pack.shortfall)
    puzzles: list[Puzzle] = pack.puzzles
    return puzzles[0] if count is None else puzzles


def export(
    puzzle: Puzzle,
    to: str,
    *,
    below: int | None = None,
    cell: float | None = None,
    gap: float | None = None,
    time_limit: float | None = None,
    memory_limit: int | None = None,
) -> str:
    """The puzzle in a format of `xomino export`. For `cut` and `stl`, the `cell` and the `gap` are in millimeters."""
    _check_is_puzzle(puzzle, "puzzle")
    below = None if below is None else whole_number(below, 0, 1 << 126, "below")
    with _watchdog(time_limit, memory_limit):
        from .tasks.export import export

        return str(export(puzzle, to, (), below, cell, gap))


def draw(
    subjects: Puzzle | Result | Iterable[Puzzle | Result],
    picture: Source,
    *,
    answers: bool = False,
    solutions: Iterable[Any] | None = None,
    **options: Unpack[Options],
) -> None:
    """Writes puzzles or results as SVG, PNG or a paged PDF; or a result's moves as a GIF.

    With `answers`, each puzzle is solved at the back. With `solutions` of one puzzle, those are drawn in its place.
    """
    from .render.files import format_of
    from .tasks.document import FORMATS, Document, draw_all, draw_solutions

    settings = _settings("auto", options)
    document = Document(Path(picture), format_of(Path(picture), FORMATS))
    check_writable(Path(picture))
    if solutions is not None:
        if answers or not isinstance(subjects, Puzzle):
            raise InputError("these go with one puzzle, and without `answers`", "solutions")
        with _watchdog(settings.time_limit, settings.memory_limit):
            draw_solutions(subjects, solutions, document)
        return
    remaining = iter([subjects] if isinstance(subjects, Puzzle | Result) else subjects)
    if not (first := list(islice(remaining, 1))):
        raise InputError("there is nothing to draw", "subjects")
    with _watchdog(settings.time_limit, settings.memory_limit):
        draw_all(
            chain(first, remaining), document, (lambda puzzle: run(puzzle, Solve(), settings)) if answers else None
        )
