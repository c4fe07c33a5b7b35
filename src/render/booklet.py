"""The pages of a booklet: its cover, the rules, cards to cut out, and the answers. Lengths are in points."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import ceil, sqrt
from typing import BinaryIO, NamedTuple

from . import palette
from .guide import GRADES, Card, Figure, Guide
from .page import Area, Page, arranged, in_rows, lines_of, text_width
from .palette import FAINT, INK, PAPER, RULE
from .pdf import Pdf
from .scene import Box, Label, Outline, Scene, disc
from .sheets import PAPERS

_GRADE_COLORS = ("#2f855a", "#b7791f", "#c53030", "#2b6cb0", "#6b46c1")
_NAVY = "#263859"
_CREAM = "#faf7f0"
_MARGIN = 42
_FOOT = 14  # taken from the page for its number, beside the margin
_CARD_SIDE = 250  # of a square as large as the card for which the sizes below are chosen
_DASH = 4
_MOVES_ACROSS = 4
_HOW_TO_READ_MOVES = (
    "To take it apart, follow the pictures, in which the pieces that stay are paler. To put it together, start at "
    "the last picture and undo each move. North is away from you, and east is to your right."
)
_MOST_LINES = 20  # of one rule


class Entry(NamedTuple):
    """A card or an answer, with its words."""

    heading: str
    card: Card
    note: str = ""
    grade: int | None = None
    moves: Sequence[tuple[str, Scene]] = ()  # that take an answer apart, each in words and as a picture


class Booklet:
    """A PDF that is written a page at a time."""

    def __init__(self, target: BinaryIO, title: str, paper: str) -> None:
        self._pdf = Pdf(target, title)
        self._title = title
        self._size = PAPERS[paper]
        self._body = Area(0, 0, self._size[0], self._size[1] - _FOOT).inset(_MARGIN)
        self._number = 0
        self._page = Page(*self._size)
        self._free = self._body  # what is left of the page

    def add_cover(self, subtitle: str, card: Card, contents: str) -> None:
        page = self._page
        frame = page.area.inset(28)
        band, below = frame.split(0.34 * frame.height)
        page.add(Box(*frame, _CREAM, 14), Box(*band, _NAVY, 14), Box(*band.split(20)[1], _NAVY))
        stripe = band.width / 7
        for index in range(7):
            page.add(Box(band.left + index * stripe, band.bottom, stripe, 9, palette.piece_color(index)))
        room = band.width - 80
        size = 44 if text_width(self._title[:100], 44, True) < 1.5 * room else 30
        lines = [(line, size, PAPER, True) for line in lines_of(self._title, room, size, 3, True)]
        lines += [(line, 14, RULE, False) for line in lines_of(subtitle, room, 14, 4)]
        y = band.top + (band.height - sum(1.35 * line[1] for line in lines)) / 2
        for line, size, fill, is_bold in lines:
            page.write(band.middle, y + 0.6 * size, line, size, fill, "middle", is_bold)
            y += 1.35 * size
        picture, foot = below.inset(46).split(below.height - 130)
        _put_card(page, card, picture, 1.8)
        page.write(foot.middle, foot.bottom, contents, 15, _NAVY, "middle", True)
        self._turn()

    def add_rules(self, heading: str, guide: Guide, grades: Sequence[int]) -> None:
        """Adds the rules and their figures, and a key to these grades. Short rules share a page."""
        if self._free.height < 0.65 * self._body.height:
            self._turn()
        self._head(heading)
        for number, rule in enumerate(guide.rules, 1):
            lines = lines_of(rule, self._body.width - 30, 12, _MOST_LINES)
            area = self._take(17 * len(lines), 9)
            self._page.add(disc(area.left + 9, area.top + 8, 9, _NAVY))
            self._page.write(area.left + 9, area.top + 8, str(number), 10, PAPER, "middle", True)
            for row, line in enumerate(lines):
                self._page.write(area.left + 30, area.top + 8 + 17 * row, line, 12)
        figures = [figure for figure in guide.figures if figure.pictures]
        for index, figure in enumerate(figures):
            room = self._free.height - (100 if grades else 0)
            self._add_figure(figure, max(110, room / (len(figures) - index) - 66), 1.6)
        if grades:
            self._add_figure(Figure("The grades", list(map(_grade_key, grades))), 30, 1)
        self._free = self._free.split(20)[1]

    def add_cards(self, entries: Iterable[Entry], per_page: int) -> None:
        """Adds equal cards that touch, so that one cut parts two of them."""
        self._turn()
        body = self._body
        across = max(1, round(sqrt(per_page / sqrt(2))))  # the sides of a page are about as 1 to √2
        width = body.width / across
        height = body.height / ceil(per_page / across)
        for index, entry in enumerate(entries):
            row, column = divmod(index % per_page, across)
            if index and not row and not column:
                self._turn()
            area = Area(body.left + column * width, body.top + row * height, width, height)
            self._page.add(_cut_lines(area, has_left=not column, has_top=not row))
            _put_entry(self._page, entry, area)
        self._turn()

    def add_answers(self, entries: Iterable[Entry], across: int) -> None:
        gap = 18
        width = (self._body.width + gap) / across - gap
        self._head("Answers")
        row: list[Entry] = []
        for entry in entries:
            if entry.moves:
                if row:
                    self._add_row(row, width, gap)
                    row = []
                self._add_with_moves(entry, gap)
                continue
            row.append(entry)
            if len(row) == across:
                self._add_row(row, width, gap)
                row = []
        if row:
            self._add_row(row, width, gap)
        self._turn()

    def close(self) -> None:
        self._turn()
        self._pdf.close()

    def _add_with_moves(self, entry: Entry, gap: float) -> None:
        """An answer that has the page's whole width, and below it the moves that take it apart."""
        if self._free.height < 0.65 * self._body.height:
            self._turn()
        self._add_row([entry], self._body.width, gap, 220)
        lines = lines_of(_HOW_TO_READ_MOVES, self._body.width, 10, _MOST_LINES)
        area = self._take(14 * len(lines), 8)
        for number, line in enumerate(lines):
            self._page.write(area.left, area.top + 6 + 14 * number, line, 10)
        width = (self._body.width + gap) / _MOVES_ACROSS - gap
        for first in range(0, len(entry.moves), _MOVES_ACROSS):
            row = entry.moves[first : first + _MOVES_ACROSS]
            captions = [lines_of(words, width, 9, _MOST_LINES) for words, _ in row]
            head = 12 * max(map(len, captions))
            area = self._take(head + width, 10)
            for index, (caption, (_, scene)) in enumerate(zip(captions, row, strict=True)):
                left = area.left + index * (width + gap)
                for number, line in enumerate(caption):
                    self._page.write(left, area.top + 5 + 12 * number, line, 9)
                self._page.fit(scene, Area(left, area.top + head, width, width), 1)

    def _add_row(self, row: Sequence[Entry], width: float, gap: float, most_height: float = 330) -> None:
        room = Area(0, 0, width, min(width, most_height))
        scenes = [_with_extras(entry.card, room) for entry in row]
        heights = [scene.height * room.scale_for(scene, 1) for scene in scenes]
        notes = [lines_of(entry.note, width, 8, 3) for entry in row]
        head = 21 + 11 * max(map(len, notes))
        area = self._take(head + max(heights), 16)
        for index, (entry, scene, height, note) in enumerate(zip(row, scenes, heights, notes, strict=True)):
            left = area.left + index * (width + gap)
            heading = "".join(lines_of(entry.heading, width, 10, 1, True))
            self._page.write(left + width / 2, area.top + 9, heading, 10, _color_of(entry.grade), "middle", True)
            for number, line in enumerate(note):
                self._page.write(left + width / 2, area.top + 22 + 11 * number, line, 8, FAINT, "middle")
            self._page.fit(scene, Area(left, area.top + head, width, height), 1)

    def _add_figure(self, figure: Figure, most_height: float, most_scale: float) -> None:
        room = Area(0, 0, self._body.width - 28, most_height)
        scene = arranged(figure.pictures, room, most_scale, 20)
        area = self._take(scene.height * room.scale_for(scene, most_scale) + 60, 4)
        head, panel = area.split(32)
        self._page.write(head.left, head.top + 18, figure.heading, 14, _NAVY, is_bold=True)
        self._page.add(Box(*panel, _CREAM, 8))
        self._page.fit(scene, panel.inset(14), most_scale)

    def _head(self, heading: str) -> None:
        area = self._take(38, 16)
        self._page.write(area.left, area.top + 14, heading, 24, _NAVY, is_bold=True)
        self._page.add(Box(area.left, area.bottom - 2, area.width, 2, _NAVY))

    def _take(self, height: float, gap: float) -> Area:
        """The next strip of this page, or of a new one if this has no room."""
        if height > self._free.height + 1:
            self._turn()
        area, self._free = self._free.split(height, gap)
        return area

    def _turn(self) -> None:
        """Writes the page, unless it is empty. Each but the cover has the title and its number at its foot."""
        page = self._page
        self._free = self._body
        if not page.scenes:
            return
        self._number += 1
        if self._number > 1:
            y = page.area.bottom - 34
            page.write(self._body.left, y, "".join(lines_of(self._title, self._body.width - 60, 9, 1)), 9, FAINT)
            page.write(self._body.right, y, str(self._number), 9, FAINT, "end")
        self._page = Page(*self._size)
        self._pdf.add_page(*self._size, page.scenes)


