"""The scorer as an ordinary backend."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ...features.matrix import FeatureMatrix
from ...support.arrays import FloatArray, IntArray
from ..base import Prediction
from .pool import AnswerPool, learn_pool
from .process import Ingredients
from .scorer import MAX_GRADED
from .space import Points

_pools: WeakKeyDictionary[FeatureMatrix, tuple[AnswerPool, Points]] = WeakKeyDictionary()


def pool_and_test(matrix: FeatureMatrix) -> tuple[AnswerPool, Points]:
    """Made once for a matrix, and shared with the strategies that select with the scorer."""
    if matrix not in _pools:
        dense = [block.values for block in matrix.blocks if block.is_dense]
        _pools[matrix] = learn_pool(matrix.indicators, dense, matrix.pool_size, many_fits=True)
    return _pools[matrix]


@dataclass(frozen=True)
class GaussianProcess(Ingredients):
    """shortscore's own scorer: a Gaussian process that also learns from the ungraded answers."""

    spread: bool = True
    features = "hashed"
    max_sample = MAX_GRADED

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "ProcessLearner":
        return ProcessLearner(self, np.arange(levels, dtype=float), *pool_and_test(matrix))


@dataclass(frozen=True)
class ProcessLearner:
    options: GaussianProcess
    positions: FloatArray
    pool: AnswerPool
    test: Points

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        scorer = self.pool.fit(rows, labels, self.positions, self.options).scorer
        if not self.options.spread:
            return Prediction(scorer.process.predict(self.test)[0])
        return Prediction(scorer.decision.levels(scorer.chances(self.test)))
