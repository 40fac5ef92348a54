"""A project that does not fit together is refused, and one that is replaced is read again."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from shortscore import ShortscoreError
from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.audit.spot_check import start_check
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.earlier_class import start_from
from shortscore.grading.store.project import Project

RELEASED = Path(__file__).parents[1] / "released" / "quiz.shortscore"


def edit(kind, path, value, rows="records SET json = {} WHERE kind"):
    json = f"CAST(json_set(CAST(json AS TEXT), '$.{path}', {value}) AS BLOB)"
    return f"UPDATE {rows.format(json)} = '{kind}'"


def edit_document(name, path, value):
    return edit(name, path, value, "documents SET json = {} WHERE name")


def assert_is_refused(path, sql, cause):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        assert connection.execute(sql).rowcount
    with pytest.raises(ShortscoreError, match="is damaged") as refused:
        Project.open(path)
    assert cause in str(refused.value)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("UPDATE grades SET score = 99 WHERE position = 0", "is 99, which is off its scale"),
        ("UPDATE grades SET score = 'A' WHERE position = 0", "is A, which is off its scale"),
        ("UPDATE actions SET question = 7 WHERE question = 0", "a grade belongs to no question"),
        ("UPDATE actions SET time = 'noon'", "a grade has no time"),
        ("UPDATE records SET json = '{}' WHERE kind = 'comment'", "'comment' cannot be read"),
        ("UPDATE records SET json = '[]' WHERE kind = 'grader'", "'grader' cannot be read"),
        ("UPDATE records SET json = 5 WHERE kind = 'spot check'", "'spot check' cannot be read"),
        ("UPDATE records SET question = NULL WHERE kind = 'comment'", "belongs to no question"),
        ("UPDATE records SET kind = 'remark' WHERE kind = 'comment'", "the kind 'remark'"),
        ("DELETE FROM records WHERE kind = 'finish'", "a finish or its frozen scores are missing"),
        ("DELETE FROM records WHERE kind LIKE 'finish _'", "a finish or its frozen scores"),
        ("DELETE FROM records WHERE CAST(json AS TEXT) LIKE '%\"start\"%'", "lacks its start"),
        (edit("comment", "positions[0]", 99), "belongs to no answer"),
        (edit("finish", "time", "'2026-13-45T00:00:00'"), "has no time"),
        (edit("finish", "revision", 9999), "grades that the file lacks"),
        (edit("spot check", "order[0][1]", 99), "a spot check has a score that is off its scale"),
        (edit("spot check", "order[0][0]", 99), "belongs to no answer"),
        (edit("finish 1", 'questions."0"[13][0]', 99), "a frozen score for '1: Why"),
        (edit("finish 1", 'questions."0"[0][0]', 1), "a frozen grade is one that nobody gave"),
        (edit("finish 1", 'questions."0"', "json('[]')"), "a frozen score is missing"),
        (edit("finish 1", 'counting[1]."0"', 0), "counts for two students"),
    ],
)
def test_what_does_not_fit_is_named(tmp_path, sql, cause):
    assert_is_refused(shutil.copy(RELEASED, tmp_path), sql, cause)


@pytest.fixture
def ticked(start, write):
    """A file with ticks in its log, an earlier class, a spot check and the frozen scores."""
    earlier, project = (start(write("id,text", f"1,{own}", "2,echo"), set_up=False) for own in "ab")
    for own, made in ((earlier, {1}), (project, {2})):
        own.set_key_points(0, Rubric((KeyPoint(1, "Heat", 1.0), KeyPoint(2, "Hand", 2.0))))
        own.set_up()
        own.grade(0, [0], ticks=Ticks(frozenset(made), frozenset({1, 2})))
    start_from(project, earlier)
    with closing(ReadingQueue(project)) as queue:
        start_check(project, queue, 0)
        freeze_scores(project, queue)
    Project.open(project.path).close()
    return project.path


CHANGE = "questions[0].rubric_changes[0]"


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("UPDATE ticks SET judged = '[1, 2, 3]'", "a grade has ticks that fit no key points"),
        ("UPDATE ticks SET judged = '[1]'", "a grade has ticks that fit no key points"),
        ("UPDATE ticks SET made = 'all'", "a grade's ticks cannot be read"),
        (edit("spot check", "order[0][3][1][0]", 3), "a spot check has ticks that fit no key"),
        (edit("finish 1", 'questions."0"[1][8][1][0]', 3), "a frozen score has ticks that fit no"),
        (edit("finish 1", 'questions."0"[0][0]', 1), "a frozen grade is one that nobody gave"),
        (
            edit_document("examples", "question[0][2][1][1]", 3),
            "an earlier class's grade has ticks",
        ),
        (edit_document("set-up", f"{CHANGE}.time", "'noon'"), "a change of key points has no time"),
        (edit_document("set-up", f"{CHANGE}.key_points.cap", 0), "key points give no scale"),
    ],
)
def test_ticks_that_do_not_fit_are_named(ticked, sql, cause):
    assert_is_refused(ticked, sql, cause)


@pytest.mark.parametrize("put", [shutil.copyfile, shutil.copy2, os.replace])
@pytest.mark.parametrize("theirs", [[], [1], [1, 2], [1, 2, 1]])
def test_a_copy_that_is_put_over_an_open_project_is_read(project, tmp_path, put, theirs):
    copy = shutil.copy(project.path, tmp_path / "copy.shortscore")
    with Project.open(copy) as colleague:
        for position, score in enumerate(theirs):
            colleague.grade(0, [position], score)
    project.grade(0, [0], 2)
    project.grade(0, [2], 0)
    assert (project.question(0).grades, project.replacements) == ([2, None, 0], 0)
    put(copy, project.path)
    expected = [*theirs, None, None, None][:3]
    assert (project.question(0).grades, project.replacements) == (expected, 1)
    project.grade(1, [0], 1)
    with Project.open(project.path) as again:
        assert (again.question(0).grades, again.question(1).grades[0]) == (expected, 1)


def test_a_copy_that_differs_only_in_a_comment_is_read(project, tmp_path):
    copy = shutil.copy(project.path, tmp_path / "copy.shortscore")
    with Project.open(copy) as colleague:
        colleague.comment(0, [0], "Good.")
    project.comment(0, [0], "Weak.")
    shutil.copyfile(copy, project.path)
    assert (project.comments(0), project.replacements) == ({0: "Good."}, 1)


def test_another_window_s_work_is_no_replacement(project):
    project.grade(0, [0], 2)
    assert project.question(0).grades[0] == 2
    with Project.open(project.path) as other:
        other.grade(0, [0], 1)
        other.comment(0, [0], "Why?")
    assert (project.question(0).grades[0], project.comments(0)) == (1, {0: "Why?"})
    assert project.replacements == 0


def test_nothing_is_saved_while_the_file_is_away_or_half_copied(project):
    whole = project.path.read_bytes()
    project.path.unlink()
    with pytest.raises(ShortscoreError, match="There is no project"):
        project.grade(0, [0], 1)
    project.path.write_bytes(whole[:9000])
    with pytest.raises(ShortscoreError, match="damaged"):
        project.grade(0, [0], 1)
    project.path.write_bytes(whole)
    project.grade(0, [1], 2)
    assert project.question(0).grades == [None, 2, None]
