"""Booklets: their parts, their words, their layout and their fonts."""

import re
import warnings
from io import BytesIO
from itertools import combinations

import numpy as np
import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from matplotlib import font_manager
from pypdf import PdfReader

import xomino
from xomino import EdgeMatching, Flip, InputError, Tiling
from xomino.core.errors import XominoWarning
from xomino.kinds.drawing import card_of, guide_of
from xomino.render import fonts
from xomino.render.booklet import Booklet, Entry
from xomino.render.guide import Card
from xomino.render.page import lines_of, text_width
from xomino.render.pdf import Pdf
from xomino.render.scene import Polygon, Scene
from xomino.render.solid import clearest_turn
from xomino.service.exporting import export
from xomino.service.messages import ExportRequest

DOMINOES = {"size": (2, 2), "pieces": [{"name": "D", "shape": "##", "count": 2}]}


def pages(path):
    return [page.extract_text() for page in PdfReader(path).pages]


def shapes(scene):
    return [*scene.shapes, *(shape for _, _, part in scene.parts for shape in shapes(part))]


def test_a_booklet_has_a_cover_rules_graded_cards_and_answers(run, tmp_path):
    pack = [Tiling(**DOMINOES, name=f"Challenge {number}", grade=number) for number in range(1, 6)]
    (tmp_path / "small-tray.jsonl").write_text("".join(xomino.export(each, "json").strip() + "\n" for each in pack))
    flags = "--answers", "--paper", "Letter", "--per-page", 4, "--picture", "b.pdf"
    assert run("draw", "small-tray.jsonl", *flags).status == 0
    cover, rules, first, second, answers = pages(tmp_path / "b.pdf")
    assert "Small tray" in cover
    assert "5 puzzles from starter to wizard, with answers" in cover
    assert "turned round, and turned over" in rules
    assert re.findall("Starter|Junior|Expert|Master|Wizard", first) == ["Starter", "Junior", "Expert", "Master"]
    assert [re.findall(r"Challenge (\d)", text) for text in (first, second, answers)] == [[*"1234"], ["5"], [*"12345"]]
    assert [text[-1] for text in (rules, first, second, answers)] == [*"2345"]
    assert PdfReader(tmp_path / "b.pdf").pages[0].mediabox[2:] == [612, 792]


def test_puzzles_with_other_rules_get_their_own(tmp_path):
    games = [Flip(size=(2, 2)), Flip(size=(2, 2), goal="on"), Flip(size=(2, 3))]
    xomino.draw(games, tmp_path / "b.pdf", title="Mixed")
    assert re.findall("How to play (.*)", "\n".join(pages(tmp_path / "b.pdf"))) == ["cards 1 and 3", "card 2"]
    wired = [Flip(lights=[1, 1], buttons=buttons) for buttons in ([[0], [1]], [[0], [0, 1]])]
    xomino.draw(wired, tmp_path / "b.pdf")
    assert "".join(pages(tmp_path / "b.pdf")).count("What each button does") == 2


@pytest.mark.parametrize(
    ("puzzle", "words"),
    [
        (Tiling(**DOMINOES, orient="rotate"), "but not turned over"),
        (Tiling(**DOMINOES, goal="most-cells"), "as much of the board"),
        (Flip(size=(3, 3), rule="row-column"), "its row and its column"),
        (Flip(size=(3, 3), states=3), "after 2 comes 0"),
        (Flip(board="01\n10", goal="on"), "all the lights on"),
        (EdgeMatching(size=(1, 2), tiles=["xxxa", "axxx"], border="x"), "marked x"),
    ],
)
def test_the_rules_follow_the_fields(puzzle, words):
    assert words in " ".join(guide_of(puzzle).rules)


def test_the_figure_of_a_press_lights_what_the_rule_changes():
    figures = {figure.heading: figure.pictures for figure in guide_of(Flip(size=(5, 5), rule="knight")).figures}
    before, _, after = figures["What a press does"]
    assert [sum(shape.fill == "#ffd23f" for shape in shapes(scene)) for scene in (before, after)] == [0, 9]


