"""Ticks in the log, and key points in the settings. The totals are worked out by hand."""

from contextlib import closing

import pytest

from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.formats.answers.reading import ReadOptions
from shortscore.formats.tables.frames import to_frame
from shortscore.grading.audit.appeals import regrade_candidates
from shortscore.grading.audit.checks import current_check, tally_of
from shortscore.grading.audit.freezing import freeze_scores, frozen_and_current
from shortscore.grading.audit.spot_check import (
    blind_turn,
    check_status,
    grade_blind,
    sign_off_check,
    start_check,
)
from shortscore.grading.downloads import scored_copy
from shortscore.grading.project_scores import project_totals, question_scores
from shortscore.grading.reach import reach_of, rehearsed
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.scored_file import scored_totals
from shortscore.grading.store.earlier_class import start_from
from shortscore.grading.store.late import add_late
from shortscore.grading.store.log import Conflict
from shortscore.grading.store.project import Project
from shortscore.support.messages import ShortscoreError

MADE = [set(), {1}, {2}, {1, 2}]


def rubric(*worths, cap=None):
    """A worth of None leaves that number out."""
    points = (KeyPoint(n, f"point {n}", w) for n, w in enumerate(worths, 1) if w is not None)
    return Rubric(tuple(points), cap)


def ticks(made, judged=(1, 2), is_overridden=False):
    return Ticks(frozenset(made), frozenset(judged), is_overridden)


@pytest.fixture
def ticked(project):
    """The second and the third answer are identical."""
    project.set_key_points(0, rubric(1, 2))
    project.grade(0, [0], ticks=ticks({1, 2}))
    project.grade(0, [1], ticks=ticks({2}), grader="Teacher 2")
    return project


def test_a_change_of_worth_rescores_all_but_an_override(ticked):
    ticked.grade(0, [2], 2.25, ticks=ticks({2}, is_overridden=True))
    ticked.set_key_points(0, rubric(1, 0.5))
    with Project.open(ticked.path) as again:
        question = again.question(0)
        assert question.grades == [1.5, 0.5, 2.25] and question.ticks[1] == ticks({2})
        assert question.declared_scale.values == (0, 0.5, 1, 1.5, 2.25)
        assert [entry.score for entry in again.history(0)] == [3, 2, 2.25]
        assert again.in_force(0)[1].grader == "Teacher 2"
        assert again.settings(0).rubrics == [rubric(1, 0.5), rubric(1, 2)]


def test_ticks_that_would_tip_the_commonest_grade_name_the_copy(start, write):
    project = start(write("id,text", *(f"{n},heat" for n in range(4))), set_up=False)
    project.set_key_points(0, rubric(1, 1))
    project.set_up()
    project.grade(0, [0], ticks=ticks({1}))
    project.grade(0, [1], ticks=ticks({2}))
    with closing(ReadingQueue(project)) as queue:
        assert reach_of(queue.project, 0, [2]) == ([], [3])
        project.grade(0, [2], ticks=ticks({2}))
        assert question_scores(queue, 0)[3].ticks == ticks({2})


def test_other_ticks_from_another_window_conflict_though_the_total_is_the_same(project):
    project.set_key_points(0, rubric(1, 1, 1))
    seen = project.revision
    project.grade(0, [0], ticks=ticks({1}))
    with pytest.raises(Conflict):
        project.grade(0, [0], ticks=ticks({2}), seen=seen)
    project.grade(0, [0], ticks=ticks({1, 3}, {1, 2, 3}), seen=seen)
    assert project.question(0).grades[0] == 2


def test_without_its_key_points_a_grade_keeps_its_last_total(ticked):
    last = ticked.grade(0, [1], ticks=ticks({1}))
    ticked.set_key_points(0, rubric(1, 0.5))
    ticked.set_key_points(0, None)
    assert (ticked.question(0).grades, ticked.question(0).ticks) == ([1.5, 1, None], {})
    ticked.undo(last)
    with pytest.raises(Conflict):
        ticked.set_key_points(0, rubric(5))
    ticked.set_key_points(0, rubric(None, None, 5))
    ticked.set_up()
    assert (ticked.question(0).grades, ticked.question(0).ticks) == ([1.5, 0.5, None], {})


