"""How much each kernel counts, and the one over the terms that go with the grades."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse

from ...support.arrays import FloatArray, IntArray, evenly_spaced
from .products import distances_from, weighted_products
from .space import Vectors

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


KEPT = 3000
MIN_COUNT = 5
MAX_CUTS = 5
DECAY = 0.7


@dataclass(frozen=True)
class KeyTerms:
    """The weights hold the kernel's width: two answers' mean squared distance is DECAY."""

    columns: IntArray
    weights: FloatArray

    def among(self, vectors: Vectors) -> tuple[sparse.csc_array, FloatArray]:
        """The key terms of each answer, and their weight: the right side of a kernel."""
        terms = vectors.terms[:, self.columns]
        return terms.tocsc(), terms @ self.weights

    def kernel(self, left: Vectors, right: sparse.csc_array, norms: FloatArray) -> FloatArray:
        terms = left.terms[:, self.columns]
        products = weighted_products(terms, right, self.weights)
        distances = distances_from(products, terms @ self.weights, norms)
        return np.exp(np.negative(distances, out=distances), out=distances)


def find_key_terms(graded: Vectors, labels: FloatArray) -> KeyTerms:
    """A term's weight is how much it tells, beyond an answer's size, of reaching each score."""
    cuts = np.unique(labels)[1:]
    cuts = cuts[evenly_spaced(len(cuts), MAX_CUTS)]
    reached = (labels[:, None] >= cuts).astype(np.float32)
    known = np.column_stack([np.ones(len(labels), np.float32), graded.trends[:, 0]])
    residuals = reached - known @ np.linalg.lstsq(known, reached)[0]
    counts = np.bincount(graded.terms.indices, minlength=graded.terms.shape[1])
    spreads = counts * (1 - counts / len(labels))
    evidence = ((graded.terms.T @ residuals) ** 2).sum(axis=1) / (spreads + MIN_COUNT)
    columns = np.flatnonzero(counts > 1)
    columns = np.sort(columns[np.argsort(-evidence[columns], kind="stable")[:KEPT]])
    mean_distance = 2 * evidence[columns] @ spreads[columns] / len(labels)
    weights = evidence[columns] * DECAY / max(mean_distance, 1e-9)
    return KeyTerms(columns, weights.astype(np.float32))
