"""The C++ kernels. Their contracts are in the headers of kernels/; they release the GIL, and raise Stopped."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from numpy.typing import ArrayLike, NDArray

from .model import Rows

_Array: TypeAlias = NDArray[Any]

MOST_SCANNED_STATES: int

# kernels/common

class Stopped(Exception): ...

class Stop:
    def __init__(self, seconds: float = ..., parent: Stop | None = None) -> None: ...
    def set(self) -> None: ...
    def is_set(self) -> bool: ...
    def check(self) -> None: ...

def end_with_parent(parent: int, /) -> None: ...
def available_isas() -> list[str]: ...
def isa() -> str: ...
def use_isa(name: str, /) -> None: ...

# kernels/gf2

class Gf2System:
    def __init__(self, rows: Rows, max_core_bytes: int, stop: Stop, /) -> None: ...
    @property
    def nullity(self) -> int: ...
    def solve(self, sides: _Array, /) -> _Array | None: ...
    def refute(self, sides: _Array, /) -> _Array | None: ...
    def null_word(self, index: int, /) -> _Array: ...

def eliminate(rows: _Array, stop: Stop, /) -> tuple[_Array, _Array]: ...
def transpose(rows: _Array, width: int, /) -> _Array: ...
def combine(choices: ArrayLike, rows: _Array, /) -> _Array: ...
def chase_grid(first: _Array, height: int, sides: _Array | None, whole: bool, /) -> _Array: ...
def chase_grid_words(first: _Array, height: int, sides: _Array | None, whole: bool, /) -> _Array: ...
def scan(
    columns: _Array, weights: _Array, bits: int, origins: _Array, threshold: int, keep: int, stop: Stop, /
) -> tuple[_Array, _Array]: ...
def lightest_sum(
    start: _Array,
    rows: _Array,
    shifts: _Array,
    size: int,
    ceiling: int,
    stop: Stop,
    labels: _Array | None = None,
    part: int = 0,
    parts: int = 1,
) -> tuple[int, list[int]] | None: ...
def weight_histogram(start: _Array, rows: _Array, shifts: _Array, weights: int, stop: Stop, /) -> _Array: ...
def best_pair(
    firsts: _Array,
    first_scores: _Array,
    spans: _Array,
    seconds: _Array,
    second_scores: _Array,
    shifts: _Array,
    third_words: int,
    third_total_weight: int,
    total_weight: int,
    groups: int,
    best: int,
    stop: Stop,
    /,
) -> tuple[int, int, int] | None: ...

# kernels/codes

class ClusterSearch:
    def __init__(
        self,
        checks: Rows,
        syndrome: _Array,
        observables: Rows,
        costs: _Array,
        roots: Rows,
        symmetries: Rows,
        trivial_words: Rows,
        ranks: _Array,
        /,
    ) -> None: ...
    @property
    def planes_a_node(self) -> int: ...
    def run(
        self, split_ceiling: int, ceiling: int, split_size: int, part: int, parts: int, most_words: int, stop: Stop, /
    ) -> tuple[list[list[int]], int]: ...

# kernels/modular

class ModularPeeling:
    def __init__(self, rows: Rows, values: _Array, modulus: int, stop: Stop, /) -> None: ...
    @property
    def symbols(self) -> int: ...
    @property
    def leftovers(self) -> int: ...
    def chase(self, symbols: _Array, sides: _Array | None, stop: Stop, /) -> tuple[_Array, _Array]: ...

def howell_form(rows: _Array, modulus: int, stop: Stop, /) -> tuple[_Array, _Array]: ...
def reduce(vector: _Array, rows: _Array, pivots: _Array, modulus: int, /) -> _Array: ...
def walk_coset(coset: object, budget: int, limit: int, found: Callable[[_Array], int], stop: Stop, /) -> int: ...
def scan_coset(coset: object, limit: int, found: Callable[[_Array], int], stop: Stop, /) -> None: ...
def search_picks(
    columns: _Array,
    groups: _Array,
    counts: _Array,
    sides: _Array,
    modulus: int,
    found: Callable[[_Array], bool] | None,
    progress: Callable[[int], None],
    stop: Stop,
    /,
) -> int: ...
def search_box(
    rows: Sequence[Sequence[int]],
    sides: Sequence[int],
    divisors: Sequence[int],
    most: Sequence[int],
    upper: Sequence[int],
    costs: Sequence[int],
    ceiling: int,
    found: Callable[[list[int]], int] | None,
    stop: Stop,
    /,
) -> int: ...

# kernels/cover. Each `search` is a backends.native.cover.searches.Search.

class Ceiling:
    value: int
    def __init__(self, value: int, /) -> None: ...

class Outcome:
    @property
    def solutions(self) -> int: ...
    @property
    def nodes(self) -> int: ...
    @property
    def merged(self) -> int: ...
    @property
    def is_complete(self) -> bool: ...

class CoverMatrix:
    def __init__(self, options: Rows, lower: _Array, upper: _Array, costs: _Array, /) -> None: ...
    @property
    def suits_bit_sets(self) -> bool: ...
    def search(self, search: object, stop: Stop, /) -> Outcome: ...
    def count_by_bit_sets(self, search: object, stop: Stop, /) -> Outcome: ...
    @property
    def suits_narrowing(self) -> bool: ...
    def count_by_narrowing(self, search: object, stop: Stop, /) -> Outcome: ...
    @property
    def has_gaps(self) -> bool: ...
    def count_with_gaps_last(self, search: object, stop: Stop, /) -> Outcome: ...
    def suits_color_fill(self, cells: int, /) -> bool: ...
    def fill_by_colors(
        self, cells: int, is_tightest_first: bool, search: object, memo_bytes: int, stop: Stop, /
    ) -> Outcome: ...
    def estimate_color_fill(self, cells: int, is_tightest_first: bool, descents: int, stop: Stop, /) -> list[float]: ...
    def estimate_narrowing(self, defers_gaps: bool, descents: int, stop: Stop, /) -> list[float]: ...
    def estimate(self, ceiling: int, descents: int, stop: Stop, /) -> list[float]: ...
    def find_orphaning(self, neighbors: Rows, stop: Stop, /) -> _Array: ...

class FirstCell:
    def __init__(
        self, cover: CoverMatrix, cells: int, neighbors: Rows | None, first_options: Sequence[int], stop: Stop, /
    ) -> None: ...
    def search(self, search: object, memo_bytes: int, stop: Stop, /) -> Outcome: ...
    def estimate(self, ceiling: int, descents: int, stop: Stop, /) -> list[float]: ...
    @property
    def stock_fields(self) -> int: ...
    def count_by_transfer(
        self,
        starts: Sequence[tuple[int, int]],
        exponents: _Array,
        threads: int,
        most_bytes: int,
        may_give_up: bool,
        progress: Callable[[float], None],
        stop: Stop,
        /,
    ) -> list[list[int]]: ...
    def walk_diagram(
        self, starts: Sequence[tuple[int, int]], wants_frequencies: bool, ranks: _Array, most_bytes: int, stop: Stop, /
    ) -> tuple[_Array, list[list[int]]]: ...
    def count_by_frontier(
        self, starts: Sequence[tuple[int, int]], search: object, memo_bytes: int, stop: Stop, /
    ) -> tuple[list[int], Outcome]: ...

# kernels/beam. A `box` is a backends.native.beam.box.Box.

class BeamResult:
    placements: list[tuple[int, int]]
    options: list[int]
    is_solved: bool
    cells_left: int
    tallies: list[float]
    steps: int

class Beam:
    def __init__(self, box: object, cover: CoverMatrix | None, stop: Stop, /) -> None: ...
    def run(
        self,
        least: _Array,
        most: _Array,
        prices: _Array,
        distances: _Array,
        width: int,
        last_width: int,
        seed: int,
        stop: Stop,
        /,
    ) -> BeamResult: ...
    def pilot(
        self,
        least: _Array,
        most: _Array,
        prices: _Array,
        distances: _Array,
        width: int,
        last_width: int,
        seed: int,
        stop: Stop,
        /,
    ) -> BeamResult: ...

# kernels/sliding

_Cell = tuple[int, ...]  # layer, row and column

class SignedBand:
    def __init__(self, rows: object, is_negative: _Array, /) -> None: ...
    def determinant(self, prime: int, stop: Stop, /) -> int: ...

class BandFactorization:
    def __init__(self, band: SignedBand, prime: int, stride: int, stop: Stop, /) -> None: ...
    def frequencies(self, count: int, stop: Stop, /) -> _Array: ...

def unrank_matching(
    factors: Sequence[BandFactorization], count: Sequence[int], rank: Sequence[int], stop: Stop, /
) -> list[int] | None: ...

class Disassembler:
    def __init__(self, tracks: list[tuple[_Cell, list[list[_Cell]]]], /) -> None: ...
    def add(self, cells: list[_Cell], phases: list[int], group: int, /) -> int: ...
    def take_apart(
        self, assembly: list[int], most_bytes: int, stop: Stop, /
    ) -> list[tuple[list[int], list[int]]] | None: ...
