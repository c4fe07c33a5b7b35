"""The published tables say what was measured. Nothing is timed here."""

import re

import pytest
from conftest import ROOT

from benchmarks import page, store
from benchmarks.rows import Peer, Row, baseline

SECTIONS = list(store.load().values())


def test_the_tables_hold_the_stored_figures():
    assert [path.name for path, text in page.texts(SECTIONS).items() if text != path.read_text("utf-8")] == []


def test_where_it_loses_lists_just_the_sections_in_which_a_peer_wins():
    text = (ROOT / "docs/benchmarks.md").read_text("utf-8")
    listed = re.findall(r"^- \[.*?\]\(#([\w-]+)\)", text.partition("## Where it loses")[2], re.MULTILINE)
    losing = [section.heading for section in SECTIONS if any(row.is_lost for row in section.rows)]
    assert set(listed) == {re.sub(r"[^\w -]", "", name.lower()).replace(" ", "-") for name in losing}


@pytest.mark.parametrize(
    ("row", "line"),
    [
        (Row("w", 0.02, Peer("p", 24.68)), "| w | 20 ms | p | 24.68 s | 1,200× as fast |"),
        (Row("w", 2, Peer("p", 30, is_cut_off=True)), "| w | 2.00 s | p | over 30.00 s | over 15× as fast |"),
        (Row("w", 3, Peer("p", 2)), "| w | 3.00 s | p | 2.00 s | **1.5× as slow** |"),
        (Row("w", 2.04, Peer("p", 2)), "| w | 2.04 s | p | 2.00 s | level |"),
        (Row("w", 3, baseline("b", 2)), "| w | 3.00 s | *b* | 2.00 s | 1.5× as slow |"),
        (Row("w", 400, baseline("b", 50), unit="megabytes"), "| w | 400 MB | *b* | 50 MB | 8.0× as large |"),
        (Row("w", 30, Peer("p", 60), unit="count"), "| w | 30 | p | 60 | **0.5× as many** |"),
    ],
)
def test_a_row_in_words(row, line):
    assert page.line(row) == line
