"""From a table to questions and their likely settings."""

import math
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from ...datasets.question import Question
from ...datasets.scale import Scale, Score
from ...datasets.score_numbers import MAX_LEVELS, distinct
from ...formats.answer_file import AnswerFile
from ...formats.answers import ungraded_answers
from ...formats.find_layout import find_layout
from ...formats.hints import with_hints
from ...formats.layout import Layout
from ...formats.reading import refuse_questions_as_ids
from ...formats.score_cells import spellings
from ...formats.tables.table import Table
from ...support.errors import ShortscoreError
from .export_marks import marks
from .settings import QuestionSettings

MOST_CHOICES = 6
FEWEST_FOR_EACH_CHOICE = 2  # on average


def understood(
    table: Table, columns: Mapping[str, str], hint_column: str | None = None
) -> AnswerFile:
    file = ungraded_answers(table, find_layout(table, columns))
    if not {"id", "prompt"} & columns.keys():
        refuse_questions_as_ids(file)
    scores = (column for own in file.layout.answers for column in own.scores)
    spelt = {label: cell for c in scores for label, cell in spellings(table, c).items()}
    file = replace(file, spellings=spelt)
    return with_hints(file, hint_column) if hint_column else file


def not_understood(table: Table) -> AnswerFile:
    return AnswerFile(table, Layout([]), [], {})


def likely_settings(file: AnswerFile, question: Question) -> QuestionSettings:
    given = marks(file, question)
    is_choice = bool(file.layout.system) and _is_multiple_choice(question, given)
    return QuestionSettings(
        question.id,
        question.wording,
        question.declared_scale or _likely_scale(given, question.points_possible),
        question.points_possible,
        tuple(question.references),
        "keep" if is_choice else "grade",
        "graded" if is_choice else None,
        question.rubric,
    )


def _is_multiple_choice(question: Question, given: list[Score | None]) -> bool:
    """A few answers that keep coming back, each always with the same mark, and not all with 0."""
    pairs = Counter(pair for pair in zip(question.keys, given, strict=True) if pair[0])
    return (
        len(pairs) <= min(MOST_CHOICES, pairs.total() / FEWEST_FOR_EACH_CHOICE)
        and len({key for key, _ in pairs}) == len(pairs)
        and all(mark is not None for _, mark in pairs)
        and any(mark for _, mark in pairs)
    )


def _likely_scale(given: list[Score | None], points: float | None) -> Scale | None:
    """The points possible in whole steps, with the other marks given; or else the marks alone."""
    with suppress(ShortscoreError):
        if points is None:
            values = Scale.declared(Scale.of(given).values).values
            return Scale(values, has_true_bottom=values[0] == 0)  # or a blank could get a B
        steps = range(0, math.ceil(points), math.ceil(points / (MAX_LEVELS - 1)))
        numbers = {mark for mark in given if isinstance(mark, float)}
        return Scale.declared(distinct([*numbers, *map(float, steps), points]))
    return None
