"""A code: its distance, and the two bounds that close in on that while the search runs."""

from __future__ import annotations

from ...core.numbers import number
from ...kinds.drawing import body
from ...puzzles.code.puzzle import Code
from ...puzzles.code.text import word_lines
from ...puzzles.code.words import headline
from ...render import palette
from ...render.scene import Box, Label, Scene, flowed
from .boards import Board
from .controls import Control, Panel, choice
from .editor import Editor
from .reports import Status, capitalized
from .state import State

_ROWS = {"parity checks": "checks", "generators": "generators"}
_LEAST_GAUGE = 300  # its width, in pixels


class CodeEditor(Editor[Code]):
    untitled = "Your code"

    def actions(self) -> list[Control]:
        label = "Find the distance" if self.puzzle.syndrome is None else "Decode"
        return [self.ask("solve", label)]

    def questions(self) -> list[Control]:
        return [self.ask("count-best", "Count the lightest", task="count", optimal=True), *super().questions()]

    def panels(self) -> list[Panel]:
        """A file of one matrix does not say what its rows are, so the user may."""
        field, *others = self.puzzle.matrices
        if others or self.puzzle.syndrome is not None:
            return []
        return [Panel("The matrix", [[choice("rows-are", "Its rows are", field, _ROWS, self._with_rows_as)]])]

    def _with_rows_as(self, field: str) -> State:
        matrix = self.puzzle.checks if self.puzzle.generators is None else self.puzzle.generators
        return self.state.changed(self.puzzle.model_copy(update=dict.fromkeys(_ROWS.values()) | {field: matrix}))

    def idle_status(self) -> Status:
        return Status(headline(self.result), "For your own, paste it or drop its file: .alist, .mtx, .dem or JSON.")

    @property
    def _is_search(self) -> bool:
        """Whether the answer is of a search for the lightest word, and knows a weight or a bound."""
        is_other = self.report.keys() & {"count", "samples", "solutions", "results"}
        return not is_other and self.result.status != "infeasible" and bool(self.result.objective or self.result.bound)

    def status(self) -> Status:
        status = super().status()
        if not self._is_search or self.puzzle.syndrome is not None:
            return status
        parameters, _, distance = headline(self.result).rpartition(": ")
        proof = "proved" if self.result.status == "optimal" else "not settled"
        return status._replace(headline=capitalized(distance), detail=f"{parameters}; {proof}. {status.detail}")

    def boards(self) -> list[Board]:
        picture = body(self.result)
        if self._is_search:
            weight = self.result.objective
            bound = weight if self.result.status == "optimal" else self.result.bound
            picture = flowed([_gauge(bound or 0, weight, max(picture.width, _LEAST_GAUGE)), picture], 0)
        return [Board(" ".join(["The code.", *word_lines(self.result)]), picture)]


def _gauge(bound: int, weight: int | None, width: float) -> Scene:
    """A bar from 0 to the lightest weight found, filled as far as the proved bound. It is full once they meet."""
    size = max(13, width / 28)  # a wide picture is shrunk to fit, and these words must stay legible
    filled = width * bound / (weight or 2 * bound)
    scene = Scene(width, 2.4 * size)
    scene.add(Box(0, 1.5 * size, width, 0.8 * size, palette.EMPTY, 3))
    scene.add(Box(0, 1.5 * size, filled, 0.8 * size, palette.GOOD if bound == weight else palette.ACCENT, 3))
    found = "no word yet" if weight is None else f"lightest found: {number(weight)}"
    scene.add(Label(0, 0.7 * size, f"proved bound: {number(bound)}", size, palette.INK, "start"))
    scene.add(Label(width, 0.7 * size, found, size, palette.INK, "end"))
    return scene
