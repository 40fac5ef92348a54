import pytest
from hypothesis import HealthCheck, given, settings, strategies as st

from shortscore import ShortscoreError
from shortscore.grading.store.log import Conflict
from shortscore.grading.store.project import Project


def test_a_grade_says_who_read_which_answer_and_another_opening_sees_it(project):
    with Project.open(project.path) as other:
        assert other.question(0).grades == [None] * 3
        project.grader = "Teacher 1"
        project.grade(0, [2, 1], 1, suggested=2.0)
        assert other.question(0).grades == [None, 1, 1]
        entries = [(e.position, e.grader, e.was_read, e.suggested) for e in other.history(0)]
    assert entries == [(2, "Teacher 1", True, 2), (1, "Teacher 1", False, 2)]


def test_undo_goes_back_step_by_step_and_the_history_keeps_everything(project):
    first, second = project.grade(0, [0, 1], 1), project.grade(0, [1], 2, how="regrade")
    with pytest.raises(Conflict, match="changed or undone since"):
        project.undo(first)
    undoing = project.undo(second)
    assert project.question(0).grades == [1, 1, None]
    assert project.in_force(0)[1].action == first
    with pytest.raises(ShortscoreError, match="cannot be undone"):
        project.undo(undoing)
    project.undo(first)
    with pytest.raises(Conflict):
        project.undo(first)
    assert [entry.score for entry in project.history(0, 1)] == [1, 2, 1, None]


def test_a_grade_given_meanwhile_is_not_replaced(project):
    seen = project.revision
    project.grade(0, [1], 2)
    with pytest.raises(Conflict):
        project.grade(0, [0, 1], 1, seen=seen)
    assert project.question(0).grades == [None, 2, None]
    project.grade(0, [1, 2], 2, seen=seen)  # the same grade loses nothing
    assert project.question(0).grades == [None, 2, 2]


@pytest.mark.parametrize(
    ("number", "positions", "score"),
    [(0, [3], 1), (0, [-1], 1), (0, [], 1), (2, [0], 1), (-1, [0], 1), (0, [0], 7), (0, [0], "A")],
)
def test_a_grade_for_no_answer_or_off_the_scale_is_refused(project, number, positions, score):
    revision = project.revision
    with pytest.raises(ShortscoreError):
        project.grade(number, positions, score)
    assert project.revision == revision


def test_writes_together_are_kept_all_or_none(project):
    with pytest.raises(KeyError), project.together():
        project.grade(0, [0], 2)
        project.comment(0, [0], "Good.")
        assert project.question(0).grades[0] == 2
        raise KeyError
    project.grade(0, [1], 1)  # it gets the number of the action that was not kept
    assert (project.question(0).grades, project.comments(0)) == ([None, 1, None], {})


def test_the_last_comment_stands(project):
    project.comment(0, [0, 1, 2], " Say why. ")
    project.comment(0, [1], "Good.")
    project.comment(0, [2], "")
    assert (project.comments(0), project.comments(1)) == ({0: "Say why.", 1: "Good."}, {})
    with pytest.raises(ShortscoreError, match="half of a character"):
        project.comment(0, [0], "\ud83d")


GRADE = st.tuples(st.sets(st.integers(0, 2), min_size=1), st.sampled_from([None, 0, 1, 2]))


@settings(max_examples=15, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.none() | GRADE, max_size=10))
def test_undo_agrees_with_keeping_a_copy_of_every_state(project, steps):
    grades, copies = list(project.question(0).grades), []
    for step in steps:
        if step:
            copies.append((project.grade(0, sorted(step[0]), step[1]), grades))
            grades = [step[1] if at in step[0] else old for at, old in enumerate(grades)]
        elif copies:
            action, grades = copies.pop()
            project.undo(action)
    with Project.open(project.path) as again:
        assert project.question(0).grades == again.question(0).grades == grades
