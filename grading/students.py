"""Who gave which answers, and which of a student's attempts counts."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ..datasets.question import Question
from ..datasets.results import Scores
from ..datasets.scale import Scale, Score
from ..formats.answers.answer_file import AnswerFile
from ..formats.columns.layout import loose_key, role_of
from ..formats.quiz_systems.headers import columns_named
from ..formats.tables.table import Table
from ..support.spreadsheet_text import unguard

NO_ID = ("", "-", "anonymous")
NAMES = ("name", "full name", "student name", "student")
NAME_PARTS = ("first name", "vorname", "last name", "surname", "nachname")
OTHER_IDS = re.compile(r"sid|sis(user|login)id|externalreference|recipientemail|emailadresse")

Attempt = Literal["last", "first", "best"]
Positions = dict[int, int]  # a position, by question number
ScoresByNumber = Mapping[int, Scores]


@dataclass(frozen=True)
class Student:
    number: int
    id: str
    name: str  # the id, where the file has no names
    identifiers: dict[str, str]  # by column name
    answers: Positions  # those that count
    attempts: list[Positions]  # the earliest first


def find_students(file: AnswerFile, attempt: Attempt, scores: ScoresByNumber) -> list[Student]:
    """The best attempt is chosen by `scores`."""
    table = file.table
    worth = {n: _points(file.questions[n], own) for n, own in scores.items() if attempt == "best"}
    by_row: dict[int, Positions] = defaultdict(dict)
    ids = {}
    for number, question in enumerate(file.questions):
        for position, row in enumerate(file.places[question.id].rows):
            by_row[row][number], ids[row] = position, question.ids[position]
    rows_of: dict[str | int, list[int]] = defaultdict(list)
    for row in sorted(by_row):
        rows_of[row if ids[row].casefold() in NO_ID else ids[row]].append(row)
    names = columns_named(table.header, *NAME_PARTS) or columns_named(table.header, *NAMES)[:1]
    about, tries = _about_students(file, names), attempt_numbers(table)
    students = []
    for number, rows in enumerate(rows_of.values()):
        cells = {column: unguard(table.columns[column][rows[0]]).strip() for column in about}
        attempts = [by_row[row] for row in sorted(rows, key=tries.__getitem__)]
        if not file.layout.system:
            attempts = _side_by_side(attempts)
        id = ids[rows[0]]
        name = (
            " ".join(cells[c] for c in names).strip() or id or f"Row {table.row_numbers[rows[0]]}"
        )
        identifiers = {table.header[column]: cell for column, cell in cells.items() if cell}
        answers = _counting(attempts, attempt, worth, is_whole=bool(file.layout.system))
        students.append(Student(number, id, name, identifiers, answers, attempts))
    return students


def attempt_numbers(table: Table) -> list[int]:
    """For each row, or 0 where the file does not say."""
    for column in columns_named(table.header, "attempt", "attempt number", "versuch"):
        found = (re.match(r"\s*(\d{1,9})", cell) for cell in table.columns[column])
        return [int(match[1]) if match else 0 for match in found]
    return [0] * len(table.row_numbers)


def _points(question: Question, scored: Scores) -> Sequence[Score | None]:
    """Labels count by their order."""
    scores = [own.score for own in scored]
    if not any(isinstance(score, str) for score in scores):
        return scores
    scale = question.declared_scale or Scale.of(scores)
    return [None if score is None else scale.level(score) for score in scores]


def _about_students(file: AnswerFile, names: list[int]) -> list[int]:
    asked = {own.text for own in file.layout.answers} | {file.layout.prompt}
    return [
        column
        for column, name in enumerate(file.table.header)
        if column in (file.layout.id, *names)
        or (column not in asked and (role_of(name) == "id" or OTHER_IDS.fullmatch(loose_key(name))))
    ]


def _side_by_side(rows: list[Positions]) -> list[Positions]:
    """Where each row is one answer, the second attempt is each question's second row."""
    attempts: list[Positions] = []
    for number, position in (answer for row in rows for answer in row.items()):
        if (free := next((own for own in attempts if number not in own), None)) is None:
            attempts.append(free := {})
        free[number] = position
    return attempts


def _counting(
    attempts: list[Positions],
    rule: Attempt,
    worth: Mapping[int, Sequence[Score | None]],
    *,
    is_whole: bool,
) -> Positions:
    """In an export an attempt counts as a whole, and in other files question by question."""

    def total(answers: Positions) -> float:
        points = (worth[number][p] for number, p in answers.items() if number in worth)
        return sum(float(each or 0) for each in points)

    def chosen(among: list[Positions]) -> Positions:
        return max(among[::-1], key=total) if rule == "best" else among[-(rule == "last")]

    if is_whole or len(attempts) == 1:
        return chosen(attempts)
    return {n: chosen([{n: own[n]} for own in attempts if n in own])[n] for n in attempts[0]}
