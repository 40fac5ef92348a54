"""Any scikit-learn estimator, by import path."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import get_tags

from ..features.matrix import FeatureMatrix
from ..support.arrays import IntArray
from ..support.errors import ShortscoreError
from .base import Prediction
from .estimators import estimator_type, find, is_estimator, make, seeded

EXAMPLE = "sklearn:sklearn.linear_model.LogisticRegression:C=10,max_iter=500"
MAX_DENSE_CELLS = 2**27  # 1 GB


class SklearnEstimator:
    """Any scikit-learn estimator, as in sklearn:sklearn.linear_model.Ridge:alpha=10."""

    wants_chances = False

    def __init__(self, specification: str, /) -> None:
        found, path, options = find(specification)
        if not isinstance(found, type) or not is_estimator(found):
            raise ShortscoreError(
                f"'{path}' is not the import path of a class with fit and predict. "
                f"Write as in {EXAMPLE}."
            )
        self._template = make(found, path, options, EXAMPLE)
        try:
            self._takes_sparse = get_tags(self._template).input_tags.sparse
        except AttributeError as error:
            raise ShortscoreError(f"{path} must inherit from BaseEstimator: {error}") from error
        self.needs_order = estimator_type(self._template) == "regressor"

    def fingerprint(self) -> object:
        return self._template

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "SklearnLearner":
        template = seeded(self._template, seed)
        gives_chances = self.wants_chances and hasattr(template, "predict_proba")
        return SklearnLearner(template, matrix, self._takes_sparse, levels, gives_chances)


@dataclass(frozen=True)
class SklearnLearner:
    template: Any
    matrix: FeatureMatrix
    takes_sparse: bool
    levels: int
    gives_chances: bool

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        train, test = self.matrix.tables(rows)
        if not self.takes_sparse:
            if (train.shape[0] + test.shape[0]) * train.shape[1] > MAX_DENSE_CELLS:
                raise ShortscoreError(
                    "This estimator needs a dense table, and that would be over 1 GB. "
                    "Choose fewer features, such as zesch-code, or smaller --sizes."
                )
            train, test = train.toarray(), test.toarray()
        model = clone(self.template)
        if not is_classifier(model):
            return Prediction(np.ravel(model.fit(train, labels).predict(test)))
        classes, numbered = np.unique(labels, return_inverse=True)  # some refuse gaps
        scores, chances = classes[np.ravel(model.fit(train, numbered).predict(test))], None
        if self.gives_chances:
            chances = np.zeros((len(scores), self.levels))
            chances[:, classes] = model.predict_proba(test)
        return Prediction(scores, chances=chances)
