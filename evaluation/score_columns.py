"""Columns of scores as numbers, with labels ranked alike in all of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..datasets.labels import place_of
from ..datasets.layouts.score_cells import parse_scores
from ..datasets.scale import Scale
from ..datasets.tables.table import Table
from ..support.arrays import FloatArray, IntArray

NUMBERS = -1  # the kind of a number; a label's kind is the number of its vocabulary


@dataclass(frozen=True)
class ScoreColumn:
    table: Table
    position: int
    values: FloatArray  # NaN where there is no score
    kinds: IntArray

    @property
    def name(self) -> str:
        return self.table.header[self.position]

    def cell(self, row: int) -> str:
        """A cell's place and content, to begin a message with."""
        typed = self.table.columns[self.position][row].strip()
        return f"{self.table.where(row, self.position)}: '{typed}'"


def read_columns(
    table: Table, positions: Sequence[int]
) -> tuple[list[ScoreColumn], dict[int, Mapping[float, str]]]:
    """The columns, and for each kind of label, which label each number stands for."""
    parsed = [parse_scores(table, position) for position in positions]
    kinds: dict[object, int] = {}
    by_kind = defaultdict(list)
    for label in {score for scores in parsed for score in scores if isinstance(score, str)}:
        if place := place_of(label):
            kinds[label] = place[0]
            by_kind[place[0]].append(label)
    ranks: dict[object, int] = {}
    names: dict[int, Mapping[float, str]] = {}
    for kind, labels in by_kind.items():
        scale = Scale.of(labels)
        ranks |= {label: scale.level(label) for label in labels}
        names[kind] = {level: scale.name(level) for level in range(len(scale.values))}
    columns = [
        ScoreColumn(
            table,
            position,
            np.array([ranks.get(score, score) for score in scores], dtype=float),
            np.array([kinds.get(score, NUMBERS) for score in scores], dtype=np.int8),
        )
        for position, scores in zip(positions, parsed, strict=True)
    ]
    return columns, names
