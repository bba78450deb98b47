"""The examples in the docstrings of the installed package."""

import doctest
import pkgutil
from importlib import import_module

import pytest

import spanwood

MODULES = [
    module.name
    for module in pkgutil.walk_packages(spanwood.__path__, "spanwood.")
    if module.name != "spanwood.__main__"
]
EXAMPLES = [
    docstring
    for name in MODULES
    for docstring in doctest.DocTestFinder().find(import_module(name))
    if docstring.examples
]


@pytest.mark.parametrize("docstring", EXAMPLES, ids=lambda docstring: docstring.name)
def test_example(docstring, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    )
    assert runner.run(docstring).failed == 0
