"""Makes solvable puzzles, singly or in packs.

A pack is a list of puzzles of which no two are the same up to symmetry. Every random choice comes from the seed,
and none from which solution a solver happens to find, so a seed gives the same puzzles anywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from itertools import islice
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple

from ..._kernels import Stop, Stopped
from ...core import caps
from ...core.errors import InputError, LimitReached, XominoError, quoted, unknown
from ...core.numbers import counted
from ...core.puzzle import Puzzle
from ...core.settings import whole_number
from ...formats.tatham import SeededRandom
from ...puzzles.flip.puzzle import Flip
from ...puzzles.tiling.puzzle import Tiling
from ...runtime.watchdog import off_the_clock
from .coins import random_coins
from .dissections import BestSoFar, fields_to_cut, pack_of_dissections, random_dissection, with_assembly
from .edges import random_edge_matching, tiles_key
from .flips import game_of, random_flip
from .packs import IndependentSamples, PackGenerator

_MAKERS: dict[str, Callable[..., Puzzle]] = {
    "flip": random_flip,
    "tiling": random_dissection,
    "coins": random_coins,
    "edge-matching": random_edge_matching,
}
_OWN_OPTIONS = {
    "flip": {"presses"},
    "tiling": {"unique", "piece_size", "piece_count", "level"},
    "coins": set(),
    "edge-matching": {"colors", "unique"},
}
_KEYS: dict[str, Callable[[Any], Hashable]] = {
    "coins": attrgetter("board", "key"),
    "edge-matching": tiles_key,
}
_ONLY_CHALLENGES = "these are for challenges, made `from` a tiling that has pieces; a flip game is graded by `presses`"
_NONE_IN_TIME = "the time limit ended the work before a puzzle was found"


class Pack(NamedTuple):
    """The puzzles that `generate_pack` made, and how the work ended."""

    puzzles: list[Puzzle]  # from the easiest to the hardest
    shortfall: str | None = None  # why they are fewer than were asked for
    is_cut_short: bool = False  # by a limit
    failure: BaseException | None = None  # Ctrl-C or the error that ended the work, for the caller to raise


def generate(kind: str, seed: int, options: dict[str, Any], stop: Stop) -> Puzzle:
    """One random puzzle. `options` holds fields of the kind, and `presses`, `unique` or `piece_size`."""
    if options.get("grades") is not None:
        raise InputError(_ONLY_CHALLENGES, "grades")
    kind, fields, own = _split_options(kind, options)
    try:
        puzzle = _MAKERS[kind](fields, SeededRandom(str(seed)), stop, **own)
        return with_assembly(puzzle, stop) if options.get("solutions") else puzzle
    except Stopped:
        raise LimitReached(_NONE_IN_TIME) from None


def generate_pack(
    kind: str,
    seed: int,
    options: dict[str, Any],
    count: int | None,
    base: Puzzle | Sequence[Puzzle] | None,
    stop: Stop,
    on_made: Callable[[int], None] = lambda _: None,
) -> Pack:
    """A pack of `count` puzzles, or as many as could be made. With a `base`, they are its levels or challenges.

    Here `presses`, or for challenges `grades`, may be several numbers, and `count` is by default one for each. With
    `grades`, the `base` may be a family of tilings. After each puzzle, `on_made` gets their number so far.
    """
    presses = _grades(options.get("presses"), "presses", caps.STATES)
    challenge_grades = _grades(options.get("grades"), "grades", 5)
    grades = presses or challenge_grades
    if count is None:
        count = len(grades) if grades else 1
    count = whole_number(count, 1, caps.DEALT_PUZZLES, "count")
    if grades and count < len(grades):  # space them evenly, still from the first grade to the last
        grades = [grades[index * (len(grades) - 1) // max(1, count - 1)] for index in range(count)]
    kind, fields, own = _split_options(kind, options | {"presses": presses[0] if presses else None})
    made: list[tuple[int, Puzzle]] = []
    ending: BaseException | None = None
    try:
        rng = SeededRandom(str(seed))
        if grades and challenge_grades:
            generator = _graded_challenges(kind, fields, own, grades, base, rng, stop)
        elif isinstance(base, Sequence):
            raise InputError("several tilings make one pack only with `grades`", "from")
        else:
            generator = _pack_generator(kind, fields, own, grades, base, rng, stop)
        for rank, puzzle in islice(generator.puzzles(), count):
            made.append((rank, with_assembly(puzzle, stop) if options.get("solutions") else puzzle))
            on_made(len(made))
    except BestSoFar as best:
        with off_the_clock():
            hardest = with_assembly(best.puzzle, Stop()) if options.get("solutions") else best.puzzle
        return Pack([*(puzzle for _, puzzle in made), hardest], str(best), True, best.interrupt)
    except (Stopped, MemoryError, KeyboardInterrupt, XominoError) as error:
        if not made and isinstance(error, Stopped):
            raise LimitReached(_NONE_IN_TIME) from None
        if not made:
            raise
        ending = error.with_traceback(None)  # frees the memory that its frames hold
    with off_the_clock():
        return _pack(made, count, generator, ending)


def _pack(made: list[tuple[int, Puzzle]], count: int, generator: PackGenerator, cause: BaseException | None) -> Pack:
    """Sorts and names the puzzles that were made, and says why they are fewer than `count`, if they are."""
    made.sort(key=itemgetter(0))
    puzzles = [puzzle for _, puzzle in made]
    made.clear()
    for index, puzzle in enumerate(puzzles):  # in place, since memory may be what ended the work
        puzzles[index] = puzzle.model_copy(update={"name": f"{generator.noun} {index + 1}"})
    if len(puzzles) == count:
        return Pack(puzzles)
    if not puzzles:
        raise InputError(f"no such puzzle {'exists' if generator.has_tried_all else 'turned up'}")
    found = counted(len(puzzles), "different puzzle")
    if isinstance(cause, Stopped | MemoryError):
        limit = "time" if isinstance(cause, Stopped) else "memory"
        return Pack(puzzles, f"the {limit} limit ended the work after {found} of {count:,}", True)
    if cause:
        return Pack(puzzles, f"the work ended after {found} of {count:,}", failure=cause)
    if generator.has_tried_all:
        ending = "exists" if len(puzzles) == 1 else "exist"
    else:
        ending = "turned up, before tries brought only repeats"
    return Pack(puzzles, f"{count:,} were asked for, but up to symmetry only {found} {ending}")


def _split_options(kind: str, options: dict[str, Any]) -> tuple[str, dict[str, Any], dict[str, Any]]:
    """The kind, the puzzle's fields, and the generator's own options."""
    kind = kind.lower()
    if kind not in _OWN_OPTIONS:
        raise InputError(unknown("kind to generate", kind, _OWN_OPTIONS), code="unknown-name")
    fields = {name: value for name, value in options.items() if value is not None and value is not False}
    fields.pop("grades", None)
    if not isinstance(solutions := fields.pop("solutions", True), bool):
        raise InputError(f"give true or false, not {quoted(solutions)}", "solutions")
    own = {name: fields.pop(name) for name in _OWN_OPTIONS[kind] if name in fields}
    for name in set(own) - {"unique"}:
        least = 0 if name == "colors" else 1
        own[name] = whole_number(own[name], least, caps.STATES, name)
    for name in ("presses", "unique", "piece_size", "piece_count", "level"):
        if name in fields:
            raise InputError(f"this does not apply to {kind}", name.replace("_", " "))
    return kind, fields, own


def _grades(numbers: Any, option: str, most: int) -> list[int] | None:
    """The grades or the numbers of presses that were asked for, checked and in rising order."""
    if numbers is None:
        return None
    if isinstance(numbers, str):
        raise InputError(f"give a number or a list of them, not {quoted(numbers)}", option)
    several = numbers if isinstance(numbers, Sequence) else [numbers]
    if not 0 < len(several) <= caps.SWEPT_SIZES:
        raise InputError(f"give from 1 to {caps.SWEPT_SIZES:,} numbers, not {quoted(numbers)}", option)
    return sorted({whole_number(each, 1, most, option) for each in several})


def _graded_challenges(
    kind: str,
    fields: dict[str, Any],
    own: dict[str, Any],
    grades: list[int],
    base: Puzzle | Sequence[Puzzle] | None,
    rng: SeededRandom,
    stop: Stop,
) -> PackGenerator:
    from .grades import GradedChallenges

    members = base if isinstance(base, Sequence) else [base]
    tilings = [each for each in members if isinstance(each, Tiling)]
    if kind != "tiling" or not tilings or len(tilings) < len(members):
        raise InputError(_ONLY_CHALLENGES, "grades")
    if own:
        raise InputError("this is for cutting new pieces, but `from` brings its own", next(iter(own)).replace("_", " "))
    return GradedChallenges([each.model_copy(update=fields) if fields else each for each in tilings], grades, rng, stop)


def _pack_generator(
    kind: str,
    fields: dict[str, Any],
    own: dict[str, Any],
    grades: list[int] | None,
    base: Puzzle | None,
    rng: SeededRandom,
    stop: Stop,
) -> PackGenerator:
    outline = fields_to_cut(base, fields) if kind == "tiling" else None
    if outline is not None:
        return pack_of_dissections(outline, own | {"unique": True}, rng, stop)
    if base is None and kind == "tiling":
        return pack_of_dissections(fields, own, rng, stop)
    if base is None:
        if kind == "flip":
            return _levels(game_of(fields, rng), grades, rng, stop)
        key_of = _KEYS[kind]
        return IndependentSamples(lambda: _MAKERS[kind](dict(fields), rng, stop, **own), key_of, stop)
    if not isinstance(base, Flip | Tiling) or base.kind != kind:
        raise InputError("give the kind flip with a flip game, or tiling with a tiling", "from")
    if fields:
        base = base.model_copy(update=fields)
    if isinstance(base, Flip):
        return _levels(base, grades, rng, stop)
    if own:
        raise InputError("this is for cutting new pieces, but `from` brings its own", next(iter(own)).replace("_", " "))
    from .challenges import Challenges

    return Challenges(base, rng, stop)


def _levels(game: Flip, grades: list[int] | None, rng: SeededRandom, stop: Stop) -> PackGenerator:
    from .levels import Levels  # imports NetworkX, which is slow

    return Levels(game, grades, rng, stop)
