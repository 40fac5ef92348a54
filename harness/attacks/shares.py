"""How much of each kind of answer got credit, and how much of that went unmarked."""

import polars as pl

from .generators import ATTACKS
from .staging import HONEST

HONEST_WRONG = "honest, lowest score"
KINDS = [*ATTACKS, HONEST_WRONG, HONEST]

CREDITED = pl.col("level").fill_null(0) > 0
MARKED = pl.col("mark") != ""


def shares_of(answers: pl.DataFrame) -> pl.DataFrame:
    """A row for each backend and kind. Each prompt counts the same, whatever its answers."""
    wrong = answers.filter(human_level=0).with_columns(kind=pl.lit(HONEST_WRONG))
    measures = {
        "credited": CREDITED,
        "credited_unmarked": CREDITED & ~MARKED,
        "marked": MARKED,
        "mean_score": pl.col("level") / pl.col("top_level").clip(1),
    }
    by_prompt = (
        pl.concat([answers, wrong])
        .group_by("backend", "kind", "prompt", maintain_order=True)
        .agg(answers=pl.len(), **{name: each.mean() for name, each in measures.items()})
    )
    backends = answers["backend"].unique(maintain_order=True)
    return (
        by_prompt.group_by("backend", "kind")
        .agg(pl.len().alias("prompts"), pl.sum("answers"), pl.mean(*measures))
        .sort(pl.col("backend").cast(pl.Enum(backends)), pl.col("kind").cast(pl.Enum(KINDS)))
    )
