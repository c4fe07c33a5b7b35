"""How a pasted text was read."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from .numbers import counted

_MOST_SYMBOLS_SHOWN = 6
_MOST_LINES_SHOWN = 4


@dataclass(frozen=True, slots=True)
class Reading:
    """What the reader took for the board, so that its user can see that it is the one they meant."""

    size: tuple[int, ...]
    symbols: dict[str, str]
    """The meaning of each symbol that the board has, in words."""
    dropped: dict[int, str]
    """Each line that is no part of the puzzle, by its number."""
    labels: str = "none"
    """Where the table has labels: none, top, left or both."""

    def to_dict(self) -> dict[str, Any]:
        dropped = [{"line": number, "text": text} for number, text in self.dropped.items()]
        facts = {"size": list(self.size), "symbols": self.symbols, "dropped": dropped}
        return facts if self.labels == "none" else facts | {"labels": self.labels}

    def __str__(self) -> str:
        parts = [f"Read as {'×'.join(map(str, self.size))}"]
        if len(self.symbols) <= _MOST_SYMBOLS_SHOWN:
            parts.append(", ".join(f"{symbol} is {meaning}" for symbol, meaning in self.symbols.items()))
        if self.labels in ("left", "both"):
            parts.append("the first column is labels")
        if len(self.dropped) > _MOST_LINES_SHOWN:
            parts.append(f"dropped {counted(len(self.dropped), 'line')}, which --json lists")
        elif self.dropped:
            shown = (f"line {number} ({_shortened(text)})" for number, text in self.dropped.items())
            parts.append(f"dropped {', '.join(shown)}")
        return "; ".join(parts)


def _shortened(text: str) -> str:
    return text if len(text) <= 24 else f"{text[:23]}…"
