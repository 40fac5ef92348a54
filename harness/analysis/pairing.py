"""The fits that several backends, presets or strategies have in common."""

from typing import Literal

import polars as pl

from ..running.records import FIT_KEY
from .pooling import STEP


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
