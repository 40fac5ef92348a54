"""The long table of fits, reduced once to curves that every claim, table and figure reads."""

from collections import defaultdict
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

import polars as pl

from ...evaluation.kappa import FISHER_CLIP
from ...evaluation.metrics import KAPPA, Metric
from ..running.records import CorpusRecord
from .curves import Cell, Curve
from .fits import FAILED, pool_prompts, shared_fits


class CurveKey(NamedTuple):
    protocol: str
    dataset: str
    features: str
    backend: str
    strategy: str


class Results:
    """Its curves are of kappa, as the papers' are. `in_metric` gives those of another measure."""

    def __init__(self, fits: pl.DataFrame, corpora: Mapping[str, CorpusRecord]) -> None:
        self.fits = fits
        self.corpora = corpora
        self._pooled = pool_prompts(fits, corpora)
        self.metric, self.curves = KAPPA, _curves(self._pooled, KAPPA)
        counts = fits.group_by("protocol", "dataset").agg(pl.col("prompt").n_unique())
        self.prompts_run: dict[tuple[str, str], int] = {(p, d): n for p, d, n in counts.rows()}

    def in_metric(self, metric: Metric) -> "Results":
        if metric == self.metric:
            return self
        other = copy(self)
        other.metric, other.curves = metric, _curves(self._pooled, metric)
        return other

    def shared(
        self, across: Literal["backend", "features", "strategy"], *where: pl.Expr
    ) -> "Results":
        """Of the fits that meet `where`, those that the values of `across` have in common."""
        return Results(shared_fits(self.fits.filter(*where), across), self.corpora)

    def corpora_of(self, protocol: str) -> list[CorpusRecord]:
        return [c for name, c in self.corpora.items() if (protocol, name) in self.prompts_run]

    def backends_of(self, protocol: str) -> list[str]:
        return list(dict.fromkeys(key.backend for key in self.curves if key.protocol == protocol))

    def view(self, protocol: str, backend: str, features: str | None = None) -> "View":
        """Each paper's protocol has a feature preset of the same name, which is the default."""
        return View(self, protocol, features or protocol, backend)

    def leading_view(self, protocol: str, preferred_backend: str) -> "View":
        """The preferred backend's curves or, without it, those of the one that ran the most."""
        ran = self.fits.filter(~FAILED, protocol=protocol)["backend"]
        if ran.is_empty() or preferred_backend in ran:
            return self.view(protocol, preferred_backend)
        return self.view(protocol, min(ran.mode()))


@dataclass(frozen=True)
class View:
    """The curves of one protocol, feature preset and backend."""

    results: Results
    protocol: str
    features: str
    backend: str

    @property
    def corpora(self) -> list[CorpusRecord]:
        return self.results.corpora_of(self.protocol)

    def prompts_run(self, dataset: str) -> int:
        return self.results.prompts_run[self.protocol, dataset]

    def curve(self, dataset: str, strategy: str) -> Curve:
        key = CurveKey(self.protocol, dataset, self.features, self.backend, strategy)
        return self.results.curves.get(key, Curve())


def _curves(fits: pl.DataFrame, metric: Metric) -> dict[CurveKey, Curve]:
    keys = [*CurveKey._fields, "size", "prompt"]
    fits = fits.with_columns(pl.col("mean_log2_chars", metric.column).fill_nan(None))

    failures: dict[CurveKey, dict[int, int]] = defaultdict(dict)
    for *key, size, count in fits.filter(FAILED).group_by(keys[:-1]).len().rows():
        failures[CurveKey(*key)][size] = count

    cells: dict[CurveKey, dict[int, dict[str, Cell]]] = defaultdict(lambda: defaultdict(dict))
    measured = fits.filter(~FAILED, pl.col(metric.column).is_not_null())
    table = measured.group_by(keys).agg(**_cell_statistics(metric)).sort(keys)
    for row in table.select(*keys, *(field.name for field in fields(Cell))).rows():
        *key, size, prompt = row[: len(keys)]
        cells[CurveKey(*key)][size][prompt] = Cell(*row[len(keys) :])
    return {
        key: Curve(dict(cells[key]), failures[key], metric=metric)
        for key in sorted({*cells, *failures})
    }


def _cell_statistics(metric: Metric) -> dict[str, pl.Expr]:
    value, types = pl.col(metric.column), pl.col("word_types")
    # Two points always correlate perfectly, and a constant does not correlate at all.
    both_vary = (pl.len() > 2) & (value.max() > value.min()) & (types.max() > types.min())
    fisher_mean = value.clip(-FISHER_CLIP, FISHER_CLIP).arctanh().mean().tanh()
    in_z = (pl.len() > 1) & metric.is_correlation  # a single value stays unclipped
    return {
        "mean": pl.when(in_z).then(fisher_mean).otherwise(value.mean()),
        "plain_mean": value.mean(),
        "best": (metric.sign * value).max() * metric.sign,
        "worst": (metric.sign * value).min() * metric.sign,
        "repeats": pl.len(),
        "prompts": pl.col("prompts").min(),
        "cost": pl.coalesce("cost", "size").mean(),
        "human_labels": pl.col("human_labels").mean(),
        # A score that the sample lacks counts as one example, since 0 has no logarithm.
        "log2_smallest_class": pl.col("smallest_class").clip(lower_bound=1).log(2).mean(),
        "mean_log2_chars": pl.col("mean_log2_chars").mean(),
        "variety_correlation": pl.when(both_vary).then(pl.corr(types, value)).fill_nan(None),
    }
