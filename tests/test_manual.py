"""Every Python example in the manual runs, in an empty folder that holds the sample."""

import runpy
import shutil
from importlib.resources import files
from pathlib import Path

import pytest

EXAMPLES = runpy.run_path(str(Path(__file__).with_name("manual.py")))["examples"]()


def test_the_examples_are_found():
    assert "shortscore.compare(" in EXAMPLES["docs/researchers/runs.md"]


@pytest.mark.parametrize("page", EXAMPLES)
def test_a_pages_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(files("shortscore.datasets.sample") / "answers.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    exec(compile(EXAMPLES[page], page, "exec"), {"__name__": "__main__"})
