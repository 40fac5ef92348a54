"""What follows where the text and the code of Zesch et al. part ways."""

from dataclasses import dataclass

import polars as pl

from ...records import ALL_DATA, CorpusRecord
from ...statistics.curves import RunResults, SystemResults, mean_or_none, paired_gap
from .protocol import AS_DESCRIBED, EXCHANGE_RATES, ZESCH, PaperReading


@dataclass(frozen=True)
class PureClusterEffect:
    """Means over the sizes that were run."""

    gaps_to_random: dict[int, float | None]  # by exchange rate
    gap_to_all_data: float | None
    human_share: float | None  # of the pool, trained on under its own human score


def pure_cluster_effect(
    system: SystemResults, corpus: CorpusRecord, reading: PaperReading
) -> PureClusterEffect:
    pure = system.curve(corpus.name, reading.pure)
    random = system.curve(corpus.name, ZESCH.random_strategy)
    all_data = system.curve(corpus.name, ALL_DATA).at_largest_sizes()
    pools = {prompt.id: len(prompt.train_ids) for prompt in corpus.prompts}
    return PureClusterEffect(
        {rate: pure.mean_gap_to(random, rate) for rate in EXCHANGE_RATES},
        mean_or_none(paired_gap(pure.by_prompt(size), all_data) for size in pure.sizes),
        mean_or_none(
            cell.human_labels / pools[prompt]
            for _, prompt, cell in pure.each_cell()
            if cell.human_labels is not None
        ),
    )


def purity_thresholds(system: SystemResults) -> RunResults:
    """Pure clusters as described under each threshold, on the fits that all of them have."""
    is_pure = pl.col("strategy").str.split(":").list.first() == AS_DESCRIBED.pure
    return system.results.shared(
        "strategy", _own(system), is_pure, pl.col("features") == system.features
    )


def feature_presets(system: SystemResults) -> RunResults:
    """The paper's features and the code's, on the fits that both have."""
    return system.results.shared("features", _own(system))


def _own(system: SystemResults) -> pl.Expr:
    return (pl.col("protocol") == system.protocol) & (pl.col("backend") == system.backend)
