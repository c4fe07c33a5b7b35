"""From a model to values, bounds and counts. A backend knows no puzzle.

The names here are all that another package needs to add one; see docs/extending.md.
"""

from .._kernels import Stop, Stopped
from ..core.errors import Unsupported
from ..model import Feature, Model
from .protocol import Backend, Bound, Counted, Emit, Event, Found, Limits, Note, Progress, Refuted, Task

__all__ = [
    "Backend",
    "Bound",
    "Counted",
    "Emit",
    "Event",
    "Feature",
    "Found",
    "Limits",
    "Model",
    "Note",
    "Progress",
    "Refuted",
    "Stop",
    "Stopped",
    "Task",
    "Unsupported",
]
