"""The declarative model that every puzzle is encoded to, and every backend reads."""

from .model import Cover, Equations, Hints, Model
from .rows import Array, Rows
from .stencil import Stencil

__all__ = ["Array", "Cover", "Equations", "Hints", "Model", "Rows", "Stencil"]
