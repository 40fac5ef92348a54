"""What follows where the text and the code of Zesch et al. part ways."""

from dataclasses import dataclass

import polars as pl

from ...running.records import ALL_DATA, CorpusRecord
from ...statistics.curves import mean_or_none, paired_gap
from ...statistics.results import Results, View
from .protocol import AS_DESCRIBED, EXCHANGE_RATES, ZESCH, Reading


@dataclass(frozen=True)
class PureClusterEffect:
    """Means over the sizes that were run."""

    gaps_to_random: dict[int, float | None]  # by exchange rate
    gap_to_all_data: float | None
    human_share: float | None  # of the pool, trained on under its own human score


def pure_cluster_effect(view: View, corpus: CorpusRecord, reading: Reading) -> PureClusterEffect:
    pure = view.curve(corpus.name, reading.pure)
    random = view.curve(corpus.name, ZESCH.random_strategy)
    all_data = view.curve(corpus.name, ALL_DATA).at_largest_sizes()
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


def purity_thresholds(view: View) -> Results:
    """Pure clusters as described under each threshold, on the fits that all of them have."""
    is_pure = pl.col("strategy").str.split(":").list.first() == AS_DESCRIBED.pure
    return view.results.shared("strategy", _own(view), is_pure, pl.col("features") == view.features)


def feature_presets(view: View) -> Results:
    """The paper's features and the code's, on the fits that both have."""
    return view.results.shared("features", _own(view))


def _own(view: View) -> pl.Expr:
    return (pl.col("protocol") == view.protocol) & (pl.col("backend") == view.backend)
