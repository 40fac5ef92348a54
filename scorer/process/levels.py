"""From a predicted mean and SD to the chance of each score, and to the score to give."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import optimize
from scipy.special import ndtr

from ...evaluation.kappa import kappa_from_means
from ...support.arrays import BoolArray, FloatArray, IntArray

CUT_SD = 0.12  # how far a cut is expected to lie from the midpoint of two scores
STRETCH_SD = 0.25  # of the logarithm of the factor on predicted SDs
MAX_FREE_CUTS = 12
SLIP = 1e-3  # added to the chance of any grade, since a grader may always slip
LEAST_KAPPA = 0.35  # caps how far predictions are spread out
SURPRISES = 0.5  # grades' worth of doubt; docs/researchers/review.md says how it was chosen


class ScoreChances(NamedTuple):
    """A row for each answer. `likeness` and `nearest_credited` are 0 unless they were asked for."""

    means: FloatArray  # unrounded, along the scale's positions
    chances: FloatArray  # of each level
    likeness: FloatArray  # the cosine to the nearest graded answer
    nearest_credited: IntArray  # which of those that were graded above the lowest score is nearest
    is_respelt: BoolArray  # whether the score rests on taking a word as a slip
    ticks: FloatArray  # the chance of each key point, where the model has any

    @classmethod
    def plain(cls, means: FloatArray, chances: FloatArray) -> "ScoreChances":
        zeros, ticks = np.zeros(len(means)), np.zeros((len(means), 0))
        return cls(means, chances, zeros, zeros.astype(int), zeros.astype(bool), ticks)

    def part(self, rows: slice) -> "ScoreChances":
        return ScoreChances._make(column[rows] for column in self)


@dataclass(frozen=True)
class OrderedProbit:
    """An ordered probit on the process's predictions."""

    positions: FloatArray
    stretch: FloatArray

    def chances(self, means: FloatArray, sds: FloatArray) -> FloatArray:
        below = ndtr((self.positions - means[:, None]) / (self.stretch * sds[:, None]))
        return np.asarray(np.diff(below, axis=1, prepend=0, append=1))


def fit_probit(
    means: FloatArray, sds: FloatArray, labels: IntArray, positions: FloatArray
) -> OrderedProbit:
    """`means` and `sds` are predictions for graded answers that did not see their grades."""
    levels, midpoints = len(positions), (positions[1:] + positions[:-1]) / 2
    leeway = CUT_SD * np.minimum(np.diff(positions), 1) * (levels - 1 <= MAX_FREE_CUTS)

    def loss(surprises: FloatArray) -> tuple[float, FloatArray]:
        edges = np.r_[-1e6, midpoints + leeway * surprises[1:], 1e6]
        scales = np.exp(STRETCH_SD * surprises[0]) * sds
        low, high = (edges[labels] - means) / scales, (edges[labels + 1] - means) / scales
        chances = np.maximum(ndtr(high) - ndtr(low), 0) + SLIP
        at_low, at_high = (np.exp(-z * z / 2) / np.sqrt(2 * np.pi) / chances for z in (low, high))
        by_edge = np.bincount(labels, at_low / scales, levels + 1)
        by_edge -= np.bincount(labels + 1, at_high / scales, levels + 1)
        by_stretch = STRETCH_SD * (at_high @ high - at_low @ low)
        gradient = np.r_[by_stretch, leeway * by_edge[1:-1]] + surprises
        return surprises @ surprises / 2 - np.log(chances).sum(), gradient

    found = optimize.minimize(loss, np.zeros(levels), jac=True, method="L-BFGS-B").x
    return OrderedProbit(np.sort(midpoints + leeway * found[1:]), np.exp(STRETCH_SD * found[:1]))


@dataclass(frozen=True)
class KappaRounding:
    """Expected scores crowd the middle of the scale, which kappa punishes.

    The scores with the highest expected kappa are the expected ones, spread about their mean by
    1 / kappa and rounded to the nearest level.
    """

    positions: FloatArray  # of the levels along the scale
    mean: FloatArray
    kappa: FloatArray

    def levels(self, chances: FloatArray) -> IntArray:
        spread = self.mean + (chances @ self.positions - self.mean) / self.kappa
        return np.searchsorted((self.positions[1:] + self.positions[:-1]) / 2, spread)

    def expected_kappa(self, chances: FloatArray) -> float:
        given, expected = self.positions[self.levels(chances)], chances @ self.positions
        squares = chances @ self.positions**2 + given**2
        means = (part.mean() for part in (expected, given, squares, expected * given))
        return float(kappa_from_means(*means))


def fit_rounding(chances: FloatArray, positions: FloatArray) -> KappaRounding:
    """For a pool with these chances."""
    rounding = KappaRounding(positions, chances.mean(axis=0) @ positions, np.array(0.7))
    for _ in range(4):
        kappa = max(rounding.expected_kappa(chances), LEAST_KAPPA)
        rounding = KappaRounding(positions, rounding.mean, np.array(kappa))
    return rounding


def confidence_in(levels: IntArray, chances: FloatArray, grades: int) -> FloatArray:
    """The chance of each answer's level. Few grades cannot rule out a score that none has."""
    return np.minimum(chances[np.arange(len(levels)), levels], 1 - 1 / (grades + 2))


def likeliest(chances: FloatArray, grades: int) -> tuple[IntArray, FloatArray]:
    """Each answer's likeliest level, and the chance that a grader gives it.

    Few grades make a model too sure, and the surest answers are the ones that nobody reads.
    """
    levels = chances.argmax(axis=1)
    return levels, confidence_in(levels, chances, grades) * (1 - SURPRISES / (grades + 2))


def levels_at(values: FloatArray, positions: FloatArray) -> FloatArray:
    """Values along the scale, as unrounded levels."""
    return np.asarray(np.interp(values, positions, np.arange(len(positions))))
