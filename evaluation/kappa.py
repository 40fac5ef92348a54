"""Quadratic weighted kappa, and the papers' way of averaging it."""

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import FloatArray, IntArray
from ..support.errors import ShortscoreError

FISHER_CLIP = 0.999
ROUNDING_ERROR = 1e-13


def kappa_from_means(
    first: ArrayLike, second: ArrayLike, squares: ArrayLike, products: ArrayLike
) -> FloatArray:
    """Quadratic weighted kappa from the means of a, of b, of a² + b² and of a·b, in any shape.

    Identical raters give 1, constant ones included. Subtract one number from both raters' scores
    first if they lie far from zero, so that their squares keep their precision.
    """
    by_chance = np.multiply(first, second)
    observed = np.subtract(squares, np.multiply(2, products))
    expected = np.subtract(squares, 2 * by_chance)
    differ = observed > np.multiply(ROUNDING_ERROR, squares)
    kappas = np.ones(np.shape(expected + observed))
    np.divide(2 * np.subtract(products, by_chance), expected, out=kappas, where=differ)
    return kappas


def qwk(first: ArrayLike, second: ArrayLike) -> float:
    """Quadratic weighted kappa of two raters' scores, over the whole score range.

    A level that nobody got still counts as a step of distance. Identical scores give 1, constant
    ones included. The form with moments needs no matrix, whatever the range.
    """
    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if a.shape != b.shape or a.ndim != 1 or not a.size:
        raise ShortscoreError("Kappa needs two equally long, non-empty lists of scores.")
    difference, n, total = a - b, a.size, np.add.reduce  # a benchmark calls this for every fit
    if not difference.dot(difference):
        return 1.0
    a, b = a - total(a) / n, b - total(b) / n
    return float(2 * a.dot(b) / (a.dot(a) + b.dot(b) + total(difference) ** 2 / n))


def to_levels(scores: ArrayLike, levels: int) -> IntArray:
    """Clip a learner's output to the score range and round it."""
    predictions = np.asarray(scores)
    if predictions.dtype.kind == "f":
        if np.isnan(predictions).any():
            raise ValueError("the learner predicted NaN")
        predictions = np.rint(predictions)
    return np.asarray(np.minimum(np.maximum(predictions, 0), levels - 1), dtype=np.int16)


def fisher_z(kappas: ArrayLike) -> FloatArray:
    clipped: FloatArray = np.clip(np.asarray(kappas, dtype=float), -FISHER_CLIP, FISHER_CLIP)
    return np.arctanh(clipped)


def fisher_mean(kappas: ArrayLike) -> float:
    """The mean in Fisher's z, with kappas clipped to ±.999 first."""
    return float(np.tanh(fisher_z(kappas).mean()))
