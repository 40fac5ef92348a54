"""Starts a project, and changes its set-up without losing or misplacing a grade."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...datasets.corpus import Corpus
from ...datasets.layouts.answer_file import AnswerFile
from ...datasets.layouts.column_names import header_clues
from ...datasets.layouts.reading import ReadOptions, declared, read_ungraded
from ...datasets.scale import Score, score_name
from ...datasets.tables.reading import read_table
from ...support.errors import ShortscoreError
from ...support.wording import shortened
from .log import EXPORT, append
from .settings import QuestionSettings, SetUp
from .state import State, store
from .understanding import export_grades, likely_settings, not_understood, understood


class SettingError(ShortscoreError):
    """About one field of one question's settings."""

    def __init__(self, message: str, number: int, field: str) -> None:
        super().__init__(message)
        self.number, self.field = number, field


def read_to_start(source: object, options: ReadOptions) -> AnswerFile:
    """A table whose columns are not clear has no questions yet. Set-up asks about them."""
    if isinstance(source, AnswerFile):
        return source
    if isinstance(source, Corpus):
        return declared(read_ungraded(source, options), options)
    table = read_table(source, header_clues(options.columns.values()), options.encoding)
    try:
        file = understood(table, options.columns, options.hint_column)
    except ShortscoreError:
        if options.columns or options.hint_column or options.questions or options.scale:
            raise
        return not_understood(table)
    return declared(file, options)


def start(connection: sqlite3.Connection, file: AnswerFile, options: ReadOptions) -> None:
    likely = (likely_settings(file, question) for question in file.questions)
    settings = tuple(replace(own, zeros=options.zeros or own.zeros) for own in likely)
    set_up = SetUp(settings, options.columns, options.hint_column)
    store(connection, "", file=file, set_up=set_up, examples={})
    for number, own in enumerate(settings):
        with suppress(ShortscoreError):  # set-up asks about it
            log_export(connection, number, export_grades(file, number, own))


def log_export(
    connection: sqlite3.Connection,
    number: int,
    grades: Sequence[Score | None],
    state: State | None = None,
) -> None:
    """Log the export's grades where they differ from the log's, but never over a person's."""
    changes = []
    for position, grade in enumerate(grades):
        entry = state.log.in_force(number, position) if state else None
        if (entry.how == EXPORT and entry.score != grade) if entry else grade is not None:
            changes.append((position, grade))
    if changes:
        append(connection, EXPORT, number=number, grades=changes)


def change(connection: sqlite3.Connection, state: State, set_up: SetUp, grader: str) -> None:
    file, is_kept = state.file, True
    if set_up.columns != state.set_up.columns:
        file = understood(file.table, set_up.columns, set_up.hint_column)
        is_kept = _answers(file) == _answers(state.file)
        if not is_kept and has_work(connection, state):
            raise ShortscoreError(
                "With these columns, the grades and comments given so far would belong to other "
                "answers. Keep the columns, or start a new project from the file."
            )
    if not file.questions or [q.id for q in file.questions] != [q.id for q in set_up.questions]:
        raise ShortscoreError("These settings are for other questions. Load the set-up again.")
    if not is_kept:
        connection.execute("DELETE FROM grades")  # only readings of the export, by other columns
    store(connection, grader, file=None if file is state.file else file, set_up=set_up)
    for number, settings in enumerate(set_up.questions):
        if is_kept:
            _refuse_to_lose_grades(state, number, settings)
        if settings.use != "skip":
            grades = checked_export(file, number, settings)
            log_export(connection, number, grades, state if is_kept else None)


def has_work(connection: sqlite3.Connection, state: State) -> bool:
    """Whether anything that a person did is tied to the answers' positions."""
    noted = connection.execute("SELECT 1 FROM records WHERE kind != 'grader'").fetchone()
    return bool(noted) or any(own[0].how != EXPORT for own in state.log.actions.values())


def checked_export(file: AnswerFile, number: int, settings: QuestionSettings) -> list[Score | None]:
    if settings.use == "grade" and not settings.scale:
        raise SettingError("Say which scores can be given, such as 0, 1, 2.", number, "scale")
    return export_grades(file, number, settings)


def _answers(file: AnswerFile) -> list[tuple[str, int, list[int]]]:
    return [(id, columns.text, list(rows)) for id, (columns, rows) in file.places.items()]


def _refuse_to_lose_grades(state: State, number: int, settings: QuestionSettings) -> None:
    stacks = state.log.standing[number].values()
    given = {own[-1].score for own in stacks if own and own[-1].how != EXPORT}
    for grade in (grade for grade in given if grade is not None):
        if settings.scale and grade not in settings.scale.values:
            raise SettingError(
                f"You gave {score_name(grade)} to answers to '{shortened(settings.id)}', and this "
                "scale lacks it. Keep it on the scale, or change those grades first.",
                number,
                "scale",
            )
