"""The library's functions."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from ._kernels import Stop, Stopped
from .engine.job import Job
from .engine.result import Result
from .engine.settings import Settings
from .errors import InputError, LimitReached, unknown
from .formats import read_source, read_text
from .puzzles import Puzzle

if TYPE_CHECKING:
    from .tasks.analysis import Analysis
    from .tasks.check import Check
    from .tasks.comparison import Comparison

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
    puzzle: Puzzle, backend: str = "auto", *, any: bool = False, hint: bool = False, **options: Unpack[Options]
) -> Result:
    """The best solution, checked. With `any`, the first one found; with `hint`, only its next move."""
    return Job(puzzle, _settings(backend, options)).solve(any, hint)


def count(
    puzzle: Puzzle, backend: str = "auto", *, optimal: bool = False, distinct: bool = False, **options: Unpack[Options]
) -> Result:
    """A result whose `count` is the number of solutions, or with `optimal`, of best ones."""
    return Job(puzzle, _settings(backend, options)).count(optimal, distinct)


def solutions(
    puzzle: Puzzle,
    backend: str = "auto",
    *,
    optimal: bool = False,
    limit: int | None = None,
    **options: Unpack[Options],
) -> Iterator[Any]:
    """Each solution, checked, and found only when it is asked for. A time limit raises `LimitReached`."""
    from .engine.stream import stream

    if limit is not None and limit < 0:
        raise InputError("give a whole number from 0 up", "limit")
    return stream(puzzle, _settings(backend, options), optimal, limit)


def check(puzzle: Puzzle, answer: Any) -> Check:
    """Replays a result, a solution, the JSON form of either, or a picture. The outcome is true if it is valid."""
    from .tasks.check import check

    return check(puzzle, answer)


def analyze(
    puzzle: Puzzle,
    *,
    worst_case: bool = False,
    inverse: bool = False,
    chase: bool = False,
    time_limit: float | None = None,
) -> Analysis:
    """The rank, nullity and quiet patterns of a flip game, and on request its worst case and tables."""
    from .tasks.analysis import analyze

    return analyze(puzzle, worst_case, inverse, chase, Settings(time_limit=time_limit).time_limit)


def compare(
    puzzles: Puzzle | Iterable[Puzzle],
    backends: Sequence[str] = (),
    *,
    task: str = "solve",
    repeat: int = 1,
    **options: Unpack[Options],
) -> Comparison:
    """Each backend, by default all that are installed, on each puzzle."""
    from .tasks.comparison import Plan, compare

    settings = _settings("auto", options)
    plan = Plan(
        (backends,) if isinstance(backends, str) else tuple(backends), task, (settings.presolve,), repeat, settings
    )
    return compare([puzzles] if isinstance(puzzles, Puzzle) else puzzles, plan)


def generate(kind: str, *, seed: int = 0, time_limit: float | None = None, **options: Any) -> Puzzle:
    """A solvable flip, tiling or coins puzzle. Keywords are its fields, `presses`, `unique` and `piece_size`."""
    from .tasks.generate import generate

    try:
        return generate(kind, seed, options, Stop(Settings(time_limit=time_limit).time_limit or inf))
    except Stopped:
        raise LimitReached("the time limit ended the work before a puzzle was found") from None


def export(puzzle: Puzzle, to: str) -> str:
    """The puzzle as `cnf`, `xcnf`, `wcnf`, `dlx`, `cpsat`, `toml`, `json` or `tatham`."""
    from .tasks.export import export

    return export(puzzle, to)
