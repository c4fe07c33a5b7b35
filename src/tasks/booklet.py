"""What goes into a booklet of puzzles: its title, the rules that they share, and the words on each card."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import PurePath

from ..core.numbers import counted
from ..core.puzzle import Puzzle
from ..core.result import Result
from ..kinds.drawing import card_of, guide_of
from ..render.booklet import Booklet, Entry
from ..render.guide import GRADES, Figure, Guide, listed
from ..render.scene import Scene
from ..render.words import verdict
from ..runtime.watchdog import restart_clock
from .answers import Solver, answer_to

_PER_PAGE = 6
_WIDE = 400  # pixels, of an oblong board, from which only two answers stand in a row
_SMALL_CARDS = 12  # on a page, from which the answers are smaller too
_SHORT_NOTE = 60  # characters; a longer description that is on the cover is not repeated on each card
_MOST_RUNS = 2  # of cards' numbers in a heading
_IN_A_PACK = re.compile(r"(?:(?P<pack>.*\w.*?)[\s,:–-]+)?(?P<own>(?:challenge|level|puzzle) \d+)", re.IGNORECASE)
_LONGEST_NAME = 200


@dataclass
class _Chapter:
    """The puzzles that have the same rules: their numbers, and the figures that they all have."""

    rules: tuple[str, ...]
    numbers: list[int]
    figures: list[Figure]


def title_of(puzzles: Sequence[Puzzle]) -> str:
    """The name that the puzzles share, or else that of their one file."""
    names = {_parts(puzzle)[0] for puzzle in puzzles}
    if len(names) == 1 and "" not in names:
        return names.pop()
    files = {re.match(r"(.*)\.(?:jsonl?|toml|ya?ml)\b", PurePath(puzzle.source or "").name) for puzzle in puzzles}
    stems = {file[1] if file else "" for file in files}
    stem = stems.pop().replace("_", " ").replace("-", " ") if len(stems) == 1 else ""
    return stem[:1].upper() + stem[1:] or "Puzzles"


def fill(booklet: Booklet, puzzles: Sequence[Puzzle], per_page: int | None, solve: Solver | None) -> None:
    """Adds the cover, the rules and the cards; and with `solve`, the answers."""
    descriptions = {_description(puzzle) for puzzle in puzzles}
    subtitle = descriptions.pop() if len(descriptions) == 1 else ""
    grades = sorted({grade for puzzle in puzzles if (grade := _grade(puzzle))})
    first = card_of(Result(puzzles[0], "unknown"))
    booklet.add_cover(subtitle, first, _contents(len(puzzles), grades, solve is not None))
    chapters = _chapters(puzzles)
    for chapter in chapters:
        heading = "How to play" if len(chapters) == 1 else f"How to play {_numbers_in_words(chapter.numbers)}"
        own = {grade for number in chapter.numbers if (grade := _grade(puzzles[number - 1]))}
        booklet.add_rules(heading, Guide(chapter.rules, chapter.figures), sorted(own))
    headings = _headings(puzzles)

    def cards() -> Iterator[Entry]:
        for heading, puzzle in zip(headings, puzzles, strict=True):
            restart_clock()
            note = _difficulty(puzzle) or ("" if len(subtitle) > _SHORT_NOTE else _description(puzzle))
            yield Entry(heading, card_of(Result(puzzle, "unknown")), note, _grade(puzzle))

    booklet.add_cards(cards(), per_page or min(_PER_PAGE, len(puzzles)))
    if solve:
        across = 2 if first.board.width > max(_WIDE, 1.3 * first.board.height) else 3
        if (per_page or _PER_PAGE) >= _SMALL_CARDS:
            across = 2 * across - 1
        booklet.add_answers(_answers(puzzles, headings, solve), min(across, len(puzzles)))


def _answers(puzzles: Sequence[Puzzle], headings: Sequence[str], solve: Solver) -> Iterator[Entry]:
    for heading, puzzle in zip(headings, puzzles, strict=True):
        restart_clock()
        result, caveat = answer_to(puzzle, solve)
        note = ". ".join(filter(None, [_answer_note(result), caveat]))
        yield Entry(heading, card_of(result), note, _grade(puzzle), _moves(result))


def _moves(result: Result) -> list[tuple[str, Scene]]:
    """Each move that takes the answer apart. A challenge whose pieces simply come away needs none."""
    if not result.moves:
        return []
    from ..puzzles.tiling.steps import Steps

    steps = Steps(result)
    if getattr(result.puzzle, "difficulty", None) is not None and all(stage.separates for stage in steps.stages):
        return []
    ends = [arrangement for arrangement in steps.arrangements() if arrangement.is_last]
    return [(steps.words(end.move), next(steps.scenes([end], 240))) for end in ends]


def _answer_note(result: Result) -> str:
    if result.solution is None:
        return verdict(result)
    if result.objective is None:
        return ""
    return result.puzzle.cost_in_words(result.objective) if result.status == "optimal" else verdict(result)


def _chapters(puzzles: Sequence[Puzzle]) -> list[_Chapter]:
    chapters: dict[tuple[tuple[str, ...], str], _Chapter] = {}
    for number, puzzle in enumerate(puzzles, 1):
        restart_clock()
        guide = guide_of(puzzle)
        drawn_rules = repr([figure for figure in guide.figures if figure.is_rule])  # scenes have no hash
        chapter = chapters.setdefault((guide.rules, drawn_rules), _Chapter(guide.rules, [], list(guide.figures)))
        chapter.numbers.append(number)
        chapter.figures = [figure for figure in chapter.figures if figure in guide.figures]
    return list(chapters.values())


def _numbers_in_words(numbers: Sequence[int]) -> str:
    """As in "cards 1–4 and 7"."""
    runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])]
    words = [str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs]
    if len(words) > _MOST_RUNS:
        words[_MOST_RUNS:] = ["others"]
    return f"{'card' if len(numbers) == 1 else 'cards'} {listed(words)}"


def _headings(puzzles: Sequence[Puzzle]) -> list[str]:
    """Each card's number and name. A name such as "Level 3" stands alone, if 3 is the card's number."""
    parts = list(map(_parts, puzzles))
    is_one_pack = len({pack for pack, _ in parts}) == 1
    headings = []
    for number, (puzzle, (pack, own)) in enumerate(zip(puzzles, parts, strict=True), 1):
        name = (own or pack) if is_one_pack else (puzzle.name or "")
        if puzzle.varied and not own:
            values = ", ".join(map(str, puzzle.varied.values()))
            name = values if is_one_pack else f"{name} {values}"
        if own and name.endswith(f" {number}"):
            headings.append(name)
        else:
            headings.append(f"{number}. {name}" if name else f"Puzzle {number}")
    return headings


def _parts(puzzle: Puzzle) -> tuple[str, str]:
    """A name such as "Soma, challenge 3" as that of its pack and its own. Either may be empty."""
    name = (puzzle.name or "")[:_LONGEST_NAME]
    match = _IN_A_PACK.fullmatch(name)
    return (match["pack"] or "", match["own"].capitalize()) if match else (name, "")


def _contents(count: int, grades: Sequence[int], has_answers: bool) -> str:
    words = counted(count, "puzzle")
    if len(grades) > 1:
        words += f" from {GRADES[grades[0] - 1].lower()} to {GRADES[grades[-1] - 1].lower()}"
    return f"{words}, with {'answers' if count > 1 else 'its answer'}" if has_answers else words


def _grade(puzzle: Puzzle) -> int | None:
    return getattr(puzzle, "grade", None)


def _difficulty(puzzle: Puzzle) -> str:
    """A challenge's difficulty, unless its grade says that."""
    difficulty = getattr(puzzle, "difficulty", None)
    return "" if difficulty is None or _grade(puzzle) else f"Difficulty {difficulty:,}"


def _description(puzzle: Puzzle) -> str:
    """That of a generated challenge is left out: it gives the difficulty, and speaks of rings that a card lacks."""
    return "" if getattr(puzzle, "difficulty", None) is not None else puzzle.description or ""
