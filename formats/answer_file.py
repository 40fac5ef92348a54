"""A user's table, its questions, and where in the table each of them stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..datasets.question import Question
from .column_names import STANDS_FOR, is_result
from .layout import AnswerColumns, Layout
from .tables.table import Table


class Place(NamedTuple):
    columns: AnswerColumns
    rows: Sequence[int]  # for each answer, its position in the table's columns


@dataclass(frozen=True)
class AnswerFile:
    """Without an id column, the answers' ids are the row numbers that the user sees."""

    table: Table
    layout: Layout
    questions: list[Question]
    places: Mapping[str, Place]  # by question id
    spellings: Mapping[str, str] = field(default_factory=dict)  # of labels, as they were typed

    @property
    def name(self) -> str:
        return self.table.name

    @property
    def is_from_select(self) -> bool:
        return bool(self.table.named(STANDS_FOR))

    @property
    def is_from_score(self) -> bool:
        return any(map(is_result, self.table.header))