def _put_entry(page: Page, entry: Entry, area: Area) -> None:
    """A card: a band with its heading and grade, the pictures, and a note."""
    unit = min(sqrt(area.width * area.height) / _CARD_SIDE, area.width / 220, 1.6)
    color = _color_of(entry.grade)
    frame = area.inset(8 * unit)
    band, rest = frame.split(28 * unit)
    page.add(Box(*frame, None, 7 * unit, color, unit))
    page.add(Box(*band, color, 7 * unit), Box(*band.split(band.height / 2)[1], color))
    y = band.top + band.height / 2
    room = band.width - 20 * unit
    if entry.grade:
        right = band.right - 10 * unit
        page.write(right, y - 5 * unit, GRADES[entry.grade - 1], 8.5 * unit, PAPER, "end", True)
        page.add(*_pips(right - 36 * unit, y + 6 * unit, 3 * unit, entry.grade, PAPER))
        room -= 48 * unit
    size = 13 * unit if text_width(entry.heading[:100], 13 * unit, True) <= room else 9 * unit
    lines = lines_of(entry.heading, room, size, 2, True)
    for row, line in enumerate(lines):
        page.write(
            band.left + 10 * unit, y + (row - (len(lines) - 1) / 2) * 1.2 * size, line, size, PAPER, is_bold=True
        )
    rest = rest.inset(10 * unit)
    note = lines_of(entry.note, rest.width, 8 * unit, 4)
    pictures, foot = rest.split(rest.height - 11 * unit * len(note) - 3 * unit * bool(note))
    for row, line in enumerate(note):
        page.write(foot.middle, foot.top + (11 + 11 * row) * unit, line, 8 * unit, FAINT, "middle")
    _put_card(page, entry.card, pictures, unit)


