"""A 95% interval for QWK, with the rows as a random sample."""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Literal

import numpy as np

from ..support.arrays import FloatArray, IntArray
from ..support.seeds import generator
from .kappa import kappa_from_means, qwk

TAIL = 0.025
RESAMPLES = 2000
FEWEST_ROWS = 10
MOST_PAIRS_RESAMPLED = 500


@dataclass(frozen=True)
class Interval:
    low: float
    high: float
    method: Literal["bootstrap", "delta"]


def qwk_interval(
    human: FloatArray, system: FloatArray, seed: int, *, resample: bool = True
) -> Interval | None:
    """The percentile bootstrap where that is cheap, and the delta method elsewhere."""
    if len(human) < FEWEST_ROWS:
        return None
    if resample:
        # Drawing counts of distinct pairs costs the same for any number of rows, in any order.
        pairs, counts = np.unique(human + 1j * system, return_counts=True)
        if len(pairs) <= MOST_PAIRS_RESAMPLED:
            return _bootstrap(np.real(pairs), np.imag(pairs), counts, seed)
    return _delta_method(human, system)


def _bootstrap(human: FloatArray, system: FloatArray, counts: IntArray, seed: int) -> Interval:
    rows = int(counts.sum())
    shares = generator("qwk interval", seed).multinomial(rows, counts / rows, RESAMPLES) / rows
    human, system = human - human[0], system - human[0]  # small squares keep their precision
    kappas = kappa_from_means(
        shares @ human, shares @ system, shares @ (human**2 + system**2), shares @ (human * system)
    )
    low, high = np.quantile(kappas, [TAIL, 1 - TAIL])
    return Interval(float(low), float(high), "bootstrap")


def _delta_method(human: FloatArray, system: FloatArray) -> Interval:
    """The standard error from each row's influence, applied in Fisher's z to stay within ±1."""
    kappa = qwk(human, system)
    if abs(kappa) >= 1:
        return Interval(kappa, kappa, "delta")
    by_chance = human.var() + system.var() + (human.mean() - system.mean()) ** 2
    against_means = (human - system.mean()) ** 2 + (system - human.mean()) ** 2
    influence = ((1 - kappa) * against_means - (human - system) ** 2) / by_chance
    error = influence.std(ddof=1) / np.sqrt(len(human)) / (1 - kappa**2)
    reach = NormalDist().inv_cdf(1 - TAIL) * error
    low, high = np.tanh(np.arctanh(kappa) + np.array([-reach, reach]))
    return Interval(float(low), float(high), "delta")
