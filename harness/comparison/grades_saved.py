"""How many grades a baseline needs to match another system, read off the baseline's curve."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.optimize import isotonic_regression

from ...support.arrays import FloatArray
from .bootstrap import Bootstrap

FEWER, MORE = 0.0, math.inf  # than the curve's ends, beyond which nothing is guessed
TIE = 1e-12
PARTS = 4  # into which the line between two sizes is cut, to find an interval


@dataclass(frozen=True)
class Match:
    """The baseline needs `needed` grades to do as well as a system does with `spent`.

    `needed` and its interval lie from `fewest` to `most`, or else are FEWER or MORE.
    """

    spent: float
    needed: float
    low: float | None
    high: float | None
    fewest: float
    most: float

    @property
    def saved(self) -> float | None:
        return None if measured(self.needed) is None else self.needed - self.spent


def measured(grades: float | None) -> float | None:
    """None beyond the curve's ends."""
    return None if grades in (FEWER, MORE) else grades


def match(
    bootstrap: Bootstrap, system: int, step: int, baseline: int, costs: FloatArray
) -> Match | None:
    """Systems and the step are given by position, and `costs` are by system and step.

    The interval holds the sizes at which the baseline is neither clearly behind nor clearly ahead.
    """
    paired = bootstrap.paired
    on_every_prompt = paired.present.any(axis=2).all(axis=0)
    usable = on_every_prompt & (costs[baseline] > 0) & ~np.isnan(bootstrap.means[baseline])
    knots = sorted(np.flatnonzero(usable).tolist(), key=lambda knot: costs[baseline, knot])
    if not knots or np.isnan(bootstrap.means[system, step]):
        return None
    sizes = costs[baseline, knots].tolist()
    leads = paired.metric.sign * (bootstrap.means[baseline, knots] - bootstrap.means[system, step])
    # A point between two knots is a mean of both, and so is less noisy than either.
    blends = [[a] * (PARTS - n) + [b] * n for a, b in pairwise(knots) for n in range(PARTS)]
    blends.append(knots[-1:] * PARTS)
    gaps = [bootstrap.gap(baseline, system, blend, [step] * PARTS) for blend in blends]
    margins = np.array([gap.high - gap.value for gap in gaps if gap.high is not None])
    low = high = None
    if len(margins) == len(blends):
        places = np.arange(len(blends)) / PARTS
        between = np.exp(np.interp(places, range(len(knots)), np.log(sizes))).round(9).tolist()
        rising = np.interp(places, range(len(knots)), isotonic_regression(leads).x)
        low, high = crossing(between, rising + margins), crossing(between, rising - margins)
    return Match(float(costs[system, step]), crossing(sizes, leads), low, high, sizes[0], sizes[-1])


def crossing(sizes: Sequence[float], leads: FloatArray) -> float:
    """The size at which a curve, made monotone, first reaches zero. It is linear in log size."""
    rising = isotonic_regression(leads).x
    if rising[-1] < -TIE:
        return MORE
    after = int(np.argmax(rising >= -TIE))
    if rising[after] <= TIE:
        return sizes[after]
    if not after:
        return FEWER
    share = rising[after - 1] / (rising[after - 1] - rising[after])
    return float(sizes[after - 1] * (sizes[after] / sizes[after - 1]) ** share)
