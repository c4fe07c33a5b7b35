from .api import analyze, check, compare, count, draw, export, generate, load, load_all, loads, sample, solutions, solve
from .core.errors import BackendError, InputError, Interrupted, LimitReached, Unsupported, XominoError
from .core.puzzle import Puzzle
from .core.result import Result
from .kinds.code import Code
from .kinds.coins import Coins, CoinStrategy
from .kinds.cover import Cover
from .kinds.edges import EdgeMatching
from .kinds.flip import Flip
from .kinds.formula import Formula
from .kinds.tiling import Tiling

__version__: str
__all__ = [
    "BackendError",
    "Code",
    "CoinStrategy",
    "Coins",
    "Cover",
    "EdgeMatching",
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
    "sample",
    "solutions",
    "solve",
]
