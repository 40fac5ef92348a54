"""Which backends meet on which fits: one contest for each protocol, corpus and strategy."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from ...support.seeds import generator
from ..running.records import ALL_DATA, CorpusRecord, StoredRun
from .bootstrap import Bootstrap, Gap
from .paired_predictions import PairedPredictions, pair_predictions
from .published import PAPERS
from .run_record import FAILED

SAME_SAMPLE = ["prompt", "strategy", "size", "repeat"]  # each backend may have its own features


@dataclass(frozen=True)
class Contest:
    """Backends on the fits that all of them have. `step` is None for the mean over all steps."""

    protocol: str
    corpus: CorpusRecord
    strategy: str
    fits: pl.DataFrame
    paired: PairedPredictions
    bootstrap: Bootstrap
    failures: dict[str, int]  # by backend, those that never succeeded included

    @property
    def id(self) -> str:
        return f"{self.corpus.name}-{self.protocol if self.protocol in PAPERS else self.strategy}"

    @property
    def title(self) -> str:
        if self.protocol in PAPERS:
            return f"{self.corpus.title}, after {PAPERS[self.protocol].citation}"
        return f"{self.corpus.title}, {'all data' if self.strategy == ALL_DATA else self.strategy}"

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
        return float(self._fits_of(backend).select(pl.col("seconds").mean()).item())

    def features(self, backend: str) -> str:
        return str(self._fits_of(backend)["features"][0])

    def _fits_of(self, backend: str) -> pl.DataFrame:
        return self.fits.filter(backend=backend)

    def _steps(self, step: int | None) -> list[int]:
        steps = self.paired.steps
        return list(range(len(steps))) if step is None else [steps.index(step)]


def contests(run: StoredRun) -> list[Contest]:
    settings = run.manifest["settings"]
    chosen = run.fits.filter(pl.col("backend").is_in(settings["backends"]))
    found = []
    for protocol, corpus, strategy, fits in _fields(chosen, list(run.corpora.values())):
        usable = fits.filter(~FAILED, pl.col("predictions").is_not_null())
        backends = [backend for backend in settings["backends"] if backend in usable["backend"]]
        shared = usable.filter(pl.len().over(SAME_SAMPLE) == len(backends))
        if len(backends) < 2 or shared.is_empty():
            continue
        paired = pair_predictions(shared, corpus, backends)
        random = generator(settings["seed"], "bootstrap", protocol, corpus.name, strategy)
        failures = dict(fits.filter(FAILED).group_by("backend").len().sort("backend").iter_rows())
        bootstrap = Bootstrap(paired, random)
        found.append(Contest(protocol, corpus, strategy, shared, paired, bootstrap, failures))
    return found


def _fields(
    fits: pl.DataFrame, corpora: list[CorpusRecord]
) -> Iterator[tuple[str, CorpusRecord, str, pl.DataFrame]]:
    """Each strategy's fits, with those on all data. A paper enters only its random samples."""
    for protocol in dict.fromkeys([*PAPERS, *sorted(fits["protocol"].unique())]):
        for corpus in corpora:
            own = fits.filter(protocol=protocol, dataset=corpus.name)
            strategies = sorted(set(own["strategy"].unique()) - {ALL_DATA}) or [ALL_DATA]
            if protocol in PAPERS:
                own, strategies = own.filter(features=protocol), [PAPERS[protocol].random_strategy]
            for strategy in strategies:
                entered = own.filter(pl.col("strategy").is_in([strategy, ALL_DATA]))
                yield protocol, corpus, strategy, entered
