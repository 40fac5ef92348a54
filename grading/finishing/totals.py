"""A project's totals, and which of them wait for a review."""

from contextlib import closing
from dataclasses import replace

from ...datasets.totals import Mark, StudentMarks, StudentTotal, Totals, add_up, points_possible_of
from ...support.notes import note
from ...support.wording import counted
from ..audit.freezing import frozen_and_current
from ..reading.queue import ReadingQueue
from ..store.project import Project
from ..students import Student
from .given import EMPTY, ClassScores


def totals_of(project: Project) -> Totals:
    """Of the frozen scores, or of the present ones where the project is not finished."""
    with closing(ReadingQueue(project)) as queue:
        found = frozen_and_current(project, queue)
    if changed := found.differences():
        note(
            f"{counted(len(changed), 'score')} changed after {project.name} was finished, and "
            "these totals are from before that. To take the changes in, run `shortscore grade` on "
            "the project, and choose Freeze again under Finish."
        )
    return added_up(project, found.frozen.scores if found.frozen else found.present)


def is_held_back(total: StudentTotal, totals: Totals) -> bool:
    """Whether it waits for a review, or the file lacks one of the student's answers."""
    return total.waits_for_review or (total.points is None and not totals.is_labels)


def added_up(project: Project, scores: ClassScores) -> Totals:
    """One total for each of the students that `scores` has, in their order."""
    questions = {number: project.question(number) for number in project.numbers()}
    comments = {number: project.comments(number) for number in scores.questions}
    students, with_marks = project.students()[: len(scores.counting)], []
    for student, answers in zip(students, scores.counting, strict=True):
        marks = {
            questions[n].id: Mark(
                given.score, given.waits, comments[n].get(answers[n], ""), given.way == EMPTY
            )
            for n, given in scores.of(student.number).items()
        }
        with_marks.append(StudentMarks(student.name, student.identifiers, marks))
    totals = add_up(
        with_marks,
        {questions[n].id: points_possible_of(questions[n]) for n in scores.questions},
        [
            question.id
            for number, question in questions.items()
            if number not in scores.questions and question.points_possible != 0
        ],
    )
    to_grade, is_best = project.numbers("grade"), project.options.attempt == "best"

    def is_open(student: Student) -> bool:
        """Also where nobody has a score in a question, or another attempt may yet be the best."""
        attempts = student.attempts if is_best else [scores.counting[student.number]]
        return any(
            given.waits
            for attempt in attempts
            for number in attempt.keys() & to_grade
            for given in scores.questions.get(number, [])[attempt[number] : attempt[number] + 1]
        )

    with_waiting = [
        replace(total, waits_for_review=True) if is_open(student) else total
        for student, total in zip(students, totals.students, strict=True)
    ]
    return replace(totals, students=with_waiting)
