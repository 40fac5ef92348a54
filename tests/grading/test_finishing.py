"""Totals and frozen scores, against sums that were worked out on paper."""

from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from shortscore.datasets.scale import Scale
from shortscore.grading.audit.appeals import reasons_for
from shortscore.grading.audit.freezing import (
    can_rescore,
    freeze_scores,
    frozen_and_current,
    last_freeze,
)
from shortscore.grading.audit.spot_check import start_check
from shortscore.grading.downloads import scored_copy, totals_sheet
from shortscore.grading.handing_out import totals_to_hand_out
from shortscore.grading.project_scores import question_scores
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.columns import choose_columns
from shortscore.grading.store.late import add_late
from shortscore.grading.store.log import Conflict
from shortscore.grading.store.project import Project
from shortscore.scorer.explaining import explain
from shortscore.scorer.model import train_question
from shortscore.support.messages import ShortscoreError

CANVAS = """name,id,attempt,1: Pick one,1.0,2: Why?,2.0,n correct,score
Student 1,11,1,yes,1.0,heat flows away,0.0,1,1
Student 2,12,1,no,0.0,it is magic,0.0,0,0
Student 3,13,1,yes,1.0,,0.0,1,1
Student 4,14,2,no,0.0,metal conducts,0.0,0,0
Student 4,14,1,yes,1.0,heat flows away,0.0,1,1
Student 5,15,1,yes,1.0,,0.0,1,1
"""
WHY = {0: 2, 1: 0, 3: 1}  # by position; the fifth answer is a copy of the first


@pytest.fixture
def start(tmp_path):
    """A project and its queue from a file's text, with changes to each question's settings."""
    with ExitStack() as stack:

        def make(text, *changes, **options):
            (tmp_path / "quiz.csv").write_text(text, encoding="utf-8")
            project = Project.create(tmp_path / "quiz.shortscore", tmp_path / "quiz.csv")
            pairs = zip(stack.enter_context(project).options.questions, changes, strict=True)
            settings = [replace(own, **change) for own, change in pairs]
            project.set_up(replace(project.options, **options), settings)
            return project, stack.enter_context(closing(ReadingQueue(project)))

        yield make


@pytest.fixture
def quiz(start):
    def make(grades=WHY, text=CANVAS, first="keep", **options):
        project, queue = start(text, {"use": first}, {"zeros": "ungraded"}, **options)
        for position, grade in grades.items():
            project.grade(1, [position], grade)
        return project, queue

    return make


@pytest.fixture
def spoons(start, spoon):
    """The sample's question with 30 grades. The last answer is a copy of the 101st."""
    texts = [row["text"].replace('"', "") for row in spoon]
    lines = [f'Student {n},"{text}"' for n, text in enumerate([*texts, texts[100]])]
    project, queue = start("\n".join(["id,text", *lines]), {"scale": Scale.declared("0-2")})

    def grade(positions):
        for position in positions:
            project.grade(0, [position], float(spoon[position]["score"]))

    grade(range(30))
    return project, queue, grade


def points(project):
    return [student.points for student in totals_to_hand_out(project).students]


def column(sheet, name):
    (found,) = (own for own in sheet.columns if own.name.startswith(name))
    return list(found.cells)


def changes(project, queue, **options):
    found = frozen_and_current(project, queue, **options).differences()
    return [(d.student, d.number, d.before and d.before.score, d.after.score) for d in found]


@pytest.mark.parametrize(("attempt", "fourth"), [("last", 0 + 1), ("first", 1 + 2), ("best", 3)])
def test_a_total_adds_kept_marks_to_grades_in_the_attempt_that_counts(quiz, attempt, fourth):
    project, _ = quiz(attempt=attempt)
    totals = totals_to_hand_out(project)
    assert points(project) == [1 + 2, 0 + 0, 1 + 0, fourth, 1 + 0]
    assert (totals.points_possible, totals.left_out) == (3, [])
    assert not any(student.waits_for_review for student in totals.students)


def test_a_total_waits_while_another_attempt_may_be_the_best(quiz):
    project, _ = quiz({0: 2, 1: 0}, attempt="best", watch_words=("conducts",))
    waiting = [student.waits_for_review for student in totals_to_hand_out(project).students]
    assert waiting == [False, False, False, True, False]


