"""PRMSE: how well the system predicts the true scores, which the raters only estimate."""

import numpy as np

from ..support.arrays import FloatArray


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
