"""Writes each student's total into a downloaded gradebook, where it means the same."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from ...datasets.totals import StudentTotal, Totals
from ...support.errors import ShortscoreError
from . import cells, queries
from .filled import BY_NAME_ONLY, Entry, Filled, Outcome
from .gradebook import Gradebook
from .matching import match, person
from .system import GradeColumn, Row


def fill(
    gradebook: Gradebook,
    totals: Totals,
    column: GradeColumn,
    consents: Collection[str] = (),
    *,
    out_of: float | None = None,
) -> Filled:
    """`consents` are keys of the queries' ways. `out_of` is for points that the file omits."""
    target = _with_points(column, out_of)
    own, theirs = totals.points_possible, target.points_possible
    factor = theirs / own if "rescale" in consents and own and theirs else 1.0
    people = [person(student.identifiers, student.name) for student in totals.students]
    rows = {
        number: person(dict(zip(gradebook.header, row, strict=False)))
        for number, row in gradebook.students.items()
    }
    matches, concerned = match(people, rows), defaultdict(list)

    def may(name: str, key: str) -> bool:
        concerned[key].append(name)
        return key in consents

    entries, changes = [], {}
    for student, (name, _), found in zip(totals.students, people, matches, strict=True):
        if found.row is None or (found.is_by_name and not may(name, "match_names")):
            entries.append(Entry(name, "unmatched", reason=found.doubt or BY_NAME_ONLY))
            continue
        row = gradebook.students[found.row]
        outcome, grade = _decide(gradebook, target, row, student, factor, partial(may, name))
        entries.append(Entry(name, outcome, grade, found.row, row[target.position]))
        if outcome == "filled" and (changed := _changes(row, target, grade, student.comment)):
            changes[found.row] = changed
    matched = {entry.row for entry in entries}
    for number, row in gradebook.students.items():
        if number not in matched:
            before = row[target.position]
            outcome = "excused" if cells.is_excused(before) else "no total"
            entries.append(Entry(rows[number].name, outcome, "", number, before))

    asked = [*queries.about_meaning(totals, target), *queries.about_students(concerned, target)]
    if all(found.row is None or found.is_by_name for found in matches):
        asked = [replace(q, stops=True) if q.key == "match_names" else q for q in asked]
    unanswered = [query for query in asked if query.ways.keys().isdisjoint(consents)]
    is_stopped = any(query.stops for query in unanswered)
    remarks = list(gradebook.remarks)
    if target.comments is None and any(student.comment for student in totals.students):
        remarks.append(f"The comments are left out. {gradebook.system.how_to_get_comments}")
    content = None if is_stopped else gradebook.original.with_cells(changes)
    matches_nobody = all(found.row is None for found in matches)
    return Filled(content, entries, asked, unanswered, remarks, matches_nobody)


def _with_points(column: GradeColumn, out_of: float | None) -> GradeColumn:
    if out_of is None:
        return column
    if not 0 < out_of < float("inf") or column.points_possible not in (None, out_of):
        stated = column.points_possible
        which = f", which the file gives as {stated:g}" if stated else ""
        raise ShortscoreError(f"--out-of must be the points possible of '{column.title}'{which}.")
    return replace(column, points_possible=out_of)


def _decide(
    gradebook: Gradebook,
    column: GradeColumn,
    row: Row,
    student: StudentTotal,
    factor: float,
    may: Callable[[str], bool],
) -> tuple[Outcome, str]:
    before = row[column.position]
    if cells.is_excused(before):
        return "excused", ""
    if gradebook.system.is_locked(gradebook.header, row, column):
        return "locked", ""
    grade = student.label or student.points
    if grade is None and student.points_so_far is not None and may("include_incomplete"):
        grade = student.points_so_far
    if grade is None:
        return "incomplete", ""
    if student.waits_for_review and not may("include_waiting"):
        return "waiting", ""
    if not isinstance(grade, str):
        grade *= factor
        highest = column.points_possible or float("inf")
        if gradebook.system.keeps_to_range and not 0 <= round(grade, 2) <= highest:
            return "out of range", ""
    text = cells.grade_text(grade, gradebook.decimal_mark)
    is_free = cells.holds_no_grade(before) or cells.is_same_grade(before, text)
    return ("filled", text) if is_free or may("overwrite") else ("kept", "")


def _changes(row: Row, column: GradeColumn, grade: str, comment: str) -> dict[int, str]:
    own = {} if cells.is_same_grade(row[column.position], grade) else {column.position: grade}
    return own | cells.comment_cells(comment, row, column)
