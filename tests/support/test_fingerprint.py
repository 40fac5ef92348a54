import os
import subprocess
import sys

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
unrelated = 1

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
        return self.half(X) * self.weight + self.shift + self.unrelated

scorer = make_pipeline(FunctionTransformer(scaled(7)), Step(), Ridge(alpha=4))
"""


def digest(source):
    names = {"__name__": "__main__"}
    exec(source, names)
    return Fingerprint(names["scorer"]).digest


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
def test_every_edit_counts(old, new):
    assert digest(SOURCE.replace(old, new)) != digest(SOURCE)


def test_comments_and_unused_names_do_not_count():
    assert digest("# A comment\n" + SOURCE.replace("unrelated = 1", "unrelated = 2")) == digest(
        SOURCE
    )


def test_it_is_the_same_in_another_process():
    tell = "from shortscore.support.fingerprint import *; print(Fingerprint(scorer).digest)"
    environment = os.environ | {"PYTHONHASHSEED": "12"}
    told = subprocess.check_output(
        [sys.executable, "-c", SOURCE + tell], env=environment, text=True
    )
    assert told.strip() == digest(SOURCE)


@pytest.mark.parametrize(
    "use", ["import my_helpers\ndef scorer():", "def scorer():\n import my_helpers"]
)
def test_a_helper_in_another_module_counts(tmp_path, monkeypatch, use):
    monkeypatch.syspath_prepend(tmp_path)
    digests = set()
    for value in ("1", "100"):
        (tmp_path / "my_helpers.py").write_text(f"def help(): return {value}")
        digests.add(digest(f"{use}\n return my_helpers.help()"))
        del sys.modules["my_helpers"]
    assert len(digests) == 2
