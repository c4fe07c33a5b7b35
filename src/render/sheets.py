"""Many panels in one file: as a poster of the first ones, or as the pages of a PDF, where any number fit."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, BinaryIO

from .files import save
from .palette import INK
from .scene import Scene, caption, flowed, padded

MOST_ON_A_POSTER = 100
_WIDTH, _HEIGHT, _MARGIN, _GAP, _HEADING = 595, 842, 40, 14, 26  # of an A4 page, in points
_LEAST_SCALE, _MOST_SCALE = 0.3, 0.8  # points to a pixel


class Sheet(ABC):
    @abstractmethod
    def start(self, heading: str, across: int) -> None:
        """Begins a section. On a page, about so many panels stand in a row."""

    @abstractmethod
    def add(self, panel: Scene) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Nothing is written if no panel came."""

    @property
    def is_full(self) -> bool:
        return False


def open_sheet(target: BinaryIO, format: str) -> Sheet:
    return _Pages(target) if format == "pdf" else _Poster(target, format)


class _Poster(Sheet):
    def __init__(self, target: BinaryIO, format: str) -> None:
        self._target, self._format = target, format
        self._sections: list[tuple[str, list[Scene]]] = []

    def start(self, heading: str, across: int) -> None:
        self._sections.append((heading, []))

    @property
    def is_full(self) -> bool:
        return sum(len(panels) for _, panels in self._sections) >= MOST_ON_A_POSTER

    def add(self, panel: Scene) -> None:
        self._sections[-1][1].append(panel)

    def close(self) -> None:
        if not (every := [panel for _, panels in self._sections for panel in panels]):
            return
        area = sum((panel.width + 24) * (panel.height + 24) for panel in every)
        width = max(1.3 * area**0.5, 2 * every[0].width + 24)
        sections = [
            flowed([caption(heading, width, 16, INK), flowed(panels, width, 24)], 0, 10)
            for heading, panels in self._sections
            if panels
        ]
        save(padded(flowed(sections, 0, 32)), self._target, self._format)


class _Pages(Sheet):
    """Each section starts a page."""

    def __init__(self, target: BinaryIO) -> None:
        self._target, self._heading, self._across = target, "", 1
        self._pdf: Any = None
        self._spots: list[tuple[float, float, float, Scene]] = []
        self._pages = 0
        self._x = self._y = self._bottom = 0.0

    def start(self, heading: str, across: int) -> None:
        self._turn()
        self._heading, self._across = heading, across

    def add(self, panel: Scene) -> None:
        room, depth = _WIDTH - 2 * _MARGIN, _HEIGHT - 2 * _MARGIN - _HEADING
        column = (room + _GAP) / self._across - _GAP
        scale = min(max(column / panel.width, _LEAST_SCALE), _MOST_SCALE, room / panel.width, depth / panel.height)
        width, height = max(column, panel.width * scale), panel.height * scale
        if self._x + width > room + 1:
            self._x, self._y = 0, self._bottom + _GAP
        if self._y + height > depth + 1:
            self._turn()
        self._spots.append((_MARGIN + self._x, _MARGIN + _HEADING + self._y, scale, panel))
        self._x, self._bottom = self._x + width + _GAP, max(self._bottom, self._y + height)

    def _turn(self) -> None:
        if not self._spots:
            return
        from .pdf import Pdf

        self._pdf, self._pages = self._pdf or Pdf(self._target), self._pages + 1
        heading = (_MARGIN, _MARGIN - 6, 1, caption(self._heading[:60], _WIDTH, 14, INK))
        number = (_WIDTH / 2, _HEIGHT - _MARGIN + 10, 1, caption(str(self._pages), _WIDTH, 9))
        self._pdf.add_page(_WIDTH, _HEIGHT, [heading, *self._spots, number])
        self._spots, self._x, self._y, self._bottom = [], 0, 0, 0

    def close(self) -> None:
        self._turn()
        if self._pdf:
            self._pdf.close()
