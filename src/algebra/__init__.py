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
_parity_systems: WeakKeyDictionary[Rows | Stencil, ParitySystem] = WeakKeyDictionary()
_modular_systems: WeakKeyDictionary[Rows | Stencil, ModularSystem] = WeakKeyDictionary()


def parity_system(matrix: Rows | Stencil, stop: Stop) -> ParitySystem:
    """The factored system of the matrix over GF(2), from the cache if it is there."""
    system = _parity_systems.get(matrix)
    if system is None:
        if isinstance(matrix, Stencil) and PlainGrid.suits(matrix):
            system = PlainGrid(matrix.shape, stop)
        else:
            system = SparseParity(matrix.rows(), stop)
        _parity_systems[matrix] = system
    return system


def modular_system(matrix: Rows | Stencil, modulus: int, stop: Stop) -> ModularSystem:
    """The factored system of the matrix modulo `modulus`, from the cache if it is there."""
    system = _modular_systems.get(matrix)
    if system is None or system.modulus != modulus:
        system = _modular_systems[matrix] = ModularSystem(matrix.rows(), modulus, stop)
    return system


def system_of(equations: Equations, stop: Stop) -> ParitySystem | ModularSystem:
    """The factored system of equations that have a modulus."""
    if equations.modulus == 2:
        return parity_system(equations.matrix, stop)
    return modular_system(equations.matrix, equations.modulus, stop)


def refute(equations: Equations, stop: Stop) -> Array | None:
    """A certificate that modular equations have no solution, or None if they have one.

    It is a weight for each row, under which the left-hand sides add up to 0 and the right-hand sides do not.
    """
    return system_of(equations, stop).refute(equations.sides, stop)
