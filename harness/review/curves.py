"""From the rounds of classes to the share wrong against the share read."""

import numpy as np
import polars as pl

from ...support.arrays import FloatArray

SHARES = np.arange(1001) / 1000


def mean_curve(rounds: pl.DataFrame) -> FloatArray:
    """One backend's share wrong at each of `SHARES`. Before any reading, no score is right."""
    curves = [
        np.interp(
            SHARES, [0, *own["read"] / own["class_size"]], [1, *own["wrong"] / own["class_size"]]
        )
        for own in rounds.partition_by("prompt", "repeat")
    ]
    return np.asarray(np.mean(curves, axis=0))


def rater_line(rounds: pl.DataFrame) -> float | None:
    """None unless every class has a second rater, as the line must be of the curve's classes."""
    shares = rounds.unique(["prompt", "repeat"], maintain_order=True)["second_rater"]
    return None if shares.null_count() else float(shares.to_numpy().mean())


def share_to_read(rounds: pl.DataFrame, wrong: float | None) -> float | None:
    """From where the mean curve stays at or below `wrong`. None where it never does."""
    curve = mean_curve(rounds)
    if wrong is None or curve[-1] > wrong + 1e-9:
        return None
    return float(SHARES[np.flatnonzero(curve > wrong + 1e-9).max(initial=-1) + 1])


def curves_frame(rounds: pl.DataFrame) -> pl.DataFrame:
    """For each backend, at every whole percent from the first."""
    return pl.concat(
        pl.DataFrame({"backend": name, "read": SHARES, "wrong": mean_curve(own)})
        .with_columns(second_rater=pl.lit(rater_line(own), pl.Float64))
        .gather_every(10, offset=10)
        for (name,), own in rounds.partition_by("backend", as_dict=True).items()
    )
