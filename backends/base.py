"""What a learner must offer. It sees matrices and labels, never text or test scores."""

from dataclasses import dataclass
from typing import Protocol

from ..features.matrix import FeatureMatrix
from ..support.arrays import IntArray, NumberArray


@dataclass(frozen=True)
class Prediction:
    """One score for each test answer; the harness clips and rounds them."""

    scores: NumberArray
    chosen_c: float | None = None
    largest_c_won: bool | None = None


class Learner(Protocol):
    def fit_predict(self, rows: IntArray, labels: IntArray) -> Prediction:
        """Train on these rows of the pool, which may repeat, and score the test answers.

        Labels are levels from 0, at least two different ones. No call may affect a later one.
        """


class Backend(Protocol):
    """Optional attributes: `features`, the set used where none is asked for, and `max_sample`."""

    def prepare(self, matrix: FeatureMatrix, levels: int, seed: int) -> Learner:
        """Do the work that all fits on one prompt share."""
