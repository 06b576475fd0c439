"""The install cell, in a real IPython shell whose `%pip` only takes notes."""

from importlib.metadata import PackageNotFoundError

import pytest
from harness import position, read_notebook
from IPython.core.interactiveshell import InteractiveShell


@pytest.mark.parametrize(
    ("versions", "commands"),
    [
        ({}, []),
        ({"sacremoses": None, "natsort": None}, ["install -q sacremoses natsort"]),
        ({"transformers": "5.0.0"}, ["install -q transformers~=5.3.0"]),
    ],
)
def test_pip_gets_only_what_is_missing_or_faulty(monkeypatch, versions, commands):
    def version(package):
        if found := versions.get(package, "5.20.0"):
            return found
        raise PackageNotFoundError(package)

    monkeypatch.setattr("importlib.metadata.version", version)
    monkeypatch.setattr("IPython.core.history.HistoryManager.enabled", False)
    called = []
    shell = InteractiveShell()
    shell.register_magic_function(lambda line: called.append(line), magic_name="pip")
    notebook = read_notebook()
    shell.run_cell(notebook.cells[position(notebook, "%pip")].source).raise_error()
    assert called == commands
