"""A tiling's settings that have no effect for now, such as costs while the goal is another.

A puzzle may not hold them, but a later click may give them an effect again. So they wait in the user's selection.
"""

from __future__ import annotations

from typing import Any, cast

from ...puzzles.tiling.fields import LEAVE_GAPS
from ...puzzles.tiling.puzzle import Tiling
from .state import InactiveSettings, State
from .tiling_draft import TilingDraft

_SETTINGS = ("backs", "matches", "max_empty", "orient")


def draft_of(state: State) -> TilingDraft:
    """A draft of the tiling, with its inactive settings put back."""
    draft = TilingDraft(cast(Tiling, state.puzzle))
    inactive = state.selection.inactive
    draft.fields |= {name: value for name, value in inactive.settings.items() if name in _SETTINGS}
    draft.optional |= draft.cells.keys() & set(inactive.optional)
    for name in inactive.costs.keys() & draft.pieces.keys():
        draft.pieces[name]["cost"] = inactive.costs[name]
    return draft


def edited(state: State, draft: TilingDraft, **changes: Any) -> State:
    """The state with the draft's tiling. What that cannot hold becomes inactive."""
    tiling = draft.puzzle(**changes)
    wanted = draft.fields | changes
    kept = tiling.to_dict()
    settings = {name: wanted[name] for name in _SETTINGS if wanted.get(name) not in (None, kept.get(name))}
    pieces = changes.get("pieces", draft.pieces.values()) if tiling.goal != "cheapest" else ()
    costs = {piece["name"]: piece["cost"] for piece in pieces if "cost" in piece}
    optional = sorted(draft.optional) if tiling.goal in LEAVE_GAPS and "optional" not in changes else []
    return state.changed(tiling).selecting(
        inactive=InactiveSettings(settings=settings, costs=costs, optional=tuple(optional))
    )
