"""Intervals for a measure and its paired gaps. docs/researchers/comparing.md has the method."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from ...evaluation.kappa import fisher_z
from ...support.arrays import FloatArray
from .paired_predictions import PairedPredictions, weighted_mean

LEVEL = 0.95
DRAWS = 1000
DRAWS_AT_ONCE = 100  # bounds the memory
ENOUGH_PROMPTS = 5  # fewer say too little about how prompts vary


@dataclass(frozen=True)
class Gap:
    """A difference in a measure. It has no interval where nothing could be resampled."""

    value: float
    low: float | None
    high: float | None

    @property
    def is_clear(self) -> bool:
        return self.low is not None and self.high is not None and (self.low > 0 or self.high < 0)


class Bootstrap:
    """All systems get the same draws, so that any two can be compared."""

    def __init__(
        self, paired: PairedPredictions, random: np.random.Generator, draws: int = DRAWS
    ) -> None:
        self.paired, self._random, self._draws = paired, random, draws
        self._sums = paired.sums()
        self.means: FloatArray = paired.means(self._sums)[0]  # by system and step
        self.resamples_prompts = len(paired.prompts) >= ENOUGH_PROMPTS

    @cached_property
    def _drawn(self) -> FloatArray:
        """By way of drawing, draw, system and step. Nothing is drawn until a gap is asked for."""
        draw = self._draw_prompts if self.resamples_prompts else self._draw_within_prompts
        drawn = [draw() for _ in range(self._draws // DRAWS_AT_ONCE)]
        return np.concatenate(drawn, axis=1)

    def gap(
        self, first: int, second: int, steps: Sequence[int], against: Sequence[int] | None = None
    ) -> Gap:
        """The first system minus the second, as a mean over steps. All are given by position.

        The second is taken at the steps `against`, where those are others.
        """
        against = steps if against is None else against
        gaps = self.means[first, steps] - self.means[second, against]
        drawn = self._drawn[:, :, first][..., steps] - self._drawn[:, :, second][..., against]
        value = float(gaps.mean())
        margin = self._margin(weighted_mean(drawn - gaps, np.ones(1), axis=-1), steps)
        if margin is None:
            return Gap(value, None, None)
        return Gap(value, value - margin, value + margin)

    def interval(self, system: int, step: int, value: float) -> tuple[float | None, float | None]:
        """Around one system's value, and within the measure's range."""
        metric, drawn = self.paired.metric, self._drawn[:, :, system, step]
        margin = self._margin(fisher_z(drawn) if metric.is_correlation else drawn, [step])
        if margin is None:
            return None, None
        if metric.is_correlation:
            low, high = np.tanh(fisher_z(value) + np.array([-margin, margin])).tolist()
            return min(low, value), max(high, value)
        return max(value - margin, 0.0), min(value + margin, 1.0 if metric.sign > 0 else np.inf)

    def _margin(self, drawn: FloatArray, steps: Sequence[int]) -> float | None:
        drawn = drawn[:, ~np.isnan(drawn).any(axis=0)]
        if not drawn.size:
            return None
        spread = self._across_prompts if self.resamples_prompts else self._within_prompts
        variance, freedom = spread(drawn, steps)
        # Percentiles of the draws would be too narrow with as few prompts as corpora have.
        return float(stdtrit(freedom, (1 + LEVEL) / 2) * variance**0.5) if freedom >= 1 else None

    def _draw_prompts(self) -> FloatArray:
        """A prompt goes whole, so the luck of its answers and samples goes with it."""
        weights = self._resample(np.ones(len(self.paired.prompts)))
        return self.paired.means(self._sums, prompt_weights=weights)[np.newaxis]

    def _draw_within_prompts(self) -> FloatArray:
        """Means with the test answers drawn anew, with the samples, and with both."""
        paired = self.paired
        sums = paired.sums([self._resample(np.ones(len(p.test_scores))) for p in paired.prompts])
        samples = self._resample(paired.samples)
        by_samples = paired.means(self._sums, sample_weights=samples)
        by_both = paired.means(sums, sample_weights=samples)
        return np.stack([paired.means(sums), by_samples, by_both])

    def _across_prompts(self, shifts: FloatArray, steps: Sequence[int]) -> tuple[float, float]:
        prompts = self.paired.present[:, steps].any(axis=(1, 2)).sum()
        return float(shifts[0].var()), float(prompts - 1)

    def _within_prompts(self, shifts: FloatArray, steps: Sequence[int]) -> tuple[float, float]:
        answers, samples, both = shifts
        # Either drawing includes the noise of single predictions, which must count only once.
        overlap = min((both - answers - samples).var(), answers.var(), samples.var())
        variance = float(answers.var() + samples.var() - overlap)
        spare_answers = sum(len(prompt.test_scores) - 1 for prompt in self.paired.prompts)
        spare_samples = np.maximum(self.paired.samples[:, steps].sum(axis=-1) - 1, 0).sum()
        if not variance or not spare_answers:
            return variance, spare_answers
        # Satterthwaite's degrees of freedom, for a sum of two estimated variances.
        doubt = answers.var() ** 2 / spare_answers + samples.var() ** 2 / max(spare_samples, 1)
        return variance, max(1.0, float(variance**2 / doubt))

    def _resample(self, present: NDArray[Any]) -> FloatArray:
        """How often each item along the last axis is drawn, by draw.

        Drawing n - 1 of n makes the variance of a mean unbiased, however small n is.
        """
        count = present.sum(axis=-1).astype(int)
        chances = present / np.maximum(count, 1)[..., np.newaxis]
        size = (DRAWS_AT_ONCE, *count.shape)
        drawn = self._random.multinomial(np.maximum(count - 1, 1), chances, size)
        weights: FloatArray = (drawn * present).astype(float)
        return weights
