"""Which editor the page has for each kind."""

from __future__ import annotations

from typing import Any

from .code import CodeEditor
from .coins import CoinsEditor
from .edges import EdgesEditor
from .editor import Editor
from .flip import FlipEditor
from .state import State
from .tiling import TilingEditor

_BY_KIND: dict[str, type[Editor[Any]]] = {
    "flip": FlipEditor,
    "tiling": TilingEditor,
    "coins": CoinsEditor,
    "edge-matching": EdgesEditor,
    "code": CodeEditor,
}


def editor_of(state: State) -> Editor[Any]:
    """A kind with no editor of its own is shown by its drawing."""
    return _BY_KIND.get(state.puzzle.kind, Editor).of(state)
