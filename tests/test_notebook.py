"""Runs the notebook's cells, in this process, and compares what they show with what the notebook has stored."""

import ast
from xml.etree import ElementTree

import nbformat
from conftest import ROOT


def run_cell(source, names):
    """Gives the value of the cell's last line if that is an expression, as Jupyter does."""
    module = ast.parse(source)
    last = module.body.pop().value if isinstance(module.body[-1], ast.Expr) else ast.parse("None", mode="eval").body
    exec(compile(module, "cell", "exec"), names)
    return eval(compile(ast.Expression(last), "cell", "eval"), names)


def test_the_notebook_prints_and_draws_what_it_has_stored(capsys):
    notebook = nbformat.read(ROOT / "examples/tour.ipynb", as_version=4)
    nbformat.validate(notebook)
    names = {}
    pictures = 0
    for cell in notebook.cells:
        if cell.cell_type != "code":
            continue
        value = run_cell(cell.source, names)
        assert capsys.readouterr().out == "".join(output.get("text", "") for output in cell.outputs), cell.source
        has_picture = any("image/svg+xml" in output.get("data", {}) for output in cell.outputs)
        assert (value is not None) == has_picture, cell.source
        if has_picture:  # It need not be the stored one, since a puzzle may have many solutions.
            assert ElementTree.fromstring(value._repr_svg_()).tag == "{http://www.w3.org/2000/svg}svg"
            pictures += 1
    assert pictures >= 5
