"""Codes in the terminal and in pictures, and the bar chart of a count by cost."""

from xml.etree import ElementTree

import pytest

import xomino
from xomino.core.result import Result
from xomino.kinds.drawing import to_svg
from xomino.puzzles.code.words import headline
from xomino.render.bars import bar_chart
from xomino.render.scene import Box, Label


def bundled(name):
    return xomino.load(f"problems/code/{name}.toml")


def texts_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize(
    ("name", "figures", "words"),
    [
        ("golay", ("optimal", 7, 7), "[23, 12, 7] code: distance 7"),
        ("hamming", ("unknown",), "[7, 4] code"),
        ("gross", ("optimal", 12, 12), "[[144, 12, 12]] CSS code: distance 12"),
        ("gross", ("feasible", 14, 9), "[[144, 12, ≤14]] CSS code: distance from 9 to 14"),
        ("gross", ("feasible", 14), "[[144, 12, ≤14]] CSS code: distance at most 14"),
        ("gross", ("unknown", None, 5), "[[144, 12]] CSS code: distance at least 5"),
    ],
)
def test_only_a_proved_distance_is_stated(name, figures, words):
    assert headline(Result(bundled(name), *figures)) == words


def test_a_cost_is_not_passed_off_as_the_distance():
    result = xomino.solve(xomino.Code(checks=["110", "011"], costs=[1, 2, 3]))
    assert headline(result) == "[3, 1] code: weighted distance 6"


def test_a_decoding_shows_its_syndrome_and_its_error():
    lines = str(xomino.solve(xomino.Code(checks=["110", "011"], syndrome="01"))).split("\n")
    assert lines[1:5] == ["checks  1 1 ·  = 0", "        · 1 1  = 1", "word    · · 1", "The error has the column 2"]


def test_a_hint_shows_one_column():
    result = xomino.solve(bundled("decoding"), hint=True)
    assert "Hint: the error has column 3" in str(result)
    assert "Hint: a column of the error" in texts_in(to_svg(result))


def test_a_long_code_is_drawn_with_the_graph_of_its_word():
    result = xomino.solve(bundled("gross"))
    assert {"X checks, 72 × 144", "Z checks, 72 × 144", *map(str, result.solution.support)} <= set(
        texts_in(to_svg(result))
    )


@pytest.mark.parametrize(
    "fields",
    [
        {"checks": ["10", "01"]},
        {"checks": ["11"], "syndrome": [0]},
        {"checks": {"columns": 50, "rows": []}, "syndrome": []},
        {"checks": {"columns": 1, "rows": [[0]] * 700}, "syndrome": [1] * 700},
        {"checks": {"columns": 2000, "rows": [[0, 1999]]}, "logicals": {"columns": 2000, "rows": [[0]]}},
        {"generators": ["1" * 500]},
    ],
)
def test_odd_shapes_are_shown(fields):
    result = xomino.solve(xomino.Code(**fields))
    assert headline(result) in str(result)
    assert headline(result) in " ".join(texts_in(to_svg(result)))


def test_bars_are_linear_until_the_counts_span_orders_of_magnitude():
    def heights(*counts):
        scene = bar_chart([{"cost": cost, "count": count} for cost, count in enumerate(counts)])
        assert ("log scale" in scene.shapes[0].text) == (max(counts) > 100)
        return [shape.height for shape in scene.shapes if isinstance(shape, Box)]

    low, high = heights(1, 3)
    assert high == pytest.approx(3 * low)
    low, middle, high = heights(1, 10**200, 10**400)
    assert low > 0
    assert high - middle == pytest.approx(middle - low)


def test_a_chart_of_many_costs_stays_small():
    scene = bar_chart([{"cost": cost**3, "count": 1} for cost in range(-50, 20_000)])
    assert len(scene.shapes) < 700
    assert sum(isinstance(shape, Label) for shape in scene.shapes) < 20


def test_the_command_draws_a_count_by_cost(run, tmp_path):
    run("count", "problems/code/golay.toml", "--by", "cost", "--picture", "weights.svg")
    assert texts_in((tmp_path / "weights.svg").read_text("utf-8")).count("1,288") == 2
    assert "only with --by cost" in run("count", "problems/code/golay.toml", "--picture", "weights.svg").err
