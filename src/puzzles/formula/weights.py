"""The weights of literals, by the rules of the Model Counting Competition (Fichte, Hecher and Hamiti)."""

from __future__ import annotations

import re
import sys
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from numbers import Real
from typing import Any

from ...core.errors import InputError, quoted

_LITERAL = re.compile(r"[-+]?[0-9]{1,30}")
_DECIMAL = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,5})?"
_WEIGHT = re.compile(rf"({_DECIMAL})(?:/({_DECIMAL}))?")


def weight_from(given: Any) -> float:
    """A weight from a number, or from text such as 0.25, 2.5e-1 or 1/4. Raises `ValueError` if it is none."""
    is_number = isinstance(given, Real | Decimal) and not isinstance(given, bool)
    match = _WEIGHT.fullmatch(str(given).strip()) if is_number or isinstance(given, str) else None
    try:
        if match is None or not Decimal(match[2] or 1):
            raise InvalidOperation
        exact = Decimal(match[1]) / Decimal(match[2] or 1)
    except ArithmeticError:
        raise ValueError(f"{quoted(given)} is no weight; write a number such as 0.25, 2.5e-1 or 1/4") from None
    if exact and not sys.float_info.min <= abs(float(exact)) <= sys.float_info.max:
        raise ValueError(f"the weight {quoted(given)} is out of range; its size must be 0, or from 1e-307 to 1e308")
    return float(exact)


def by_literal(given: Any) -> Any:
    """A table of weights whose keys are text, as they must be in a file. In Python they may be integers."""
    if not isinstance(given, Mapping):
        return given
    weights: dict[str, float] = {}
    for key, weight in given.items():
        if not _LITERAL.fullmatch(str(key).strip()) or not int(key):
            raise ValueError(f"{quoted(key)} is no literal; write a variable's number, or its negative")
        literal = str(int(key))
        if literal in weights:
            raise ValueError(f"the literal {literal} has two weights")
        weights[literal] = weight_from(weight)
    return weights


def completed(weights: Mapping[str, float]) -> dict[int, tuple[float, float]]:
    """For each variable that has a weight: that of the value 0, and that of the value 1.

    A literal whose negation alone has a weight w gets 1 − w, provided that w is a probability.
    """
    given = {int(literal): weight for literal, weight in weights.items()}
    both = dict(given)
    for literal, weight in given.items():
        if -literal in given:
            continue
        if not 0 <= weight <= 1:
            cause = f"{-literal} needs a weight too, since that of {literal}, {weight:g}, is not from 0 to 1"
            raise InputError(cause, "weights")
        both[-literal] = float(1 - Decimal(repr(weight)))  # in decimal, so that 0.999999 leaves just 0.000001
    return {variable: (both[-variable], both[variable]) for variable in sorted(both) if variable > 0}
