"""The experiments of Zesch et al., by their text and by their code, and their published figures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...fitting import Batch
from ...samples import DOUBLING_SIZES
from ...statistics.corpora import CorpusStatistics
from ..paper import FAST_BACKEND, Budget, Paper, first_few, is_in, sampled

ASAP, POWERGRADING = "asap", "powergrading"
CODE_FEATURES = "zesch-code"
OTHER_PURITIES = (0.6, 0.7, 0.9, 1.0)
EXCHANGE_RATES = (1, 2, 4)  # what a cluster costs, in answers


class PaperReading(NamedTuple):
    """The strategies that stand for the paper's methods, by its text or by the authors' code."""

    name: str
    random: str
    centroids: str
    clusters: str
    pure: str

    @property
    def selections(self) -> tuple[str, str, str]:
        return self.centroids, self.clusters, self.pure


AS_DESCRIBED = PaperReading("paper", "random-all-classes", "centroids", "clusters", "pure-clusters")
AS_CODED = PaperReading("code", "random", "centroids-code", "clusters-code", "pure-clusters-code")
READINGS = (AS_DESCRIBED, AS_CODED)


def _plan(whole: Batch, budget: Budget) -> Iterator[Batch]:
    is_fast = whole.backend == FAST_BACKEND
    if not is_fast and not is_in(budget.slow_prompts, whole):
        return
    runs_all = is_fast or budget.slow_repeats is None
    yield whole
    repeats = budget.zesch_repeats or ZESCH.repeats
    samples = sampled(whole, AS_DESCRIBED.random, ZESCH.sizes, repeats)
    yield from samples if runs_all else first_few(samples, budget)
    if is_fast or is_in(budget.slow_cluster_prompts, whole):
        for strategy in (*AS_DESCRIBED.selections, *AS_CODED.selections):
            yield from sampled(whole, strategy, ZESCH.sizes, 1)
    if runs_all:
        yield from sampled(whole, AS_CODED.random, ZESCH.sizes, budget.zesch_repeats_as_coded)
        for purity in OTHER_PURITIES:
            yield from sampled(whole, f"pure-clusters:purity={purity}", ZESCH.sizes, 1)
        as_coded = replace(whole, features=CODE_FEATURES)
        yield as_coded
        yield from sampled(as_coded, AS_DESCRIBED.random, ZESCH.sizes, min(repeats, 20))


ZESCH = Paper(
    protocol="zesch",
    citation="Zesch, Heilman & Cahill 2015",
    title="Reducing Annotation Efforts in Supervised Short Answer Scoring",
    corpora=(ASAP, POWERGRADING),
    backend=FAST_BACKEND,
    random_strategy=AS_DESCRIBED.random,
    repeats=1000,
    sizes=DOUBLING_SIZES,
    samples_whole_pool=True,
    plan=_plan,
    as_coded=dict(zip(AS_DESCRIBED.selections, AS_CODED.selections, strict=True)),
)


TABLE_1 = {
    ASAP: CorpusStatistics(10, 3, 4, 1704, 157, 48, 12, 0.040, 0.016),
    POWERGRADING: CorpusStatistics(10, 2, 2, 486, 157, 4, 2, 0.100, 0.005),
}
RATER_AGREEMENT = {POWERGRADING: 0.86}
ALL_DATA_KAPPA = {ASAP: 0.67, POWERGRADING: 0.96}
