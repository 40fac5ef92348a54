from importlib import import_module

import pytest


@pytest.fixture
def script(pytestconfig, monkeypatch):
    """Imports a script of benchmarks/, which is no package."""
    monkeypatch.syspath_prepend(pytestconfig.rootpath / "benchmarks")
    return import_module
