"""A user's job at size. Each command runs in a process of its own, start-up included."""

import csv
import os
import subprocess
import sys

import numpy as np
import pytest
from large_answers import spliced

from shortscore import Documents
from shortscore.backends.catalog import BACKENDS
from shortscore.datasets.corpora.catalog import CORPORA
from shortscore.datasets.corpus import scores_of
from shortscore.features.presets import build_matrices

TFIDF_PEER = """
import csv, sys
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
rows = list(csv.DictReader(open("answers.csv", encoding="utf-8")))
graded = [row for row in rows if row["score"]]
model = make_pipeline(TfidfVectorizer(analyzer="char", ngram_range=(3, 6)), Ridge())
model.fit([row["text"] for row in graded], [int(row["score"]) for row in graded])
model.predict([row["text"] for row in rows])
"""
COMMANDS = {
    "shortscore": ["-m", "shortscore", "score", "answers.csv", "-o", "scored.csv"],
    "tfidf": ["-c", TFIDF_PEER],
}


@pytest.mark.parametrize(
    ("name", "graded", "count"),
    [
        ("shortscore", 200, 10_000),
        ("shortscore", 200, 100_000),
        ("shortscore", 1600, 100_000),
        ("tfidf", 200, 100_000),
    ],
)
def test_score(benchmark, prompt, tmp_path, name, graded, count):
    with (tmp_path / "answers.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [(answer.text, answer.score) for answer in prompt.train[:graded]]
        rows += [(answer.text, "") for answer in spliced(prompt.train, count)]
        csv.writer(file).writerows([("text", "score"), *rows])

    def run():
        process = subprocess.Popen([sys.executable, *COMMANDS[name]], cwd=tmp_path)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return usage.ru_maxrss * 1024

    peak = benchmark.pedantic(run, warmup_rounds=int(count == 10_000))
    benchmark.extra_info["peak GB"] = round(peak / 1e9, 2)
    if count == 10_000:
        benchmark.extra_info["peers"] = ["test_score[shortscore-200-100000]"]
    elif (name, graded) == ("shortscore", 200):
        benchmark.extra_info["peers"] = ["test_score[tfidf-200-100000]"]


@pytest.mark.parametrize("name", ["gp", "svr"])
def test_train_on_1800_with_cached_embeddings(benchmark, name):
    (prompt,) = CORPORA.create("asap").load(None).select(["3"])
    features, labels = "hashed+embeddings:default", scores_of(prompt.train)

    def from_text():
        matrix = build_matrices(Documents(prompt.texts, len(labels)), [features])[features]
        learner = BACKENDS.create(name).prepare(matrix, prompt.levels, 0)
        return learner.fit_predict(np.arange(len(labels)), labels)

    benchmark.pedantic(from_text, rounds=3, warmup_rounds=1)
    if name == "gp":
        benchmark.extra_info["peers"] = ["test_train_on_1800_with_cached_embeddings[svr]"]
