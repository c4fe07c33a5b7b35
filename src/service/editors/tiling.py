"""Playing and showing a tiling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, cast

import numpy as np
from propcache import cached_property

from ...core.errors import InputError, Violation
from ...core.fields import Array, Position
from ...core.numbers import counted, json_safe
from ...formats.burrtools.writing import can_write
from ...pieces import Placement
from ...puzzles.tiling import drawing, steps
from ...puzzles.tiling.look import OFF_BOARD, look_of, placements_of, shown_cells
from ...puzzles.tiling.puzzle import Tiling
from ...render import palette
from ...render.scene import Box, Line, disc
from ...render.words import printable, verdict
from . import solids
from .boards import MOST_CELLS, Board, boards_of, framed, places_of, swatch
from .controls import Control, Panel, Tool, button, number
from .editor import Editor, Steps
from .files import File, booklet, drawn, exported
from .laying import lasting_breaches
from .pad import PadEditor
from .reports import Status, capitalized, restored
from .shaping import is_editable
from .state import LONGEST_PIECE, Json, State
from .tiling_draft import with_only, with_placed
from .tiling_setup import TilingSetup
from .tray import Tray
from .wording import place_in_words, plainly

_MOST_PIECES = 400
_MOST_CELLS_PREVIEWED = 400  # of a board on which the pointer previews the piece
_MOST_CELLS_PREVIEWED_UNDER_RULES = 150
_GRADES = (1, 2, 3, 4, 5)


class TilingEditor(Editor[Tiling]):
    untitled = "Your tiling"

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._layout = self.puzzle.layout
        self._tray = Tray(state)
        self._setup = TilingSetup(state)
        self._placed = [Placement(*each) for each in self._layout.placed]

    @classmethod
    def of(cls, state: State) -> Editor[Tiling]:
        layout = cast(Tiling, state.puzzle).layout
        longest = max(max(map(max, each.cells)) for piece in layout.pieces for each in piece.variants())
        if layout.cells.size > MOST_CELLS or len(layout.pieces) > _MOST_PIECES or longest > LONGEST_PIECE:
            return Editor(state)
        is_drawing = Tray(state).held and len(state.selection.pad or ()) == layout.grid.dimensions
        return PadEditor(state) if is_drawing and is_editable(layout.grid) else cls(state)

    def places(self) -> Array:
        return places_of(self._layout.grid, self._layout.cells)

    def listing_limit(self) -> int:
        cells = int(self._layout.cells.sum())
        pieces = min(cells, sum(piece.most or cells for piece in self._layout.pieces))
        longest_name = max(len(ascii(piece.name)) for piece in self._layout.pieces)
        return self.most_listed(100 + 12 * cells + (25 + longest_name) * pieces)

    # Playing.

    def _lay_or_lift(self, cells: list[Position]) -> State:
        """A click on a piece of the solution lays that piece, and the rest of the solution stays in sight."""
        cell = cells[0]
        if any(cell in own for _, own in self._placed):
            return self._with_placed([each for each in self._placed if cell not in each.cells])
        if self._tray.held is None and self.result.solution:
            for each in self.result.solution.placements:
                if cell in each.cells:
                    return self._with_placed([*self._placed, each], self.result.solution.to_json())
        if self._tray.held is None:
            raise InputError("first choose a piece, under Pieces")
        fit = self._tray.fit_on(cell)
        if isinstance(fit, Violation):
            raise InputError(f"it does not fit there: {fit}")
        state = self._with_placed([*self._placed, fit])
        is_last = sum(name == fit.piece for name, _ in self._placed) + 1 == self._tray.held.most
        return Tray(state).take(None) if is_last else state

    def _with_placed(self, placements: Sequence[Placement], solution: Json | None = None) -> State:
        return self.state.played(with_placed(self.puzzle, placements), solution)

    def asking(self, id: str, request: Json) -> State:
        """A hint and a disassembly are of the solution on the board, if there is one."""
        state = super().asking(id, request)
        solution = self.result.solution
        if solution and id == "disassemble":
            problem = json_safe(with_only(self.puzzle, solution.placements).to_dict())
            return replace(state, request=request | {"problem": problem})
        if solution and id == "hint":
            laid = {frozenset(cells) for _, cells in self._placed}
            rest = [each for each in solution.placements if frozenset(each.cells) not in laid]
            played = replace(
                self._with_placed([*self._placed, *rest[:1]], solution.to_json()), selection=state.selection
            )
            words = f"{_laid_in_words(rest[0])}, as in the solution shown" if rest else "Every piece is laid"
            return replace(played, note=words)
        return state

    def _with_moves(self, report: Json, is_final: bool) -> State:
        """The state once the solution on the board was taken apart. That work says nothing of other solutions."""
        if report.get("moves") is not None:
            return super().with_report(report | {"status": "feasible", "objective": None, "bound": None}, is_final)
        if report.get("status") == "infeasible":
            return replace(self.state, note="This solution does not come apart by sliding")
        return replace(self.state, note="It was stopped before this solution came apart" if is_final else None)

    def with_report(self, report: Json, is_final: bool) -> State:
        """As for any puzzle, but the piece that a hint names is laid at once."""
        if self.selection.asked == "disassemble" and self.state.solution and not self.report:
            return self._with_moves(report, is_final)
        if not (is_final and report.get("hint")):
            return super().with_report(report, is_final)
        result = restored(self.puzzle, report)
        if result.lift:
            return super().with_report(report, is_final)
        placements = placements_of(result)
        rest = "can be solved" if result.objective is None else f"gives {verdict(result)}"
        return replace(self._with_placed(placements), note=f"{_laid_in_words(placements[-1])}; the rest {rest}")

    def status(self) -> Status:
        if not self.result.lift:
            return super().status()
        lifted = [self._placed[index] for index in self.result.lift]
        places = "; ".join(f"{name} is at {place_in_words(min(cells))}" for name, cells in lifted)
        return Status(f"This leads nowhere. Take back {', '.join(name for name, _ in lifted)}", f"{places}.", "bad")

    def _take_back(self) -> State:
        return self._with_placed([each for index, each in enumerate(self._placed) if index not in self.result.lift])

    def idle_status(self) -> Status:
        if not self._placed:
            how = "For your own: Clear, cut gaps, and take a set or cut it into pieces; or paste it."
            return Status("Lay pieces, or press Solve", how if is_editable(self._layout.grid) else "")
        try:
            cost = self.puzzle.referee.replay(self._placed)
        except Violation as violation:
            is_full = sum(len(cells) for _, cells in self._placed) == self._layout.cells.sum()
            fault = str(violation) if is_full else next(lasting_breaches(self._layout, self._placed), "")
            why = f"{capitalized(plainly(fault))}." if fault else ""
            return Status(f"{counted(len(self._placed), 'piece')} laid", why, "bad" if fault else "")
        if cost is None:
            return Status("You solved it", mood="good")
        return Status(
            f"{counted(len(self._placed), 'piece')} laid", f"That is valid: {self.puzzle.cost_in_words(cost)}."
        )

    # What there is to use.

    def tools(self) -> list[Tool]:
        if held := self._tray.held:
            words = f"A click lays piece {held.name}, or lifts one."
        elif self.result.solution:
            words = "A click pins a piece of this solution in place, or frees it."
        else:
            words = "Choose a piece to lay, or click one to lift it."
        lay = Tool("lay", "Lay", words, self._lay_or_lift, False)
        return [lay, *self._setup.tools()] if is_editable(self._layout.grid) else [lay]

    def actions(self) -> list[Control]:
        actions = [
            self.ask("solve", "Solve"),
            self.ask("hint", "Hint", hint=True),
            self.ask("count", "Count", task="count", distinct=True),
        ]
        return [*actions, button("take-back", "Take back", self._take_back)] if self.result.lift else actions

    def questions(self) -> list[Control]:
        grid = self._layout.grid
        questions = [
            self.ask(
                "distinct-solutions", "Distinct solutions", limit=self.listing_limit(), optimal=True, distinct=True
            ),
            self.ask("trace", "Watch the search", trace=True),
        ]
        if grid.slides() and not grid.periods:
            questions.append(self.ask("disassemble", "Take it apart", disassemble=True))
            if self.result.solution and not self._moves:
                questions.append(self.ask("separable", "Find one that comes apart", disassemble=True))
        if self._placed:
            questions.append(button("lift-all-pieces", "Lift all pieces", lambda: self._with_placed([])))
        return [*questions, *super().questions()]

    def panels(self) -> list[Panel]:
        sizes = [
            number(
                "cell-size", "Cell, in mm", self.selection.cell, 1.0, 1000, lambda cell: self.state.selecting(cell=cell)
            ),
            number("gap-size", "Gap, in mm", self.selection.gap, 0.0, 250, lambda gap: self.state.selecting(gap=gap)),
        ]
        making = [Panel("To cut or print", [sizes])] if self._can_be_made else []
        if not is_editable(self._layout.grid):
            return [self._tray.panel(), *making]
        rules = self._setup.rules_panel(self._tray.held.name if self._tray.held else None)
        return [self._tray.panel(), self._setup.board_panel(), rules, *making]

    def files(self) -> Iterator[File]:
        yield from super().files()
        if self._moves:
            yield drawn("moves", "The moves, as GIF", "gif", self.draw)
        yield booklet("booklet", "A booklet of challenges", self.puzzle)
        yield booklet("graded-booklet", "A graded booklet", self.puzzle, _GRADES)
        sizes = self.selection.cell, self.selection.gap
        if self._can_be_cut:
            yield exported("cut", "Sheet to cut", "svg", self.puzzle, "cut", *sizes)._replace(name_ending="cut")
        if self._can_be_made:
            yield exported("stl", "STL to print", "stl", self.puzzle, "stl", *sizes)
        if can_write(self._layout):
            yield exported("burrtools", "BurrTools file", "xmpuzzle", self.puzzle, "xmpuzzle")

    @property
    def _can_be_made(self) -> bool:
        """Whether each piece has one shape, and so can be printed."""
        return not any(piece.others for piece in self._layout.pieces)

    @property
    def _can_be_cut(self) -> bool:
        grid = self._layout.grid
        if not self._can_be_made or grid.is_round or not grid.is_layered:
            return False
        # A solid piece of cubes may be laid on any side, and one of prisms only on its base.
        axes = slice(None) if grid.has_alike_axes else slice(1)
        return grid.dimensions == 2 or all(0 in np.ptp(piece.cells, axis=0)[axes] for piece in self._layout.pieces)

    # What there is to see.

    @cached_property
    def _moves(self) -> steps.Steps | None:
        return steps.Steps(self.result) if self.result.moves and self.result.solution else None

    @cached_property
    def _arrangements(self) -> list[steps.Arrangement]:
        return list(self._moves.arrangements()) if self._moves else []

    @cached_property
    def _shown(self) -> tuple[Sequence[Placement], Position | None]:
        """The pieces on the board, and the cell on which a search is stuck."""
        trace = self.report.get("trace") or []
        if not trace or (self.step(len(trace)) == len(trace) - 1 and self.result.solution):
            return placements_of(self.result), None
        laid: list[Placement | None] = []
        for move in trace[: self.step(len(trace)) + 1]:
            if move["kind"] == "take":
                laid.append(_placement_of(move["subject"]))
            elif move["kind"] == "take back":
                laid.pop()
        stuck = move["kind"] == "stuck" and move["subject"]
        return [*self._placed, *filter(None, laid)], tuple(stuck) if stuck else None

    def steps(self) -> Steps | None:
        if self._moves:
            move = self._arrangements[self.step(len(self._arrangements))].move
            return Steps(len(self._arrangements), f"{self._moves.words(move)} ({steps.COMPASS})", 0.45)
        if trace := self.report.get("trace"):
            step = self.step(len(trace))
            total = len(trace) + self.report["trace_skipped"]
            return Steps(len(trace), f"Step {step + 1:,} of {total:,}. {_move_in_words(trace[step])}.", 0.15, True)
        return super().steps()

    def boards(self) -> list[Board]:
        if self._moves:
            return []
        layout = self._layout
        placements, stuck = self._shown
        plan = framed(layout.grid, shown_cells(layout))
        owners = look_of(layout, placements).owners
        drawing.paint(plan, layout, placements, stuck)

        def words(cell: Position) -> str:
            if owners[cell] >= 0:
                return f"piece {placements[owners[cell]].piece}"
            marks = layout.labels.get(cell), layout.color_names[layout.colors[cell]]
            return ", ".join(filter(None, ("a gap" if owners[cell] == OFF_BOARD else "empty", *marks)))

        return boards_of(plan, "The board", words, self._reach)

    def _reach(self, cell: Position) -> Sequence[Position]:
        """The cells that the selected piece would cover after a click here."""
        is_laying = self._tray.held and self.tool and self.tool.id == "lay"
        most = _MOST_CELLS_PREVIEWED_UNDER_RULES if self._layout.rules else _MOST_CELLS_PREVIEWED
        if not is_laying or self._layout.cells.size > most:
            return ()
        fit = self._tray.fit_on(cell)
        return fit.cells if isinstance(fit, Placement) else ()

    def solid(self) -> Json | None:
        grid = self._layout.grid
        placements, _ = self._shown
        if self._layout.cells.sum() > solids.MOST_CELLS and not self._moves:
            return None
        colors = look_of(self._layout, placements).colors
        names = [printable(name) for name, _ in placements]
        if self._moves:
            room = {cell for step in self._arrangements for cells in step.pieces.values() for cell in cells}
            pieces = self._arrangements[self.step(len(self._arrangements))].pieces
            return solids.solid_of(grid, pieces, names, colors, room) | {
                "is_moving": True,
                "compass": solids.compass(grid),
            }
        if grid.dimensions == 2 or not placements:
            return None
        whole = map(tuple, np.argwhere(self._layout.cells).tolist())
        return solids.solid_of(
            grid, {index: cells for index, (_, cells) in enumerate(placements)}, names, colors, whole
        )

    def legend(self) -> Iterator[Json]:
        layout = self._layout
        names = layout.color_names
        if self._moves:
            return
        for name, words in (("w", "white"), ("b", "black")):
            if name in names:
                fill = palette.shaded(palette.EMPTY, names.index(name), names)
                yield swatch(words, Box(-10, -10, 20, 20, fill, 0, palette.INK))
        if layout.optional.any():
            yield swatch("may stay empty", Box(-10, -10, 20, 20, palette.EMPTY), disc(0, 0, 2.5, palette.DARK_SQUARE))
        if self._placed:
            yield swatch("laid, and so kept by the solver", disc(0, 0, 8, None, palette.INK))
        if self.report.get("trace"):
            yield swatch("a dead end", *(Line(-7, -by, 7, by, palette.BAD, 3) for by in (7, -7)))


def _laid_in_words(placement: Placement) -> str:
    return f"Piece {placement.piece} is laid at {place_in_words(min(placement.cells))}"


def _placement_of(subject: Any) -> Placement | None:
    """The piece that a move of a trace lays, if it lays one."""
    if not subject:
        return None
    return Placement(subject[0], tuple(map(tuple, subject[1])))


def _move_in_words(move: Json) -> str:
    """A move of a trace. The trace's own words list a piece's cells, which the board shows here."""
    verb = {"take": "Place", "take back": "Take back"}.get(move["kind"])
    if verb and move["subject"]:
        return f"{verb} piece {move['subject'][0]}"
    return capitalized(move["words"])
