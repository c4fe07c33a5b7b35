"""The kinds of puzzle. Each has a module here, which joins its puzzle, its encoder, its text and its drawing.

A puzzle knows none of the others, so whatever needs two of them goes through the puzzle's `Kind`.
"""

from ..core import display
from .kind import Disassembler, Kind
from .registry import encode, encode_or_settle, from_fields, kind_named, usable_kinds

__all__ = ["Disassembler", "Kind", "encode", "encode_or_settle", "from_fields", "kind_named", "usable_kinds"]


def _show(subject: display.Subject, form: display.Form) -> str:
    if form == "svg":
        from .drawing import to_svg

        return to_svg(subject)
    from .text import to_text

    return to_text(subject)


display.set_hook(_show)
