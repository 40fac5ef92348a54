"""An estimator or a pipeline that reads the answers' raw text."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline

from ..support.arrays import IntArray
from ..support.errors import ShortscoreError
from .base import Prediction, ScoringTask
from .estimators import estimator_type, find, is_estimator, make, parameters_of, seeded

EXAMPLE = "text:my_module.my_pipeline"


def by_import_path(specification: str, /) -> "TextEstimator":
    """Any estimator or pipeline on raw text, as in text:my_module.my_pipeline."""
    found, path, options = find(specification)
    made = make(found, path, options, EXAMPLE) if callable(found) or is_estimator(found) else None
    if not is_estimator(made):
        raise ShortscoreError(
            f"'{path}' is not the import path of an estimator with fit and predict, of its class, "
            f"or of a function that makes one. Write as in {EXAMPLE}, for my_module.py in the "
            "current folder."
        )
    return TextEstimator(made)


class TextEstimator:
    """Each fit is that of a fresh copy, on a list of texts and their levels."""

    def __init__(self, estimator: Any) -> None:
        name = type(estimator).__name__
        if _needs_numbers(estimator):
            raise ShortscoreError(
                f"{name} cannot read text. Put a vectorizer before it, as in make_pipeline("
                f"TfidfVectorizer(), {name}()), or name it as sklearn:IMPORT.PATH."
            )
        try:
            self._template = clone(estimator, safe=False)
        except Exception as error:  # the user's code may fail in any way
            raise ShortscoreError(
                f"{name} cannot be copied for each fit: {error}. Make sklearn.base.clone accept it."
            ) from error
        self.needs_order = estimator_type(estimator) == "regressor"

    def fingerprint(self) -> object:
        return self._template

    def prepare_text(self, task: ScoringTask) -> "TextLearner":
        return TextLearner(seeded(self._template, task.seed), task)


@dataclass(frozen=True)
class TextLearner:
    template: Any
    task: ScoringTask

    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        model, task = clone(self.template, safe=False), self.task
        last = model[-1] if isinstance(model, Pipeline) else model
        if getattr(last, "learns_from_ungraded", False):  # shortscore's own Scorer
            last.set_params(scale=list(range(task.levels)), language=last.language or task.language)
            last.set_params(reference=last.reference or task.references)
            grades = dict(zip(rows.tolist(), labels.tolist(), strict=True))
            model.fit(list(task.pool), [grades.get(row) for row in range(len(task.pool))])
        else:
            model.fit([task.pool[row] for row in rows.tolist()], labels.astype(np.int64))
        chances = None
        if task.wants_chances and hasattr(model, "predict_proba"):
            chances = np.zeros((len(task.test), task.levels))
            classes = np.asarray(getattr(model, "classes_", np.unique(labels)), dtype=int)
            chances[:, classes] = model.predict_proba(list(task.test))
        return Prediction(np.ravel(model.predict(list(task.test))), chances=chances)


def _needs_numbers(estimator: Any) -> bool:
    """Known only of scikit-learn's own estimators that hold no others."""
    if not type(estimator).__module__.startswith("sklearn.") or isinstance(estimator, Pipeline):
        return False
    holds_others = any(hasattr(value, "fit") for value in parameters_of(estimator).values())
    return not holds_others and "Dummy" not in type(estimator).__name__
