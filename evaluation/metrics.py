"""The measures that the benchmark records for every fit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..support.arrays import FloatArray, IntArray
from ..support.errors import ShortscoreError
from .kappa import qwk

UNSCORED = -1
ALMOST_EVEN = 0.02  # of a step: thirds are written 0.33 and 0.67


@dataclass(frozen=True)
class Metric:
    column: str
    name: str  # as it stands in a sentence
    needs_order: bool = False
    is_correlation: bool = False  # averaged in Fisher's z
    sign: int = 1  # -1 where lower is better


METRICS = {
    metric.column: metric
    for metric in (
        Metric("qwk", "kappa", needs_order=True, is_correlation=True),
        Metric("accuracy", "accuracy"),
        Metric("macro_f1", "macro F1"),
        Metric("weighted_f1", "weighted F1"),
        Metric("rmse", "RMSE", needs_order=True, sign=-1),
        Metric("pearson", "Pearson's r", needs_order=True, is_correlation=True),
    )
}
KAPPA = METRICS["qwk"]


def choose_metric(name: str | None, ordered: bool = True) -> Metric:
    """The measure that `--metric` names, or the usual one for such scores."""
    if name is None:
        return KAPPA if ordered else METRICS["macro_f1"]
    metric = METRICS.get(name.replace("-", "_"))
    if metric is None:
        names = ", ".join(column.replace("_", "-") for column in METRICS)
        raise ShortscoreError(f"There is no metric {name!r}. Choose one of: {names}.")
    if metric.needs_order and not ordered:
        raise ShortscoreError(
            f"The metric {name} needs scores in an order, and these labels have none. "
            "Choose accuracy, macro-f1 or weighted-f1."
        )
    return metric


def measure(
    truth: ArrayLike,
    predicted: ArrayLike,
    unrounded: ArrayLike | None,
    score_names: Sequence[str],
    ordered: bool,
) -> dict[str, float | None]:
    """Every measure of one fit, from levels. Unscored answers are left out.

    A measure is None where it is undefined, or needs an order that the labels lack.
    """
    human, system = np.asarray(truth, dtype=np.intp), np.asarray(predicted, dtype=np.intp)
    exact = np.asarray(system if unrounded is None else unrounded, dtype=float)
    if not (scored := system != UNSCORED).all():
        human, system, exact = human[scored], system[scored], exact[scored]
    measures: dict[str, float | None] = dict.fromkeys(METRICS)
    if not len(human):
        return measures
    measures |= _of_labels(human, system, len(score_names))
    if ordered:
        values, is_even = score_values(tuple(score_names))
        measures["qwk"] = qwk(human, system) if is_even else qwk(values[human], values[system])
        measures |= _of_numbers(values[human], np.interp(exact, np.arange(len(values)), values))
    return measures


@lru_cache
def score_values(score_names: tuple[str, ...]) -> tuple[FloatArray, bool]:
    """What each level is worth, and whether the steps are even. Words count as 0, 1, ..."""
    levels = np.arange(len(score_names), dtype=float)
    try:
        values = np.array(score_names, dtype=float)
    except ValueError:
        return levels, True
    if not np.isfinite(values).all() or (np.diff(values) <= 0).any():
        return levels, True
    even, step = np.linspace(values[0], values[-1], len(values), retstep=True)
    return values, not (np.abs(values - even) > ALMOST_EVEN * step).any()


def _of_labels(human: IntArray, system: IntArray, levels: int) -> dict[str, float | None]:
    """Macro F1 is over the labels that either side uses, as in scikit-learn."""
    right = np.bincount(human[human == system], minlength=levels)
    support = np.bincount(human, minlength=levels)
    uses = support + np.bincount(system, minlength=levels)
    f1 = 2 * right / np.maximum(uses, 1)
    return {
        "accuracy": float(right.sum() / len(human)),
        "macro_f1": float(f1.sum() / np.count_nonzero(uses)),
        "weighted_f1": float(f1 @ support / len(human)),
    }


def _of_numbers(human: FloatArray, system: FloatArray) -> dict[str, float | None]:
    errors, n = human - system, len(human)
    a, b = human - human[0], system - system[0]  # so that equal scores leave exactly no spread
    a, b = a - a.sum() / n, b - b.sum() / n
    spread = math.sqrt((a @ a) * (b @ b))
    return {
        "rmse": math.sqrt(errors @ errors / n),
        "pearson": max(-1.0, min(1.0, float(a @ b) / spread)) if spread else None,
    }
