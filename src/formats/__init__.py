"""From text to puzzles, and back."""

from .detect import FORMATS
from .sources import read_source, read_text

__all__ = ["FORMATS", "read_source", "read_text"]
