from dataclasses import replace

import pytest

from shortscore import ShortscoreError
from shortscore.datasets.scale import Scale
from shortscore.grading.store.columns import choose_columns
from shortscore.grading.store.log import Conflict, now
from shortscore.grading.store.records import Finish
from shortscore.grading.totals import ClassScores

TWO_TEXTS = "id,text,draft,score,mark,group", "1,a,x,1,0,g", "2,b,y,2,5,g", "3,c,z,,,h"


def test_multiple_choice_keeps_its_marks_zeros_and_all(start, canvas):
    rows = [f"{n},1,because {n},0,{'B,2' if n in (1, 5) else 'A,0'}" for n in range(8)]
    project = start(canvas(*rows))
    assert [own.use for own in project.options.questions] == ["grade", "keep"]
    assert project.question(1).grades == [0, 2, 0, 0, 0, 2, 0, 0]


def test_a_guessed_scale_has_bonus_marks_and_no_bottom_that_nobody_declared(start, canvas, write):
    assert start(canvas("1,1,a,2.5,b,0")).settings(0).scale.values == (0, 1, 2, 2.5)
    letters = start(write("id,text,score", "1,a,A", "2,b,B", "3,,"))
    assert letters.settings(0).scale == Scale(("B", "A"), has_true_bottom=False)


def test_undo_brings_back_no_zero_that_has_become_a_placeholder(project, change):
    change(project, 0, zeros="graded")
    action = project.grade(0, [0], 2)
    change(project, 0, zeros="ungraded")
    project.undo(action)
    assert project.question(0).grades == [None] * 3


def test_a_grade_that_was_taken_away_stays_away(start, write, change):
    project = start(write(*TWO_TEXTS))
    project.grade(0, [0], None)
    change(project, 0, wording="Why?")
    assert project.question(0).grades == [None, 2, None]


def test_leaving_a_question_out_and_back_in_keeps_its_grades(project, change):
    project.grade(0, [1], 2)
    change(project, 0, use="skip")
    change(project, 0, use="grade")
    assert project.question(0).grades == [None, 2, None]


def test_other_marks_replace_the_exports_and_never_a_persons(start, write):
    project = start(write(*TWO_TEXTS), scale="0-5")
    project.grade(0, [0], 3)
    choose_columns(project, {"score": "mark"})
    assert project.question(0).grades == [3, 5, None] and project.is_set_up


@pytest.mark.parametrize("columns", [{"text": "draft"}, {"prompt": "group"}])
@pytest.mark.parametrize("work", [lambda p: p.grade(0, [2], 1), lambda p: p.comment(0, [2], "No.")])
def test_columns_that_would_move_a_persons_work_are_refused(start, write, columns, work):
    project = start(write(*TWO_TEXTS))
    work(project)
    with pytest.raises(ShortscoreError, match="would belong to other answers"):
        choose_columns(project, columns)
    assert project.question(0).texts == ["a", "b", "c"]


def test_a_window_that_shows_the_answers_of_other_columns_cannot_grade(start, write):
    project = start(write(*TWO_TEXTS))
    seen = project.revision
    choose_columns(project, {"text": "draft"})
    assert project.question(0).texts == ["x", "y", "z"] and not project.is_set_up
    with pytest.raises(Conflict, match="columns were changed"):
        project.grade(0, [2], 1, seen=seen)


def test_frozen_totals_cannot_go_to_other_students(start, write):
    project = start(write(*TWO_TEXTS))
    project.finish(Finish(now(), "", project.revision), ClassScores({}, []))
    with pytest.raises(ShortscoreError, match="other students"):
        choose_columns(project, {"id": "group"})


@pytest.mark.parametrize(("attempt", "position"), [("first", 3), ("last", 0), ("best", 2)])
def test_an_exports_attempt_counts_whole_by_its_number(start, canvas, attempt, position):
    project = start(
        canvas("1,3,a,2,b,0", "2,1,c,1,d,1", "1,2,e,1,f,2", "1,1,g,0,h,1"), zeros="graded"
    )
    project.set_up(replace(project.options, attempt=attempt))
    first, second = project.students()
    assert (first.id, first.name, first.answers) == ("1", "Student 1", {0: position, 1: position})
    assert (len(first.attempts), second.answers) == (3, {0: 1, 1: 1})
    counted = [attempt == "best" or at in (1, position) for at in range(4)]
    assert project.counted(0) == counted


def test_in_a_plain_table_each_question_has_its_own_best_attempt(start, write):
    rows = "007,Q1,a,2", "007,Q2,b,0", "007,Q1,c,1", "007,Q2,d,1", "7,Q1,e,0", ",Q1,f,", ",Q1,g,"
    project = start(write("id,prompt,text,score", *rows))
    project.set_up(replace(project.options, attempt="best"))
    assert [(student.name, student.answers) for student in project.students()] == [
        ("007", {0: 0, 1: 1}),
        ("7", {0: 2}),
        ("Row 7", {0: 3}),
        ("Row 8", {0: 4}),
    ]
