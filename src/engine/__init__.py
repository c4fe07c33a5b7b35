"""From a puzzle and a question to a checked result."""

from .inquiry import Inquiry
from .questions import check_question, run

__all__ = ["Inquiry", "check_question", "run"]
