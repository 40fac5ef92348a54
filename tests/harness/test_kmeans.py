import numpy as np
import pytest
from scipy import sparse

from shortscore import Block, FeatureMatrix
from shortscore.backends.weka.bridge import java
from shortscore.harness.strategies import kmeans
from shortscore.harness.strategies.kmeans import cluster


@pytest.fixture(scope="module")
def matrix():
    """Lengths that all differ leave no exact ties."""
    random = np.random.default_rng(0)
    themes = random.random((6, 40)) * 0.6
    words = sparse.csr_array(random.random((201, 40)) < themes[np.arange(201) % 6], dtype="i1")
    length = Block("length", ["tokens"], random.random((201, 1)) * 9)
    return FeatureMatrix([Block("words", list(map(str, range(40))), words), length], 200)


@pytest.mark.parametrize(("k", "seed"), [(2, 10), (8, 10), (8, 11), (32, 10), (128, 12)])
def test_same_clusters_as_simple_kmeans(matrix, k, seed):
    ours, wekas = (cluster(matrix, k, seed, in_weka=in_weka) for in_weka in (False, True))
    assert ours.assignment.tolist() == wekas.assignment.tolist()


@pytest.mark.parametrize(("dataset", "prompt"), [("sample", "meadow"), ("powergrading", "3")])
def test_same_clusters_on_answers(problem, dataset, prompt):
    answers = problem(dataset, prompt).matrices["zesch-code"]
    ours, wekas = (cluster(answers, 8, 10, in_weka=in_weka) for in_weka in (False, True))
    assert ours.assignment.tolist() == wekas.assignment.tolist()


def test_representatives_are_nearest_to_explicit_centroids(matrix):
    clustering = cluster(matrix, 8, 10)
    scaled = matrix.tables(np.arange(200))[0].toarray()
    raw = np.hstack([matrix.indicators.toarray(), matrix.measures])[:200]
    for number, members in enumerate(clustering.members()):
        squares = ((scaled[members] - scaled[members].mean(axis=0)) ** 2).sum(axis=1)
        assert clustering.centres[number] == members[squares.argmin()]
        l1 = np.abs(raw - raw[members].mean(axis=0)).sum(axis=1)
        assert clustering.nearest_by_l1[number] == l1.argmin()


def test_fewer_distinct_answers_than_k():
    words = sparse.csr_array(np.eye(3, dtype=np.int8)[np.arange(31) % 3])
    clustering = cluster(FeatureMatrix([Block("words", list("abc"), words)], 30), 8, 10)
    assert sorted(clustering.centres) == [0, 1, 2]


@pytest.mark.parametrize("bound", [1, 7, 64, 1672, 2**30 + 1])
def test_random_numbers_are_javas(bound):
    javas, ours = java("java.util.Random")(10), kmeans._java_random(10)
    assert all(kmeans._below(bound, ours) == javas.nextInt(bound) for _ in range(50))
