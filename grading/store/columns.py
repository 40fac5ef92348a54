"""Reads a project's table by other columns, where that moves nobody's grade."""

import sqlite3
from dataclasses import replace

from ...datasets.question import Question
from ...formats.answers.answer_file import AnswerFile
from ...formats.answers.reading import understood
from ...support.messages import ShortscoreError, quiet
from ..students import find_students
from .log import EXPORT
from .project import Project
from .setting_up import (
    checked_export,
    drop_export_grades,
    examples_that_apply,
    given_by_people,
    likely_settings,
    log_export,
)
from .settings import QuestionSettings
from .state import ProjectState, store


def choose_columns(project: Project, columns: dict[str, str]) -> None:
    """The set-up has to be confirmed again if it no longer fits."""
    with project.using(writes=True) as (connection, state), quiet():
        file = understood(state.file.table, columns, state.set_up.hint_column, regroups=False)
        if is_kept := _answers(file) == _answers(state.file):
            file = replace(
                file, questions=list(map(_as_read_before, file.questions, state.file.questions))
            )
        _refuse_to_move_work(connection, state, file, is_kept=is_kept)
        settings = tuple(_carried_over(state, file, question) for question in file.questions)
        set_up = replace(state.set_up, columns=columns, questions=settings)
        if not is_kept:
            drop_export_grades(connection, project.grader)
        fits = is_kept
        for number, question in enumerate(file.questions):
            if settings[number].use == "skip":
                continue
            try:
                grades = checked_export(file, number, set_up)
            except ShortscoreError:
                grades, fits = list(question.grades), False
            log_export(connection, number, grades, state if is_kept else None)
        set_up = replace(set_up, is_confirmed=set_up.is_confirmed and fits)
        examples = examples_that_apply(state, set_up)
        store(connection, project.grader, file=file, set_up=set_up, examples=examples)


def _as_read_before(question: Question, before: Question) -> Question:
    """A later release may read HTML otherwise, and copies would lose the grades that they share."""
    return replace(question, texts=before.texts, ignores_indentation=before.ignores_indentation)


def _answers(file: AnswerFile) -> list[tuple[str, int, list[int]]]:
    return [(id, columns.text, list(rows)) for id, (columns, rows) in file.places.items()]


def _refuse_to_move_work(
    connection: sqlite3.Connection, state: ProjectState, file: AnswerFile, *, is_kept: bool
) -> None:
    kinds = {kind for (kind,) in connection.execute("SELECT DISTINCT kind FROM records")}
    has_graded = any(own[0].how != EXPORT for own in state.log.actions.values())
    if not is_kept and (has_graded or kinds - {"grader"}):
        raise ShortscoreError(
            "With these columns, the grades and comments given so far would belong to other "
            "answers. Keep the columns, or start a new project from the file."
        )
    if "finish" in kinds and _attempts(file, state) != _attempts(state.file, state):
        raise ShortscoreError(
            "With this column, the frozen totals would belong to other students. Keep the column, "
            "or start a new project from the file."
        )


def _attempts(file: AnswerFile, state: ProjectState) -> list[list[dict[int, int]]]:
    return [student.attempts for student in find_students(file, "last", {}, state.set_up.told)]


def _carried_over(state: ProjectState, file: AnswerFile, question: Question) -> QuestionSettings:
    """What was typed for a question stays. Other scores suggest another scale, until it is used."""
    likely = likely_settings(file, question)
    for number, old in enumerate(state.set_up.questions):
        if old.id == question.id:
            has_same_scores = (
                state.file.places[old.id].columns.scores == file.places[old.id].columns.scores
            )
            if has_same_scores:
                return old
            is_used = given_by_people(state, number) or old.id in state.examples
            scale = old.scale if is_used or not likely.scale else likely.scale
            return replace(old, scale=scale, zeros=likely.zeros)
    return likely
