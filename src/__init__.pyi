from .api import analyze, check, compare, count, draw, export, generate, load, load_all, loads, solutions, solve
from .core.errors import BackendError, InputError, Interrupted, LimitReached, Unsupported, XominoError
from .core.puzzle import Puzzle
from .core.result import Result
from .puzzles.coins.puzzle import Coins, CoinStrategy
from .puzzles.cover.puzzle import Cover
from .puzzles.flip.puzzle import Flip
from .puzzles.formula.puzzle import Formula
from .puzzles.tiling.puzzle import Tiling

__version__: str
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
