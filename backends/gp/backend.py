"""The scorer as an ordinary backend."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from ...features.matrix import FeatureMatrix
from ...support.arrays import IntArray
from ..base import Prediction
from ..gram import KEPT_CELLS
from .process import Ingredients
from .scorer import MAX_GRADED, fit_scorer
from .space import Points, Space, learn_space

_placed: WeakKeyDictionary[FeatureMatrix, tuple[Space, Points, Points]] = WeakKeyDictionary()


def placed(matrix: FeatureMatrix) -> tuple[Space, Points, Points]:
    """The pool's space, the pool in it, and the test answers in it; shared with strategies."""
    if matrix not in _placed:
        dense, size = [block.values for block in matrix.blocks if block.is_dense], matrix.pool_size
        space = learn_space(matrix.indicators[:size], [values[:size] for values in dense])
        points = space.place(matrix.indicators, dense)
        if size * matrix.row_count <= KEPT_CELLS:
            points, _ = space.related(points, points[:size])  # the pool is on every kernel's right
        _placed[matrix] = space, points[:size], points[size:]
    return _placed[matrix]


@dataclass(frozen=True)
class GaussianProcess(Ingredients):
    """shortscore's own scorer: a Gaussian process that also learns from the ungraded answers."""

    spread: bool = True
    features = "hashed"
    max_sample = MAX_GRADED

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "ProcessLearner":
        return ProcessLearner(self, levels, *placed(matrix))


@dataclass(frozen=True)
class ProcessLearner:
    options: GaussianProcess
    levels: int
    space: Space
    pool: Points
    test: Points

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        scorer = fit_scorer(self.space, self.pool, rows, labels, self.levels, self.options).scorer
        if not self.options.spread:
            return Prediction(scorer.process.predict(self.test)[0])
        return Prediction(scorer.decision.scores(scorer.chances(self.test)))
