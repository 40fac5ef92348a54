"""How closely two raters agree. A figure that is undefined is None."""

import math
from dataclasses import dataclass

import numpy as np

from ..support.arrays import FloatArray
from .correlation import pearson
from .kappa import qwk
from .ratings import Ratings

ONE_STEP = 1 + 1e-9  # 2.2 - 1.2 is a little more than 1 in floating point


@dataclass(frozen=True)
class Agreement:
    n: int
    qwk: float
    qwk_rounded: float
    kappa: float
    exact: float
    adjacent: float
    pearson: float | None
    smd: float | None


def system_agreement(ratings: Ratings) -> Agreement:
    """QWK, r and SMD take the system's scores as they are; the others take them rounded."""
    human, steps = ratings.human, ratings.system_steps
    return _agreement(human, ratings.system, ratings.rounded, steps, standard_deviation(human))


def human_agreement(ratings: Ratings) -> Agreement:
    """Neither rater is the reference, so the SMD divides by their pooled deviation."""
    first, second = ratings.human, ratings.second
    pooled = math.hypot(standard_deviation(first), standard_deviation(second)) / math.sqrt(2)
    return _agreement(first, second, second, ratings.second_steps, pooled)


def standard_deviation(scores: FloatArray) -> float:
    """Exactly 0 for equal scores, where the rounding of their mean would leave a trace."""
    return float(scores.std(ddof=1)) if scores.min() < scores.max() else 0.0


def _agreement(
    first: FloatArray, second: FloatArray, rounded: FloatArray, steps: FloatArray, deviation: float
) -> Agreement:
    return Agreement(
        n=len(first),
        qwk=qwk(first, second),
        qwk_rounded=qwk(first, rounded),
        kappa=_unweighted_kappa(first, rounded),
        exact=float(np.mean(first == rounded)),
        adjacent=float(np.mean(steps <= ONE_STEP)),
        pearson=pearson(first, second),
        smd=float(second.mean() - first.mean()) / deviation if deviation else None,
    )


def _unweighted_kappa(first: FloatArray, second: FloatArray) -> float:
    observed = float(np.mean(first == second))
    if observed == 1:
        return 1.0
    first_scores, first_counts = np.unique(first, return_counts=True)
    second_scores, second_counts = np.unique(second, return_counts=True)
    _, in_first, in_second = np.intersect1d(first_scores, second_scores, return_indices=True)
    by_chance = float(first_counts[in_first] @ second_counts[in_second]) / len(first) ** 2
    return (observed - by_chance) / (1 - by_chance)
