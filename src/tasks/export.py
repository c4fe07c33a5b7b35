"""A puzzle in the formats that other programs read. Models are exported whole, with no presolve."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from .._kernels import Stop
from ..core import caps
from ..core.errors import InputError, unknown, warn
from ..core.puzzle import Puzzle
from ..encoders.encoding import Encoding
from ..formats import dlx, documents, tatham
from ..kinds import encode
from ..model import Feature, Model
from ..puzzles.cover.puzzle import Cover
from ..puzzles.flip.puzzle import Flip
from ..puzzles.tiling.look import shown_cells
from ..puzzles.tiling.puzzle import Tiling
from ..transforms.clauses import Formula, Style, Term
from ..transforms.cnf import Cnf
from ..transforms.symmetry import break_symmetry
from .fabrication.measures import Measures

Tell = Callable[[str, bool], None]

TARGETS = ("cnf", "xcnf", "wcnf", "dlx", "cpsat", "toml", "json", "tatham", "xmpuzzle", "cut", "stl")
FABRICATED = ("cut", "stl")
SUFFIXES = {"cut": (".svg",), "stl": (".stl",), "xmpuzzle": (".xmpuzzle",)}  # of files that other programs go by
CLAUSAL = ("cnf", "xcnf", "wcnf")
_BEYOND_COVERS = frozenset(Feature) - {Feature.COVER, Feature.COSTS, Feature.NEGATIVE_COSTS}
_NO_MEASURES = Measures()
_SHOWN_ON_A_LINE = 1000  # some readers of DIMACS limit the length of a comment


def export(
    puzzle: Puzzle,
    target: str,
    settings: Sequence[str] = (),
    below: int | None = None,
    measures: Measures = _NO_MEASURES,
    time_limit: float | None = None,
    tell: Tell | None = None,
) -> str:
    """The text of a puzzle in the format `target`, one of `TARGETS`.

    `settings` choose the SAT encodings, and symmetry is broken only if they ask for it. With `below`, a formula
    asks for a smaller objective than that. `measures` are for the formats that are cut or printed. Where parts are
    nested on sheets, the search keeps to `time_limit`, and `tell` hears how many they take and whether time ran out.
    """
    target = target.lower()
    style = Style.parse(["symmetry=off", *settings])
    if target not in TARGETS:
        raise InputError(unknown("format", target, TARGETS), code="unknown-name")
    if below is not None and target not in CLAUSAL:
        raise InputError(f"only {', '.join(CLAUSAL)} can ask for an objective below a number", "below")
    measures.check_for(target)
    try:
        if target in FABRICATED:
            return _fabricated(puzzle, target, measures, time_limit, tell)
        if target == "xmpuzzle":
            from ..formats.burrtools.writing import write

            return str(write(puzzle))
        if target in ("toml", "json"):
            return (documents.write_toml if target == "toml" else documents.write_json)(puzzle.to_dict())
        if target == "tatham":
            return _game_id(puzzle)
        encoding = encode(puzzle)
        if target in CLAUSAL:
            return "".join(_dimacs(encoding, target, style, below))
        return "".join(_dlx(puzzle, encoding) if target == "dlx" else _cpsat(encoding))
    except InputError as error:
        raise error.within(puzzle.source) from None


def without_same_kits(puzzles: Iterator[Puzzle]) -> Iterator[Puzzle]:
    """Leaves out the members of a family that have the first one's pieces and tray, as a calendar's dates do."""
    first = next(puzzles, None)
    if first is not None:
        yield first
        yield from (puzzle for puzzle in puzzles if not _have_one_kit(first, puzzle))


def _have_one_kit(one: Puzzle, other: Puzzle) -> bool:
    if not (isinstance(one, Tiling) and isinstance(other, Tiling) and one.varied and other.varied):
        return False
    return (
        one.to_dict() | {"blocked": None} == other.to_dict() | {"blocked": None}
        and np.array_equal(shown_cells(one.layout), shown_cells(other.layout))
        and np.array_equal(one.layout.colors, other.layout.colors)
    )


def _meaning(encoding: Encoding, variable: int) -> str:
    """What a variable stands for, on one line."""
    return " ".join(encoding.describe(variable).split())


def _dimacs(encoding: Encoding, target: str, style: Style, below: int | None) -> Iterator[str]:
    """The lines of a cnf, xcnf or wcnf file, with comments that say what its variables mean."""
    formula = Formula(style, keeps_xors=target == "xcnf")
    model = break_symmetry(encoding.model).model if style.symmetry == "on" else encoding.model
    if style.symmetry == "on" and model is encoding.model:
        warn("symmetry=on has no effect, as this puzzle has no symmetry that can be broken")
    cnf = Cnf(model, formula)
    if below is not None:
        if model.costs is None:
            raise InputError("this puzzle has no objective", "below")
        cnf.limit_cost(below - 1)
        yield f"c The objective is below {below}.\n"
    if model is not encoding.model:
        yield "c Some solutions are left out, each a symmetric image of one that is kept.\n"
    for variable in range(model.variables):
        bits = cnf.bits(variable)
        form = ", in binary from the lowest bit" if len(bits) > 1 else ""
        yield f"c {' '.join(map(str, bits))}: {_meaning(encoding, variable)}{form}\n"
    yield "c Any further variables are auxiliary.\n"
    soft = _soft_terms(cnf) if target == "wcnf" else []
    if [] in formula.clauses:  # not every reader takes an empty clause
        false = formula.false()
        formula.clauses = [clause or [false] for clause in formula.clauses]
    hard = ""  # what starts a hard clause: in wcnf, a weight above that of all soft clauses together
    if target == "wcnf":
        hard = f"{sum(weight for _, weight in soft) + 1} "
        yield "c The objective is the sum of the weights of the soft clauses that are broken.\n"
        yield f"p wcnf {formula.variables} {len(formula.clauses) + len(soft)} {hard.strip()}\n"
    else:
        if model.costs is not None and below is None:
            yield "c This asks for any solution, whatever its objective; wcnf asks for a best one.\n"
        yield f"p cnf {formula.variables} {len(formula.clauses) + len(formula.xors)}\n"
    yield from _show_lines(cnf)
    yield from _weight_lines(cnf)
    yield from (f"{hard}{' '.join(map(str, clause))} 0\n" for clause in formula.clauses)
    yield from (f"x{'' if odd else '-'}{' '.join(map(str, variables))} 0\n" for variables, odd in formula.xors)
    yield from (f"{weight} {-literal} 0\n" for literal, weight in soft)


def _soft_terms(cnf: Cnf) -> list[Term]:
    if cnf.least_cost < 0 and cnf.model.least_objective < 0:
        raise InputError("wcnf cannot hold an objective that may be negative; cpsat can")
    return cnf.objective_terms()


def _show_lines(cnf: Cnf) -> Iterator[str]:
    """The `c p show` lines, which tell a model counter to ignore auxiliary variables that a solution leaves free."""
    bits = cnf.counted_bits()
    if len(bits) < cnf.formula.variables:
        for first in range(0, max(len(bits), 1), _SHOWN_ON_A_LINE):
            yield " ".join(["c p show", *map(str, bits[first : first + _SHOWN_ON_A_LINE]), "0\n"])


def _weight_lines(cnf: Cnf) -> Iterator[str]:
    """The `c p weight` lines. They name both literals, as counters differ in what they make of a missing one."""
    weights = cnf.model.weights
    if weights is None:
        return
    yield "c t pwmc\n" if len(cnf.counted_bits()) < cnf.formula.variables else "c t wmc\n"
    for variable, (if_false, if_true) in weights.items():
        bit = cnf.bits(variable)[0]
        yield f"c p weight {bit} {if_true!r} 0\nc p weight {-bit} {if_false!r} 0\n"


def _cpsat(encoding: Encoding) -> Iterator[str]:
    model = encoding.model
    if model.shown is not None:
        raise InputError("cpsat cannot say that only some variables are counted; cnf, xcnf and wcnf can", "show")
    if model.weights is not None:
        raise InputError("cpsat cannot hold the weights of literals; cnf, xcnf and wcnf can", "weights")
    from ..transforms.constraint_program import Program

    program = Program(model, Stop())
    program.minimize()
    if model.offset:
        program.cp.proto.objective.offset = model.offset
    yield "# A CpModelProto in text form. Its first variables are these; any further ones are auxiliary.\n"
    yield from (f"# {variable}: {_meaning(encoding, variable)}\n" for variable in range(model.variables))
    yield str(program.cp.proto)


def _dlx(puzzle: Puzzle, encoding: Encoding) -> Iterator[str]:
    """The lines of an exact cover in the format of Knuth's DLX programs."""
    model, cover = encoding.model, encoding.model.cover
    if cover is None or model.features & _BEYOND_COVERS or not len(cover.lower):
        raise InputError(f"dlx holds only exact covers, and this {puzzle.kind} puzzle is not one")
    names, primaries = [encoding.describe_item(item) for item in range(len(cover.lower))], len(cover.lower)
    if isinstance(puzzle, Cover):
        names, primaries = puzzle.table.names, len(puzzle.table.ranges)
    elif cover.options.values is not None:  # only secondary items take colors, and they follow all that are needed
        primaries = 1 + int(((cover.lower != 0) | (cover.upper != 1)).nonzero()[0].max(initial=0))
    items = list(zip(names, cover.lower.tolist(), cover.upper.tolist(), strict=True))
    costs = _option_costs(model)
    options = []
    for variable, (covered, colors) in enumerate(zip(cover.options.lists(), cover.options.value_lists(0), strict=True)):
        if not model.upper[variable]:
            continue
        if not covered or len(set(covered)) < len(covered):
            cause = f"{_meaning(encoding, variable)} would have to cover an item twice, or none"
            raise InputError(f"dlx cannot hold this puzzle, since {cause}; cnf and wcnf can")
        comment = "" if isinstance(puzzle, Cover) else _meaning(encoding, variable)
        options.append(dlx.Option(comment, list(zip(covered, colors, strict=True)), costs[variable]))
    yield from dlx.write(items, primaries, options, None if model.costs is None else model.offset)


