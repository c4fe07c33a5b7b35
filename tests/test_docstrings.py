"""The examples in the docstrings of the public names."""

import doctest
import inspect

import pytest

import xomino

FUNCTIONS = [name for name in xomino.__all__ if inspect.isfunction(getattr(xomino, name))]


@pytest.mark.parametrize("name", xomino.__all__)
def test_the_examples_hold(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # some write files
    runner = doctest.DocTestRunner(verbose=False)
    for example in doctest.DocTestFinder().find(getattr(xomino, name), name, globs={"xomino": xomino}):
        runner.run(example)
    assert runner.failures == 0
    if name in (*FUNCTIONS, "Puzzle", "Result"):
        assert runner.tries > 0


@pytest.mark.parametrize("name", FUNCTIONS)
def test_each_parameter_is_described(name):
    function = getattr(xomino, name)
    described = {line.strip(" *").partition(":")[0] for line in function.__doc__.splitlines()}
    assert {*inspect.signature(function).parameters, "Raises"} <= described
