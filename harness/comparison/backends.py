"""Backends on the fits that they share: one comparison for each protocol, corpus and strategy."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import polars as pl

from ...support.arrays import FloatArray, IntArray
from ...support.seeds import generator
from ..papers.catalog import PAPERS
from ..running.records import ALL_DATA, CorpusRecord, StoredRun
from ..statistics.fits import FAILED
from .bootstrap import Bootstrap, Gap
from .paired_predictions import PairedPredictions, pair_predictions

SAME_SAMPLE = ["prompt", "strategy", "size", "repeat"]  # each backend may have its own features


@dataclass(frozen=True)
class Comparison:
    """Backends on the fits that all of them have. `step` is None for the mean over all steps."""

    protocol: str
    corpus: CorpusRecord
    strategy: str
    fits: pl.DataFrame
    paired: PairedPredictions
    bootstrap: Bootstrap
    failures: dict[str, int]  # by backend, those that never succeeded included

    @property
    def backends(self) -> list[str]:
        return self.paired.backends

    @property
    def ranking(self) -> list[str]:
        """The highest mean kappa first, and of equals the fastest."""
        return sorted(self.backends, key=lambda b: (-self.kappa(b), self.seconds(b)))

    def kappa(self, backend: str, step: int | None = None) -> float:
        return float(self.bootstrap.kappas[self.backends.index(backend), self._steps(step)].mean())

    def gap(self, first: str, second: str, step: int | None = None) -> Gap:
        position = self.backends.index
        return self.bootstrap.gap(position(first), position(second), self._steps(step))

    def identical_share(self, first: str, second: str, step: int | None = None) -> float:
        position = self.backends.index
        return self.paired.identical_share(position(first), position(second), self._steps(step))

    def seconds(self, backend: str) -> float:
        return float(self.fits.filter(backend=backend).select(pl.col("seconds").mean()).item())

    def features(self, backend: str) -> str:
        return str(self.fits.filter(backend=backend)["features"][0])

    def kappas_by_prompt(self) -> FloatArray:
        """By prompt and backend, as a mean over the steps that the prompt has."""
        paired = self.paired
        # Giving one prompt all the weight yields its own kappas, in a pooled corpus too.
        by_step = paired.kappas(paired.sums(), np.eye(len(paired.prompts)))
        return np.asarray(np.nanmean(by_step, axis=-1))

    def confusions(self) -> dict[tuple[str, ...], list[IntArray]]:
        """For each scale, its prompts' counts at the last step: by backend, human and predicted."""
        paired = self.paired
        by_scale: dict[tuple[str, ...], list[IntArray]] = {}
        for number in np.flatnonzero(paired.present[:, -1].any(axis=1)).tolist():
            prompt, levels = paired.prompts[number], len(paired.prompts[number].score_names)
            counts = np.zeros((len(self.backends), levels, levels), int)
            for own, predicted in zip(counts, paired.predictions[number][:, -1], strict=True):
                np.add.at(own, (prompt.test_scores, predicted[paired.present[number, -1]]), 1)
            by_scale.setdefault(tuple(prompt.score_names), []).append(counts)
        return by_scale

    def _steps(self, step: int | None) -> list[int]:
        steps = self.paired.steps
        return list(range(len(steps))) if step is None else [steps.index(step)]


def compare_backends(run: StoredRun) -> list[Comparison]:
    settings = run.manifest["settings"]
    chosen = run.fits.filter(pl.col("backend").is_in(settings["backends"]))
    found = []
    for protocol, corpus, strategy, fits in _strategy_fits(chosen, list(run.corpora.values())):
        usable = fits.filter(~FAILED, pl.col("predictions").is_not_null())
        backends = [backend for backend in settings["backends"] if backend in usable["backend"]]
        shared = usable.filter(pl.len().over(SAME_SAMPLE) == len(backends))
        if len(backends) < 2 or shared.is_empty():
            continue
        paired = pair_predictions(shared, corpus, backends)
        random = generator(settings["seed"], "bootstrap", protocol, corpus.name, strategy)
        failures = dict(fits.filter(FAILED).group_by("backend").len().sort("backend").iter_rows())
        bootstrap = Bootstrap(paired, random)
        found.append(Comparison(protocol, corpus, strategy, shared, paired, bootstrap, failures))
    return found


def _strategy_fits(
    fits: pl.DataFrame, corpora: list[CorpusRecord]
) -> Iterator[tuple[str, CorpusRecord, str, pl.DataFrame]]:
    """Each strategy's fits, with those on all data: in a paper, these join its random samples."""
    for protocol in dict.fromkeys([*PAPERS, *sorted(fits["protocol"].unique())]):
        paper = PAPERS.get(protocol)
        for corpus in corpora:
            own = fits.filter(protocol=protocol, dataset=corpus.name)
            own = own.filter(features=protocol) if paper else own
            ran = set(own["strategy"].unique()) - {ALL_DATA}
            for strategy in sorted(ran | {paper.random_strategy} if paper else ran or {ALL_DATA}):
                alone = paper and strategy != paper.random_strategy
                wanted = [strategy] if alone else [strategy, ALL_DATA]
                yield protocol, corpus, strategy, own.filter(pl.col("strategy").is_in(wanted))
