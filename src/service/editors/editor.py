"""The view of any puzzle, and what can be done with it. The kinds that can be edited add to this."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar, cast

import numpy as np
from propcache import cached_property

from ...core.errors import InputError, Violation
from ...core.fields import Array, Position, integers
from ...core.numbers import json_safe
from ...core.puzzle import Puzzle
from ...core.result import Result
from ...kinds.drawing import body
from ...render.scene import Scene
from ...render.svg import svg_of
from ...tasks.check import claim_of
from ...tasks.document import Document, draw_solutions
from ..config import BODY_BYTES, HIGHEST_LIMIT
from . import charts, comparing, reports
from .boards import Board
from .controls import Control, Panel, Tool, button, choice, text
from .files import File, drawn, exported
from .listing import Listing, packed
from .reports import Status
from .state import Json, State
from .wording import plainly

PuzzleType = TypeVar("PuzzleType", bound=Puzzle)
LISTED = 200  # the most solutions to step through, where their size is not known
_ROOM_FOR_SOLUTIONS = BODY_BYTES * 3 // 4  # in the request that brings a list of them
_PAPERS = {"A4": "a4", "Letter": "letter"}
STROKE = "stroke"  # the id under which the page sends the cells that were clicked or dragged over


class Steps(NamedTuple):
    """A sequence for the page's player: solutions or moves. `words` describe this step; `pause` is in seconds."""

    length: int
    words: str
    pause: float = 0.9
    starts_playing: bool = False