@pytest.mark.parametrize("score", [-1, 3.5, float("nan"), "A", None])
def test_an_override_lies_between_0_and_the_full_score(ticked, score):
    with pytest.raises(ShortscoreError):
        ticked.grade(0, [2], score, ticks=ticks({1}, is_overridden=True))


def test_the_exports_scores_stand_beside_key_points_that_cannot_give_them(start, canvas, change):
    project = start(canvas("1,1,a,1.5,b,1", "2,1,c,2,d,1"))
    project.set_key_points(0, rubric(1))
    change(project, 0, wording="Why?")
    assert project.question(0).grades == [1.5, 2]


def test_ticks_in_a_file_are_taken_in_and_so_are_those_of_late_answers(start, write):
    points = write("prompt,key_point,points", "q,heat,1", "q,hand,2")
    rows = ["id,prompt,text,point_1,point_2", "1,q,a,1,0", "2,q,b,,", "3,q,c,1,1"]
    project = start(write(*rows), questions=points)
    assert project.question(0).grades == [1, None, 3]
    project.set_key_points(0, rubric(None, 5))
    add_late(project, write(*rows, "4,q,d,0,1"))
    assert project.question(0).grades == [0, None, 5, 5]


def test_an_earlier_class_brings_the_ticks_of_key_points_with_the_same_text(start, write):
    old, bare, other = (start(write("id,text", f"1,a{n}", "2,b"), set_up=False) for n in range(3))
    old.set_key_points(0, rubric(1, 2))
    old.set_up()
    old.grade(0, [1], ticks=ticks({2}))
    assert start_from(bare, old).with_key_points == {bare.settings(0).id}
    assert bare.settings(0).key_points == rubric(1, 2)
    assert bare.question(0).example_ticks == {0: ticks({2})}
    other.set_key_points(0, Rubric((KeyPoint(1, "Point 2", 5), KeyPoint(2, "new", 1))))
    assert not start_from(other, old).with_key_points
    question = other.question(0)
    assert (question.examples, question.example_ticks) == ([("b", 5)], {0: ticks({1}, {1})})


@pytest.mark.parametrize("is_frozen", [False, True])
def test_an_earlier_classs_totals_go_with_their_key_points_and_full_score(start, write, is_frozen):
    old, new = (start(write("id,text", f"1,a{n}", "2,b"), set_up=False) for n in range(2))
    old.set_key_points(0, rubric(1, 2))
    old.set_up()
    old.grade(0, [1], ticks=ticks({1, 2}))
    start_from(new, old)
    new.set_up()
    with closing(ReadingQueue(new)) as queue:
        if is_frozen:
            freeze_scores(new, queue)
        assert frozen_and_current(new, queue).present.questions[0][1].score == 3
        new.set_key_points(0, rubric(None, None, 10))
        assert frozen_and_current(new, queue).present.questions[0][1].score is None


def test_the_model_forgets_an_earlier_classs_ticks_with_their_key_point(start, write):
    old, new = (start(write("id,text", f"1,a{n}", "2,b"), set_up=False) for n in range(2))
    old.set_key_points(0, rubric(1))
    old.set_up()
    old.grade(0, [1], ticks=ticks({1}, {1}))
    new.set_key_points(0, rubric(1, 1, cap=1))
    start_from(new, old)
    new.set_up()
    with closing(ReadingQueue(new)) as queue:
        assert queue.proposals(0)["a1"].ticks
        new.set_key_points(0, rubric(None, 1))
        assert not queue.proposals(0)["a1"].ticks


