"""The declarative model that every puzzle is encoded to, and every backend reads."""

from .model import Clauses, Covering, Equations, Feature, Hints, Linear, Model, digest_of
from .rows import Array, Rows
from .stencil import Stencil

__all__ = [
    "Array",
    "Clauses",
    "Covering",
    "Equations",
    "Feature",
    "Hints",
    "Linear",
    "Model",
    "Rows",
    "Stencil",
    "digest_of",
]
