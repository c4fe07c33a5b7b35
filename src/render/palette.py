"""The colors of all pictures."""

from __future__ import annotations

from colorsys import hls_to_rgb

PAPER, INK, FAINT, RULE = "#ffffff", "#1f2430", "#6b7280", "#d5d9e0"
ACCENT, GOOD, BAD = "#2563eb", "#15803d", "#dc2626"
EMPTY, DARK_SQUARE = "#eef0f4", "#b9c0cc"

_STATES = ("#2b3245", "#ffd23f", "#3fc1c9", "#ff7b9c", "#9be564", "#b39dff", "#ff9f45", "#e8e8e8")
_PIECES = (
    *("#f9a8a0", "#8ecae6", "#ffd966", "#a7d99b", "#c9b2f0", "#ffb570", "#7fd8c9"),
    *("#f6a9d4", "#c8dc78", "#9fb4f7", "#dcb896", "#b8e0f0", "#e0c3e8", "#f2e2a2"),
)


_GOLDEN_RATIO = 0.618034  # steps of this share of the color wheel keep any number of hues well apart


def _generated_color(index: int, lightness: float) -> str:
    """A color for an index beyond the hand-picked ones."""
    channels = hls_to_rgb(index * _GOLDEN_RATIO % 1, lightness, 0.7)
    return "#" + "".join(f"{round(255 * channel):02x}" for channel in channels)


def state_color(state: int) -> str:
    return _STATES[state] if state < len(_STATES) else _generated_color(state % 1000, 0.7)


def piece_color(index: int) -> str:
    return _PIECES[index] if index < len(_PIECES) else _generated_color(index, 0.74 + index % 3 * 0.04)


def rgb(color: str) -> tuple[int, int, int]:
    return int(color[1:3], 16), int(color[3:5], 16), int(color[5:7], 16)


def mixed(color: str, other: str, share: float) -> str:
    """The color that lies this share of the way from `color` to `other`."""
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in zip(rgb(color), rgb(other), strict=True))


def shaded(color: str, board_color: int, names: tuple[str, ...]) -> str:
    """A cell's color, paler on the white squares of a colored board and darker on the others.

    `board_color` is an index into `names`, the letters of the board's colors; 0 is a plain cell.
    """
    if not board_color:
        return color
    if names[board_color] == "w":
        return mixed(color, PAPER, 0.35)
    if names[board_color] == "b":
        return mixed(color, INK, 0.4)
    return mixed(color, INK, 0.3 * (board_color - 1) / max(1, len(names) - 2))
