"""A project's totals, and the tables that a teacher takes away."""

from contextlib import closing
from dataclasses import replace

from ...datasets.layouts.outputs import decimal_mark, scored_sheet
from ...datasets.results import MODEL, PERSON, Scored
from ...datasets.scale import score_name
from ...datasets.tables.sheet import Column, Sheet
from ...datasets.totals import Mark, StudentMarks, StudentTotal, Totals, add_up, points_possible_of
from ...support.notes import note
from ...support.wording import counted, some_of
from ..live import Desk
from ..project import Project
from .freezing import differences, last_finish, present_scores
from .given import EMPTY, NOT_THERE, ClassScores, Given


def totals_of(project: Project) -> Totals:
    """Of the frozen scores, or of the present ones where the project is not finished."""
    frozen = last_finish(project)
    with closing(Desk(project)) as desk:
        present = present_scores(project, desk, frozen)
    if frozen and (changed := differences(frozen.scores, present)):
        note(
            f"{counted(len(changed), 'score')} changed after {project.name} was finished, and "
            "these totals are from before that. To take the changes in, run `shortscore grade` on "
            "the project, and choose Freeze again under Finish."
        )
    return added_up(project, frozen.scores if frozen else present)


def added_up(project: Project, scores: ClassScores) -> Totals:
    """One total for each of the students that `scores` has, in their order."""
    questions = {number: project.question(number) for number in project.numbers()}
    comments = {number: project.comments(number) for number in scores.questions}
    students = []
    for student, answers in zip(project.students(), scores.counting, strict=False):
        marks = {
            questions[n].id: Mark(given.score, given.waits, comments[n].get(answers[n], ""))
            for n, given in scores.of(student.number).items()
        }
        students.append(StudentMarks(student.name, student.identifiers, marks))
    totals = add_up(
        students,
        {questions[n].id: points_possible_of(questions[n]) for n in scores.questions},
        [
            q.id
            for n, q in questions.items()
            if n not in scores.questions and q.points_possible != 0
        ],
    )
    # A question that is still to be graded holds a total up, even if nobody has a score in it.
    to_grade = [questions[number].id for number in project.numbers("grade")]
    with_waiting = [
        replace(total, waits_for_review=True)
        if any(own.marks[id].waits_for_review for id in to_grade if id in own.marks)
        else total
        for total, own in zip(totals.students, students, strict=True)
    ]
    return replace(totals, students=with_waiting)


def totals_sheet(project: Project, scores: ClassScores) -> Sheet:
    """A row for each student: the total, the comments, and each score with who gave it."""
    file, totals = project.file(), added_up(project, scores)
    rows = totals.students
    columns = [Column("Student", [row.name for row in rows], "name")]
    for name in dict.fromkeys(name for row in rows for name in row.identifiers):
        if (cells := [row.identifiers.get(name, "") for row in rows]) != columns[0].cells:
            columns.append(Column(name, cells, "name"))
    out_of = f" (out of {score_name(totals.points_possible)})" if totals.points_possible else ""
    columns += [
        Column(f"Total{out_of}", [row.label or row.points for row in rows], "result"),
        Column("Note", [_note(row, totals) for row in rows]),
        Column("Comments", [row.comment for row in rows], "answer"),
    ]
    by_student = list(map(scores.of, range(len(rows))))
    for number in scores.questions:
        id, own = file.questions[number].id, [each.get(number) for each in by_student]
        columns.append(Column(f"{id}: score", [given.score if given else None for given in own]))
        columns.append(Column(f"{id}: given by", list(map(_given_by, own))))
    return Sheet(columns, file.table, decimal_mark=decimal_mark(file))


def scored_copy(project: Project, scores: ClassScores) -> Sheet:
    """A question that keeps its marks has them in the input already."""
    file, by_id = project.file(), {}
    for number in set(project.numbers("grade")) & scores.questions.keys():
        question, own = file.questions[number], scores.questions[number]
        late = [NOT_THERE] * (len(question.texts) - len(own))
        by_id[question.id] = list(map(_scored, own + late))
    return scored_sheet(file, by_id)


def _scored(given: Given) -> Scored:
    scored_by = MODEL if given.way in (MODEL, EMPTY) else PERSON if given.way else ""
    return Scored(given.score, given.confidence, given.reason, scored_by)


def _given_by(given: Given | None) -> str:
    if given is None:
        return "not shown"
    if given.score is None:
        return "no score yet"
    return f"{given.who}; waits for a review: {given.reason}" if given.waits else given.who


def _note(total: StudentTotal, totals: Totals) -> str:
    notes = {
        "Waits for a review.": total.waits_for_review,
        "A score is lacking.": total.points is None and not totals.is_labels,
        f"Leaves out {some_of(totals.lacks_marks)}.": totals.lacks_marks,
    }
    return " ".join(text for text, applies in notes.items() if applies)
