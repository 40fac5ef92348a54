"""Backends, or strategies, on the fits that they share."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np
import polars as pl

from ...evaluation.metrics import UNSCORED, Metric
from ...support.arrays import FloatArray, IntArray
from ...support.seeds import generator
from ..running.records import CorpusRecord
from ..statistics.fits import WHOLE_POOL
from .bootstrap import Bootstrap, Gap
from .grades_saved import Match, match
from .paired_predictions import PairedPredictions, weighted_mean

Across = Literal["backend", "strategy"]


@dataclass(frozen=True)
class Comparison:
    """The systems are the values of the column `across`. Without a `step`, values are means."""

    protocol: str
    corpus: CorpusRecord
    across: Across
    setting: str  # the backends' strategy, or the strategies' backend
    fits: pl.DataFrame
    paired: PairedPredictions
    failures: dict[str, int]  # by system, those that never succeeded included
    seed: int
    _bootstraps: dict[tuple[int, ...], Bootstrap] = field(default_factory=dict, repr=False)

    @property
    def systems(self) -> list[str]:
        return self.paired.systems

    @property
    def metric(self) -> Metric:
        return self.paired.metric

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """Each system with each baseline: the systems that were named before it."""
        return [(system, baseline) for baseline, system in combinations(self.systems, 2)]

    @property
    def bootstrap(self) -> Bootstrap:
        return self._bootstrap_on(tuple(range(len(self.paired.prompts))))

    @cached_property
    def ranking(self) -> list[str]:
        """The best first, and of equals the fastest. One without the shared steps has no rank."""
        ranked = [
            s for s in self.systems if self.shared_steps and self.has(s, self.shared_steps[0])
        ]
        return sorted(ranked, key=lambda s: (-self.metric.sign * self.value(s), self.seconds(s)))

    @cached_property
    def shared_steps(self) -> list[int]:
        """Those of the largest group of systems that has any in common."""
        ran = ~np.isnan(self.bootstrap.means)
        if self.across == "strategy":  # on all data, there is nothing to choose
            ran &= np.array(self.paired.steps) != WHOLE_POOL
        group = ran[:, ran.sum(axis=0).argmax()]
        return [self.paired.steps[n] for n in np.flatnonzero(ran[group].all(axis=0) & group.any())]

    def has(self, system: str, step: int) -> bool:
        return step in self.paired.steps and not np.isnan(self.value(system, step))

    def steps_of(self, system: str) -> list[int]:
        return [step for step in self.paired.steps if self.has(system, step)]

    def steps_against(self, system: str) -> list[int]:
        """Those at which it can differ from another: strategies are all the same on all data."""
        return [s for s in self.steps_of(system) if s != WHOLE_POOL or self.across == "backend"]

    def value(self, system: str, step: int | None = None) -> float:
        return float(self.bootstrap.means[self.systems.index(system), self._steps(step)].mean())

    def plain_mean(self, system: str) -> float:
        return float(self._plain_means[self.systems.index(system), self._steps(None)].mean())

    def interval(self, system: str, step: int, value: float) -> tuple[float | None, float | None]:
        return self.bootstrap.interval(self.systems.index(system), self._steps(step)[0], value)

    def gap(self, first: str, second: str, step: int | None = None) -> Gap:
        position = self.systems.index
        return self.bootstrap.gap(position(first), position(second), self._steps(step))

    def gap_where_both_scored(self, first: str, second: str) -> float | None:
        pair = [self.systems.index(first), self.systems.index(second)]
        both = self.paired.scored_by(pair)
        own, other = both.means(both.sums())[0, pair][:, self._steps(None)]
        gap = float(weighted_mean(own - other, np.ones(1), axis=0))
        return None if np.isnan(gap) else gap

    def match(self, system: str, baseline: str, step: int) -> Match | None:
        """Only the prompts that have this step count, on the baseline's curve too."""
        (at,), position = self._steps(step), self.systems.index
        numbers = np.flatnonzero(self.paired.present[:, at].any(axis=1)).tolist()
        costs = weighted_mean(self._costs[numbers], np.ones(1), axis=0)
        bootstrap = self._bootstrap_on(tuple(numbers))
        return match(bootstrap, position(system), at, position(baseline), costs)

    def grades(self, system: str, step: int) -> float:
        """The mean cost. On all data, that is the pools' mean size."""
        return float(np.nanmean(self._costs[:, self.systems.index(system), self._steps(step)[0]]))

    def identical_share(self, first: str, second: str, step: int | None = None) -> float:
        position = self.systems.index
        return self.paired.identical_share(position(first), position(second), self._steps(step))

    def seconds(self, system: str) -> float:
        own = self.fits.filter(pl.col("step").is_in(self.shared_steps), system=system)
        return float(own.select(pl.col("seconds").mean()).item() or 0)

    def features(self, system: str) -> str:
        return str(self.fits.filter(system=system)["features"][0])

    def values_by_prompt(self) -> FloatArray:
        """By prompt and system, as a mean over the shared steps that the prompt has."""
        paired = self.paired
        # Giving one prompt all the weight yields its own values, in a pooled corpus too.
        by_step = paired.means(paired.sums(), np.eye(len(paired.prompts)))
        return weighted_mean(by_step[..., self._steps(None)], np.ones(1), axis=-1)

    def confusions(self) -> dict[tuple[str, ...], list[IntArray]]:
        """For each scale, its prompts' counts at the last step: by system, human and predicted."""
        paired, last = self.paired, self._steps(None)[-1]
        by_scale: dict[tuple[str, ...], list[IntArray]] = {}
        for number in np.flatnonzero(paired.present[:, last].any(axis=1)).tolist():
            prompt, levels = paired.prompts[number], len(paired.prompts[number].score_names)
            counts = np.zeros((len(self.systems), levels, levels), int)
            for own, predicted in zip(counts, paired.predictions[number][:, last], strict=True):
                np.add.at(own, (prompt.test_scores, predicted), predicted != UNSCORED)
            by_scale.setdefault(tuple(prompt.score_names), []).append(counts)
        return by_scale

    @cached_property
    def _plain_means(self) -> FloatArray:
        return np.asarray(self.paired.means(self.paired.sums(), plain=True)[0])

    @cached_property
    def _costs(self) -> FloatArray:
        """By prompt, system and step."""
        ids, steps = [prompt.id for prompt in self.paired.prompts], self.paired.steps
        costs = np.full((len(ids), len(self.systems), len(steps)), np.nan)
        means = self.fits.group_by("prompt", "system", "step").agg(pl.col("cost").mean())
        for id, system, step, cost in means.rows():
            costs[ids.index(id), self.systems.index(system), steps.index(step)] = cost
        return costs

    def _bootstrap_on(self, prompts: tuple[int, ...]) -> Bootstrap:
        if prompts not in self._bootstraps:
            random = generator(
                self.seed, "bootstrap", self.protocol, self.corpus.name, self.setting
            )
            self._bootstraps[prompts] = Bootstrap(self.paired.on_prompts(prompts), random)
        return self._bootstraps[prompts]

    def _steps(self, step: int | None) -> list[int]:
        return list(map(self.paired.steps.index, self.shared_steps if step is None else [step]))
