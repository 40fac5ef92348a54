"""Raters' columns as numbers. A score off its question's scale would decide every figure."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from ..datasets.labels import place_of
from ..datasets.scale import Scale, misfit
from ..support.arrays import BoolArray, FloatArray, IntArray
from ..support.errors import ShortscoreError
from .score_cells import parse_scores
from .tables.table import Table

WILD_WIDTHS = 10
STATE_THE_RANGE = "If it is meant, state the scale with --score-range LOW HIGH."


@dataclass(frozen=True)
class Rater:
    table: Table
    column: int
    values: FloatArray  # a label's rank, or NaN where there is no score
    kinds: IntArray  # for each cell, the position of its set in `label_sets`
    label_sets: Sequence[tuple[str, ...]]  # the first is empty, and stands for numbers

    @property
    def name(self) -> str:
        return self.table.header[self.column]

    def typed(self, row: int) -> str:
        return self.table.columns[self.column][row].strip()

    def refuse(self, rows: IntArray, wrong: BoolArray, why: str) -> None:
        if wrong.any():
            row = rows[wrong.argmax()]
            raise ShortscoreError(
                f"{self.table.where(row, self.column)}: '{self.typed(row)}' {why}"
            )

    def refuse_outside(self, rows: IntArray, low: float, high: float, why: str) -> None:
        self.refuse(rows, (self.values[rows] < low) | (self.values[rows] > high), why)


def read_raters(table: Table, columns: Sequence[int]) -> list[Rater]:
    """Labels are ranked alike in all columns, with those that occur one apart."""
    parsed = [parse_scores(table, column) for column in columns]
    vocabularies = defaultdict(list)
    for label in {score for scores in parsed for score in set(scores) if isinstance(score, str)}:
        if place := place_of(label):
            vocabularies[place[0]].append(label)
    ranks: dict[object, int] = {}
    kinds: dict[object, int] = {}
    label_sets: list[tuple[str, ...]] = [()]
    for labels in vocabularies.values():
        scale = Scale.of(labels)
        ranks |= {label: scale.level(label) for label in labels}
        kinds |= dict.fromkeys(labels, len(label_sets))
        label_sets.append(tuple(map(str, scale.values)))
    return [
        Rater(
            table,
            column,
            np.array(list(map(ranks.get, scores, scores)), dtype=float),
            np.fromiter(map(kinds.get, scores, repeat(0)), int),
            label_sets,
        )
        for column, scores in zip(columns, parsed, strict=True)
    ]


def labels_of(raters: Sequence[Rater], rows: IntArray) -> tuple[str, ...]:
    """The labels in which all raters scored one question; none, if they gave numbers."""
    human = raters[0]
    kind = int(np.bincount(human.kinds[rows]).argmax())
    usual = human.typed(rows[np.argmax(human.kinds[rows] == kind)])
    for rater in raters:
        rater.refuse(
            rows,
            (rater.kinds[rows] != kind) & ~np.isnan(rater.values[rows]),
            f"does not go with scores such as '{usual}' in '{human.name}'. "
            "Give a question numbers in every column, or labels of one set.",
        )
    return human.label_sets[kind]


def check_numbers(
    raters: Sequence[Rater], rows: IntArray, stated: tuple[float, float] | None
) -> None:
    """Refuses a human score outside the stated range, or else anyone's wild score."""
    human, system, *seconds = raters
    if stated:
        low, high = stated
        why = (
            f"is a human score outside --score-range {low:g} {high:g}. Mend it, or widen the range."
        )
        for rater in (human, *seconds):
            rater.refuse_outside(rows, low, high, why)
        return
    scores = human.values[rows]
    if problem := misfit(scores.tolist()):
        place = human.table.where(rows[np.argmax(scores == problem[0])], human.column)
        raise ShortscoreError(f"{place}: {problem[1]} {STATE_THE_RANGE}")
    low, high = float(scores.min()), float(scores.max())
    # One score throughout shows no width; a 0 for a 20 is then a disagreement, not a slip.
    reach = WILD_WIDTHS * (max(high - low, 1) if high > low else max(abs(high), WILD_WIDTHS))
    why = (
        f"lies far outside the human scores, which run from {low:g} to {high:g}. "
        f"Mend it, or empty the cell. {STATE_THE_RANGE}"
    )
    for rater in (system, *seconds):
        rater.refuse_outside(rows, low - reach, high + reach, why)
