"""A puzzle in the formats that other solvers read. Models are exported whole, with no presolve."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .. import caps
from .._kernels import Stop
from ..encoders import Encoding, Shortcuts, encode
from ..errors import InputError, unknown
from ..formats import dlx, documents, tatham
from ..puzzles import Puzzle
from ..puzzles.cover import Cover
from ..puzzles.flip import Flip
from ..transforms.clauses import Formula, Style
from ..transforms.cnf import Cnf

TARGETS = ("cnf", "xcnf", "wcnf", "dlx", "cpsat", "toml", "json", "tatham")


def export(puzzle: Puzzle, target: str, style: Style | None = None) -> str:
    target = target.lower()
    if target not in TARGETS:
        raise InputError(unknown("format", target, TARGETS))
    try:
        if target in ("toml", "json"):
            return (documents.write_toml if target == "toml" else documents.write_json)(puzzle.to_dict())
        if target == "tatham":
            return _game_id(puzzle)
        encoding = encode(puzzle, Shortcuts.NONE, Stop())
        assert isinstance(encoding, Encoding)
        if target in ("dlx", "cpsat"):
            return "".join(_dlx(puzzle, encoding) if target == "dlx" else _program(encoding))
        return "".join(_dimacs(encoding, target, style or Style()))
    except InputError as error:
        raise error.within(puzzle.source) from None


def _meaning(encoding: Encoding, variable: int) -> str:
    return " ".join(encoding.describe(variable).split())


def _dimacs(encoding: Encoding, target: str, style: Style) -> Iterator[str]:
    formula = Formula(style, keeps_xors=target == "xcnf")
    cnf = Cnf(encoding.model, formula, False, Stop())
    for variable, bits in enumerate(cnf.bits):
        form = ", in binary from the lowest bit" * (len(bits) > 1)
        yield f"c {' '.join(map(str, bits))}: {_meaning(encoding, variable)}{form}\n"
    yield "c Any further variables are auxiliary.\n"
    if [] in formula.clauses:  # not every reader takes an empty clause
        false = formula.false()
        formula.clauses = [clause or [false] for clause in formula.clauses]
    hard, soft = "", cnf.cost_terms if target == "wcnf" else []
    if target == "wcnf":
        hard = f"{sum(weight for _, weight in soft) + 1} "
        yield f"c The objective is {cnf.least_cost} plus the weights of the soft clauses that are broken.\n"
        yield f"p wcnf {formula.variables} {len(formula.clauses) + len(soft)} {hard.strip()}\n"
    else:
        yield "c The objective is left out; wcnf has it.\n" * (encoding.model.costs is not None)
        yield f"p cnf {formula.variables} {len(formula.clauses) + len(formula.xors)}\n"
    yield from (f"{hard}{' '.join(map(str, clause))} 0\n" for clause in formula.clauses)
    yield from (f"x{'' if odd else '-'}{' '.join(map(str, variables))} 0\n" for variables, odd in formula.xors)
    yield from (f"{weight} {-literal} 0\n" for literal, weight in soft)


def _program(encoding: Encoding) -> Iterator[str]:
    from ..transforms.constraint_program import constraint_program

    model = encoding.model
    program = constraint_program(model, True, None, False, Stop())
    if model.offset:
        program.proto.objective.offset = model.offset
    yield "# A CpModelProto in text form. Its first variables are these; any further ones are auxiliary.\n"
    yield from (f"# {variable}: {_meaning(encoding, variable)}\n" for variable in range(model.variables))
    yield str(program.proto)


def _dlx(puzzle: Puzzle, encoding: Encoding) -> Iterator[str]:
    model, cover = encoding.model, encoding.model.cover
    if cover is None or model.equations is not None or not len(cover.lower):
        raise InputError(f"dlx holds only exact covers, and this {puzzle.kind} puzzle is not one")
    names, primaries = [encoding.describe_item(item) for item in range(len(cover.lower))], len(cover.lower)
    if isinstance(puzzle, Cover):
        names, primaries = puzzle.table.names, len(puzzle.table.ranges)
    yield "| The objective is left out, as this format has none.\n" * (model.costs is not None)
    colors = cover.options.lists(
        np.zeros_like(cover.options.columns) if cover.options.values is None else cover.options.values
    )
    options = (
        ("" if isinstance(puzzle, Cover) else _meaning(encoding, variable), list(zip(items, its_colors, strict=True)))
        for variable, (items, its_colors) in enumerate(zip(cover.options.lists(), colors, strict=True))
    )
    yield from dlx.write(list(zip(names, cover.lower.tolist(), cover.upper.tolist(), strict=True)), primaries, options)


def _game_id(puzzle: Puzzle) -> str:
    game = puzzle.game if isinstance(puzzle, Flip) else None
    if game is None or game.states != 2 or game.lights.ndim != 2 or game.goal is None:
        raise InputError("a game ID holds only a flip game of two states and one goal, on a grid")
    if any(part is not None for part in (game.holes, game.free, game.locked, game.costs)):
        raise InputError("a game ID cannot hold holes, free lights, locked buttons or costs")
    caps.enforce(game.lights.size, caps.GAME_ID_CELLS, "cells")
    encoding = encode(puzzle, Shortcuts.NONE, Stop())
    assert isinstance(encoding, Encoding)
    assert encoding.model.equations is not None
    rows, matrix = encoding.model.equations.matrix.rows(), np.zeros((game.lights.size,) * 2, np.uint8)
    matrix[rows.columns, rows.row_of_entries()] = 1
    return tatham.write(game.lights.shape[0], game.lights.shape[1], matrix, encoding.model.equations.sides)
