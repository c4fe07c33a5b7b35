"""The files of codes, and matrices as people type them."""

import gzip
import io
import json
import sys

import numpy as np
import pytest
import scipy.io
import scipy.sparse
import stim

import xomino
from xomino.cli.outputs import check_no_overlap
from xomino.formats.sources import read_fields

ROWS = [[0, 1], [1, 2]]
ALIST = "3 2\n2 2\n1 2 1\n2 2\n1 0\n1 2\n2 0\n1 2\n2 3\n"
BANNER = "%%MatrixMarket matrix coordinate integer general\n"
MTX = BANNER + "2 3 4\n1 1 1\n1 2 1\n2 2 1\n2 3 1\n"
CHALLENGE = {
    "code_type": "CSS",
    "n": 4,
    "k": 9,
    "distance": {"d": 7},
    "checks": {"X": [[0, 1, 2, 3]], "Z": [[3, 2, 1, 0]]},
}


def dense(code, field="checks"):
    matrix = code.matrices[field]
    return [[int(column in row) for column in range(matrix.columns)] for row in matrix.rows]


def alist_of(matrix, is_padded):
    halves = [[(np.flatnonzero(line) + 1).tolist() for line in lines] for lines in (matrix.T, matrix)]
    weights = [list(map(len, half)) for half in halves]
    lines = [matrix.T.shape, map(max, weights), *weights]
    for half, own in zip(halves, weights, strict=True):
        lines += [ones + [0] * is_padded * (max(own) - len(ones)) for ones in half]
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


def mtx_of(matrix, **options):
    file = io.BytesIO()
    scipy.io.mmwrite(file, matrix, **options)
    return file.getvalue().decode()


@pytest.mark.parametrize("seed", range(12))
def test_random_matrices_are_told_by_their_content_and_read_back(seed):
    random = np.random.default_rng(seed)
    matrix = (random.random((random.integers(3, 7), random.integers(3, 7))) < 0.3).astype(int)
    if seed % 3 == 0:
        matrix = matrix @ matrix.T % 2  # which SciPy writes as symmetric
    sparse = scipy.sparse.coo_array(matrix)
    texts = [alist_of(matrix, True), alist_of(matrix, False), mtx_of(matrix), mtx_of(matrix.astype(float))]
    texts += [mtx_of(sparse), mtx_of(sparse, field="pattern"), mtx_of(sparse.astype(float), precision=6)]
    for text in texts:
        assert dense(xomino.loads(text)) == matrix.tolist(), text
        assert dense(xomino.loads("\ufeff" + text.replace(" ", " \t").replace("\n", " \r\n\r\n"))) == matrix.tolist()


@pytest.mark.parametrize(
    ("format", "text", "words"),
    [
        ("alist", ALIST.replace("1 2\n2 3", "1 3\n2 3"), "line 6: the two halves disagree"),
        ("alist", ALIST.removesuffix("2 3\n"), "ends before the list of row 2"),
        ("alist", ALIST + "1 2\n", "line 10: this line stands after"),
        ("alist", ALIST.replace("2 3", "2 4"), "line 9: there is no column 4"),
        ("alist", ALIST.replace("2 3", "2 2"), "twice"),
        ("alist", ALIST.replace("1 0\n", "0 0\n"), "count from 1"),
        ("alist", ALIST.replace("2 3", "2 x"), "line 9: .* whole numbers"),
        ("alist", "99999999999 2\n", "too large"),
        ("mtx", BANNER + "99999999999 3 1\n1 1 1\n", "too large"),
        ("mtx", BANNER + "3 3 99999999999\n1 1 1\n", "too large"),
        ("mtx", BANNER.replace("coordinate", "array") + "1000000 1000000\n1\n", "line 2: the size calls for"),
        ("mtx", MTX.replace("2 3 1", "2 3 2"), "line 6: .*0 or 1"),
        ("mtx", MTX.replace("2 3 1", "2 3 1.5"), "line 6"),
        ("mtx", MTX.replace("2 3 1", "2 3 1 1"), "line 6"),
        ("mtx", MTX.replace("2 3 1", "2 2 1"), "line 6: .*twice"),
        ("mtx", MTX.replace("1 1 1", "0 1 1"), "line 3: .*count from 1"),
        ("mtx", MTX.replace("integer", "complex"), "complex"),
        ("mtx", MTX.replace("2 3 4", "% Field: GF(3)\n2 3 4"), "only binary"),
        ("mtx", "1 0\n0 1\n", "starts with"),
        ("dem", "repeat 1000000000000 {\nerror(0.1) D0\n}", "too large"),
        ("dem", "error(0.1) D0\nrepeat 1000000000000 {\nrepeat 5 {\n}\n}", "too large"),
        ("dem", f"repeat 32 {{\nshift_detectors {2**59}\n}}\nerror(0.1) D0", "too large"),
        ("dem", "error(0.1) D99999999999", "too large"),
        ("dem", "error(0.1) L99999999", "too large"),
        ("dem", "repeat 1 {\n" * 100, "too large"),
        ("dem", "repeat 2 {\nerror(0.1) D0\n}\nerror(0.1) Q1", "line 4: Stim cannot read"),
        ("dem", "error(0.1) D0\nerror(0.1) é", "line 2"),
        ("dem", "repeat 2 {\nerror(0.1) D0\n", "Stim cannot read"),
        ("dem", "detector D0", "no errors"),
        ("json", json.dumps(CHALLENGE | {"code_type": "stabilizer"}), 'only "CSS"'),
        ("json", json.dumps(CHALLENGE | {"n": 3}), r"checks.X\[0\]: there is no column 3"),
        ("json", json.dumps(CHALLENGE | {"checks": {"X": []}}), "checks.Z"),
    ],
)
def test_faults_are_named(format, text, words):
    with pytest.raises(xomino.InputError, match=words):
        xomino.loads(text, format)


