"""Heilman & Madnani's learner: scikit-learn's SVR, with C chosen by cross-validation."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import sklearn
from sklearn.model_selection import KFold
from sklearn.svm import SVR

from ..evaluation.kappa import qwk, to_levels
from ..features.matrix import FeatureMatrix
from ..support.arrays import FloatArray, IntArray
from .base import Prediction
from .svr_inputs import KernelInputs, SparseInputs

GRIDS = {
    "skll": (0.01, 0.1, 1.0, 10.0, 100.0),
    "wide": (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, 10000.0),
}
FOLDS = 3
LARGEST_KERNEL = 5000  # a larger sample goes to libsvm as a sparse table, in bounded memory


@dataclass(frozen=True)
class Svr:
    """scikit-learn's SVR with the defaults of 2015, and C chosen by cross-validation."""

    kernel: Literal["rbf", "linear"] = "rbf"
    gamma: Literal["auto", "scale"] = "auto"
    rescale: bool = False
    grid: Literal["skll", "wide"] = "skll"
    needs_order = True

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "SvrLearner":
        return SvrLearner(self, matrix, levels, seed)


class SvrLearner:
    def __init__(self, options: Svr, matrix: FeatureMatrix, levels: int, seed: int) -> None:
        self._options, self._matrix, self._levels, self._seed = options, matrix, levels, seed
        # Compiling and the Gram matrix belong to no fit's time.
        next(KernelInputs(matrix, np.array([0]), "linear", "auto").test())

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        kind = KernelInputs if len(rows) <= LARGEST_KERNEL else SparseInputs
        inputs = kind(self._matrix, rows, self._options.kernel, self._options.gamma)
        grid = GRIDS[self._options.grid]
        folds = KFold(min(FOLDS, len(rows)), shuffle=True, random_state=self._seed)
        kappas = np.zeros(len(grid))
        with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
            for fitted, held_out in folds.split(rows):
                train, check = inputs.fold(fitted, held_out)
                for position, c in enumerate(grid):
                    model = SVR(C=c, **inputs.settings).fit(train, labels[fitted])
                    scores = self._rescaled(model.predict(check), model, train, labels[fitted])
                    kappas[position] += qwk(labels[held_out], to_levels(scores, self._levels))
            best = grid[int(kappas.round(12).argmax())]  # the first of equals is the smallest
            train = inputs.train()
            model = SVR(C=best, **inputs.settings).fit(train, labels)
            scores = np.concatenate([model.predict(part) for part in inputs.test()])
            return Prediction(self._rescaled(scores, model, train, labels), best, best == grid[-1])

    def _rescaled(
        self, scores: FloatArray, model: SVR, train: object, labels: IntArray
    ) -> FloatArray:
        """As SKLL does it: predictions for the sample get its scores' mean and SD."""
        if not self._options.rescale:
            return scores
        own = model.predict(train)
        stretch = labels.std() / own.std() if own.std() > 1e-12 else 0.0
        rescaled: FloatArray = labels.mean() + (scores - own.mean()) * stretch
        return rescaled
