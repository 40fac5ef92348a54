"""The confusion matrix, over the scores that occur: its size never depends on their range."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..support.arrays import FloatArray

MOST_SCORES = 101  # a scale of 0 to 100


@dataclass(frozen=True)
class Confusion:
    scores: list[str]
    counts: list[list[int]]  # a row for each human score, a column for each system score


def confusion(
    human: FloatArray, rounded: FloatArray, labels: Mapping[float, str]
) -> Confusion | None:
    scores = np.union1d(human, rounded)
    size = len(scores)
    if size > MOST_SCORES:
        return None
    cells = np.searchsorted(scores, human) * size + np.searchsorted(scores, rounded)
    return Confusion(
        [labels.get(score, score_text(score)) for score in scores.tolist()],
        np.bincount(cells, minlength=size * size).reshape(size, size).tolist(),
    )


def score_text(score: float) -> str:
    return f"{score + 0.0:.10g}"  # adding 0 turns -0 into 0
