"""Finds what is malformed in a model that another package has built."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .model import Equations, Model
from .rows import Rows


def faults(model: Model) -> Iterator[str]:
    variables, equations, cover, linear = model.variables, model.equations, model.cover, model.linear
    yield from _of_numbers("upper", model.upper, variables)
    for name in ("costs", "charges"):
        if (numbers := getattr(model, name)) is not None:
            yield from _of_numbers(name, numbers, variables)
    if equations:
        yield from _of_rows("equations", equations.matrix.rows(), variables)
        yield from _of_numbers("equations.sides", equations.sides, equations.matrix.height)
        yield from _of_residues(equations)
    if cover:
        yield from _of_rows("cover.options", cover.options, len(cover.lower))
        yield from _of_numbers("cover.lower", cover.lower, len(cover.lower))
        yield from _of_numbers("cover.upper", cover.upper, len(cover.lower))
        if cover.options.height != variables or (model.upper[cover.options.sizes > 0] > 1).any():
            yield "cover.options needs a row for each variable, and a variable that covers an item is 0 or 1"
    if model.clauses:
        yield from _of_rows("clauses", model.clauses.literals, variables)
    if linear:
        yield from _of_rows("linear.rows", linear.rows, variables)
        yield from _of_numbers("linear.lower", linear.lower, linear.rows.height)
        yield from _of_numbers("linear.upper", linear.upper, linear.rows.height)
    if model.shown is not None:
        yield from _of_numbers("shown", model.shown, len(model.shown))
        if not np.array_equal(model.shown, np.intersect1d(model.shown, np.arange(variables))):
            yield "shown should have indices of variables, rising"


def _of_numbers(name: str, numbers: object, length: int) -> Iterator[str]:
    if not isinstance(numbers, np.ndarray) or numbers.shape != (length,) or numbers.dtype.kind not in "iu":
        yield f"{name} should be a NumPy array of {length} integers"


def _of_residues(equations: Equations) -> Iterator[str]:
    numbers = np.concatenate([equations.matrix.rows().coefficients, equations.sides])
    if equations.modulus and not ((numbers >= 0) & (numbers < equations.modulus)).all():
        yield "the entries and sides of equations should be from 0 to below their modulus"


def _of_rows(name: str, rows: Rows, width: int) -> Iterator[str]:
    if rows.width != width or not ((rows.columns >= 0) & (rows.columns < width)).all():
        yield f"{name} should have {width} columns, and name none beyond them"
