"""What a kind of puzzle consists of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

from .._kernels import Stop
from ..core.claims import Disassembly
from ..core.errors import InputError
from ..core.puzzle import Puzzle
from ..core.result import Result
from ..encoders.encoding import Encoding, Shortcuts, Verdict

if TYPE_CHECKING:
    from ..render.guide import Card, Guide
    from ..render.scene import Scene

OwnPuzzle = TypeVar("OwnPuzzle", bound=Puzzle)


class Disassembler(Protocol):
    """Takes the solutions of one puzzle apart."""

    def check(self) -> None:
        """Raises `InputError` if that cannot be asked of this puzzle."""

    def screen(self, move: Callable[[int], Any], most_bytes: int, stop: Stop) -> Callable[[list[int]], bool]:
        """A quick test of a solution's variables, false only if it cannot come apart. `move` is the encoding's."""

    def disassembly_of(self, solution: Any, most_bytes: int, stop: Stop) -> Disassembly | None:
        """Moves that free every piece, replayed; or None if it is proved that there are none."""

    def replay(self, solution: Any, moves: Any) -> Disassembly:
        """Replays moves from outside, in their JSON form, or raises `Violation`."""

    def why_none(self, assemblies: int) -> str:
        """The reason to give when so many distinct solutions exist, and none of them comes apart."""


@dataclass(frozen=True)
class Kind(Generic[OwnPuzzle]):
    """One kind of puzzle. The engine, the formats and the tasks know a kind only by these parts.

    A plug-in may give a part as `"module:name"`, which is imported when the kind is first asked for.
    """

    puzzle: type[OwnPuzzle]
    """Its fields, and the rules that replay an answer or a certificate."""
    encode: Callable[[OwnPuzzle, Shortcuts, Stop], Encoding | Verdict]
    """Writes the model, or gives a verdict where no search is needed."""
    text: Callable[[Result, bool], Iterable[str]] | None = None
    """The lines that show the puzzle, with or without color, and its solution or hint if the result has one."""
    draw: Callable[[Result], Scene] | None = None
    """A drawing of the same. Without it, the text is drawn."""
    read: Callable[[str], Mapping[str, Any] | None] | None = None
    """The fields of such a puzzle as people type it, or None if the text is not one."""
    disassembler: Callable[[OwnPuzzle], Disassembler] | None = None
    encode_compactly: Callable[[OwnPuzzle, Stop], Encoding | None] | None = None
    """A far smaller model, where one solution is sought. Only `native` takes it, and may give up on it."""
    heat_map: Callable[[Result], Scene] | None = None
    """A drawing of a count by placements, which its encoding names. Without it, that count is refused."""
    entry: Callable[[Result], Iterable[str]] | None = None
    """The lines for one solution of a listing. With it, `text` shows the puzzle only once, above them all."""
    guide: Callable[[OwnPuzzle], Guide] | None = None
    """Its rules in a player's words, for a booklet. Without it, they are the puzzle's `conditions`."""
    card: Callable[[Result], Card] | None = None
    """The pictures on a booklet's card, or of its answer. Without it, the card has the drawing."""

    def disassembler_for(self, puzzle: OwnPuzzle) -> Disassembler:
        if self.disassembler is None:
            raise InputError("only a tiling can be taken apart", "disassemble", puzzle.source)
        return self.disassembler(puzzle)
