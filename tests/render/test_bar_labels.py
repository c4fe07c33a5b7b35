"""The figures on a bar chart of a count by cost."""

import pytest

from xomino.render.bars import bar_chart
from xomino.render.scene import Label


def labels_of(*counts: int) -> set[str]:
    scene = bar_chart([{"cost": cost, "count": count} for cost, count in enumerate(counts)])
    return {shape.text for shape in scene.shapes if isinstance(shape, Label)}


def test_a_log_scale_is_marked_at_round_exponents() -> None:
    marks = {label for label in labels_of(1, 3 * 10**150) if label.startswith("1e")}
    assert marks == {f"1e{exponent}" for exponent in range(20, 150, 20)}


@pytest.mark.parametrize(("count", "label"), [(9_990_000, "1e7"), (1_234_567, "1.2e6")])
def test_a_large_count_has_one_digit_before_the_point(count: int, label: str) -> None:
    assert label in labels_of(count)


def test_a_count_may_have_thousands_of_digits() -> None:
    assert "2.5e5001" in labels_of(1, 25 * 10**5000)