def _option_costs(model: Model) -> Sequence[int | None]:
    if model.costs is None:
        return [None] * model.variables
    if Feature.NEGATIVE_COSTS in model.features or model.offset < 0:
        raise InputError("dlx cannot hold this objective, which falls with each option that is taken; wcnf can")
    costs: list[int] = model.costs.tolist()
    return costs


def _game_id(puzzle: Puzzle) -> str:
    """A flip game as the ID that Flip, in Simon Tatham's Puzzle Collection, reads."""
    game = puzzle.game if isinstance(puzzle, Flip) else None
    if (
        game is None
        or game.states != 2
        or game.lights.ndim != 2
        or game.goal is None
        or not game.grid
        or not game.grid.has_alike_axes
    ):
        raise InputError("a game ID holds only a flip game of two states and one goal, on a grid of squares")
    if any(part is not None for part in (game.holes, game.free, game.locked, game.costs)):
        raise InputError("a game ID cannot hold holes, free lights, locked buttons or costs")
    if game.variations:
        raise InputError(f"a game ID cannot hold {game.variations[0]}")
    caps.enforce(game.lights.size, caps.GAME_ID_CELLS, "cells")
    encoding = encode(puzzle)
    assert encoding.model.equations is not None
    rows = encoding.model.equations.matrix.rows()
    matrix = np.zeros((game.lights.size, game.lights.size), np.uint8)
    matrix[rows.columns, rows.row_of_entries()] = 1
    return tatham.write(game.lights.shape[0], game.lights.shape[1], matrix, encoding.model.equations.sides)


def _fabricated(puzzle: Puzzle, target: str, measures: Measures, time_limit: float | None, tell: Tell | None) -> str:
    """The pieces and the tray, to cut or to print."""
    from .fabrication.kit import Kit

    kit = Kit(puzzle, measures.cell, measures.gap)
    if target == "stl":
        from .fabrication import meshes

        return meshes.write(kit, measures.thickness)
    from .fabrication import cutting

    made = cutting.write(kit, measures, time_limit)
    if tell and made.summary:
        tell(made.summary, made.is_stopped)
    return made.text