def test_a_question_that_is_left_out_is_named(quiz):
    project, _ = quiz(first="skip")
    totals = totals_to_hand_out(project)
    assert points(project) == [2, 0, 0, 1, 0]
    assert (totals.points_possible, totals.left_out) == (2, ["1: Pick one"])


def test_an_ungraded_question_holds_up_all_but_empty_answers(quiz):
    project, _ = quiz({})
    totals = totals_to_hand_out(project)
    held = [totals.holds_back(total) for total in totals.students]
    assert held == [True, True, False, True, False]
    assert len(totals.left_out) == 1


def test_points_for_one_empty_answer_go_to_no_other(quiz):
    project, _ = quiz(WHY | {2: 2})
    assert points(project) == [3, 0, 1 + 2, 1, 1 + 0]


def test_an_empty_answer_waits_where_the_lowest_score_is_not_known(start):
    project, _ = start("id,text,score\na,x,1\nb,y,2\nc,,\n", {"scale": Scale((1.0, 2.0))})
    last = totals_to_hand_out(project).students[-1]
    assert (last.points, last.waits_for_review) == (1, True)


def test_a_kept_mark_is_never_guessed_from_an_identical_answer(start):
    project, _ = start("id,text,score\na,yes,1\nb,yes,\nc,no,0\n", {"use": "keep"})
    assert points(project) == [1, None, 0]


def test_a_missing_answer_leaves_no_total_unless_asked(start):
    text = "id,prompt,text,score\na,q1,x,1\na,q2,y,0.5\nb,q1,x,1\nc,q1,z,0\nc,q2,w,0\n"
    project, queue = start(text, {}, {})
    scores = frozen_and_current(project, queue).present
    sheet = totals_sheet(project, scores)
    assert column(sheet, "Total") == [1.5, None, 0]
    assert column(sheet, "Note") == ["", "A score is lacking.", ""]
    assert column(totals_sheet(project, scores, all_totals=True), "Total") == [1.5, 1, 0]


def test_letters_are_handed_on_and_never_added(start):
    project, queue = start("id,text,score\na,x,A\nb,y,C\nc,x,\n", {})
    sheet = totals_sheet(project, frozen_and_current(project, queue).present)
    assert points(project) == [None] * 3
    assert column(sheet, "Total") == ["A", "C", "A"]


def test_a_total_that_waits_for_a_review_is_left_out_unless_asked(quiz):
    project, queue = quiz(text=CANVAS.replace("Student 4,14,1", "Student 6,16,1"))
    project.set_up(replace(project.options, watch_words=("flows",)))  # Student 6's is unread
    scores = frozen_and_current(project, queue).present
    assert column(totals_sheet(project, scores), "Total") == [3, 0, 1, 1, None, 1]
    sheet = totals_sheet(project, scores, all_totals=True)
    assert column(sheet, "Total") == [3, 0, 1, 1, 3, 1]
    assert column(sheet, "Note") == ["", "", "", "", "Waits for a review.", ""]


def test_totals_stay_frozen_until_the_differences_are_taken_in(quiz):
    project, queue = quiz(attempt="first")
    freeze_scores(project, queue)
    project.grade(1, [0], 1)  # Student 4 wrote the same
    project.grade(0, [1], 1)
    assert changes(project, queue) == [(0, 1, 2, 1), (1, 0, 0, 1)]
    assert points(project) == [3, 0, 1, 3, 1]
    assert len(totals_to_hand_out(project).changed_since_freezing) == 2
    freeze_scores(project, queue)
    assert (changes(project, queue), points(project)) == ([], [2, 1, 1, 3, 1])
    copy = scored_copy(project, last_freeze(project).scores)
    assert column(copy, "predicted_score: 1") == [1, 1, 1, 0, 1, 1]


