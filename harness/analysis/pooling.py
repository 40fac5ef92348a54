"""Kappa over all of a corpus's predictions, where a prompt has too few test answers of its own."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from ...evaluation.kappa import qwk
from ..running.records import ALL_DATA, CorpusRecord

POOLED_PROMPT = "pooled"

# Pools differ in size, so fits on all data are matched by their strategy alone.
STEP = pl.when(pl.col("strategy") != ALL_DATA).then("size").otherwise(0).alias("step")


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
        row |= {"prompt": POOLED_PROMPT, "prompts": parts.height}
        row |= parts.select(pl.col("size", "human_labels").mean().round().cast(int)).row(
            0, named=True
        )
        if not parts["qwk"].has_nulls() and not parts["predictions"].has_nulls():
            scores = np.concatenate([truth[row["dataset"], id] for id in parts["prompt"]])
            row["qwk"] = qwk(scores, np.concatenate(parts["predictions"].to_list()))
        rows.append(row)
    return pl.concat([separate, pl.DataFrame(rows, schema=separate.schema)])
