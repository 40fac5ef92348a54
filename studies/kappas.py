"""A system's kappas in a stored run, averaged as the papers do."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy import stats

from shortscore import fisher_mean
from shortscore.evaluation.metrics import KAPPA
from shortscore.harness.comparison.sums import from_sums
from shortscore.harness.running.records import ALL_DATA, StoredRun
from shortscore.support.arrays import FloatArray
from studies.systems import System

Size = int | str
RESAMPLES = 1000


@dataclass(frozen=True)
class Kappas:
    run: StoredRun

    def fits(self, corpus: str, system: System, size: Size) -> pl.DataFrame:
        own = self.run.fits.filter(dataset=corpus, backend=system.backend, features=system.features)
        if size == ALL_DATA:
            return own.filter(strategy=ALL_DATA)
        return own.filter(strategy=system.strategy, size=size).sort("prompt", "repeat")

    def grid(self, corpus: str, system: System, size: Size) -> FloatArray:
        """Prompts by repeats. A pooled corpus has one row."""
        if self.run.corpora[corpus].pooled:
            return from_sums(KAPPA, self._sums(corpus, system, size).sum(axis=1))[None]
        fits = self.fits(corpus, system, size)
        return fits["qwk"].to_numpy().reshape(fits["prompt"].n_unique(), -1)

    def mean(self, corpus: str, system: System, size: Size) -> float:
        return fisher_mean([fisher_mean(row) for row in self.grid(corpus, system, size)])

    def gap(self, corpus: str, first: System, second: System, size: Size) -> tuple[float, float]:
        """The difference of the means, and the half-width of its 95% interval over prompts."""
        prompts = len(self.run.corpora[corpus].prompts)
        drawn = np.random.default_rng(0).integers(prompts, size=(RESAMPLES, prompts))
        means = []
        for system in (first, second):
            if self.run.corpora[corpus].pooled:
                by_draw = from_sums(KAPPA, self._sums(corpus, system, size)[:, drawn].sum(axis=2))
            else:
                by_draw = np.array(list(map(fisher_mean, self.grid(corpus, system, size))))[drawn]
            means.append(np.array(list(map(fisher_mean, by_draw))))
        error = (means[0] - means[1]).std() * np.sqrt(prompts / (prompts - 1))
        difference = self.mean(corpus, first, size) - self.mean(corpus, second, size)
        return difference, float(error * stats.t.ppf(0.975, prompts - 1))

    def _sums(self, corpus: str, system: System, size: Size) -> FloatArray:
        """All that a pooled kappa needs: by sum, prompt and repeat."""
        truth = {p.id: np.array(p.test_scores) for p in self.run.corpora[corpus].prompts}
        rows = []
        for prompt, predictions in self.fits(corpus, system, size)["prompt", "predictions"].rows():
            a, b = truth[prompt], np.array(predictions)
            rows.append([len(a), a.sum(), b.sum(), a @ a + b @ b, a @ b])
        return np.array(rows, dtype=float).T.reshape(5, len(truth), -1)
