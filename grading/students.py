"""Who gave which answers, and which of a student's attempts counts."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal, NamedTuple

from ..datasets.question import Question
from ..datasets.results import Scores
from ..datasets.scale import Scale, Score
from ..formats.answers.answer_file import AnswerFile, plain_ids
from ..formats.columns.layout import loose_key, role_of
from ..formats.quiz_systems.headers import columns_named
from ..support.messages import some_of
from .attempts import AttemptFacts, Order, Unordered

NO_ID = ("", "-", "anonymous")
NAMES = ("name", "full name", "student name", "student")
NAME_PARTS = ("first name", "vorname", "last name", "surname", "nachname")
OTHER_IDS = re.compile(
    r"sid|orgdefinedid|sis(user|login)id|externalreference|recipientemail|emailadresse"
)
DAY_OR_MONTH = {"day-first": "the day comes first", "month-first": "the month comes first"}
ROW_ORDER = {
    "oldest-first": "each student's oldest attempt is listed first",
    "newest-first": "each student's newest attempt is listed first",
}

Attempt = Literal["last", "first", "best"]
Namesakes = Literal["same", "different"]
Positions = dict[int, int]  # a position, by question number
ScoresByNumber = Mapping[int, Scores]


class Told(NamedTuple):
    """What is known of a file's students beside the file itself."""

    order: Order | None = None
    namesakes: Namesakes | None = None
    first_late_row: int | None = None


NOTHING_TOLD = Told()


@dataclass(frozen=True)
class Student:
    number: int
    id: str
    name: str  # the id, where the file has no names
    identifiers: dict[str, str]  # by column name
    answers: Positions  # those that count; none where no attempt was finished
    attempts: list[Positions]  # the earliest first
    finished: list[Positions]  # those of the attempts that can count
    may_be_several: bool = False  # nothing but a name says that the attempts are one student's
    unordered: Unordered | None = None


class StudentDoubt(NamedTuple):
    """What only the user can say. `field` is that of `Told`, and `ways` has its values."""

    field: str
    facts: str
    ways: dict[str, str]


def find_students(
    file: AnswerFile, attempt: Attempt, scores: ScoresByNumber, told: Told = NOTHING_TOLD
) -> list[Student]:
    """In the order of their first rows. The best attempt is chosen by `scores`."""
    table, facts, is_whole = file.table, AttemptFacts(file), bool(file.layout.system)
    worth = {n: _points(file.questions[n], own) for n, own in scores.items() if attempt == "best"}
    by_row: dict[int, Positions] = defaultdict(dict)
    ids = {}
    for number, question in enumerate(file.questions):
        for position, row in enumerate(file.places[question.id].rows):
            start = file.attempt_starts[row]
            by_row[start][number], ids[start] = position, question.ids[position]
    rows_of: dict[str | int, list[int]] = defaultdict(list)
    for row in sorted(by_row):
        rows_of[row if ids[row].casefold() in NO_ID else ids[row]].append(row)
    names = columns_named(table.header, *NAME_PARTS) or columns_named(table.header, *NAMES)[:1]
    about, goes_by_name = _about_students(file, names), _goes_by_name(file)
    cells_of = {column: plain_ids(table.columns[column]) for column in about}

    def rivals(rows: list[int]) -> list[list[int]]:
        """In an export, whole rows are attempts. Elsewhere, the rows for one question are."""
        groups = defaultdict(list)
        for row in rows:
            groups[0 if is_whole else min(by_row[row])].append(row)
        return list(groups.values())

    def may_be_several(rows: list[int]) -> bool:
        groups = rivals(facts.without_superseded(rows)) if goes_by_name else []
        return any(len({facts.numbers[row] for row in own}) < len(own) for own in groups)

    def student(number: int, rows: list[int]) -> Student:
        id, row_number = ids[rows[0]], table.row_numbers[rows[0]]
        cells = {column: cells_of[column][rows[0]] for column in about}
        name = " ".join(cells[c] for c in names).strip() or id or f"Row {row_number}"
        identifiers = {table.header[column]: cell for column, cell in cells.items() if cell}
        attempts, finished, unordered = attempts_in(rows)
        answers = _counting(finished, attempt, worth, is_whole=is_whole) if finished else {}
        is_open = len(attempts) > 1 and not told.namesakes and may_be_several(rows)
        return Student(
            number, id, name, identifiers, answers, attempts, finished, is_open, unordered
        )

    def attempts_in(rows: list[int]) -> tuple[list[Positions], list[Positions], Unordered | None]:
        answers = {number: at for row in rows for number, at in by_row[row].items()}
        is_one = len(rows) == (1 if is_whole else len(answers))
        if is_one and facts.unfinished.isdisjoint(rows):  # as for most students
            return [answers], [answers], None
        rows, done, unordered = facts.without_superseded(rows), [], None
        for group in rivals([row for row in rows if row not in facts.unfinished]):
            if group[1:]:
                group, doubt = facts.in_order(group, told.order, told.first_late_row)
                unordered = unordered or doubt
            done += [by_row[row] for row in group]
        finished = done if is_whole else _side_by_side(done)
        unfinished = [by_row[row] for row in rows if row in facts.unfinished]
        return finished + unfinished, finished, unordered

    people = []
    for rows in rows_of.values():
        if told.namesakes == "different" and may_be_several(rows):
            turns = zip_longest(*rivals(facts.without_superseded(rows)))
            people += [sorted(row for row in turn if row is not None) for turn in turns]
        else:
            people.append(rows)
    return [student(number, rows) for number, rows in enumerate(sorted(people))]


def doubts_about(students: Sequence[Student], attempt: Attempt) -> list[StudentDoubt]:
    """No total may go out while there is one. The best attempt is the same in any order."""
    doubts = []
    if names := [student.name for student in students if student.may_be_several]:
        facts = (
            f"Students are known only by name here, and {some_of(names, 3)} answered twice or more."
        )
        ways = {"same": "it is the same student each time", "different": "they are namesakes"}
        doubts.append(StudentDoubt("namesakes", facts, ways))
    unordered = [(own.name, own.unordered) for own in students if own.unordered]
    if unordered and attempt != "best":
        listed = [
            f"{name} ({', then '.join(date or 'no date' for date in found.dates[:3])})"
            for name, found in unordered
        ]
        shown = "; ".join(listed[:3])
        facts = f"The dates do not tell which attempt came first. The file lists {shown}."
        is_readable = all(found.is_readable for _, found in unordered)
        doubts.append(StudentDoubt("order", facts, DAY_OR_MONTH if is_readable else ROW_ORDER))
    return doubts


def _goes_by_name(file: AnswerFile) -> bool:
    """A column `student` may as well hold logins."""
    column = file.layout.id
    if column is None or column not in columns_named(file.table.header, *NAMES, *NAME_PARTS):
        return False
    has_spaces = any(" " in cell.strip() for cell in file.table.columns[column])
    return has_spaces or loose_key(file.table.header[column]) != "student"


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
