"""From a predicted mean and SD to the chance of each score, and to the score to give."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize
from scipy.special import ndtr

from ...support.arrays import FloatArray, IntArray

CUT_SD = 0.12  # how far a cut is expected to lie from the midpoint of two scores
STRETCH_SD = 0.25  # of the logarithm of the factor on predicted SDs
MAX_FREE_CUTS = 12
LEAST_KAPPA = 0.35  # caps how far predictions are spread out


@dataclass(frozen=True)
class Cuts:
    """An ordered probit on the process's predictions."""

    positions: FloatArray
    stretch: FloatArray

    def chances(self, means: FloatArray, sds: FloatArray) -> FloatArray:
        below = ndtr((self.positions - means[:, None]) / (self.stretch * sds[:, None]))
        return np.asarray(np.diff(below, axis=1, prepend=0, append=1))


def fit_cuts(means: FloatArray, sds: FloatArray, labels: IntArray, levels: int) -> Cuts:
    """`means` and `sds` are predictions for graded answers that did not see their grades."""
    midpoints = np.arange(levels - 1) + 0.5
    is_free = levels - 1 <= MAX_FREE_CUTS

    def loss(surprises: FloatArray) -> tuple[float, FloatArray]:
        edges = np.r_[-1e6, midpoints + CUT_SD * surprises[1:] * is_free, 1e6]
        scales = np.exp(STRETCH_SD * surprises[0]) * sds
        low, high = (edges[labels] - means) / scales, (edges[labels + 1] - means) / scales
        chances = (
            np.maximum(ndtr(high) - ndtr(low), 0) + 1e-3
        )  # a grader's slip is never impossible
        at_low, at_high = (np.exp(-z * z / 2) / np.sqrt(2 * np.pi) / chances for z in (low, high))
        by_edge = np.bincount(labels, at_low / scales, levels + 1)
        by_edge -= np.bincount(labels + 1, at_high / scales, levels + 1)
        by_stretch = STRETCH_SD * (at_high @ high - at_low @ low)
        gradient = np.r_[by_stretch, CUT_SD * by_edge[1:-1] * is_free] + surprises
        return surprises @ surprises / 2 - np.log(chances).sum(), gradient

    found = optimize.minimize(loss, np.zeros(levels), jac=True, method="L-BFGS-B").x
    return Cuts(np.sort(midpoints + CUT_SD * found[1:]), np.exp(STRETCH_SD * found[:1]))


@dataclass(frozen=True)
class Decision:
    """Expected scores crowd the middle of the scale, which kappa punishes.

    The scores with the highest expected kappa are the expected ones, spread about their mean by
    1 / kappa and rounded.
    """

    mean: FloatArray
    kappa: FloatArray

    def scores(self, chances: FloatArray) -> IntArray:
        levels = np.arange(chances.shape[1])
        spread = self.mean + (chances @ levels - self.mean) / self.kappa
        return np.asarray(np.clip(np.rint(spread), 0, levels[-1]), dtype=np.int64)


def fit_decision(chances: FloatArray) -> Decision:
    """For a pool with these chances."""
    decision = Decision(chances.mean(axis=0) @ np.arange(chances.shape[1]), np.array(0.7))
    for _ in range(4):
        kappa = expected_kappa(chances, decision.scores(chances))
        decision = Decision(decision.mean, np.array(max(kappa, LEAST_KAPPA)))
    return decision


def expected_kappa(chances: FloatArray, scores: IntArray) -> float:
    levels = np.arange(chances.shape[1])
    expected, squares = chances @ levels, chances @ levels**2
    by_chance = squares.mean() - 2 * expected.mean() * scores.mean() + (scores**2).mean()
    observed = (squares - 2 * expected * scores + scores**2).mean()
    return float(1 - observed / by_chance) if by_chance > 1e-12 else 1.0
