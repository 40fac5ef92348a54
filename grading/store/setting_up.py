"""Starts a project, and changes its set-up without losing or misplacing a grade."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...datasets.corpus import Corpus
from ...datasets.scale import Score, score_name
from ...formats.answers.answer_file import AnswerFile
from ...formats.answers.reading import ReadOptions, declared, read_ungraded, understood
from ...formats.columns.layout import Layout
from ...formats.columns.names import known_answer_names
from ...formats.tables.reading import read_table
from ...support.errors import ShortscoreError
from .export_scores import export_grades, likely_settings, zeros_of
from .log import CONFIRMED, EXPORT, OTHER_ANSWERS, SET_UP, append
from .settings import QuestionSettings, SetUp
from .state import ProjectState, store

Problems = dict[tuple[int, str], str]  # by a question's number and a field of its settings


class SettingError(ShortscoreError):
    def __init__(self, problems: Problems) -> None:
        super().__init__(next(iter(problems.values())))
        self.problems = problems


def read_to_start(source: object, options: ReadOptions) -> AnswerFile:
    """A table whose columns are not clear has no questions yet. Set-up asks about them."""
    if isinstance(source, AnswerFile):
        return source
    if isinstance(source, Corpus):
        return declared(read_ungraded(source, options), options)
    table = read_table(source, known_answer_names(options.columns.values()), options.encoding)
    try:
        file = understood(table, options.columns, options.hint_column)
    except ShortscoreError:
        if options.columns or options.hint_column or options.questions or options.scale:
            raise
        return AnswerFile(table, Layout([]), [], {})
    return declared(file, options)


def start(connection: sqlite3.Connection, file: AnswerFile, options: ReadOptions) -> None:
    likely = (likely_settings(file, question) for question in file.questions)
    settings = tuple(replace(own, zeros=options.zeros or own.zeros) for own in likely)
    set_up = SetUp(settings, options.columns, options.hint_column, encoding=options.encoding)
    store(connection, "", file=file, set_up=set_up, examples={})
    for number in range(len(settings)):
        with suppress(ShortscoreError):  # set-up asks about it
            log_export(connection, number, export_grades(file, number, set_up))


def start_again(
    connection: sqlite3.Connection, state: ProjectState, source: object, options: ReadOptions
) -> bool:
    """Take a mended file, or other flags. Returns False where anybody's work would be lost."""
    kinds = {how for (how,) in connection.execute("SELECT DISTINCT how FROM actions")}
    has_records = connection.execute("SELECT 1 FROM records").fetchone()
    if kinds - {EXPORT, SET_UP, OTHER_ANSWERS} or has_records or state.examples:
        return False
    file, old = read_to_start(source, options), state.file.table
    is_same = (file.table.header, file.table.columns) == (old.header, old.columns)
    if not is_same or options != ReadOptions():
        drop_export_grades(connection, "")
        start(connection, file, options)
    return True


def drop_export_grades(connection: sqlite3.Connection, grader: str) -> None:
    """Before the answers are replaced, and only while the log holds no person's grade."""
    connection.execute("DELETE FROM grades")
    append(connection, OTHER_ANSWERS, grader)


def log_export(
    connection: sqlite3.Connection,
    number: int,
    grades: Sequence[Score | None],
    state: ProjectState | None = None,
) -> None:
    """Log the export's grades where they differ from the log's, but never over a person's."""
    changes = []
    for position, grade in enumerate(grades):
        entry = state.log.in_force(number, position) if state else None
        if (entry.how == EXPORT and entry.score != grade) if entry else grade is not None:
            changes.append((position, grade))
    if changes:
        append(connection, EXPORT, number=number, grades=changes)


def change(connection: sqlite3.Connection, state: ProjectState, set_up: SetUp, grader: str) -> None:
    """Of everything but the columns."""
    ids = [settings.id for settings in set_up.questions]
    if not ids:
        raise ShortscoreError("The file's columns are not clear yet. Choose them in Set-up.")
    if ids != [q.id for q in state.file.questions] or set_up.columns != state.set_up.columns:
        raise ShortscoreError("These settings are for other questions. Load the set-up again.")
    if set_up == state.set_up:
        return
    problems: Problems = {}
    if not state.set_up.is_confirmed:
        append(connection, CONFIRMED, grader)
    store(connection, grader, set_up=set_up)
    for number, settings in enumerate(set_up.questions):
        try:
            _refuse_to_lose_grades(state, number, settings)
            if settings.use != "skip":
                log_export(connection, number, checked_export(state.file, number, set_up), state)
        except SettingError as error:
            problems |= error.problems
    if problems:
        raise SettingError(problems)


def checked_export(file: AnswerFile, number: int, set_up: SetUp) -> list[Score | None]:
    """The export's grades for a question, if its settings are fit to grade with."""
    settings = set_up.questions[number]
    if settings.use == "grade" and not settings.scale:
        raise SettingError({(number, "scale"): "Say which scores can be given, such as 0, 1, 2."})
    zeros = zeros_of(file, number, set_up)
    if zeros.in_doubt and not zeros.meaning:
        raise SettingError({(number, "zeros"): "Say whether these zeros are grades."})
    try:
        grades = export_grades(file, number, set_up)
    except ShortscoreError as error:
        cure = "If the score is a mistake, mend it in your file and open that again."
        raise SettingError({(number, "scale"): f"{error} {cure}"}) from None
    if settings.use == "keep" and all(grade is None for grade in grades):
        if zeros.in_doubt:
            raise SettingError(
                {(number, "zeros"): "Without these zeros there is no score to keep."}
            )
        raise SettingError({(number, "use"): "Your file has no scores for this question."})
    return grades


def given_by_people(state: ProjectState, number: int) -> set[Score]:
    """The scores that the scale must keep: those given in the project, or in an earlier class."""
    last = (own[-1] for own in state.log.not_undone[number].values() if own)
    given = {entry.score for entry in last if entry.how != EXPORT and entry.score is not None}
    return given | {score for _, score in state.question(number).examples}


def _refuse_to_lose_grades(state: ProjectState, number: int, settings: QuestionSettings) -> None:
    values = settings.scale.values if settings.scale else ()
    if lost := sorted(given_by_people(state, number) - set(values), key=str):
        is_example = any(score == lost[0] for _, score in state.question(number).examples)
        whose, cure = ("the earlier class", "forget") if is_example else ("this class", "change")
        message = (
            f"Answers of {whose} were graded {score_name(lost[0])}, and this scale lacks it. "
            f"Keep it on the scale, or {cure} those grades first."
        )
        raise SettingError({(number, "scale"): message})
