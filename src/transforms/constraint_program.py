"""A model as a program for CP-SAT. The model's variables come first in it, and decide all the others."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from .._kernels import Stop
from ..errors import Unsupported
from ..model import Cover, Equations, Model
from .symmetry import ruled_out

_EXACT = 1 << 53  # CP-SAT compares objectives as floating-point numbers
_LARGEST_SUM = 1 << 61
_weighted = cp_model.LinearExpr.weighted_sum


def constraint_program(
    model: Model, minimize: bool, cost: int | None, break_symmetry: bool, stop: Stop
) -> cp_model.CpModel:
    """With `cost`, it has only the solutions of that cost. Its objective leaves the model's offset out."""
    program, upper = cp_model.CpModel(), model.upper.tolist()
    if sum(upper) >= _LARGEST_SUM:
        raise Unsupported("its values are too large for CP-SAT's 64-bit arithmetic")
    variables = [program.new_int_var(0, most, "") for most in upper]
    if model.equations:
        _add_equations(program, variables, upper, model.equations, stop)
    if model.cover:
        _add_cover(program, variables, model.cover, stop)
    for option in ruled_out(model).tolist() if break_symmetry else ():
        program.add(variables[option] == 0)
    if model.costs is not None and variables and (minimize or cost is not None):
        costs = model.costs.tolist()
        if sum(abs(each) * most for each, most in zip(costs, upper, strict=True)) >= _EXACT:
            raise Unsupported("its costs can pass 2^53, beyond which CP-SAT cannot prove a minimum")
        if cost is None:
            program.minimize(_weighted(variables, costs))
        else:
            program.add(_weighted(variables, costs) == cost - model.offset)
    return program


def _add_equations(program: Any, variables: list[Any], upper: list[int], equations: Equations, stop: Stop) -> None:
    rows, modulus = equations.matrix.rows(), equations.modulus
    for columns, values, side in zip(
        rows.lists(), rows.lists(rows.coefficients), equations.sides.tolist(), strict=True
    ):
        stop.check()
        terms = [variables[column] for column in columns]
        if modulus == 2:
            program.add_bool_xor(terms if side else [*terms, True])
            continue
        if modulus:
            values = [value - modulus if 2 * value > modulus else value for value in values]
        reaches = [value * upper[column] for column, value in zip(columns, values, strict=True)]
        if sum(map(abs, reaches)) + abs(side) + modulus >= _LARGEST_SUM:
            raise Unsupported("its sums are too large for CP-SAT's 64-bit arithmetic")
        if modulus:
            least = (sum(min(reach, 0) for reach in reaches) - side) // modulus
            most = (sum(max(reach, 0) for reach in reaches) - side) // modulus
            terms, values = [*terms, program.new_int_var(least, most, "")], [*values, -modulus]
        program.add_linear_constraint(_weighted(terms, values), side, side)


def _add_cover(program: Any, variables: list[Any], cover: Cover, stop: Stop) -> None:
    users = cover.options.transposed()
    colors = users.lists(np.zeros_like(users.columns) if users.values is None else users.values)
    for options, its_colors, least, most in zip(
        users.lists(), colors, cover.lower.tolist(), cover.upper.tolist(), strict=True
    ):
        stop.check()
        by_color = defaultdict(list)
        for option, color in zip(options, its_colors, strict=True):
            by_color[color].append(variables[option])
        terms = by_color.pop(0, [])
        for alike in by_color.values():
            terms.append(program.new_bool_var(""))
            program.add_max_equality(terms[-1], alike)
        if most == 1:
            (program.add_exactly_one if least else program.add_at_most_one)(terms)
        else:
            program.add_linear_constraint(cp_model.LinearExpr.sum(terms), least, most)
