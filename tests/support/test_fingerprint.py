import importlib
import os
import subprocess
import sys
import time

import pytest

from shortscore.support.fingerprint import Fingerprint

SOURCE = """
import functools, re
import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

STOP = {"a", "the", "of", "and"}
WORD = re.compile("[a-z]+")
WEIGHTS = np.array([1.0, 2.0])

@functools.cache
def words(text, limit=50):
    return [w for w in WORD.findall(text) if w not in STOP and w not in {"um", "er"}][:limit]

def scaled(factor):
    return lambda texts: [[factor * len(words(text))] for text in texts]

class Base(BaseEstimator):
    shift = 3
    @property
    def weight(self):
        return WEIGHTS[0]
    @staticmethod
    def half(x):
        return x / 2

class Step(Base):
    def fit(self, X, y):
        return self
    def transform(self, X):
        return self.half(X) * self.weight + self.shift

scorer = make_pipeline(FunctionTransformer(scaled(7)), Step(), Ridge(alpha=4))
"""


@pytest.fixture
def digest(tmp_path, monkeypatch):
    """Of the `scorer` in a module, which is written an hour before it is imported."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def of(source, **helpers):
        for name, text in {"my_scorer": source, **helpers}.items():
            (tmp_path / f"{name}.py").write_text(text)
            os.utime(tmp_path / f"{name}.py", (time.time() - 3600,) * 2)
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        fingerprint = Fingerprint(importlib.import_module("my_scorer").scorer)
        assert fingerprint.has_source
        return fingerprint.digest

    yield of
    for name in ("my_scorer", "my_helpers"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("alpha=4", "alpha=5"),
        ("scaled(7)", "scaled(8)"),
        ("factor * len", "factor + len"),
        ('"of", ', ""),
        ('"um"', '"uh"'),
        ("[a-z]+", "[a-z]*"),
        ("1.0, 2.0", "1.5, 2.0"),
        ("limit=50", "limit=60"),
        ("shift = 3", "shift = 2"),
        ("WEIGHTS[0]", "WEIGHTS[1]"),
        ("x / 2", "x / 3"),
        ("+ self.shift", "- self.shift"),
    ],
)
def test_every_edit_counts(digest, old, new):
    assert digest(SOURCE.replace(old, new)) != digest(SOURCE) == digest(SOURCE)


def test_it_is_the_same_in_another_process(digest, tmp_path):
    here = digest(SOURCE)
    tell = (
        "from shortscore.support.fingerprint import Fingerprint; from my_scorer import scorer;"
        "print(Fingerprint(scorer).digest)"
    )
    environment = os.environ | {"PYTHONHASHSEED": "12"}
    command = [sys.executable, "-c", tell]
    assert (
        subprocess.check_output(command, env=environment, cwd=tmp_path, text=True).strip() == here
    )


@pytest.mark.parametrize(
    "use",
    [
        "import my_helpers\ndef scorer(): return my_helpers.help()",
        "from my_helpers import help\ndef scorer(): return help()",
        "def scorer():\n import my_helpers\n return my_helpers.help()",
    ],
)
def test_a_helper_in_another_module_counts(digest, use):
    one, same, other = (digest(use, my_helpers=f"def help(): return {n}") for n in (1, 1, 100))
    assert one == same != other


def test_a_global_value_that_is_not_in_the_source_counts(digest, monkeypatch):
    source = "import os\nALPHA = os.environ['ALPHA']\ndef scorer(): return ALPHA"
    found = set()
    for alpha in ("1", "2", "1"):
        monkeypatch.setenv("ALPHA", alpha)
        found.add(digest(source))
    assert len(found) == 2


def test_dataclasses_and_named_tuples_have_a_source(digest):
    source = (
        "import dataclasses, enum, typing\n"
        "class Kind(enum.Enum): A = 1\n"
        "class Pair(typing.NamedTuple): a: int\n"
        "@dataclasses.dataclass(frozen=True)\n"
        "class Mine: parts: list = dataclasses.field(default_factory=list)\n"
        "scorer = Mine([Kind.A, Pair(1)])"
    )
    assert digest(source) == digest(source)


def test_code_without_a_file_never_counts_as_the_same():
    names = {"__name__": "__main__"}
    exec(SOURCE, names)
    assert Fingerprint(names["scorer"]).digest != Fingerprint(names["scorer"]).digest


def test_a_file_edited_after_its_import_does_not_stand_for_the_code_that_runs(digest, tmp_path):
    digest("def scorer(): return 1")
    (tmp_path / "my_scorer.py").write_text("def scorer(): return 2")
    assert not Fingerprint(sys.modules["my_scorer"].scorer).has_source
