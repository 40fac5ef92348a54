"""Every figure for one set of rows: the whole file, a question or a subgroup."""

from dataclasses import asdict, dataclass

import numpy as np

from ..datasets.scale import score_name
from ..support.arrays import FloatArray
from .agreement import (
    Agreement,
    human_agreement,
    missed_thresholds,
    prmse,
    standard_deviation,
    system_agreement,
)
from .kappa import Interval, qwk_interval
from .ratings import Ratings

MOST_SCORES = 101  # a scale of 0 to 100

Labels = tuple[str, ...]  # what 0, 1, ... stand for; empty where the scores are numbers


@dataclass(frozen=True)
class Confusion:
    scores: list[str]
    counts: list[list[int]]  # a row for each human score, a column for each system score


def confusion(human: FloatArray, rounded: FloatArray, labels: Labels = ()) -> Confusion | None:
    scores = np.union1d(human, rounded) + 0.0  # adding 0 turns -0 into 0
    size = len(scores)
    if size > MOST_SCORES:
        return None
    cells = np.searchsorted(scores, human) * size + np.searchsorted(scores, rounded)
    return Confusion(
        [labels[int(score)] if labels else score_name(score) for score in scores.tolist()],
        np.bincount(cells, minlength=size * size).reshape(size, size).tolist(),
    )


@dataclass(frozen=True)
class SecondRater(Agreement):
    """The two humans' agreement, and how far the system falls below it on the same rows."""

    qwk_drop: float
    pearson_drop: float | None
    prmse: float | None


@dataclass(frozen=True)
class Figures(Agreement):
    qwk_interval: Interval | None
    human_mean: float
    human_sd: float
    system_mean: float
    system_sd: float
    human_human: SecondRater | None
    flags: list[str]
    confusion: Confusion | None

    def as_row(self) -> dict[str, object]:
        """One value to a name, so without the confusion matrix."""
        interval, second = self.qwk_interval, self.human_human
        row = vars(self) | {
            "flags": ", ".join(self.flags),
            "qwk_low": interval.low if interval else None,
            "qwk_high": interval.high if interval else None,
        }
        del row["qwk_interval"], row["human_human"], row["confusion"]
        for name, value in vars(second).items() if second else ():
            row[f"human_human_{name}" if name in row else name] = value
        return row


def figures_of(ratings: Ratings, labels: Labels, seed: int, *, resample: bool = True) -> Figures:
    human, system = ratings.human, ratings.system
    agreement = system_agreement(ratings)
    second = _second_rater(ratings)
    drops = (second.qwk_drop, second.pearson_drop) if second else (None, None)
    return Figures(
        **asdict(agreement),
        qwk_interval=qwk_interval(human, system, seed, resample=resample),
        human_mean=float(human.mean()),
        human_sd=standard_deviation(human),
        system_mean=float(system.mean()),
        system_sd=standard_deviation(system),
        human_human=second,
        flags=missed_thresholds(agreement, *drops),
        confusion=confusion(human, ratings.rounded, labels),
    )


def _second_rater(ratings: Ratings) -> SecondRater | None:
    # Rows that got a second rating are often the hard ones, so the system is held to those alone.
    twice = ratings.take(np.flatnonzero(~np.isnan(ratings.second)))
    if not len(twice.human):
        return None
    humans, system = human_agreement(twice), system_agreement(twice)
    return SecondRater(
        **asdict(humans),
        qwk_drop=humans.qwk - system.qwk,
        pearson_drop=(
            None
            if humans.pearson is None or system.pearson is None
            else humans.pearson - system.pearson
        ),
        prmse=prmse(ratings.human, ratings.second, ratings.system),
    )
