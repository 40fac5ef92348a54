"""The confusion matrix, over the scores that occur: its size never depends on their range."""

from dataclasses import dataclass

import numpy as np

from ..datasets.scale import score_name
from ..support.arrays import FloatArray

MOST_SCORES = 101  # a scale of 0 to 100

Labels = tuple[str, ...]  # what 0, 1, ... stand for; empty where the scores are numbers


@dataclass(frozen=True)
class Confusion:
    scores: list[str]
    counts: list[list[int]]  # a row for each human score, a column for each system score


def confusion(human: FloatArray, rounded: FloatArray, labels: Labels = ()) -> Confusion | None:
    scores = np.union1d(human, rounded) + 0.0  # adding 0 turns -0 into 0
    size = len(scores)
    if size > MOST_SCORES:
        return None
    cells = np.searchsorted(scores, human) * size + np.searchsorted(scores, rounded)
    return Confusion(
        [labels[int(score)] if labels else score_name(score) for score in scores.tolist()],
        np.bincount(cells, minlength=size * size).reshape(size, size).tolist(),
    )
