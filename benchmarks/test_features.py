import time

import numpy as np
import pytest
from peak_memory import peak_of_call
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from workloads import GROUP_NAMES, extract

from shortscore import FeatureMatrix, qwk
from shortscore.backends.smo import Smo
from shortscore.features import documents
from shortscore.features.groups.skip_grams import SkipGrams

pytestmark = pytest.mark.benchmark(timer=time.process_time)

# scikit-learn's nearest way to make a group's columns. It has none for lengths.
PEERS = {
    "word-ngrams": CountVectorizer(ngram_range=(1, 3), max_features=5000),
    "skip-grams": CountVectorizer(
        analyzer=lambda p: SkipGrams().terms(p.sentences), max_features=500
    ),
    "character-ngrams": CountVectorizer(analyzer="char", ngram_range=(3, 5), max_features=500),
    "dependencies": CountVectorizer(analyzer=lambda parse: parse.dependencies),
    "hashed-characters": HashingVectorizer(analyzer="char", ngram_range=(3, 6), norm=None),
    "hashed-words": HashingVectorizer(ngram_range=(1, 3), norm=None),
}


def test_parsing(benchmark, prompt, monkeypatch):
    documents.parse(["Load the model."], "en")
    monkeypatch.setattr(
        documents, "cached", lambda _, new, parse: zip(new, parse(new), strict=True)
    )
    benchmark.pedantic(documents.parse, (prompt.texts[:500], "en"), rounds=3)


def test_parsing_from_the_cache(benchmark, prompt):
    benchmark.pedantic(documents.parse, (prompt.texts[:500], "en"), rounds=10, warmup_rounds=1)


@pytest.mark.parametrize("group", GROUP_NAMES)
def test_feature_group(benchmark, problem, documents, group):
    block = benchmark.pedantic(extract, (group, documents), rounds=5, warmup_rounds=1)
    learner = Smo().prepare(FeatureMatrix([block], documents.pool_size), problem.levels, 0)
    predicted = learner.fit_predict(np.arange(documents.pool_size), problem.train_scores)
    benchmark.extra_info["kappa"] = qwk(problem.test_scores, predicted.scores)
    benchmark.extra_info["peak MB"] = peak_of_call(extract, group, documents)
    if group in PEERS:
        benchmark.extra_info["peers"] = [f"test_scikit_learn[{group}]"]


@pytest.mark.parametrize("group", PEERS)
def test_scikit_learn(benchmark, documents, group):
    answers = documents.parses if callable(PEERS[group].analyzer) else documents.texts
    benchmark.pedantic(PEERS[group].fit_transform, (answers,), rounds=3)
