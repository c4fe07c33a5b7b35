"""A `State` as the browser stores and sends it, and the migration of those that Xomino 0.1 stored."""

from __future__ import annotations

from typing import Any, Literal

from pydantic import model_validator

from ...core.fields import Fields, Natural
from ...formats.migrations import from_stored
from .state import Json, Selection, State

# Version 1 knew a tool by its label. Its id is that in lower case, but for these.
_TOOL_IDS = {"Turn a coin": "turn-coin", "Hide the key": "hide-key"}


class StoredState(Fields):
    """A `State` in JSON."""

    problem: Json
    version: Literal[1, 2] = 1  # the stores and links of Xomino 0.1 say none
    selection: Selection = Selection()
    report: Json | None = None
    solution: Json | None = None
    step: Natural = 0

    @model_validator(mode="before")
    @classmethod
    def _migrate_selection(cls, given: Any) -> Any:
        """Version 1 called the selection `hand`, and its orientation `pose`."""
        if not isinstance(given, dict) or given.get("version", 1) != 1 or not isinstance(given.get("hand"), dict):
            return given
        state = dict(given)
        selection = dict(state.pop("hand"))
        if "pose" in selection:
            selection["orientation"] = selection.pop("pose")
        label = selection.get("tool")
        if isinstance(label, str):
            selection["tool"] = _TOOL_IDS.get(label, label.lower())
        return state | {"selection": selection}

    def state(self) -> State:
        return State(from_stored(self.problem, self.version), self.selection, self.report, self.solution, self.step)
