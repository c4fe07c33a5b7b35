"""Finds what is malformed in a model that another package has built."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from .model import Equations, Model
from .rows import Rows


def faults(model: Model) -> Iterator[str]:
    """Yields a message for each array of the model that has the wrong type, shape or range."""
    variables = model.variables
    equations, cover, linear = model.equations, model.cover, model.linear
    yield from _check_integers("upper", model.upper, variables)
    for name, numbers in (("costs", model.costs), ("charges", model.charges)):
        if numbers is not None:
            yield from _check_integers(name, numbers, variables)
    if equations:
        yield from _check_columns("equations", equations.matrix.rows(), variables)
        yield from _check_integers("equations.sides", equations.sides, equations.matrix.height)
        yield from _check_residues(equations)
    if cover:
        yield from _check_columns("cover.options", cover.options, len(cover.lower))
        yield from _check_integers("cover.lower", cover.lower, len(cover.lower))
        yield from _check_integers("cover.upper", cover.upper, len(cover.lower))
        if cover.options.height != variables or (model.upper[cover.options.sizes > 0] > 1).any():
            yield "cover.options needs a row for each variable, and a variable that covers an item is 0 or 1"
    if model.clauses:
        yield from _check_columns("clauses", model.clauses.literals, variables)
    if linear:
        yield from _check_columns("linear.rows", linear.rows, variables)
        yield from _check_integers("linear.lower", linear.lower, linear.rows.height)
        yield from _check_integers("linear.upper", linear.upper, linear.rows.height)
    if model.shown is not None:
        yield from _check_integers("shown", model.shown, len(model.shown))
        if not np.array_equal(model.shown, np.intersect1d(model.shown, np.arange(variables))):
            yield "shown should have indices of variables, rising"
    if model.weights:
        shown = np.arange(variables) if model.shown is None else np.intersect1d(model.shown, np.arange(variables))
        if not set(model.weights) <= set(shown[model.upper[shown] <= 1].tolist()):
            yield "weights should be those of shown variables that are 0 or 1"


def _check_integers(name: str, numbers: object, length: int) -> Iterator[str]:
    if not isinstance(numbers, np.ndarray) or numbers.shape != (length,) or numbers.dtype.kind not in "iu":
        yield f"{name} should be a NumPy array of {length} integers"


def _check_residues(equations: Equations) -> Iterator[str]:
    numbers = np.concatenate([equations.matrix.rows().coefficients, equations.sides])
    if equations.modulus and not ((numbers >= 0) & (numbers < equations.modulus)).all():
        yield "the entries and sides of equations should be from 0 to below their modulus"


def _check_columns(name: str, rows: Rows, width: int) -> Iterator[str]:
    if rows.width != width or not ((rows.columns >= 0) & (rows.columns < width)).all():
        yield f"{name} should have {width} columns, and name none beyond them"
