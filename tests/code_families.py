"""Codes built from their definitions, for the tests and the benchmarks."""

import numpy as np

import xomino


def bivariate_bicycle(ell, m, a, b, **fields):
    """The code of Bravyi and others. `a` and `b` list the exponents (i, j) of each polynomial's terms x^i y^j."""

    def matrix(terms):
        shifts = (np.kron(np.roll(np.eye(ell, dtype=int), i, 1), np.roll(np.eye(m, dtype=int), j, 1)) for i, j in terms)
        return sum(shifts) % 2

    left, right = matrix(a), matrix(b)
    return xomino.Code(x_checks=np.hstack([left, right]), z_checks=np.hstack([right.T, left.T]), **fields)


def cyclic(first_row, field="generators", **fields):
    """The code whose generators, or checks, are the shifts of one row."""
    return xomino.Code(**{field: [np.roll(first_row, shift).tolist() for shift in range(len(first_row))]}, **fields)


def quadratic_residue(prime):
    """The code of dimension (p + 1) / 2, for a prime p that is ±1 modulo 8."""
    idempotent = np.zeros(prime, int)
    idempotent[[pow(root, 2, prime) for root in range(1, prime)]] = 1
    idempotent[0] = prime % 8 == 1
    return cyclic(idempotent)
