"""Pictures of puzzles and answers in one file: a drawing, a sheet of solutions, a booklet, or a film of moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import chain
from typing import TYPE_CHECKING, Any

from ..core.claims import result_of
from ..core.errors import InputError, LimitReached, Violation, quoted, warn
from ..core.puzzle import Puzzle
from ..core.question import Solve
from ..core.result import Result
from ..core.settings import whole_number
from ..kinds.drawing import body, captioned
from ..render.files import STILL_FORMATS, Target, deliver
from ..render.scene import Scene, titled
from ..render.sheets import MOST_ON_A_POSTER, PAPERS, open_sheet
from ..render.words import verdict
from ..runtime.watchdog import restart_clock
from .answers import Solver, answer_to
from .check import claim_of

if TYPE_CHECKING:
    from ..render.booklet import Booklet

FORMATS = (*STILL_FORMATS, "gif")
_MOST_FRAMES = 600
_MOST_PER_PAGE = 24  # cards
_LARGE, _SMALL = 2, 4  # panels in a row of a page
_SMALL_TITLE = 20  # in pixels, of a panel that a page shrinks


class Document:
    """A file of pictures, called panels. It takes them one by one, and is written when it is closed."""

    def __init__(
        self,
        target: Target,
        format: str,
        paper: str | None = None,
        per_page: int | None = None,
        title: str | None = None,
    ) -> None:
        """`paper` is for a PDF, and `per_page` and `title` for one that is a booklet."""
        self._paper = "a4" if paper is None else str(paper).lower()
        if self._paper not in PAPERS:
            raise InputError(f"give {' or '.join(PAPERS)}, not {quoted(paper)}", "paper")
        if paper is not None and format != "pdf":
            warn(f"`paper` has no effect on {format}, which has no pages")
        if not isinstance(title, str | None):
            raise InputError(f"give text, not {quoted(title)}", "title")
        self._per_page = None if per_page is None else whole_number(per_page, 1, _MOST_PER_PAGE, "per_page")
        self._title = title
        self.has_pages = format == "pdf"
        self._booklet: Booklet | None = None
        self._target = target
        self._is_film = format == "gif"
        self._picture = BytesIO()
        self._sheet = open_sheet(self._picture, format, self._paper)
        self._section: tuple[str, int] | None = None
        self.panels = 0
        self._has_left_out = False
        self._has_film = False

    def add(self, subject: Puzzle | Result, words: str | None = None) -> None:
        """Adds a large panel for a puzzle or a result. `words` stand below a result, in place of its verdict."""
        if not isinstance(subject, Puzzle | Result):
            raise InputError(f"a {type(subject).__name__} is no puzzle or result; solutions go in `solutions=`")
        if self._is_film:
            self._film(subject)
        elif isinstance(subject, Puzzle):
            self._add("", _LARGE, lambda: captioned(subject, _instructions(subject)))
        else:
            self._add("", _LARGE, lambda: captioned(subject, words))
            self._add_steps(subject)

    def add_listed(self, result: Result, place: int) -> None:
        """Adds a small panel for the solution that has this place in a listing."""
        figures = [] if result.objective is None else [result.puzzle.cost_in_words(result.objective)]
        if result.level is not None:
            figures.append(f"level {result.level}")
        words = f"{place}: {', '.join(figures)}" if figures else str(place)
        self._add(result.puzzle.name or result.source or "", _SMALL, lambda: titled(body(result), words, _SMALL_TITLE))

    def add_answer(self, result: Result, caveat: str = "") -> None:
        """Adds a small panel to the answers that follow the puzzles."""
        name = result.puzzle.name or result.source or ""
        is_plain = result.solution is not None and result.objective is None
        words = name if is_plain else f"{name}: {verdict(result)}"
        if caveat:
            words = f"{words}. {caveat}"
        self._add("Answers", _SMALL, lambda: titled(body(result), words, _SMALL_TITLE))

    def add_booklet(self, puzzles: Sequence[Puzzle], solve: Solver | None) -> None:
        """Makes a PDF, which must be empty, a booklet of these puzzles; with `solve`, it has answers."""
        from ..render.booklet import Booklet
        from .booklet import fill, title_of

        self._booklet = Booklet(self._picture, self._title or title_of(puzzles), self._paper)
        self.panels = len(puzzles)
        fill(self._booklet, puzzles, self._per_page, solve)

    def has_room(self) -> bool:
        """Whether another panel fits. Ask only with one to add: after a no, `close` warns that some were left out."""
        if self._sheet.is_full:
            self._has_left_out = True
        return not self._sheet.is_full

    def close(self, is_partial: bool = False) -> None:
        """Writes the file. A partial document, of work that did not finish, replaces no earlier file."""
        if self._booklet:
            self._booklet.close()
        else:
            self._sheet.close()
            for name, value in (("per_page", self._per_page), ("title", self._title)):
                if value is not None:
                    warn(f"`{name}` has an effect only on a booklet, which is a PDF of unsolved puzzles")
        if self._picture.tell():
            deliver(self._picture, self._target, is_partial)
        if self._has_left_out:
            warn(f"the picture shows only the first {MOST_ON_A_POSTER} drawings; a PDF holds any number")

    def _add(self, heading: str, across: int, panel: Callable[[], Scene]) -> None:
        """Adds a panel to the section with this heading. It is drawn only if there is room for it."""
        if self._is_film:
            raise _not_a_film()
        if not self.has_room():
            return
        if self._section != (heading, across):
            self._section = heading, across
            self._sheet.start(heading, across)
        self._sheet.add(panel())
        self.panels += 1

    def _add_steps(self, result: Result) -> None:
        """Adds a panel for each move that takes an assembly apart."""
        if not result.moves:
            return
        from ..puzzles.tiling.steps import Steps

        steps = Steps(result)
        for arrangement in steps.arrangements():
            if arrangement.is_last:
                self._add("To take it apart", _SMALL, partial(steps.panel, arrangement))

    def _film(self, result: Puzzle | Result) -> None:
        """Films an assembly coming apart: a frame for each step of a move, or if they are too many, for each move."""
        if isinstance(result, Puzzle) or self._has_film:
            raise _not_a_film()
        if not result.moves:
            warn("no GIF is written, as there are no moves to show")
            return
        from ..puzzles.tiling.steps import Steps
        from ..render import film

        steps = Steps(result)
        arrangements = list(steps.arrangements())
        if len(arrangements) > _MOST_FRAMES:
            arrangements = [arrangement for arrangement in arrangements if arrangement.is_last]
        if len(arrangements) > _MOST_FRAMES:
            warn(f"the GIF shows only the first {_MOST_FRAMES} moves")
            del arrangements[_MOST_FRAMES:]
        scenes = zip(steps.scenes(arrangements, 420), arrangements, strict=True)
        frames = [film.frame_of(scene, steps.words(arrangement.move)) for scene, arrangement in scenes]
        film.save_film(frames, [700 if arrangement.is_last else 160 for arrangement in arrangements], self._picture)
        self._has_film = True


def _instructions(puzzle: Puzzle) -> str:
    conditions = "; ".join(puzzle.conditions())
    rules = f"Rules: {conditions}." if conditions else ""
    return " ".join(filter(None, [puzzle.description, rules]))


def _not_a_film() -> InputError:
    return InputError("a GIF shows how one assembly comes apart; solve one problem with `disassemble`", "picture")


def draw_all(subjects: Iterable[Puzzle | Result], document: Document, solve: Solver | None = None) -> None:
    """Draws the subjects and closes the document. Those that have no room are not even read.

    With `solve`, each puzzle's answer comes at the back. A PDF of nothing but puzzles is a booklet.
    """
    drawn = []
    with _closing(document):
        if document.has_pages:
            puzzles, subjects = _only_puzzles(subjects)
            if puzzles:
                document.add_booklet(puzzles, solve)
        for subject in subjects:
            if not document.has_room():
                break
            restart_clock()
            document.add(subject)
            if solve and isinstance(subject, Puzzle):
                drawn.append(subject)
        for puzzle in drawn:
            if not document.has_room():
                break
            restart_clock()
            if solve:
                document.add_answer(*answer_to(puzzle, solve))


def _only_puzzles(subjects: Iterable[Puzzle | Result]) -> tuple[list[Puzzle], Iterable[Puzzle | Result]]:
    """All the subjects as the first of a pair if they are all puzzles, and else as the second."""
    puzzles: list[Puzzle] = []
    remaining = iter(subjects)
    for subject in remaining:
        if not isinstance(subject, Puzzle):
            return [], chain(puzzles, [subject], remaining)
        restart_clock()
        puzzles.append(subject)
    return puzzles, ()


def draw_solutions(puzzle: Puzzle, solutions: Iterable[Any], document: Document) -> None:
    """Draws the solutions and closes the document. They may come from anywhere, so each is replayed."""
    with _closing(document):
        for place, solution in enumerate(solutions, 1):
            if not document.has_room():
                break
            try:
                claim = claim_of(puzzle, solution)
            except Violation as violation:
                raise InputError(str(violation), f"solution {place}") from None
            document.add_listed(result_of(puzzle, Solve(), [claim]), place)


@contextmanager
def _closing(document: Document) -> Iterator[None]:
    """Closes the document. Ctrl-C or a search's limit keeps what was drawn; after other failures nothing is written."""
    try:
        yield
    except (KeyboardInterrupt, LimitReached):
        document.close(is_partial=True)
        raise
    restart_clock(document.panels)
    document.close()