def test_a_solid_piece_is_one_picture_and_no_mirror_image():
    soma = xomino.load("problems/tiling/soma.toml")
    for piece, scene in zip(soma.layout.pieces, card_of(xomino.Result(soma, "unknown")).extras, strict=True):
        faces = [shape for shape in shapes(scene) if isinstance(shape, Polygon)]
        assert len({face.fill for face in faces}) == 3  # the top and two sides
        assert np.linalg.det(clearest_turn(soma.layout.grid, piece.cells)) == pytest.approx(1)


@pytest.mark.parametrize("per_page", [1, 2, 5, 9, 24])
def test_cards_stay_on_the_page_and_apart(monkeypatch, per_page):
    placed = []
    monkeypatch.setattr(Pdf, "add_page", lambda self, width, height, scenes: placed.extend(scenes))
    board, piece = Scene(900, 300), Scene(40, 90)
    Booklet(BytesIO(), "", "letter").add_cards([Entry("A", Card(board, [piece]), "A note", 3)] * per_page, per_page)
    parts = [each for each in placed if each.scene is board or each.scene.parts]
    boxes = [np.array([(x, y), (x + scale * it.width, y + scale * it.height)]) for x, y, scale, it in parts]
    assert len(boxes) == 2 * per_page
    assert all((box > 40).all() and (box < (572, 752)).all() for box in boxes)
    assert all((one[1] <= other[0]).any() or (other[1] <= one[0]).any() for one, other in combinations(boxes, 2))


@pytest.mark.parametrize("text", ["some short words " * 9, "W" * 150])
def test_lines_keep_to_their_width(text):
    lines = lines_of(text, 120, 12, 40)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(text_width(line, 12) for line in lines) <= 120
    assert lines_of(text, 120, 12, 2)[1].endswith("…")


def test_an_option_is_refused_or_said_to_have_no_effect(tmp_path):
    game = Flip(size=(2, 2))
    for options in ({"paper": "a5"}, {"per_page": 0}, {"per_page": 25}, {"title": 3}):
        with pytest.raises(InputError, match="give"):
            xomino.draw(game, tmp_path / "b.pdf", **options)
    with pytest.warns(XominoWarning, match="only on a booklet"):
        xomino.draw([game, xomino.solve(game)], tmp_path / "b.pdf", per_page=2)
    answer = export(ExportRequest(problem=game.to_dict(), to="svg", paper="letter"), None)
    assert "`paper` has no effect" in answer["warnings"][0]


@pytest.fixture
def system_font(tmp_path, monkeypatch):
    """Makes the system's only font one that has just 漢, as a triangle."""
    pen = TTGlyphPen(None)
    pen.moveTo((0, 0))
    pen.lineTo((500, 800))
    pen.lineTo((1000, 0))
    pen.closePath()
    builder = FontBuilder(1000)
    builder.setupGlyphOrder([".notdef", "kan"])
    builder.setupCharacterMap({ord("漢"): "kan"})
    builder.setupGlyf({".notdef": TTGlyphPen(None).glyph(), "kan": pen.glyph()})
    builder.setupHorizontalMetrics({".notdef": (1000, 0), "kan": (1000, 0)})
    builder.setupHorizontalHeader(ascent=800, descent=-200)
    builder.setupNameTable({"familyName": "Triangle", "styleName": "Regular", "psName": "Triangle"})
    builder.setupOS2()
    builder.setupPost()
    builder.save(tmp_path / "triangle.ttf")
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(tmp_path / "triangle.ttf")])
    monkeypatch.setattr(font_manager.fontManager, "ttflist", list(font_manager.fontManager.ttflist))
    caches = fonts._system_faces, fonts._face_with, fonts.outline_of, fonts.width_of
    for cached in caches:
        cached.cache_clear()
    yield
    for cached in caches:
        cached.cache_clear()


def test_a_font_of_the_system_serves_and_what_none_has_is_named(system_font, tmp_path):
    with warnings.catch_warnings(action="error"):
        xomino.draw(Flip(size=(2, 2), name="漢 A"), tmp_path / "b.pdf")
    assert "漢" in pages(tmp_path / "b.pdf")[0]
    assert len(np.unique(fonts.outline_of("漢").to_polygons()[0], axis=0)) == 3
    for name in ("b.png", "b.pdf"):
        with pytest.warns(XominoWarning, match=r"boxes for 字 \(U\+5B57\), which no font") as caught:
            xomino.draw(Flip(size=(2, 2), name="漢字"), tmp_path / name)
        assert len(caught) == 1
