"""What only the user can say before totals go into a gradebook."""

from collections.abc import Sequence
from dataclasses import dataclass

from ....support.errors import ShortscoreError
from ....support.wording import counted, some_of
from ...totals import Totals
from .system import GradeColumn


@dataclass(frozen=True)
class Query:
    """Its `key` among the consents says yes. So does that of `otherwise`, to another way on."""

    key: str
    question: str
    otherwise: "Query | None" = None

    @property
    def flag(self) -> str:
        return "--" + self.key.replace("_", "-")


def about_meaning(totals: Totals, column: GradeColumn) -> list[Query]:
    """Every reason why a total may not mean in that column what it means here."""
    queries = []
    if totals.lacks_marks:
        lacking = some_of(totals.lacks_marks)
        question = f"The export holds no marks for {lacking}, so the totals leave them out."
        queries.append(Query("partial_totals", f"{question} Write these partial totals?"))
    if totals.is_labels:
        if not any(student.label for student in totals.students):
            raise ShortscoreError(
                "The scores are letters or words, which cannot be added up over several "
                "questions. Grade with numbers, or take one question at a time."
            )
        question = f"The scores are letters or words, not points. Write them into '{column.title}'?"
        return [*queries, Query("letters", question)]
    if column.shown_as:
        question = f"'{column.title}' shows grades as {column.shown_as}. Write points into it?"
        queries.append(Query("letters", question))
    return [*queries, *_about_points(totals.points_possible, column)]


def _about_points(own: float | None, column: GradeColumn) -> list[Query]:
    theirs, unscaled = column.points_possible, "Write the totals as they are?"
    if own and theirs and abs(own - theirs) < 0.005:
        return []
    facts = (
        f"The totals are out of {f'{own:g}' if own else 'an unknown number of'} points, and "
        f"'{column.title}' is out of {f'{theirs:g}' if theirs else 'an unknown number'}."
    )
    if own and theirs:
        question = f"{facts} Scale the totals to {theirs:g}?"
        return [Query("rescale", question, Query("unscaled", unscaled))]
    return [Query("unscaled", f"{facts} {unscaled}")]


def about_other_grades(names: Sequence[str], column: GradeColumn) -> Query:
    return Query(
        "overwrite",
        f"'{column.title}' already holds another grade for {_students(names)}. Replace them?",
        Query("keep_grades", "Keep those grades, and fill in the rest?"),
    )


def about_names(names: Sequence[str]) -> Query:
    return Query(
        "match_names",
        f"Only the full name links {_students(names)} to the gradebook. Go by the name?",
    )


def about_waiting(names: Sequence[str]) -> Query:
    return Query(
        "include_waiting",
        f"A score of {_students(names)} still waits for your review. Write the total all the same?",
    )


def about_incomplete(names: Sequence[str]) -> Query:
    return Query(
        "include_incomplete",
        f"A score is lacking for {_students(names)}. Count it as 0, and write the total?",
    )


def _students(names: Sequence[str]) -> str:
    return f"{counted(len(names), 'student')} ({some_of(names, 3)})"