def _put_card(page: Page, card: Card, area: Area, unit: float) -> None:
    """The board above its extras. Its share is fixed, so that the boards of a pack are equally large."""
    if card.extras:
        natural = card.board.height * area.scale_for(card.board, 1.2 * unit)
        area, below = area.split(min(max(natural, 0.45 * area.height), 0.67 * area.height), 7 * unit)
        page.fit(arranged(card.extras, below, 0.8 * unit, 12), below, 0.8 * unit)
    page.fit(card.board, area, 1.2 * unit)


def _with_extras(card: Card, room: Area) -> Scene:
    return in_rows([card.board, arranged(card.extras, room, 1)], 1, 10) if card.extras else card.board


def _color_of(grade: int | None) -> str:
    return _GRADE_COLORS[grade - 1] if grade else _NAVY


def _pips(x: float, y: float, radius: float, grade: int, color: str) -> list[Box]:
    """Five dots, of which as many as the grade are filled. They tell it in black and white too."""
    return [
        disc(x + (1 + 2.5 * index) * radius, y, 0.85 * radius, color if index < grade else None, color, radius / 4)
        for index in range(len(GRADES))
    ]


def _grade_key(grade: int) -> Scene:
    name = Label(38, 10, GRADES[grade - 1], 10, PAPER, is_bold=True)
    return Scene(76, 30, [Box(0, 0, 76, 30, _color_of(grade), 6), name, *_pips(20, 22, 3, grade, PAPER)])


def _cut_lines(area: Area, has_left: bool, has_top: bool) -> Outline:
    """Dashes round a card. A side that it shares with an earlier card is drawn by that one."""
    xs = [area.left, area.right] if has_left else [area.right]
    ys = [area.top, area.bottom] if has_top else [area.bottom]
    dashes = [((x, start), (x, end)) for x in xs for start, end in _dashes(area.top, area.height)]
    dashes += [((start, y), (end, y)) for y in ys for start, end in _dashes(area.left, area.width)]
    return Outline(dashes, palette.mixed(INK, PAPER, 0.55), 0.5)


def _dashes(start: float, length: float) -> list[tuple[float, float]]:
    count = round(length / _DASH / 2)
    step = length / (2 * count - 1)
    return [(start + 2 * index * step, start + (2 * index + 1) * step) for index in range(count)]