def test_late_submissions_are_differences_and_in_no_frozen_table(quiz, tmp_path):
    project, queue = quiz()
    freeze_scores(project, queue)
    late = "Student 6,16,1,yes,1.0,metal conducts,0.0,1,1\nStudent 2,12,2,yes,1.0,,0.0,1,1\n"
    (tmp_path / "newer.csv").write_text(CANVAS + late)
    add_late(project, tmp_path / "newer.csv")
    assert changes(project, queue) == [(1, 0, 0, 1), (5, 0, None, 1), (5, 1, None, 1)]
    copy = scored_copy(project, last_freeze(project).scores)
    assert column(copy, "predicted_score: 2") == [2, 0, 0, 1, 2, 0, None, None]
    assert points(project) == [3, 0, 1, 1, 1]
    freeze_scores(project, queue)
    assert points(project) == [3, 1, 1, 1, 1, 2]


def test_nothing_is_frozen_that_was_not_shown(quiz):
    project, queue = quiz()
    seen = project.revision
    project.grade(1, [0], 1)
    with pytest.raises(Conflict, match="nothing was frozen"):
        freeze_scores(project, queue, seen)
    assert last_freeze(project) is None


def test_frozen_scores_cannot_be_moved_to_other_answers(start):
    project, queue = start("id,text,remark,score\na,x,p,1\nb,y,q,0\n", {})
    freeze_scores(project, queue)
    with pytest.raises(ShortscoreError, match="would belong to other answers"):
        choose_columns(project, {"text": "remark"})


def test_once_frozen_more_grades_move_no_other_score_unless_asked(spoons):
    project, queue, grade = spoons
    freeze_scores(project, queue)
    frozen = last_freeze(project).scores
    assert not can_rescore(project, frozen)
    grade(range(30, 60))
    project.grade(0, [100], (frozen.questions[0][100].score + 1) % 3)
    assert {100} <= {student for student, *_ in changes(project, queue)} <= {*range(30, 60), 100}
    assert can_rescore(project, frozen)
    assert {220} < {s for s, *_ in changes(project, queue, rescore=True)} - {*range(60), 100}
    freeze_scores(project, queue, rescore=True)
    assert points(project) == [scored.score for scored in question_scores(queue, 0)]


def test_the_scores_of_a_spot_check_are_those_that_are_frozen(spoons):
    project, queue, grade = spoons
    signed = [scored.score for scored in question_scores(queue, 0)]
    start_check(project, queue, 0)
    grade(range(30, 60))
    project.grade(0, [100], other := (signed[100] + 1) % 3)
    freeze_scores(project, queue)
    assert points(project)[101:] == [*signed[101:220], other]
    newest, keys = queue.proposals(0), project.question(0).keys
    assert any(newest[keys[at]].score != signed[at] for at in range(101, 220) if keys[at] in newest)
    assert reasons_for(project, 0, 101, last_freeze(project).scores.of(101)[0])[1]
    project.grade(0, [100], (other + 1) % 3)
    assert [student for student, *_ in changes(project, queue)] == [100]


def test_the_reasons_are_those_of_the_model_that_gave_the_score(spoons):
    project, queue, grade = spoons
    freeze_scores(project, queue)
    given = last_freeze(project).scores.of(100)[0]
    question = project.question(0)
    expected = explain(train_question(question), question, [question.texts[100]])[0]
    nearest = expected.rests_on[0]
    grade(range(30, 60))
    project.grade(0, [project.question(0).ids.index(nearest.id)], now := (nearest.grade + 1) % 3)
    found = reasons_for(project, 0, 100, given)
    for part in ("rests_on", "phrases"):
        texts = [[each.text for each in getattr(own, part)] for own in (found[0], expected)]
        assert texts[0] == texts[1] != []
    assert (found.has_learned_since, found.changed) == (True, {nearest.text: now})
    other = given._replace(score=(given.score + 1) % 3)
    assert reasons_for(project, 0, 100, other).explanation is None


def test_totals_of_thirds_and_of_questions_drawn_from_a_bank(start):
    shown = {"s1": "abc", "s2": "abd", "s3": "ab"}
    rows = [f"{student},{id},x,0.33\n" for student, ids in shown.items() for id in ids]
    worth = {"points_possible": 1, "scale": Scale((0, 0.33, 1))}
    project, _ = start("id,prompt,text,score\n" + "".join(rows) + "s3,e,x,\n", *[worth] * 5)
    totals = totals_to_hand_out(project)
    assert points(project) == [1, 1, None]
    assert (totals.points_possible, totals.left_out) == (3, ["e"])
