"""From a puzzle and a question to a checked result.

| module | its job |
|---|---|
| `running` | `run`, the one way in. It holds the work to its limits |
| `questions` | For each question, its line of steps: encode, search, replay |
| `context` | What those steps share, which never changes |
| `search`, `enumerator` | A task on the model: to ask a backend, or to look at each solution |
| `sampler`, `frequencies` | Random solutions; and how often each variable is used. A backend does it, or else lists |
| `lifting` | The fewest placed pieces to take back, for a hint from a dead end |
| `replay` | Turns a backend's values into claims, by the puzzle's rules |
| `state` | Collects what the steps report, and can give a result at any moment |
| `findings` | Collects a backend's events |
| `local`, `auto`, `launch`, `parts` | Which backend does a task, and where |
| `smallest_box` | Asks about one box after another, for a tiling with no board |
| `resuming`, `stream` | Checkpoints; and a listing as an iterator |
"""

from .running import check_question, run
from .state import SolveState

__all__ = ["SolveState", "check_question", "run"]
