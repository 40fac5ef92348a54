"""The rows to evaluate, with the system's scores fitted to the steps of each question's scale."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ..datasets.score_values import is_wide_step, parts_of_a_point
from ..support.arrays import BoolArray, FloatArray, IntArray

MOST_PARTS = 20  # scores in finer parts of a point are continuous, unless they are few
MOST_RUBRIC_SCORES = 12
ROWS_TO_A_SCORE = 4  # with this many, a score that nobody got is taken to be off the scale
LEEWAY = 0.02  # of a step: 0.33 and 0.333 are one score
TRIM_MARGIN = 0.4998  # RSMTool's: as far out as a score can lie and still round to the end

Range = tuple[float, float]


@dataclass(frozen=True)
class ScaleSteps:
    scores: FloatArray  # those that the humans gave, in order
    places: FloatArray  # of those scores, counted in steps
    size: float | None  # in points; None where the steps are uneven

    @classmethod
    def of(cls, human: FloatArray, system: FloatArray) -> Self:
        scores = np.unique(human)
        if (parts := parts_of_a_point(scores.tolist())) <= MOST_PARTS:
            finest = cls(scores, np.rint(scores * parts), 1 / parts)
            if not finest._skips_on_purpose(len(human), system):
                return finest
            gaps = np.diff(finest.places)
            if not np.any(gaps % gaps.min()):
                places = (finest.places - finest.places[0]) / gaps.min()
                return cls(scores, places, float(gaps.min()) / parts)
        return cls(scores, np.arange(len(scores), dtype=float), None)

    @classmethod
    def whole(cls, human: FloatArray) -> Self:
        scores = np.unique(human)
        return cls(scores, scores, 1)

    @property
    def is_continuous(self) -> bool:
        return self.size is None and len(self.scores) > MOST_RUBRIC_SCORES

    def trim(self, system: FloatArray, low: float, high: float) -> FloatArray:
        """Clip to a stated range. Continuous scores keep a margin, as they do in RSMTool."""
        margin = 0.0 if self._holds(system) else TRIM_MARGIN * (self.size or 0)
        return np.clip(system, low - margin, high + margin)

    def nearest(self, system: FloatArray, low: float, high: float) -> FloatArray:
        """The nearest score from `low` to `high`.

        A system that already scores in these steps is not clipped: its 4 is a real disagreement
        even if no human happened to give more than 3.
        """
        places = np.rint(self._places_of(system))
        nearest = _carried_over(places, self.places, self.scores, self.size or 0)
        nearest = np.where(np.isin(places, self.places), nearest, nearest.round(3))
        return nearest if self._holds(system) else np.clip(nearest, low, high)

    def count_outside(self, system: FloatArray, low: float, high: float) -> int:
        margin = max(self.size or 1, 1) / 2
        return int(np.sum((system < low - margin) | (system > high + margin)))

    def apart(self, first: FloatArray, second: FloatArray) -> FloatArray:
        """The distances in steps; in points where the scale is continuous."""
        if self.is_continuous:
            return np.abs(first - second)
        steps = np.abs(self._places_of(first) - self._places_of(second))
        return np.where(np.abs(steps - np.rint(steps)) <= LEEWAY, np.rint(steps), steps)

    def _places_of(self, scores: FloatArray) -> FloatArray:
        size = self.size or float(np.diff(self.scores).min(initial=np.ptp(self.scores) or 1))
        return _carried_over(scores, self.scores, self.places, 1 / size)

    def _holds(self, scores: FloatArray) -> bool:
        places = self._places_of(scores)
        return bool(np.all(np.abs(places - np.rint(places)) <= LEEWAY))

    def _skips_on_purpose(self, rows: int, system: FloatArray) -> bool:
        """Whether the steps that lie between the humans' scores are no part of the scale."""
        gaps = np.diff(self.places)
        if not len(gaps):
            return False
        if is_wide_step(gaps.min(), len(self.places)):
            return True
        used = self.places
        if self._holds(system):
            used = np.union1d(used, np.rint(self._places_of(system)))
        return bool(np.diff(used).min() > 1 and rows >= ROWS_TO_A_SCORE * len(used))


def _carried_over(
    values: FloatArray, known: FloatArray, become: FloatArray, slope: float
) -> FloatArray:
    """Linear between the known values, and with `slope` beyond them."""
    beyond = values - np.clip(values, known[0], known[-1])
    carried: FloatArray = np.interp(values, known, become) + slope * beyond
    return carried


@dataclass(frozen=True)
class Ratings:
    human: FloatArray
    system: FloatArray
    second: FloatArray  # NaN where there is no second rating
    rounded: FloatArray  # the system's scores on the humans' scale
    system_steps: FloatArray  # from the human's score to the rounded one
    second_steps: FloatArray  # from the human's score to the second rater's
    centres: FloatArray  # the question's mean human score where pooled scales differ, or else 0
    has_levels: BoolArray  # False where the human's scale is continuous, and nothing is rounded

    @classmethod
    def of(
        cls,
        human: FloatArray,
        system: FloatArray,
        second: FloatArray,
        steps: ScaleSteps,
        stated: Range | None = None,
    ) -> Self:
        """One question's. The system's scores are clipped only to a range that is stated."""
        if stated:
            system = steps.trim(system, *stated)
        has_levels = np.full(len(human), not steps.is_continuous)
        nearest = steps.nearest(system, *(stated or (human.min(), human.max())))
        rounded = np.where(has_levels, nearest, system)
        apart = steps.apart(human, rounded), steps.apart(human, second)
        return cls(human, system, second, rounded, *apart, np.zeros(len(human)), has_levels)

    def centred(self) -> Self:
        """So that telling one question's scale from another's does not count as agreement."""
        return replace(self, centres=np.full(len(self.human), self.human.mean()))

    @classmethod
    def pooled(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def take(self, rows: IntArray) -> Self:
        return type(self)(*(array[rows] for array in vars(self).values()))
