"""Lays out many drawings, called panels, in one file: a poster of the first ones, or a PDF of any number."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, BinaryIO

from .files import save
from .palette import INK
from .scene import PlacedScene, Scene, caption, flowed, padded

if TYPE_CHECKING:
    from .pdf import Pdf

MOST_ON_A_POSTER = 100
_POSTER_GAP = 24  # pixels between panels

# A page, in points.
PAPERS = {"a4": (595, 842), "letter": (612, 792)}
_MARGIN = 40
_GAP = 14
_HEADING = 26
_LEAST_SCALE, _MOST_SCALE = 0.3, 0.8  # points per pixel


class Sheet(ABC):
    """A file of panels, in sections that each have a heading."""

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


def open_sheet(target: BinaryIO, format: str, paper: str) -> Sheet:
    return _Pages(target, paper) if format == "pdf" else _Poster(target, format)


class _Poster(Sheet):
    """One picture that holds all panels. It is laid out when the sheet is closed."""

    def __init__(self, target: BinaryIO, format: str) -> None:
        self._target = target
        self._format = format
        self._sections: list[tuple[str, list[Scene]]] = []

    def start(self, heading: str, across: int) -> None:
        self._sections.append((heading, []))

    @property
    def is_full(self) -> bool:
        return sum(len(panels) for _, panels in self._sections) >= MOST_ON_A_POSTER

    def add(self, panel: Scene) -> None:
        self._sections[-1][1].append(panel)

    def close(self) -> None:
        every = [panel for _, panels in self._sections for panel in panels]
        if not every:
            return
        area = sum((panel.width + _POSTER_GAP) * (panel.height + _POSTER_GAP) for panel in every)
        # Somewhat wider than it is high, and wide enough for two panels.
        width = max(1.3 * area**0.5, 2 * every[0].width + _POSTER_GAP)
        sections = [
            flowed([caption(heading, width, 16, INK), flowed(panels, width, _POSTER_GAP)], 0, 10)
            for heading, panels in self._sections
            if panels
        ]
        save(padded(flowed(sections, 0, 32)), self._target, self._format)


class _Pages(Sheet):
    """A PDF whose pages are filled row by row. Each section starts a page."""

    def __init__(self, target: BinaryIO, paper: str) -> None:
        self._target = target
        self._width, self._height = PAPERS[paper]
        self._heading = ""
        self._across = 1
        self._pdf: Pdf | None = None
        self._pages = 0
        # The page being filled: its panels, where the next one goes, and how far down they reach.
        self._placed: list[PlacedScene] = []
        self._x = self._y = self._bottom = 0.0

    def start(self, heading: str, across: int) -> None:
        self._finish_page()
        self._heading = heading
        self._across = across

    def add(self, panel: Scene) -> None:
        room_across, room_down = self._width - 2 * _MARGIN, self._height - 2 * _MARGIN - _HEADING
        column = (room_across + _GAP) / self._across - _GAP
        scale = min(
            max(column / panel.width, _LEAST_SCALE), _MOST_SCALE, room_across / panel.width, room_down / panel.height
        )
        width, height = max(column, panel.width * scale), panel.height * scale
        if self._x + width > room_across + 1:
            self._x, self._y = 0, self._bottom + _GAP
        if self._y + height > room_down + 1:
            self._finish_page()
        self._placed.append(PlacedScene(_MARGIN + self._x, _MARGIN + _HEADING + self._y, scale, panel))
        self._x += width + _GAP
        self._bottom = max(self._bottom, self._y + height)

    def _finish_page(self) -> None:
        if not self._placed:
            return
        from .pdf import Pdf

        if self._pdf is None:
            self._pdf = Pdf(self._target)
        self._pages += 1
        heading = PlacedScene(_MARGIN, _MARGIN - 6, 1, caption(self._heading[:60], self._width, 14, INK))
        number = PlacedScene(self._width / 2, self._height - _MARGIN + 10, 1, caption(str(self._pages), self._width, 9))
        self._pdf.add_page(self._width, self._height, [heading, *self._placed, number])
        self._placed = []
        self._x = self._y = self._bottom = 0

    def close(self) -> None:
        self._finish_page()
        if self._pdf:
            self._pdf.close()
