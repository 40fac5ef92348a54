"""A table as a project starts from it: its questions, their likely settings, and its own scores."""

import math
from bisect import bisect_left
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...datasets.question import Question
from ...datasets.scale import Scale, Score
from ...datasets.score_numbers import MAX_LEVELS, distinct
from ...formats.answers.answer_file import AnswerFile, Place
from ...formats.answers.grades import ZeroRule, Zeros, scores_in_cells, with_grades
from ...formats.answers.multiple_choice import is_multiple_choice
from ...support.errors import ShortscoreError
from ...support.notes import quiet
from .settings import QuestionSettings, SetUp


class ZerosFound(NamedTuple):
    in_doubt: int
    meaning: Zeros | None  # None where the file leaves it open, and nobody has said


def zeros_of(file: AnswerFile, number: int, set_up: SetUp) -> ZerosFound:
    """The zeros that could be grades or placeholders, for all that the file says."""
    settings = set_up.questions[number]
    place, _ = _on_time_and_late(file.places[settings.id], set_up)
    if place.columns.score is None:
        return ZerosFound(0, None)
    question = settings.applied_to(file.questions[number])
    scores = scores_in_cells(file, question, [place.columns.score])[: len(place.rows)]

    def zeros_kept(told: Zeros | None) -> int:
        return ZeroRule(file.table).grades(settings.id, place, scores, told).count(0)

    most, meaning = zeros_kept("graded"), settings.zeros
    with suppress(ShortscoreError):
        if not meaning:
            meaning = "graded" if not file.layout.system or zeros_kept(None) == most else "ungraded"
    return ZerosFound(most - zeros_kept("ungraded"), meaning)


def export_grades(file: AnswerFile, number: int, set_up: SetUp) -> list[Score | None]:
    """The grades that the table holds for a question, read by the set-up."""
    settings = set_up.questions[number]
    on_time, late = _on_time_and_late(file.places[settings.id], set_up)
    return _read(file, on_time, settings, settings.zeros) + late_grades(file, late, settings)


def late_grades(file: AnswerFile, place: Place, settings: QuestionSettings) -> list[Score | None]:
    """Whatever the earlier zeros were, a quiz system's 0 for a late answer is yet to be graded."""
    is_open = settings.use == "grade" and file.layout.system
    return _read(file, place, settings, "ungraded" if is_open else settings.zeros or "graded")


def _on_time_and_late(place: Place, set_up: SetUp) -> tuple[Place, Place]:
    columns, rows = place
    cut = len(rows) if set_up.first_late_row is None else bisect_left(rows, set_up.first_late_row)
    return Place(columns, rows[:cut]), Place(columns, rows[cut:])


def _read(
    file: AnswerFile, place: Place, settings: QuestionSettings, zeros: Zeros | None
) -> list[Score | None]:
    none: list[Score | None] = [None] * len(place.rows)
    if settings.use == "skip" or not none:
        return none
    # Here the set-up says what the zeros mean, also in a question that keeps its scores.
    question = settings.applied_to(Question(settings.id, (), (), none)).changed(keeps_scores=False)
    columns = replace(place.columns, second_score=None)
    part = replace(file, questions=[question], places={settings.id: Place(columns, place.rows)})
    with quiet():
        return list(with_grades(part, {settings.id: zeros}).questions[0].grades)


def likely_settings(file: AnswerFile, question: Question) -> QuestionSettings:
    given = scores_in_cells(file, question)
    is_choice = is_multiple_choice(file, question)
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


def _likely_scale(given: list[Score | None], points: float | None) -> Scale | None:
    """The points possible in whole steps, with the other scores given; or else the scores alone."""
    with suppress(ShortscoreError):
        if points is None:
            values = Scale.declared(Scale.of(given).values).values
            return Scale(values, has_true_bottom=values[0] == 0)  # or a blank could get a B
        steps = range(0, math.ceil(points), math.ceil(points / (MAX_LEVELS - 1)))
        numbers = {score for score in given if isinstance(score, float)}
        return Scale.declared(distinct([*numbers, *map(float, steps), points]))
    return None
