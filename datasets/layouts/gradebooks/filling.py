"""Writes each student's total into a downloaded gradebook, where it means the same."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ....support.errors import ShortscoreError
from ....support.notes import note
from ...totals import StudentTotal, Totals
from . import cells, queries
from .gradebook import Gradebook, read_gradebook
from .matching import match, person
from .queries import Query
from .system import GradeColumn, Row

__all__ = ["Entry", "Filled", "Gradebook", "Query", "fill", "read_gradebook"]

Outcome = Literal[
    "filled",
    "unmatched",
    "no total",
    "excused",
    "locked",
    "waiting",
    "incomplete",
    "out of range",
    "kept",
]
BY_NAME_ONLY = "only the name matches"


class Entry(NamedTuple):
    """What became of one student. `row` and `before` are the gradebook's."""

    student: str
    outcome: Outcome
    grade: str = ""
    row: int | None = None
    before: str = ""
    reason: str = ""


@dataclass(frozen=True)
class Filled:
    """There is no `content` while there are `queries`. `offers` may be left unanswered."""

    content: bytes | None
    entries: list[Entry]
    queries: list[Query]
    offers: list[Query]

    def names(self, *outcomes: Outcome) -> list[str]:
        return [entry.student for entry in self.entries if entry.outcome in outcomes]

    @property
    def filled(self) -> list[str]:
        return self.names("filled")

    @property
    def unmatched(self) -> list[str]:
        """Those with a total and no row, and those with a row and no total."""
        return self.names("unmatched", "no total")

    @property
    def excused(self) -> list[str]:
        return self.names("excused")

    @property
    def waiting(self) -> list[str]:
        return self.names("waiting", "incomplete")


def fill(
    gradebook: Gradebook,
    totals: Totals,
    column: str | None,
    consents: Collection[str] = (),
    *,
    out_of: float | None = None,
) -> Filled:
    """`consents` are keys of queries. `out_of` is for a column whose points the file omits."""
    target = _with_points(gradebook.column(column), out_of)
    people = [person(student.identifiers, student.name) for student in totals.students]
    rows = {
        number: person(dict(zip(gradebook.header, row, strict=False)))
        for number, row in gradebook.students.items()
    }
    entries, changes = [], {}
    for student, (name, _), found in zip(totals.students, people, match(people, rows), strict=True):
        if found.row is None or (found.is_by_name and "match_names" not in consents):
            entries.append(Entry(name, "unmatched", reason=found.doubt or BY_NAME_ONLY))
            continue
        row = gradebook.students[found.row]
        outcome, grade = _decide(gradebook, totals, target, consents, student, row)
        before = row[target.position]
        entries.append(Entry(name, outcome, grade, found.row, before))
        if outcome == "filled":
            own = {} if cells.is_same_grade(before, grade) else {target.position: grade}
            if own := own | cells.comment_cells(student.comment, row, target):
                changes[found.row] = own
    matched = {entry.row for entry in entries}
    for number, row in gradebook.students.items():
        if number not in matched:
            before = row[target.position]
            outcome = "excused" if cells.is_excused(before) else "no total"
            entries.append(Entry(rows[number].name, outcome, "", number, before))
    if target.comments is None and any(student.comment for student in totals.students):
        note(f"The comments are left out. {gradebook.system.how_to_get_comments}")
    stops, offers = _queries(Filled(None, entries, [], []), totals, target)
    stops = [q for q in stops if not any(way and way.key in consents for way in (q, q.otherwise))]
    return Filled(None if stops else gradebook.original.with_cells(changes), entries, stops, offers)


def _with_points(column: GradeColumn, out_of: float | None) -> GradeColumn:
    if out_of is None:
        return column
    if not 0 < out_of < float("inf") or column.points_possible not in (None, out_of):
        stated = (
            f", which the file gives as {column.points_possible:g}"
            if column.points_possible
            else ""
        )
        raise ShortscoreError(f"--out-of must be the points possible of '{column.title}'{stated}.")
    return replace(column, points_possible=out_of)


def _decide(
    gradebook: Gradebook,
    totals: Totals,
    column: GradeColumn,
    consents: Collection[str],
    student: StudentTotal,
    row: Row,
) -> tuple[Outcome, str]:
    before = row[column.position]
    if cells.is_excused(before):
        return "excused", ""
    if gradebook.system.is_locked(gradebook.header, row, column):
        return "locked", ""
    grade = student.label or student.points
    if grade is None and "include_incomplete" in consents:
        grade = student.points_so_far
    if grade is None:
        return "incomplete", ""
    if student.waits_for_review and "include_waiting" not in consents:
        return "waiting", ""
    own, theirs = totals.points_possible, column.points_possible
    if not isinstance(grade, str):
        if "rescale" in consents and own and theirs:
            grade *= theirs / own
        highest = theirs or own or float("inf")
        if gradebook.system.keeps_to_range and not 0 <= round(grade, 2) <= highest:
            return "out of range", ""
    text = cells.grade_text(grade, gradebook.decimal_mark)
    is_free = cells.holds_no_grade(before) or cells.is_same_grade(before, text)
    return ("filled", text) if is_free or "overwrite" in consents else ("kept", "")


def _queries(draft: Filled, totals: Totals, column: GradeColumn) -> tuple[list[Query], list[Query]]:
    """Those that stop the filling, and those that would only fill in more."""
    stops, offers = queries.about_meaning(totals, column), []
    if kept := draft.names("kept"):
        stops.append(queries.about_other_grades(kept, column))
    if named := [entry.student for entry in draft.entries if entry.reason == BY_NAME_ONLY]:
        is_only_way = len(draft.names("unmatched")) == len(totals.students)
        (stops if is_only_way else offers).append(queries.about_names(named))
    if waiting := draft.names("waiting"):
        offers.append(queries.about_waiting(waiting))
    if incomplete := draft.names("incomplete"):
        offers.append(queries.about_incomplete(incomplete))
    return stops, offers
