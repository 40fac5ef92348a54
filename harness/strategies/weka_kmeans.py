"""Weka's real SimpleKMeans, and its choice of starting answers without Java."""

from collections.abc import Iterator

import numpy as np

from ...features import arff
from ...features.matrix import FeatureMatrix
from ...support.arrays import IntArray


def assignment(matrix: FeatureMatrix, k: int, seed: int, max_iterations: int) -> IntArray:
    from ...backends.weka import bridge

    columns = np.arange(matrix.indicators.shape[1])
    table = arff.raw_table(matrix, np.arange(matrix.pool_size), columns)
    empty = bridge.empty_dataset(arff.header("pool", arff.declarations(matrix), None))
    pool = bridge.filled_dataset(empty, table, [0.0] * matrix.pool_size)
    pool.setClassIndex(-1)  # the score's column is constant, so it adds no distance
    means = bridge.java("weka.clusterers.SimpleKMeans")()
    means.setNumClusters(k)
    means.setSeed(seed)
    means.setMaxIterations(max_iterations)
    means.setPreserveInstancesOrder(True)
    means.buildClusterer(pool)
    return np.array(means.getAssignments(), dtype=np.int64)


def starting_rows(twins: IntArray, k: int, seed: int) -> IntArray:
    """The first k distinct answers of a shuffle from the end, by Java's random numbers."""
    order, numbers = list(range(len(twins))), _java_random(seed)
    starts: dict[int, int] = {}
    for last in reversed(range(len(order))):
        drawn = _below(last + 1, numbers)
        starts.setdefault(int(twins[order[drawn]]), order[drawn])
        order[drawn] = order[last]
        if len(starts) == k:
            break
    return np.array(list(starts.values()))


def _java_random(seed: int) -> Iterator[int]:
    """31-bit numbers from the generator that java.util.Random specifies."""
    multiplier, modulus = 0x5DEECE66D, 2**48
    state = (seed ^ multiplier) % modulus
    while True:
        state = (state * multiplier + 11) % modulus
        yield state >> 17


def _below(bound: int, numbers: Iterator[int]) -> int:
    if bound.bit_count() == 1:
        return bound * next(numbers) >> 31
    return next(n % bound for n in numbers if n - n % bound + bound <= 2**31)
