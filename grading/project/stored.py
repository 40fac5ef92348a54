"""The table and its questions as a project keeps them.

Where each answer stands is stored, and not worked out again on opening, so that no later version's
way of reading a file can move a grade to another answer.
"""

import math
from dataclasses import replace
from pathlib import Path

from msgspec import Struct

from ...datasets.layouts.answer_file import AnswerFile, Place
from ...datasets.layouts.layout import AnswerColumns, Layout
from ...datasets.layouts.quiz_systems.catalog import SYSTEMS
from ...datasets.question import Question
from ...datasets.tables.table import Table


class StoredQuestion(Struct):
    id: str
    columns: AnswerColumns
    rows: list[int]
    ids: list[str]
    texts: dict[int, str]  # by position, where an answer is not its cell, as with HTML
    damaged: list[int]
    hints: list[float | None]


class StoredFile(Struct):
    name: str
    header: list[str]
    columns: list[list[str]]
    row_numbers: list[int]
    separator: str
    damaged: list[tuple[int, int]]
    system: str | None
    id_column: int | None
    prompt_column: int | None
    answer_columns: list[AnswerColumns]
    spellings: dict[str, str]
    questions: list[StoredQuestion]


def to_stored(file: AnswerFile) -> StoredFile:
    table, layout = file.table, file.layout
    return StoredFile(
        name=Path(table.name).name,
        header=table.header,
        columns=table.columns,
        row_numbers=table.row_numbers,
        separator=table.separator,
        damaged=sorted(table.damaged),
        system=layout.system.title if layout.system else None,
        id_column=layout.id,
        prompt_column=layout.prompt,
        answer_columns=layout.answers,
        spellings=dict(file.spellings),
        questions=[_stored_question(table, q, file.places[q.id]) for q in file.questions],
    )


def from_stored(stored: StoredFile) -> AnswerFile:
    """Without grades or settings. Raises LookupError where the parts do not fit together."""
    table = Table(stored.name, stored.header, stored.columns, stored.row_numbers, stored.separator)
    table = replace(table, damaged=frozenset(stored.damaged))
    system = {system.title: system for system in SYSTEMS}[stored.system] if stored.system else None
    return AnswerFile(
        table,
        Layout(stored.answer_columns, stored.id_column, stored.prompt_column, system),
        [_question(table, question) for question in stored.questions],
        {question.id: Place(question.columns, question.rows) for question in stored.questions},
        stored.spellings,
    )


def _stored_question(table: Table, question: Question, place: Place) -> StoredQuestion:
    cells, pairs = table.columns[place.columns.text], zip(question.texts, place.rows, strict=True)
    return StoredQuestion(
        id=question.id,
        columns=place.columns,
        rows=list(place.rows),
        ids=list(question.ids),
        texts={p: text for p, (text, row) in enumerate(pairs) if text != cells[row]},
        damaged=sorted(question.damaged),
        hints=[None if math.isnan(hint) else float(hint) for hint in question.hints],
    )


def _question(table: Table, stored: StoredQuestion) -> Question:
    cells = table.columns[stored.columns.text]
    texts = [stored.texts.get(position, cells[row]) for position, row in enumerate(stored.rows)]
    return Question(
        stored.id,
        stored.ids,
        texts,
        [None] * len(texts),
        damaged=frozenset(stored.damaged),
        hints=[math.nan if hint is None else hint for hint in stored.hints],
    )
