"""Refuses a score that cannot be on its question's scale: one would decide every figure."""

from collections.abc import Sequence

import numpy as np

from ..datasets.scale import misfit
from ..support.arrays import BoolArray, IntArray
from ..support.errors import ShortscoreError
from .score_columns import ScoreColumn

WILD_WIDTHS = 10
STATE_THE_RANGE = "If it is meant, state the scale with --score-range LOW HIGH."


def common_kind(columns: Sequence[ScoreColumn], rows: IntArray) -> int:
    """Whether a question is scored in numbers, or in which labels."""
    human = columns[0]
    kinds, first, counts = np.unique(human.kinds[rows], return_index=True, return_counts=True)
    kind, example = kinds[counts.argmax()], rows[first[counts.argmax()]]
    usual = human.table.columns[human.position][example].strip()
    for column in columns:
        _refuse_first(
            column,
            rows,
            (column.kinds[rows] != kind) & ~np.isnan(column.values[rows]),
            f"does not go with scores such as '{usual}' in '{human.name}'. "
            "Give a question numbers in every column, or labels of one set.",
        )
    return int(kind)


def observed_range(columns: Sequence[ScoreColumn], rows: IntArray) -> tuple[float, float]:
    """The range of the first column's scores for one question, once none is found to be wild."""
    human, *others = columns
    scores = human.values[rows]
    if problem := misfit(scores.tolist()):
        place = human.table.where(rows[np.argmax(scores == problem[0])], human.position)
        raise ShortscoreError(f"{place}: {problem[1]} {STATE_THE_RANGE}")
    low, high = float(scores.min()), float(scores.max())
    # One score throughout shows no width; a 0 for a 20 is then a disagreement, not a slip.
    reach = WILD_WIDTHS * (max(high - low, 1) if high > low else max(abs(high), WILD_WIDTHS))
    for column in others:
        _refuse_first(
            column,
            rows,
            _outside(column, rows, low - reach, high + reach),
            f"lies far outside the human scores, which run from {low:g} to {high:g}. "
            f"Mend it, or empty the cell. {STATE_THE_RANGE}",
        )
    return low, high


def check_within(human: ScoreColumn, rows: IntArray, low: float, high: float) -> None:
    _refuse_first(
        human,
        rows,
        _outside(human, rows, low, high),
        f"is a human score outside --score-range {low:g} {high:g}. Mend it, or widen the range.",
    )


def _outside(column: ScoreColumn, rows: IntArray, low: float, high: float) -> BoolArray:
    return (column.values[rows] < low) | (column.values[rows] > high)


def _refuse_first(column: ScoreColumn, rows: IntArray, wrong: BoolArray, why: str) -> None:
    if wrong.any():
        raise ShortscoreError(f"{column.cell(rows[wrong.argmax()])} {why}")
