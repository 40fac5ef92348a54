"""How closely two raters agree, and the customary limits. A figure that is undefined is None."""

import math
from dataclasses import dataclass

import numpy as np

from ..support.arrays import FloatArray
from .kappa import qwk
from .metrics import pearson
from .ratings import Ratings

ONE_STEP = 1 + 1e-9  # 2.2 - 1.2 is a little more than 1 in floating point

LEAST_QWK = 0.70
LEAST_PEARSON = 0.70
MOST_SMD = 0.15
MOST_DROP = 0.10
THRESHOLDS = {"qwk": LEAST_QWK, "pearson": LEAST_PEARSON, "smd": MOST_SMD, "drop": MOST_DROP}
ROUNDING = 1e-9  # a figure that lies on its threshold meets it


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


def prmse(human: FloatArray, second: FloatArray, system: FloatArray) -> float | None:
    """The share of the true scores' variance that the system accounts for.

    `second` is NaN in rows with one rating. Those rows count too, with the raters' error taken
    from the others. None where the true scores have no variance to account for.
    """
    twice = ~np.isnan(second)
    rows = len(human)
    ratings = 1.0 + twice
    mean_rating = np.where(twice, (human + second) / 2, human)
    if not twice.any() or mean_rating.min() == mean_rating.max():
        return None
    rater_error = np.mean((human[twice] - second[twice]) ** 2) / 2
    total = ratings.sum()
    between_rows = ratings @ (mean_rating - ratings @ mean_rating / total) ** 2
    beyond_error = between_rows - (rows - 1) * rater_error
    if beyond_error <= 1e-9 * between_rows:  # zero, but for rounding
        return None
    true_variance = beyond_error / (total - ratings @ ratings / total)
    system_error = (ratings @ (mean_rating - system) ** 2 - rows * rater_error) / total
    return float(1 - system_error / true_variance)


def missed_thresholds(
    agreement: Agreement, qwk_drop: float | None, pearson_drop: float | None
) -> list[str]:
    """The names of the figures that miss their threshold. An undefined one misses nothing."""
    shortfalls = {
        "qwk": LEAST_QWK - agreement.qwk,
        "pearson": 0 if agreement.pearson is None else LEAST_PEARSON - agreement.pearson,
        "smd": abs(agreement.smd or 0) - MOST_SMD,
        "qwk_drop": (qwk_drop or 0) - MOST_DROP,
        "pearson_drop": (pearson_drop or 0) - MOST_DROP,
    }
    return [name for name, shortfall in shortfalls.items() if shortfall > ROUNDING]