class Editor(Generic[PuzzleType]):
    """The editor of any puzzle: it shows the puzzle's drawing, and lets the user ask questions.

    An editor lives for one request, and never changes its state: each action returns a new one. A kind that can be
    played or edited overrides the methods from `places` to `files`.
    """

    untitled: ClassVar[str] = "Your puzzle"

    def __init__(self, state: State) -> None:
        self.state = state
        self.selection = state.selection
        self.puzzle = cast(PuzzleType, state.puzzle)
        self.report = state.report or {}

    @classmethod
    def of(cls, state: State) -> Editor[PuzzleType]:
        """The editor for this state. For a puzzle that is too large to edit, a subclass returns a plain `Editor`."""
        return cls(state)

    @cached_property
    def posed(self) -> PuzzleType:
        """The puzzle that questions are about, and that a solution must solve."""
        return self.puzzle

    @cached_property
    def result(self) -> Result:
        """The last report, with the solution that is on the board. That came from the client, so it is replayed."""
        result = reports.restored(self.puzzle, self.state.report)
        if solution := self._solution:
            try:
                result.solution = getattr(claim_of(self.posed, solution), "solution", None)
            except Violation as violation:
                raise InputError(str(violation), "solution") from None
        return result

    @cached_property
    def _listed(self) -> Listing:
        return Listing(self.report)

    @cached_property
    def _solution(self) -> Json | None:
        return self._listed[self.step(len(self._listed))] if self._listed else self.state.solution

    def step(self, length: int) -> int:
        """The current step, kept within a sequence of this length."""
        return min(self.state.step, length - 1)

    # What happens.

    def with_report(self, report: Json, is_final: bool) -> State:
        """The state once an answer has come. A count, an analysis or a comparison keeps the solution shown."""
        report = charts.as_one_solution(report)
        is_aside = "count" in report or "status" not in report
        solution = self.state.solution if is_aside else report.get("solution")
        if self._listed and report.get("solutions"):  # the list has grown, and the user keeps the place in it
            return State(self.puzzle, self.selection, packed(report), solution, self.state.step)
        return State(self.puzzle, self.selection, packed(report), solution)

    def use(self, id: str, value: Any) -> State:
        """The state after the control with this id was used."""
        if id == STROKE and self.tool:
            cells = self._cells_of(value)
            return self._acted(self.tool.act, cells if self.tool.drags else cells[:1], None)
        controls = [*self.actions(), *self._tool_buttons()]
        for panel in self._panels:
            controls += panel.controls
        for control in controls:
            if control.id == id and not control.shown.get("disabled"):
                return self._acted(control.act, value, control.label)
        raise InputError("that does not apply to the puzzle as it now is")

    def _acted(self, act: Callable[[Any], State], value: Any, label: str | None) -> State:
        """A refusal names the control that was used, in place of a field of the problem file."""
        try:
            return act(value)
        except InputError as error:
            root = re.split(r"\W", error.field or "")[0]
            if root and root not in type(self.puzzle).model_fields:
                raise
            raise InputError(plainly(error.cause_without_flags), label if root else None, code=error.code) from None

    def _cells_of(self, stroke: Any) -> list[Position]:
        given = [tuple(integers(cell, STROKE)) for cell in stroke] if isinstance(stroke, list) else []
        if not given or not set(given) <= set(map(tuple, np.argwhere(self.places()).tolist())):
            raise InputError("that is off the board")
        return given

    def ask(self, id: str, label: str, **request: Any) -> Control:
        """A button that asks a question."""
        return button(id, label, partial(self.asking, id, request), request=request)

    def asking(self, id: str, request: Json) -> State:
        """The state as work starts; one with no `request` has the answer already.

        Any tool is put down, so that the next click on the answer paints nothing.
        """
        if self.posed is not self.puzzle:
            request = {"problem": json_safe(self.posed.to_dict())} | request
        return State(self.puzzle, self.selection.emptied(), None, self._solution, request=request).selecting(asked=id)

    def most_listed(self, solution_bytes: int) -> int:
        """How many solutions of this size, as JSON, can be stepped through."""
        return max(1, min(HIGHEST_LIMIT, _ROOM_FOR_SOLUTIONS // solution_bytes))

    # What there is to see and use, which the kinds fill in.

    def places(self) -> Array:
        """Which positions a tool may be used on."""
        return np.zeros(0, bool)

    def boards(self) -> list[Board]:
        return [Board("The puzzle", body(self.result))]

    def figures(self) -> Sequence[Scene]:
        """Small pictures below the board."""
        return ()

    def legend(self) -> Iterator[Json]:
        yield from ()

    def solid(self) -> Json | None:
        """The pieces in three dimensions; see `solids.py`."""
        return None

    def listing_limit(self) -> int:
        """The most solutions to step through."""
        return LISTED

    def actions(self) -> list[Control]:
        """The main buttons, above the board."""
        return [self.ask("solve", "Solve"), self.ask("count", "Count", task="count")]

    def questions(self) -> list[Control]:
        """The buttons of the panel "Ask more"."""
        return [
            self.ask("list", "Step through solutions", limit=self.listing_limit(), optimal=True),
            *(self.ask(id, label, **request) for id, label, request in charts.requests_for(self.puzzle)),
            self.ask("compare", "Compare backends", task="compare", time_limit=comparing.SECONDS),
        ]

    def tools(self) -> list[Tool]:
        return []

    def panels(self) -> list[Panel]:
        return []

    def idle_status(self) -> Status:
        """What is said while there is no answer."""
        return Status("Let Xomino solve it")

    def status(self) -> Status:
        if not self.report:
            return self.idle_status()
        if "results" in self.report:
            return comparing.status(self.puzzle, self.report)
        if self.selection.asked == "compare" and self.report.get("stopped"):
            return Status("The comparison was stopped before any backend had run")
        return reports.status_of(self.result)

    def steps(self) -> Steps | None:
        count = len(self._listed)
        if not count:
            return None
        noun = "Solution" if self.result.distinct is None else "Distinct solution"
        more = "" if self.result.complete else " or more"
        return Steps(count, f"{noun} {self.step(count) + 1:,} of {count:,}{more}")

    def files(self) -> Iterator[File]:
        yield exported("problem", "Puzzle file", "toml", self.puzzle, "toml")
        yield drawn("picture", "Picture", "svg", self.draw)
        yield drawn("pdf", "PDF", "pdf", self.draw)
        if self._listed:
            sheets = drawn(
                "solutions", "These solutions, as PDF", "pdf", partial(draw_solutions, self.posed, self._listed)
            )
            yield sheets._replace(is_job=len(self._listed) > LISTED)

    def draw(self, document: Document) -> None:
        """What is on the board, with what was said of it."""
        document.add(self.result, None if "status" in self.report else "")
        document.close()

    # How those are put together.

    @cached_property
    def tool(self) -> Tool | None:
        """The selected tool, or else the first."""
        tools = self.tools()
        for tool in tools:
            if tool.id == self.selection.tool:
                return tool
        return tools[0] if tools else None

    @cached_property
    def _chart(self) -> Board | None:
        return charts.chart_of(self.result)

    def _tool_buttons(self) -> list[Control]:
        """While a chart is in the board's place, there is only the way back."""
        if self._chart:
            return [button("close-chart", "Back to the puzzle", partial(replace, self.state, report=None))]
        selected = self.tool.id if self.tool else None
        return [
            button(
                f"tool:{tool.id}", tool.label, partial(self.state.selecting, tool=tool.id), pressed=tool.id == selected
            )
            for tool in self.tools()
        ]

    @cached_property
    def _panels(self) -> list[Panel]:
        name = text("name", "Name", self.puzzle.name or "", self._renamed, placeholder=self.untitled, wide=True)
        panels = self.panels()
        if questions := self.questions():
            panels.insert(min(1, len(panels)), Panel("Ask more", [questions]))
        paper = choice(
            "paper", "Paper, for a PDF", self.selection.paper, _PAPERS, lambda paper: self.state.selecting(paper=paper)
        )
        return [*panels, Panel("Keep it", [[name], [paper]], "This browser keeps it, under Gallery.")]

    def _renamed(self, name: str) -> State:
        return replace(self.state, puzzle=self.puzzle.model_copy(update={"name": name or None}))

    def view(self) -> Json:
        """Everything that the page shows; see `page/editor.js`."""
        status = self.status()
        if self.state.note:
            status = status._replace(headline=self.state.note)
        steps = self.steps()
        view: Json = {
            "title": self.puzzle.name or self.untitled,
            "description": self.puzzle.description or "",
            "status": status._asdict(),
            "warnings": list(map(plainly, self.puzzle.warnings())),
            "actions": [control.to_json() for control in self.actions()],
            "tools": [control.to_json() for control in self._tool_buttons()],
            "tool": self.tool and {"help": self.tool.help, "drags": self.tool.drags},
            "boards": [board.to_json() for board in self.boards()],
            "legend": list(self.legend()),
            "figures": list(map(svg_of, self.figures())),
            "solid": self.solid(),
            "steps": steps and steps._asdict() | {"step": self.step(steps.length)},
            "comparison": comparing.table(self.puzzle, self.report) if "results" in self.report else [],
            "panels": [panel.to_json() for panel in self._panels],
            "request": self.state.request,
            "files": [{"id": file.id, "label": file.label, "is_job": file.is_job} for file in self.files()],
        }
        if self._chart:
            view |= {"boards": [self._chart.to_json()], "tool": None, "legend": [], "figures": [], "solid": None}
        return view
