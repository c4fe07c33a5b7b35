"""What a newcomer types, and the usual mistakes."""

import io
import sys

import numpy as np
import pytest
from scipy import sparse

import xomino
from xomino.cli.session import write_out

H = np.array([[1, 0, 1, 0, 1, 0, 1], [0, 1, 1, 0, 0, 1, 1], [0, 0, 0, 1, 1, 1, 1]])


def test_a_listing_shows_the_code_once(run):
    out = run("solve", "problems/code/hamming.toml", "--all").out
    assert out.count("[7, 4") == out.count("checks  ") == 1
    assert out.count("The codeword has") == 15
    assert "at most" not in out


@pytest.mark.parametrize("encoding", ["ascii", "latin-1"])
@pytest.mark.parametrize("to", ["json", "toml"])
def test_an_export_keeps_its_letters_in_any_locale(monkeypatch, encoding, to):
    stream = io.TextIOWrapper(io.BytesIO(), encoding, "replace")
    monkeypatch.setattr(sys, "stdout", stream)
    write_out([xomino.export(xomino.Code(checks=H, name="Café Erdős"), to)], None)
    stream.flush()
    assert xomino.loads(stream.buffer.getvalue().decode()).name == "Café Erdős"


@pytest.mark.parametrize("word", ["1110000", "1 1 1 0 0 0 0", "[1, 1, 1, 0, 0, 0, 0]", "0111100", "0 1 2"])
def test_a_word_is_checked_as_it_is_typed(run, tmp_path, word):
    (tmp_path / "word.txt").write_text(word + "\n")
    assert ": valid" in run("check", "problems/code/hamming.toml", "word.txt").out


def test_a_word_may_be_an_array_or_a_pauli_string():
    assert xomino.check(xomino.Code(checks=H), np.ones(7, bool)).objective == 7
    assert not xomino.check(xomino.Code(checks=H), "1100000")
    steane = xomino.Code(x_checks=H, z_checks=H)
    assert xomino.check(steane, "ZZZIIII").objective == 3
    assert "stabilizer" in xomino.check(steane, "XIXIXIX").reason


def test_columns_are_not_taken_for_bits():
    assert xomino.Code(checks=["11"]).read_solution([0, 1]).support == (0, 1)
    assert xomino.Code(checks=["11111"]).read_solution("0 10 11").support == (0, 10, 11)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"x_checks": H.T, "z_checks": H}, "one of them transposed"),
        ({"x_checks": H, "z_checks": H.T}, "one of them transposed"),
        ({"checks": H, "syndrome": [0] * 7}, "a received word"),
        ({"checks": H, "syndrome": H.sum(axis=1)}, "modulo 2"),
        ({"checks": "h.mtx"}, 'file = "h.mtx"'),
        ({"checks": ["XZZXI"]}, "Pauli strings go in"),
        ({"x_checks": ["XZZXI"], "z_checks": ["ZZZZZ"]}, "must be a CSS code"),
        ({"checks": sparse.csr_array([[1, 0], [1, 2]])}, r"has 2 at \[1, 1\]"),
    ],
)
def test_a_mistake_is_named(fields, words):
    with pytest.raises(xomino.InputError, match=words):
        xomino.Code(**fields)


def test_a_code_with_no_word_gets_a_question():
    assert "transposed" in str(xomino.solve(xomino.Code(checks=H.T)))
    assert "no logicals" in str(xomino.solve(xomino.Code(checks=H, logicals=np.zeros((0, 7)))))


def test_numpy_files_are_named(tmp_path):
    np.save(tmp_path / "h.npy", H)
    sparse.save_npz(tmp_path / "h.npz", sparse.csr_array(H))
    for name in ("h.npy", "h.npz"):
        with pytest.raises(xomino.InputError, match="mmwrite"):
            xomino.load(tmp_path / name)


def test_a_circuit_is_told_from_its_error_model():
    pytest.importorskip("stim")
    with pytest.raises(xomino.InputError, match="this is a circuit"):
        xomino.loads("R 0\nX_ERROR(0.1) 0\nM 0\nDETECTOR rec[-1]\n", format="dem")


@pytest.mark.parametrize(
    "text", ["1010101\n0110011\n0001111", "Hamming\n1;0;1;0;1;0;1\n\n0;1;1;0;0;1;1\n0;0;0;1;1;1;1\n", str(H)]
)
def test_a_bare_matrix_is_read_as_checks_if_that_format_is_named(text):
    code = xomino.loads(text, format="checks")
    assert (code.kind, xomino.solve(code).objective, xomino.count(code).count) == ("code", 3, 15)
