import time

import pytest

from shortscore import FeatureMatrix
from shortscore.backends.gram import products
from shortscore.harness.strategies.kmeans import MAX_ITERATIONS, WEKA_SEED, cluster, weka_assignment

KS = [8, 32, 128]

pytestmark = pytest.mark.benchmark(timer=time.process_time)


@pytest.fixture(scope="module")
def matrix(problem):
    return problem.matrices["zesch-code"]


@pytest.fixture(scope="module")
def wekas():
    return {}


def test_gram_matrix(benchmark, matrix):
    pool = matrix.indicators[: matrix.pool_size]
    benchmark.pedantic(products, (pool, pool), rounds=10, warmup_rounds=1)


@pytest.mark.parametrize("k", [8, *(pytest.param(k, marks=pytest.mark.large) for k in KS[1:])])
def test_weka_kmeans(benchmark, matrix, wekas, k):
    wekas[k] = benchmark.pedantic(weka_assignment, (matrix, k, WEKA_SEED, MAX_ITERATIONS))


@pytest.mark.parametrize("k", KS)
def test_kmeans(benchmark, matrix, wekas, k):
    def from_nothing():  # a new matrix has no Gram matrix yet, so that is timed too
        return cluster(FeatureMatrix(matrix.blocks, matrix.pool_size), k, WEKA_SEED)

    ours = benchmark.pedantic(from_nothing, rounds=10, warmup_rounds=1)
    benchmark.extra_info["peers"] = [f"test_weka_kmeans[{k}]"]
    if k in wekas:
        benchmark.extra_info["in Weka's cluster"] = (ours.assignment == wekas[k]).mean()
