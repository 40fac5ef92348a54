"""The spot check, with a model that gives every answer the same score.

On paper, a first check rules a number out at a ratio of 26.7, and a second at 106.7. Of 10 scores
with 7 drawn and none wrong, the ratios for 2, 3 and 4 are 10.7, 65.7 and infinite.
"""

from dataclasses import replace

import pytest

from shortscore.datasets.results import Origin, Scored
from shortscore.datasets.scale import Scale
from shortscore.grading.audit.checks import (
    Bound,
    answers_to,
    bound_of,
    current_check,
    risk_of,
    unread_scores,
)
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.audit.record import record_of
from shortscore.grading.audit.spot_check import (
    blind_turn,
    grade_blind,
    set_check_aside,
    shown_tally,
    sign_off_check,
    start_check,
    take_back,
)
from shortscore.grading.handing_out import totals_to_hand_out
from shortscore.grading.project_scores import question_scores
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.late import add_late
from shortscore.grading.store.log import Conflict
from shortscore.grading.store.project import Project
from shortscore.support.messages import ShortscoreError

TEN = [f"answer {number}" for number in range(10)]


class Quiz(ReadingQueue):
    """A project of one question, whose model gives every answer one score."""

    def __init__(self, folder, texts):
        self.path, self.score = folder / "quiz.csv", 1.0
        self.write(texts)
        super().__init__(Project.create(folder / "quiz.shortscore", self.path))
        self.project.grader = "Teacher 1"
        self.set_scale("0-2")

    def write(self, texts):
        rows = (f"Student {number},{text}\n" for number, text in enumerate(texts))
        self.path.write_text("id,answer\n" + "".join(rows))

    def set_scale(self, scale):
        self.project.set_up(
            settings=[replace(self.project.settings(0), scale=Scale.declared(scale))]
        )

    def proposals(self, number, wait=True):
        scored = Scored(self.score, 0.9, "", Origin.MODEL)
        return dict.fromkeys(self.project.question(number).keys if self.score else (), scored)

    def describe_model(self, number):
        return f"Always {self.score}."

    def start(self):
        start_check(self.project, self, 0)
        return [each.position for each in current_check(self.project, 0).start.order]

    def check(self, *grades):
        for grade in grades:
            grade_blind(self.project, 0, blind_turn(self.project, 0).name, grade)
        return blind_turn(self.project, 0)

    def bound(self):
        project = self.project
        tally = shown_tally(project, 0, current_check(project, 0))
        unread = unread_scores(project, 0, question_scores(self, 0))
        return bound_of(tally, unread, answers_to(project, 0))

    def record(self):
        return record_of(self.project, self).questions[0]

    def recorded_bound(self):
        return (found := self.record().bound) and found[1].most_wrong


@pytest.fixture
def quiz(tmp_path):
    made = []
    yield lambda texts=TEN: made.append(Quiz(tmp_path, texts)) or made[-1]
    made[-1].close()
    made[-1].project.close()


def test_the_bound_is_a_share_of_all_scores_and_only_the_models_are_drawn(quiz):
    quiz = quiz([*TEN, "read", "read", ""])
    quiz.project.grade(0, [10], 2)
    assert sorted(quiz.start()) == list(range(10))
    quiz.check(*[1] * 7)
    bound = quiz.bound()
    assert (bound.most_wrong, bound.answers, bound.percent) == (2, 13, 15.4)


def test_a_wrong_score_that_was_found_is_no_longer_wrong(quiz):
    quiz = quiz()
    quiz.start()
    quiz.check(0, *[1] * 7)  # 3 in all, which leaves 2
    assert (quiz.bound().wrong, quiz.bound().most_wrong) == (1, 2)
    assert quiz.check(1, 0).text is None
    assert quiz.bound().most_wrong == 0


def test_the_order_is_new_each_time_and_starting_twice_changes_nothing(quiz):
    quiz = quiz([f"answer {number}" for number in range(30)])
    first = quiz.start()
    assert quiz.start() == first
    set_check_aside(quiz.project, 0)
    assert sorted(first) != first != quiz.start()


def test_there_is_no_check_without_scores_and_no_sign_off_without_draws(quiz):
    quiz = quiz()
    quiz.score = None
    with pytest.raises(ShortscoreError, match="none to check"):
        quiz.start()
    quiz.score = 1.0
    quiz.start()
    with pytest.raises(ShortscoreError, match="Check some answers"):
        sign_off_check(quiz.project, quiz, 0, (10, 10, 0))


def test_copies_are_graded_once_and_each_is_a_draw(quiz):
    quiz = quiz(["same"] * 4)
    quiz.start()
    assert quiz.check(0)[1:3] == (None, 1)
    assert quiz.project.question(0).grades == [0] * 4
    assert (quiz.bound().drawn, quiz.bound().wrong) == (4, 4)


def test_a_second_tab_cannot_grade_an_answer_that_it_has_not_shown(quiz):
    quiz = quiz()
    quiz.start()
    shown = blind_turn(quiz.project, 0)
    quiz.check(1)
    with pytest.raises(Conflict):
        grade_blind(quiz.project, 0, shown.name, 2)
    assert 2 not in quiz.project.question(0).grades


