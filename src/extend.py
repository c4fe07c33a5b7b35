"""The names for adding a kind of puzzle, or trying a SAT encoding; see docs/extending.md."""

from ._kernels import Stop
from .backends.sat.pysat import PySat
from .core.errors import InputError, Violation
from .core.puzzle import Puzzle, Solution
from .core.result import Result
from .encoders.encoding import Encoding, Shortcuts, Verdict
from .kinds import Kind, encode
from .model import Clauses, Covering, Equations, Linear, Model, Rows
from .render.scene import Box, Label, Line, Scene
from .transforms.clauses import Formula
from .transforms.cnf import Cnf

__all__ = [
    "Box",
    "Clauses",
    "Cnf",
    "Covering",
    "Encoding",
    "Equations",
    "Formula",
    "InputError",
    "Kind",
    "Label",
    "Line",
    "Linear",
    "Model",
    "Puzzle",
    "PySat",
    "Result",
    "Rows",
    "Scene",
    "Shortcuts",
    "Solution",
    "Stop",
    "Verdict",
    "Violation",
    "encode",
]
