"""How much each kernel counts, and how noisy the grades are: a prior, moved by the evidence."""

import numpy as np
from scipy import linalg, optimize

from ...support.arrays import FloatArray

# In the order of space.KERNELS. These were chosen on the corpora's training answers.
PRIOR_WEIGHTS = (3.5, 0.7, 1.5, 0.05, 0.15, 0.15)
PRIOR_DENSE_WEIGHT = 3.0
PRIOR_NOISE = 0.6
PRIOR_SD = 0.8  # of each weight's logarithm
PRIOR_NOISE_SD = 1.2
MEAN_VARIANCE = 30.0  # so large that the mean score is all but free
# Before any grade: for its size, an answer with more of what others write scores higher.
PRIOR_SLOPES = (-0.25, 0.5, 0.15)


def prior_weights(dense_blocks: int) -> FloatArray:
    return np.array([*PRIOR_WEIGHTS, *[PRIOR_DENSE_WEIGHT] * dense_blocks])


def most_probable(
    kernels: list[FloatArray], weights: FloatArray, residuals: FloatArray
) -> tuple[FloatArray, float]:
    """The weights and the noise with the highest marginal likelihood times prior."""
    size, used = len(residuals), np.flatnonzero(weights)
    stack = np.array([*(kernels[position] for position in used), np.eye(size)], dtype=float)
    centre = np.log([*weights[used], PRIOR_NOISE])
    spread = np.array([*[PRIOR_SD] * len(used), PRIOR_NOISE_SD])

    def loss(logs: FloatArray) -> tuple[float, FloatArray]:
        covariance = np.tensordot(np.exp(logs), stack, 1) + MEAN_VARIANCE
        inverse, log_determinant = invert(covariance)
        duals = inverse @ residuals
        misfit = residuals @ duals + 1e-9  # the overall scale is profiled out
        pull = inverse - np.outer(duals, duals * (size - 1) / misfit)
        surprise = (logs - centre) / spread
        value = (size - 1) * np.log(misfit) + log_determinant + surprise @ surprise
        return value, np.exp(logs) * np.tensordot(stack, pull, 2) + 2 * surprise / spread

    bounds = np.column_stack([centre - 4, centre + 3])
    options = {"maxiter": 12, "ftol": 1e-4}
    logs = optimize.minimize(loss, centre, jac=True, bounds=bounds, options=options).x
    found = np.zeros_like(weights)
    found[used] = np.exp(logs[:-1])
    return found, float(np.exp(logs[-1]))


def invert(covariance: FloatArray) -> tuple[FloatArray, float]:
    """The inverse, and the logarithm of the determinant."""
    factor = linalg.cholesky(covariance, lower=True, check_finite=False)
    lower = linalg.lapack.dpotri(factor, lower=True)[0]
    return lower + np.tril(lower, -1).T, float(2 * np.log(factor.diagonal()).sum())
