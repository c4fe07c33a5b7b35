"""Refuses a rule about a name that several sets have.

A `placed` piece needs no such check: its cells fit one of the pieces of that name, or the puzzle is refused anyway.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...core.errors import Choice, InputError
from ...core.fields import plain
from ...pieces import PieceReader, Shape
from ...pieces.diagnostics import listed_cells
from .fields import RuleFields


def check_shared_names(rules: Sequence[RuleFields | str], reader: PieceReader, shapes: Sequence[Shape]) -> None:
    """Refuses a rule that names a piece such as L, where two sets have an L and no rule mentions L2."""
    if not reader.renamed:
        return
    lists = [
        (index, field, getattr(rule, field))
        for index, rule in enumerate(rules)
        for field in ("apart", "touch", "pieces")
        if getattr(rule, field, None)
    ]
    mentioned = {name for _, _, names in lists for name in names}
    for old, new in reader.renamed:
        if new in mentioned:  # whoever writes L2 knows which piece L is
            continue
        for index, field, names in lists:
            if old in names:
                later = [new if name == old else name for name in names]
                choices = [
                    Choice(f"{old} is the piece that kept the name", {"pieces": _spelled(reader, shapes)}),
                    Choice(f"{old} is the other one, {new}", {f"rules.{index}.{field}": later}),
                ]
                cause = (
                    f"two pieces have the name {old}, so that of {reader.entries[new][1].set} is called {new}; "
                    f"write {new} for that one, or give its set a `name`, which is a prefix for its letters"
                )
                raise InputError(cause, f"rules[{index}].{field}", code="ambiguous", choices=choices)


def _spelled(reader: PieceReader, shapes: Sequence[Shape]) -> list[dict[str, Any]]:
    """The same pieces under the same names, with no sets."""
    pieces = []
    for shape in shapes:
        _, piece = reader.entries[shape.name]
        fields = plain(piece) | {"name": shape.name}
        if piece.set:
            fields = {name: value for name, value in fields.items() if name not in ("set", "pick")}
            fields["cells"] = listed_cells(reader.grid, shape.cells)
            fields["orient"] = shape.orient
            fields["count"] = "any" if shape.most is None else [shape.least, shape.most]
        pieces.append(fields)
    return pieces
