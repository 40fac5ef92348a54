"""Any scikit-learn estimator, by import path."""

import ast
import pkgutil
import re
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone, is_classifier
from sklearn.utils import get_tags

from ..features.matrix import FeatureMatrix
from ..support.arrays import IntArray
from ..support.errors import ShortscoreError
from .base import Prediction

EXAMPLE = "sklearn:sklearn.linear_model.LogisticRegression:C=10,max_iter=500"
MAX_DENSE_CELLS = 2**27  # 1 GB


class SklearnEstimator:
    """Any scikit-learn estimator, as in sklearn:sklearn.linear_model.Ridge:alpha=10."""

    def __init__(self, specification: str, /) -> None:
        path, options = re.findall(r"([\w.]*)[\s:,]*(.*)", specification)[0]
        estimator_class = _find_class(path)
        try:
            self._template = clone(estimator_class(**_parse_options(options)))
            self._takes_sparse = get_tags(self._template).input_tags.sparse
        except (SyntaxError, TypeError, ValueError, AttributeError) as error:
            raise ShortscoreError(
                f"{path} cannot be made with the options '{options}': {error}. "
                f"Write them as in {EXAMPLE}."
            ) from error

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> "SklearnLearner":
        seeded = clone(self._template)
        if seeded.get_params().get("random_state", 0) is None:
            seeded.set_params(random_state=seed)
        return SklearnLearner(seeded, matrix, self._takes_sparse)


@dataclass(frozen=True)
class SklearnLearner:
    template: Any
    matrix: FeatureMatrix
    takes_sparse: bool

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
        return Prediction(classes[np.ravel(model.fit(train, numbered).predict(test))])


def _find_class(path: str) -> type:
    for name in (path, f"sklearn.{path}"):
        try:
            found = pkgutil.resolve_name(name)
        except (ImportError, AttributeError, ValueError):
            continue
        if isinstance(found, type) and hasattr(found, "fit") and hasattr(found, "predict"):
            return found
    raise ShortscoreError(
        f"'{path}' is not the import path of a class with fit and predict. Write as in {EXAMPLE}."
    )


def _parse_options(text: str) -> dict[str, object]:
    """Python literals, with or without brackets around them all; a bare word is a string."""
    call = ast.parse(f"f{text}" if text.startswith("(") else f"f({text})", mode="eval").body
    if not isinstance(call, ast.Call) or call.args:
        raise ValueError("each option is name=value")
    words = {"true": True, "false": False, "none": None}
    return {
        str(option.arg): words.get(option.value.id, option.value.id)
        if isinstance(option.value, ast.Name)
        else ast.literal_eval(option.value)
        for option in call.keywords
    }
