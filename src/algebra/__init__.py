"""Elimination, null spaces and certificates: over GF(2), modulo k, and over the integers."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from .._kernels import Stop
from ..model import Array, Equations, Rows, Stencil
from .modular import ModularSystem
from .parity import ParitySystem, SparseParity
from .plain_grid import PlainGrid

__all__ = ["ModularSystem", "ParitySystem", "modular_system", "parity_system", "refute", "system_of"]

# A factorization lives as long as its matrix, so boards that share one pay for it once.
_parity: WeakKeyDictionary[Rows | Stencil, ParitySystem] = WeakKeyDictionary()
_modular: WeakKeyDictionary[Rows | Stencil, ModularSystem] = WeakKeyDictionary()


def parity_system(matrix: Rows | Stencil, stop: Stop) -> ParitySystem:
    system = _parity.get(matrix)
    if system is None:
        if isinstance(matrix, Stencil) and PlainGrid.suits(matrix):
            system = PlainGrid(matrix.shape, stop)
        else:
            system = SparseParity(matrix.rows(), stop)
        _parity[matrix] = system
    return system


def modular_system(matrix: Rows | Stencil, modulus: int, stop: Stop) -> ModularSystem:
    system = _modular.get(matrix)
    if system is None or system.modulus != modulus:
        system = _modular[matrix] = ModularSystem(matrix.rows(), modulus, stop)
    return system


def system_of(equations: Equations, stop: Stop) -> ParitySystem | ModularSystem:
    if equations.modulus == 2:
        return parity_system(equations.matrix, stop)
    return modular_system(equations.matrix, equations.modulus, stop)


def refute(equations: Equations, stop: Stop) -> Array | None:
    """A weight for each row, under which the left sides add up to 0 and the right do not; None if solvable."""
    return system_of(equations, stop).refute(equations.sides, stop)
