"""Proved, checked answers to flip games, tilings and exact covers.

>>> import xomino
>>> xomino.solve(xomino.Flip(size=(5, 5))).objective
15
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .api import analyze, check, compare, count, export, generate, load, load_all, loads, solutions, solve
    from .engine.result import Result
    from .errors import BackendError, InputError, Interrupted, LimitReached, Unsupported, XominoError
    from .puzzles.base import Puzzle
    from .puzzles.coins import Coins, CoinStrategy
    from .puzzles.cover import Cover
    from .puzzles.flip import Flip
    from .puzzles.tiling import Tiling

__version__ = "0.1.0"
__all__ = [
    "BackendError",
    "CoinStrategy",
    "Coins",
    "Cover",
    "Flip",
    "InputError",
    "Interrupted",
    "LimitReached",
    "Puzzle",
    "Result",
    "Tiling",
    "Unsupported",
    "XominoError",
    "analyze",
    "check",
    "compare",
    "count",
    "export",
    "generate",
    "load",
    "load_all",
    "loads",
    "solutions",
    "solve",
]

# Each name is imported when it is first used, which keeps the command quick to start.
_HOMES = {
    "CoinStrategy": "puzzles.coins",
    "Coins": "puzzles.coins",
    "Cover": "puzzles.cover",
    "Flip": "puzzles.flip",
    "Puzzle": "puzzles.base",
    "Result": "engine.result",
    "Tiling": "puzzles.tiling",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = _HOMES.get(name, "api" if name.islower() else "errors")
    value = globals()[name] = getattr(import_module(f".{home}", __name__), name)
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
