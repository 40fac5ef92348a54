"""Where in a table the answers and their scores stand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from ..tables.table import Table


@dataclass(frozen=True)
class AnswerColumns:
    """A column of answers, and the columns that go with it."""

    text: int
    score: int | None = None
    second_score: int | None = None
    corrections: tuple[int, ...] = ()  # typed by a person; the last that is filled wins
    status: int | None = None  # says whether the score is a grade yet
    shown: int | None = None  # empty where the student never saw the question
    wording: int | None = None
    reference: int | None = None
    points: int | None = None  # the points possible, alone or as in `1.00 / 2`
    # What the header of a quiz export says of the question:
    question: str | None = None
    stated_wording: str = ""
    stated_points: float | None = None

    @property
    def scores(self) -> list[int]:
        return [column for column in (self.score, *self.corrections) if column is not None]


@dataclass(frozen=True)
class QuizSystem:
    """A kind of file with one row for each student, and some columns for each question."""

    title: str
    # Given the table and its tidied column names; finds nothing in any other system's file.
    find_questions: Callable[[Table, list[str]], list[AnswerColumns]]
    # The columns that may say who the student is, the best first. Usual names come after them.
    find_students: Callable[[Table, list[str]], Sequence[int]] = lambda table, names: ()
    more_header_rows: Callable[[Table], int] = lambda table: 0
    no_answer: str = ""  # what it writes for an empty answer
    has_html: bool = False


@dataclass(frozen=True)
class Layout:
    """Without a `system`, each row is one answer."""

    answers: list[AnswerColumns]
    id: int | None = None
    prompt: int | None = None
    system: QuizSystem | None = None
