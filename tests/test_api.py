"""The API reference is complete and current, its examples run, and the notebooks keep to it."""

import ast
import doctest
import importlib
import pkgutil
from pathlib import Path

import api_reference
import matplotlib.pyplot as plt
import nbformat
import networkx as nx
import numpy as np
import pandas as pd
import pytest

import ppilib
from ppilib.batch.notebooks import find_notebooks

PUBLIC = api_reference.public_names()
MODULES = [
    module.name
    for module in pkgutil.walk_packages(ppilib.__path__, "ppilib.")
    if ">>>" in module.module_finder.find_spec(module.name).loader.get_source(module.name)
]


def test_the_page_is_current():
    assert api_reference.PAGE.read_text("utf-8") == api_reference.page(), "Run: make api"


def test_every_public_name_has_parameters_a_result_and_an_example():
    assert api_reference.all_gaps() == {}


def test_what_a_docstring_lacks_is_found():
    def function(a, b) -> "int":
        """Add.

        Args:
            a: One term.
        """

    assert api_reference.gaps(function) == ["parameter b", "Returns", "Example"]


@pytest.mark.parametrize("name", MODULES)
def test_the_examples_run(name, tmp_path, monkeypatch):
    """An example in the reference may use only the names that the page's introduction gives."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PPILIB_DATA", raising=False)
    assumed = {"ppilib": ppilib, "np": np, "pd": pd, "nx": nx, "Path": Path}
    assumed |= {public.rpartition(".")[2]: value for public, value in PUBLIC.items()}
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(importlib.import_module(name)):
        owner = example.name.removeprefix(f"{name}.").split(".")[0]
        is_public = owner in assumed and assumed[owner] is example.globs.get(owner)
        example.globs = dict(assumed) if is_public else assumed | example.globs
        with plt.rc_context():
            runner.run(example)
    plt.close("all")
    assert not runner.failures


def names_used(source):
    """Every dotted name of the package that the code imports, or reaches through a module."""
    tree, modules = ast.parse(source), {"ppilib": "ppilib"}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            modules |= {a.asname or a.name: f"{node.module}.{a.name}" for a in node.names}
    yield from modules.values()
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute):
            first, *rest = ast.unparse(node.value).split(".")
            module = ".".join([modules.get(first, ""), *rest])
            if module in api_reference.PACKAGES:
                yield f"{module}.{node.attr}"


@pytest.mark.parametrize("path", find_notebooks(), ids=lambda path: path.stem)
def test_a_notebook_uses_only_listed_names(path):
    code = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code")
    used = {name for name in names_used(code) if name.split(".")[0] == "ppilib"}
    assert "ppilib.batch.Lesson" in used
    assert used - {*PUBLIC, *api_reference.PACKAGES, "ppilib.__version__"} == set()
