"""Each measure from sums over answers, so that answers and prompts can be reweighted."""

import numpy as np

from ...evaluation.kappa import kappa_from_means
from ...evaluation.metrics import UNSCORED, Metric, score_values
from ...support.arrays import FloatArray, IntArray
from ..running.records import PromptRecord

NO_SPREAD = 1e-12  # of the mean square: what rounding leaves of equal scores' variance


def terms(
    metric: Metric, prompt: PromptRecord, predicted: IntArray, unrounded: FloatArray, levels: int
) -> FloatArray:
    """What each answer adds to each sum: by sum, repeat and answer. The first sum counts them."""
    human = np.array(prompt.test_scores)
    values, is_even = score_values(tuple(prompt.score_names))
    scored = predicted != UNSCORED
    if metric.column == "accuracy":
        parts = [human == predicted]
    elif not metric.needs_order:
        truths = [human == level for level in range(levels)]
        guesses = [predicted == level for level in range(levels)]
        parts = [*(a & b for a, b in zip(truths, guesses, strict=True)), *truths, *guesses]
    elif metric.column == "qwk":
        values = np.arange(len(values), dtype=float) if is_even else values
        a, b = values[human], values[predicted]
        parts = [a, b, a**2 + b**2, a * b]
    else:
        a, b = values[human], np.interp(unrounded, np.arange(len(values)), values)
        parts = [(a - b) ** 2] if metric.column == "rmse" else [a, b, a**2, b**2, a * b]
    return np.where(scored, np.stack(np.broadcast_arrays(1.0, *parts)), 0.0)


def from_sums(metric: Metric, sums: FloatArray) -> FloatArray:
    """NaN without answers, and where the measure is undefined."""
    means = sums[1:] / np.maximum(sums[0], 1)
    if metric.column == "qwk":
        values = kappa_from_means(*means)
    elif metric.column == "pearson":
        values = _pearson(*means)
    elif metric.column == "rmse":
        values = np.sqrt(means[0])
    elif metric.column == "accuracy":
        values = means[0]
    else:
        right, truths, guesses = np.split(means, 3)
        uses = truths + guesses
        weights = truths if metric.column == "weighted_f1" else uses > 0
        with np.errstate(invalid="ignore"):
            values = np.nansum(2 * right / uses * weights, axis=0) / weights.sum(axis=0)
    return np.where(sums[0] > 0, values, np.nan)


def _pearson(
    a: FloatArray, b: FloatArray, aa: FloatArray, bb: FloatArray, ab: FloatArray
) -> FloatArray:
    first, second = aa - a**2, bb - b**2
    varies = (first > NO_SPREAD * aa) & (second > NO_SPREAD * bb)
    return np.asarray((ab - a * b) / np.sqrt(np.where(varies, first * second, np.nan)))
