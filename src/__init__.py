"""Proved, checked answers to flip games, tilings and exact covers.

>>> import xomino
>>> xomino.solve(xomino.Flip(size=(5, 5))).objective
15
"""

from typing import Any

from .core.lazy import load as _import

__version__ = "0.2.0"
__all__ = [
    "BackendError",
    "CoinStrategy",
    "Coins",
    "Cover",
    "Flip",
    "Formula",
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
    "draw",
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
    "CoinStrategy": "puzzles.coins.puzzle",
    "Coins": "puzzles.coins.puzzle",
    "Cover": "puzzles.cover.puzzle",
    "Flip": "puzzles.flip.puzzle",
    "Formula": "puzzles.formula.puzzle",
    "Puzzle": "core.puzzle",
    "Result": "core.result",
    "Tiling": "puzzles.tiling.puzzle",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    home = _HOMES.get(name, "api" if name.islower() else "core.errors")
    value = globals()[name] = _import(f".{home}:{name}")
    return value


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