def test_the_parts_of_an_error_are_added_up():
    code = xomino.loads("# a note {\nerror[a tag) #](0.1) D0 D1 L0 ^ D1 D2 L0\nERROR(0.1) D1 L1  # D0\ndetector D3")
    assert (code.matrices["checks"].rows, code.matrices["logicals"].rows) == ([[0], [1], [0], []], [[], [1]])


def test_an_error_model_with_repeat_blocks_has_the_distance_that_stim_finds():
    circuit = stim.Circuit.generated(
        "repetition_code:memory", distance=4, rounds=12, after_clifford_depolarization=0.01
    )
    model = circuit.detector_error_model(decompose_errors=True)
    assert "repeat" in str(model)
    code = xomino.loads(str(model))
    assert (code.length, len(code.matrices["checks"].rows)) == (model.num_errors, model.num_detectors)
    assert xomino.solve(code).objective == len(model.shortest_graphlike_error())


def test_without_stim_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "stim", None)
    with pytest.raises(xomino.InputError, match="extra `stim`"):
        xomino.loads("error(0.1) D0")


def test_the_claims_of_a_challenge_file_are_not_believed():
    code = xomino.loads(json.dumps(CHALLENGE))
    assert (code.dimension, code.expect, xomino.solve(code).objective) == (2, None, 2)


def test_a_folder_gives_its_codes_packed_or_not(tmp_path):
    (tmp_path / "a.ALIST").write_text(ALIST, "utf-16")
    (tmp_path / "b.mtx.gz").write_bytes(gzip.compress(MTX.encode()))
    (tmp_path / "c.dem").write_text("error(0.1) D0\nerror(0.1) D0 D1\nerror(0.1) D1")
    assert [code.matrices["checks"].rows for code in xomino.load_all(tmp_path)] == [ROWS] * 3


@pytest.mark.parametrize(("name", "text"), [("h.mtx", MTX), ("h.alist", ALIST), ("h.csv", "1,1,0\n0,1,1\n")])
def test_a_matrix_beside_its_problem_is_read_and_never_overwritten(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    (tmp_path / "a.toml").write_text(f'kind = "code"\nchecks.file = "{name}"')
    (tmp_path / "b.jsonl").write_text(json.dumps({"kind": "code", "vary": {"checks": [{"file": name}]}}))
    for path in (tmp_path / "a.toml", tmp_path / "b.jsonl"):
        assert xomino.load(path).to_dict()["checks"] == {"columns": 3, "rows": ROWS}
        with pytest.raises(xomino.InputError, match="also an input"):
            check_no_overlap([str(path)], {"--output": tmp_path / name})


@pytest.mark.parametrize(
    ("link", "words"),
    [
        ({"file": "none.mtx"}, "checks: none.mtx: there is no such file"),
        ({"file": "bad.mtx"}, "checks: bad.mtx: line 6"),
        ({"file": "../h.mtx"}, "must lie in"),
        ({"file": "a.json"}, "this is json"),
        ({"file": "bad.mtx", "columns": 3}, "nothing else"),
    ],
)
def test_faults_of_a_matrix_beside_its_problem(tmp_path, link, words):
    (tmp_path / "bad.mtx").write_text(MTX.replace("2 3 1", "2 3 7"))
    (tmp_path / "a.json").write_text(json.dumps({"kind": "code", "checks": link}))
    with pytest.raises(xomino.InputError, match=words):
        xomino.load(tmp_path / "a.json")


def test_only_a_file_on_a_disk_may_name_another(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "h.mtx").write_text(MTX)
    fields = {"kind": "code", "checks": {"file": "h.mtx"}}
    with pytest.raises(xomino.InputError, match="read from a disk"):
        xomino.loads(json.dumps(fields))
    assert "read from a disk" in str(next(read_fields(fields, "a.json")))  # as the service reads them


@pytest.mark.parametrize(
    "typed",
    [
        "110/011",
        "[1 1 0; 0 1 1]",
        "[1 1 0]\n[0 1 1]",
        "[1 1|0]\n[0 1|1]",
        ["11 | 0", "01 | 1"],
        " 1 1 .\n . 1 1",
        "[[1. 1. 0.]\n [0. 1. 1.]]",
        "np.array([[1, 1, 0],\n  [0, 1, 1]], dtype=np.uint8)",
        "\\begin{pmatrix}\n1 & 1 & 0 \\\\\n0 & 1 & 1\n\\end{pmatrix}",
        [[True, True, False], [False, True, True]],
    ],
)
def test_matrices_as_people_type_them(typed):
    assert xomino.Code(checks=typed).matrices["checks"].rows == ROWS


def test_stabilizers_as_pauli_strings():
    code = xomino.Code(x_checks=["XXII", "IIXX"], z_checks="ZZZZ")
    assert (dense(code, "x_checks"), dense(code, "z_checks")) == ([[1, 1, 0, 0], [0, 0, 1, 1]], [[1, 1, 1, 1]])
    with pytest.raises(xomino.InputError, match="I and X"):
        xomino.Code(x_checks=["XZZX"], z_checks="ZZZZ")