@pytest.fixture
def queue(start, write):
    """Of 80 answers, the first 60 are ticked: 1 for heat, and 2 for a hand."""
    words = ["nothing", "heat flows", "the hand", "heat flows from the hand"]
    rows = (f"{n},{words[n % 4]} {n}" for n in range(80))
    project = start(write("id,text", *rows), set_up=False)
    project.set_key_points(0, rubric(1, 1))
    project.set_up()
    with project.together():
        for at in range(60):
            project.grade(0, [at], ticks=ticks(MADE[at % 4]))
    with closing(ReadingQueue(project)) as queue:
        yield queue


def test_a_new_worth_shows_as_changed_since_the_freezing_just_as_foretold(queue):
    project = queue.project
    freeze_scores(project, queue)
    revision, (before, after) = project.revision, rehearsed(queue, 0, rubric(1, 3))
    assert project.revision == revision and project.settings(0).key_points == rubric(1, 1)
    project.set_key_points(0, rubric(1, 3))
    expected = [(at, 1 + at % 2, 3 + at % 2) for at in range(80) if at % 4 > 1]
    changed = frozen_and_current(project, queue).differences()
    assert [(own.student, own.before.score, own.after.score) for own in changed] == expected
    foretold = [(at, before.scores[at].score, after.scores[at].score) for at in range(80)]
    assert [own for own in foretold if own[1] != own[2]] == expected
    freeze_scores(project, queue)
    project.set_key_points(0, rubric(1, 3, 1))
    assert all(own.waits for own in frozen_and_current(project, queue).present.questions[0])
    project.set_key_points(0, rubric(1, 3))
    project.set_key_points(0, None)
    with Project.open(project.path):
        assert not frozen_and_current(project, queue).differences()


def test_wrong_ticks_that_cancelled_become_a_miss_and_end_the_sign_off(queue):
    project = queue.project
    start_check(project, queue, 0)

    def tally():
        return tally_of(project, 0, current_check(project, 0))

    swapped = []
    while not swapped or tally().drawn < 8:
        at = tally().position
        made = MADE[at % 4]
        if len(made) == 1 and not swapped:
            made, swapped = {1, 2} - made, [at]
        grade_blind(project, 0, blind_turn(project, 0).name, None, ticks(made))
    assert (tally().misses, tally().wrong_ticks) == (set(), {1: 1, 2: 1})
    shown = check_status(project, queue, 0, queue.progress(0)).bound.figures
    sign_off_check(project, queue, 0, shown)
    freeze_scores(project, queue)
    project.set_key_points(0, rubric(2, 2))
    assert not any(own.waits for own in frozen_and_current(project, queue).present.questions[0])
    project.set_key_points(0, rubric(1, 3))
    assert tally().misses == set(swapped) and not queue.progress(0).signed
    assert any(own.waits for own in frozen_and_current(project, queue).present.questions[0])
    project.set_key_points(0, rubric(1, 1, 1))
    assert not current_check(project, 0)


def test_the_models_frozen_scores_stay_lapsed_when_the_new_key_points_go_too(queue):
    project = queue.project
    freeze_scores(project, queue)
    project.set_key_points(0, rubric(None, None, 2))
    project.set_key_points(0, None)
    scores = frozen_and_current(project, queue).present.questions[0]
    assert [own.score for own in scores[56:]] == [0, 1, 1, 2] + [None] * 20


def test_a_frozen_copy_waits_no_longer_for_a_key_point_that_was_removed(ticked):
    ticked.set_key_points(0, rubric(1, 2, 4))
    with closing(ReadingQueue(ticked)) as queue:
        freeze_scores(ticked, queue)
        assert frozen_and_current(ticked, queue).present.questions[0][2].waits
        ticked.set_key_points(0, rubric(1, 2))
        copy = frozen_and_current(ticked, queue).present.questions[0][2]
    assert (copy.score, copy.waits) == (2, False)


