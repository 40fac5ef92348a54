"""Reads each question's grades from its score columns, and holds them against its scale."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from ..datasets.question import Question
from ..datasets.scale import Score, misfit, score_name
from ..support.errors import ShortscoreError
from .answer_file import AnswerFile
from .score_cells import ScoreCells, spellings
from .zeros import ZeroRule, Zeros


def with_grades(file: AnswerFile, zeros: Mapping[str, Zeros | None]) -> AnswerFile:
    """`zeros` has what is known of each question's zeros. Scales must be declared by now."""
    cells_of, rule = cache(lambda column: ScoreCells(file.table, column)), ZeroRule(file.table)

    def graded(question: Question) -> Question:
        place, known = file.places[question.id], zeros.get(question.id)
        columns, rows = place

        def read(column: int) -> list[Score | None]:
            return cells_of(column).scores(rows, question.declared_scale)

        grades = list(question.grades) if columns.score is None else read(columns.score)
        if columns.score is not None and (file.layout.system or known):
            grades = rule.grades(question.id, place, grades, known)
        sources = [columns.score or 0] * len(rows)
        for column in columns.corrections:
            for position, grade in enumerate(read(column)):
                if grade is not None:
                    grades[position], sources[position] = grade, column
        question = replace(question, grades=_on_scale(file, question, grades, sources))
        if (second := columns.second_score) is None:
            return question
        seconds = _on_scale(file, question, read(second), [second] * len(rows))
        return replace(question, second_grades=seconds)

    questions = list(map(graded, file.questions))
    rule.say_what_was_assumed()
    spelt: dict[str, str] = {}
    for column in (column for own in file.layout.answers for column in own.scores):
        spelt |= spellings(file.table, column)
    return replace(file, questions=questions, spellings=spelt)


def _on_scale(
    file: AnswerFile, question: Question, grades: list[Score | None], sources: Sequence[int]
) -> list[Score | None]:
    """The grades as the declared scale spells them. `sources` are the columns they came from."""

    def refusal(grade: Score, reason: str) -> ShortscoreError:
        position = grades.index(grade)
        row = file.places[question.id].rows[position]
        return ShortscoreError(f"{file.table.where(row, sources[position])}: {reason}")

    if not (scale := question.declared_scale):
        if problem := misfit(grades, question.points_possible):
            raise refusal(*problem)
        return grades
    values: dict[Score | None, Score] = {}
    for grade in dict.fromkeys(grade for grade in grades if grade is not None):
        if (level := scale.find(grade)) is None:
            raise refusal(
                grade,
                f"'{score_name(grade)}' is not on the declared scale. {scale.choices} "
                "Or add it to the scale.",
            )
        values[grade] = scale.values[level]
    return list(map(values.get, grades))