def test_a_slip_is_forgiven_until_the_result_is_shown(quiz):
    quiz = quiz()
    order = quiz.start()
    take_back(quiz.project, 0, quiz.check(0).can_undo)
    assert blind_turn(quiz.project, 0)[1:] == (TEN[order[0]], 0, None)
    earlier = quiz.check(1).can_undo
    last = quiz.check(0).can_undo
    with pytest.raises(Conflict):
        take_back(quiz.project, 0, earlier)
    assert quiz.bound().wrong == 1
    with pytest.raises(Conflict, match="stays in the check"):
        take_back(quiz.project, 0, last)
    assert blind_turn(quiz.project, 0).can_undo is None


@pytest.mark.parametrize(("way", "replaced"), [("regrade", 1), ("undo", 0), ("clear", 0)])
def test_no_other_way_takes_a_miss_out_of_the_check(quiz, way, replaced):
    quiz = quiz()
    order = quiz.start()
    action = quiz.check(1, 0).can_undo
    if way == "undo":
        quiz.project.undo(action)
    else:
        quiz.project.grade(0, [order[1]], 1 if way == "regrade" else None, how="regrade")
    bound = quiz.bound()
    assert (bound.drawn, bound.wrong, bound.replaced) == (2, 1, replaced)


def test_grading_a_hard_answer_elsewhere_does_not_pass_over_it(quiz):
    quiz = quiz()
    order = quiz.start()
    quiz.project.grade(0, [order[1]], 0)
    assert quiz.bound().drawn == 0
    assert quiz.check(1).text == TEN[order[2]]
    assert (quiz.bound().drawn, quiz.bound().wrong) == (2, 1)


def test_a_regrade_counts_within_the_sample_and_earns_nothing_outside_it(quiz):
    quiz = quiz()
    order = quiz.start()
    quiz.check(*[1] * 7)
    quiz.project.grade(0, [order[9]], 0)
    assert quiz.bound().most_wrong == 2
    quiz.project.grade(0, [order[0]], 0, how="regrade")
    assert quiz.bound().wrong == 1


def test_the_checked_scores_are_the_finished_ones_whatever_the_model_learns(quiz):
    quiz = quiz()
    quiz.start()
    quiz.check(*[1] * 7)
    quiz.score = 2.0
    freeze_scores(quiz.project, quiz)
    assert [student.points for student in totals_to_hand_out(quiz.project).students] == [1] * 10
    record = quiz.record()
    assert (record.by_model, record.people[0][:4]) == (3, ("Teacher 1", 7, 0, 0))
    assert [model.partition(" Version")[0] for model in record.models] == ["Always 1.0."]
    assert quiz.recorded_bound() == 2


def test_late_answers_count_as_wrong_until_they_are_read(quiz):
    quiz = quiz()
    order = quiz.start()
    quiz.check(*[1] * 7)
    quiz.write([*TEN, "new", TEN[order[9]], TEN[order[0]], ""])
    add_late(quiz.project, quiz.path)
    assert (quiz.bound().most_wrong, quiz.bound().answers, quiz.recorded_bound()) == (4, 14, 4)
    quiz.project.grade(0, [10], 0)
    assert quiz.bound().most_wrong == 3


def test_another_scale_voids_the_check(quiz):
    quiz = quiz()
    quiz.start()
    quiz.check(*[1] * 7)
    freeze_scores(quiz.project, quiz)
    quiz.set_scale("0-3")
    assert current_check(quiz.project, 0) is None
    assert quiz.recorded_bound() is None
    with pytest.raises(Conflict):
        quiz.check(1)


def test_a_second_check_is_held_to_more_and_the_first_stays_on_record(quiz):
    quiz = quiz([*TEN, "eleventh"])
    quiz.start()
    quiz.check(0)
    set_check_aside(quiz.project, 0)
    assert quiz.recorded_bound() is None
    quiz.start()
    quiz.check(*[1] * 7)
    assert quiz.bound().most_wrong == 3
    assert [(t.drawn, len(t.misses)) for t in quiz.record().tallies] == [(1, 1), (7, 0)]
    assert sum(map(risk_of, range(20))) == pytest.approx(0.05)


def test_a_check_of_newer_scores_does_not_speak_for_the_finished_ones(quiz):
    quiz = quiz()
    freeze_scores(quiz.project, quiz)
    quiz.score = 2.0
    quiz.project.grade(0, [0], 2)
    quiz.start()
    quiz.check(*[2] * 7)
    assert quiz.recorded_bound() == 10
    assert quiz.record().models[0].startswith("Always 1.")
    freeze_scores(quiz.project, quiz)
    assert quiz.recorded_bound() == 2


def test_a_miss_found_after_finishing_is_still_among_the_finished_scores(quiz):
    quiz = quiz()
    freeze_scores(quiz.project, quiz)
    quiz.start()
    quiz.check(0, *[1] * 7)
    assert (quiz.bound().most_wrong, quiz.recorded_bound()) == (2, 3)
    set_check_aside(quiz.project, 0)
    assert quiz.recorded_bound() == 3


def test_the_checks_needed_are_the_fewest():
    # With 6 drawn, the ratio for 3 is 30 (1 + .707 * .4 + .577 * .133) / 2.284 = 17.9.
    bound = Bound(population=10, risk=risk_of(0), answers=100, unchecked=10)
    assert (bound.checks_needed(10), bound.checks_needed(2)) == (0, 7)
    assert replace(bound, uncovered=3).checks_needed(2) is None