def test_an_appeal_leaves_the_frozen_copy_of_an_override_as_it_is(ticked):
    ticked.grade(0, [1], 2.5, ticks=ticks({2}, is_overridden=True))
    with closing(ReadingQueue(ticked)) as queue:
        freeze_scores(ticked, queue)
        ticked.grade(0, [1], ticks=ticks({1, 2}))
        scores = frozen_and_current(ticked, queue).present.questions[0]
    assert [own.score for own in scores] == [3, 3, 2.5]


def test_an_appeal_does_not_offer_the_same_0_and_ticks_as_another_score(ticked):
    ticked.grade(0, [1], 0, ticks=ticks((), is_overridden=True))
    ticked.grade(0, [2], ticks=ticks(()))
    with closing(ReadingQueue(ticked)) as queue:
        assert regrade_candidates(queue, 0, 2, question_scores(queue, 0), set()) == []


@pytest.mark.parametrize("is_removed", [False, True])
def test_frozen_totals_stay_out_of_what_they_were_frozen_at(ticked, is_removed):
    with closing(ReadingQueue(ticked)) as queue:
        freeze_scores(ticked, queue)
        ticked.set_key_points(0, rubric(0.5, 1))
        if is_removed:
            ticked.set_key_points(0, None)
        found = frozen_and_current(ticked, queue)
    frozen, present = (project_totals(ticked, own) for own in (found.to_hand_out, found.present))
    assert (frozen.students[0].points, frozen.points_possible) == (3, 3)
    assert not frozen.students[0].withheld and "Missing: point 1" in frozen.students[1].comment
    assert (present.students[0].points, present.points_possible) == (1.5, 1.5)


@pytest.mark.parametrize("is_regraded", [False, True])
def test_a_frozen_override_above_the_cap_still_goes_out_after_another_change(ticked, is_regraded):
    ticked.grade(0, [0], 3, ticks=ticks({2}, is_overridden=True))
    ticked.set_key_points(0, rubric(1, 2, cap=2))
    with closing(ReadingQueue(ticked)) as queue:
        freeze_scores(ticked, queue)
        if is_regraded:
            ticked.grade(0, [0], ticks=ticks({2}))
        else:
            ticked.set_key_points(0, rubric(1, 1))
        frozen = project_totals(ticked, frozen_and_current(ticked, queue).to_hand_out)
    assert (frozen.students[0].points, frozen.students[0].withheld) == (3, None)


def test_a_frozen_score_that_lost_its_ticks_takes_no_risk_from_later_key_points(queue):
    project = queue.project
    for key_points in (None, rubric(None, None, 2), rubric(None, None, 2, -1)):
        freeze_scores(project, queue)
        project.set_key_points(0, key_points)
    frozen, present = frozen_and_current(project, queue)
    assert [own.score for own in present.questions[0][60:]] == [0, 1, 1, 2] * 5
    assert present.questions[0][60:] == frozen.scores.questions[0][60:]


@pytest.mark.parametrize("later", [rubric(1, 3), rubric(1, 1, 1), rubric(None, None, 2), None])
def test_the_scored_copy_has_the_key_points_of_its_freezing(queue, later):
    project = queue.project
    freeze_scores(project, queue)
    project.set_key_points(0, later)
    copy = to_frame(scored_copy(project, project.frozen_scores))
    totals = scored_totals(copy, ReadOptions(), "last")
    assert [own.points for own in totals.students] == [0, 1, 1, 2] * 20
    assert (totals.points_possible, totals.students[61].comment) == (2, "Missing: point 2")


def test_an_appeal_that_lifts_an_override_offers_identical_answers_the_same_grade(ticked):
    ticked.grade(0, [1], 0.5, ticks=ticks({2}, is_overridden=True))
    ticked.grade(0, [2], ticks=ticks({1, 2}))
    with closing(ReadingQueue(ticked)) as queue:
        (found,) = regrade_candidates(queue, 0, 2, question_scores(queue, 0), {1})
    assert (found.positions, found.offered.score, found.offered.ticks) == ([1], 3, ticks({1, 2}))
