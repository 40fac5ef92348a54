"""Steps on the long table of fits: pooling a corpus's prompts, and keeping what rivals share."""

from collections.abc import Mapping
from typing import Literal

import numpy as np
import polars as pl

from ...evaluation.kappa import qwk
from ..running.records import ALL_DATA, FIT_KEY, CorpusRecord

POOLED_PROMPT = "pooled"
FAILED = pl.col("qwk").fill_nan(None).is_null()

# Pools differ in size, so fits on all data are matched by their strategy alone.
WHOLE_POOL = 0  # their step; a sample's step is its size
STEP = pl.when(pl.col("strategy") != ALL_DATA).then("size").otherwise(WHOLE_POOL).alias("step")


def pool_prompts(fits: pl.DataFrame, corpora: Mapping[str, CorpusRecord]) -> pl.DataFrame:
    """Merge a pooled corpus's fits into one row per size and repeat, and count their `prompts`.

    A merged fit has failed if any of its parts has. The list columns are dropped.
    """
    pooled = [name for name, corpus in corpora.items() if corpus.pooled]
    is_pooled = pl.col("dataset").is_in(pooled)
    lists = ["sample", "labels", "predictions"]
    separate = fits.drop(lists).filter(~is_pooled).with_columns(prompts=pl.lit(1, pl.Int64))
    if not pooled:
        return separate

    truth = {(name, p.id): p.test_scores for name in pooled for p in corpora[name].prompts}
    keys = ["protocol", "dataset", "features", "backend", "strategy", "step", "repeat"]
    rows = []
    for key, parts in fits.filter(is_pooled).with_columns(STEP).group_by(keys):
        row = dict(zip(keys, key, strict=True))
        means = parts.select(pl.col("size", "human_labels").mean().round().cast(int))
        row |= {"prompt": POOLED_PROMPT, "prompts": parts.height} | means.row(0, named=True)
        if not parts["qwk"].has_nulls() and not parts["predictions"].has_nulls():
            scores = np.concatenate([truth[row["dataset"], id] for id in parts["prompt"]])
            row["qwk"] = qwk(scores, np.concatenate(parts["predictions"].to_list()))
        rows.append(row)
    return pl.concat([separate, pl.DataFrame(rows, schema=separate.schema)])


def shared_fits(
    fits: pl.DataFrame, across: Literal["backend", "features", "strategy"]
) -> pl.DataFrame:
    """Keep a fit only if every rival that ran its size succeeded on its prompt and repeat.

    Rivals are the values of the column `across`. A size that only one of them ran is dropped.
    """
    same_size = ["protocol", "dataset", "features", "backend", "strategy", "step"]
    same_size.remove(across)
    same_fit = [key for key in FIT_KEY if key != across]
    rivals = pl.col(across).n_unique().over(same_size)
    successes = pl.col("qwk").count().over(same_fit)
    return fits.with_columns(STEP).filter((rivals > 1) & (successes == rivals)).drop("step")
