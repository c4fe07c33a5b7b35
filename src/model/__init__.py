"""The declarative model that every puzzle is encoded to, and every backend reads."""

from .model import WEIGHT_ARITHMETIC, Clauses, Contacts, Covering, Equations, Feature, Hints, Linear, Model, digest_of
from .packing import Packing
from .rows import Array, Rows
from .stencil import Stencil

__all__ = [
    "WEIGHT_ARITHMETIC",
    "Array",
    "Clauses",
    "Contacts",
    "Covering",
    "Equations",
    "Feature",
    "Hints",
    "Linear",
    "Model",
    "Packing",
    "Rows",
    "Stencil",
    "digest_of",
]
