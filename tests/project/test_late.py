from pathlib import Path

import pytest

from shortscore import ShortscoreError
from shortscore.grading.store.columns import choose_columns
from shortscore.grading.store.late import add_late, look_at_newer
from shortscore.grading.store.project import Project

CASES = Path(__file__).parents[1] / "formats" / "cases"


def ids(rows):
    return [row.id for row in rows]


def test_late_answers_go_behind_and_everything_else_is_left_alone(project, canvas):
    project.grade(0, [0], 2)
    project.comment(0, [2], "Say why.")
    rows = "0,1,new,0,also new,1", "3,2,second try,0,,0", "2,1,edited,0,,0"
    newer = canvas(*rows, "1,1,heat flows,1,light is fast,0")
    revision = project.revision
    assert ids(look_at_newer(project, newer).new) == ["0"] and project.revision == revision
    found = add_late(project, newer)
    assert (ids(found.new), ids(found.further), ids(found.changed)) == (["0"], ["3"], ["2"])
    assert (found.same, found.rescored, found.missing) == (1, 1, 1)
    with Project.open(project.path) as again:
        assert again.question(0).texts == ["heat flows", "cold", "cold", "new", "second try"]
        assert again.question(0).grades == [2, None, None, None, None]
        assert again.question(1).grades == [None, None, None, 1, None]
        assert again.comments(0) == {2: "Say why."}
        assert [(each.name[-1], each.answers[0]) for each in again.students()] == [
            ("1", 0),
            ("2", 1),
            ("3", 4),
            ("0", 3),
        ]
    assert ids(add_late(project, newer, with_changed=True).changed) == ["2"]
    assert project.question(0).texts[5:] == ["edited"] and project.students()[1].answers[0] == 5
    assert add_late(project, newer, with_changed=True).same == 4
    assert len(project.question(0).texts) == 6


def test_a_late_zero_is_no_grade_though_the_earlier_ones_are(start, canvas, change):
    rows = "1,1,a,0,b,1", "2,1,c,2,d,1"
    project = start(canvas(*rows), zeros="graded")
    add_late(project, canvas(*rows, *(f"{n},1,late,0,late,0" for n in range(3, 13))))
    change(project, 0, wording="Why?")
    choose_columns(project, {"id": "name"})
    assert project.question(0).grades == [0, 2] + [None] * 10


def test_questions_in_another_order_or_wording_keep_their_own_marks(project, canvas):
    header = "name,id,section,attempt,2: Why later?,2.0,9: New?,2.0,n correct,n incorrect,score"
    found = add_late(project, canvas("4,1,sound is slow,1,other,2", header=header))
    assert list(found.names) == ["2: Why late?"]
    assert (project.question(1).texts[3], project.question(1).grades[3]) == ("sound is slow", 1)
    assert len(project.question(0).texts) == 3


def test_a_student_who_had_written_nothing_yet_is_late_and_not_changed(start, write):
    project = start(write("id,text", "1,a", "2,"), scale="0-1")
    assert ids(add_late(project, write("ID;Text", "2;now", "1; a ")).further) == ["2"]
    assert project.students()[1].answers == {0: 2}


def test_without_ids_answers_are_counted(start, write):
    project = start(write("text,score", "a,1", "b,0"))
    add_late(project, write("text,score", "a,1", "a,", "#NAME?,", "b,0"))
    question = project.question(0)
    assert (question.texts, question.ids) == (["a", "b", "a", "#NAME?"], ["2", "3", "4", "5"])
    assert question.damaged == {3}


def test_a_file_that_does_not_fit_adds_nothing(project, canvas, write):
    revision = project.revision
    for newer, words in [
        (canvas("4,1,a,1,b,1.5"), "row 2, column '2.0': '1.5' is not on the declared scale"),
        (write("id,text", "4,a"), "another kind of file"),
        (write("who,text", "4,a"), "no column 'id'"),
    ]:
        with pytest.raises(ShortscoreError, match=words):
            add_late(project, newer)
    assert project.revision == revision and len(project.question(0).texts) == 3


@pytest.mark.parametrize(
    "name",
    ["blackboard", "canvas-new-quizzes", "gradescope-part-graded", "moodle-4", "qualtrics"],
)
def test_an_export_in_two_parts_is_the_export_in_one(start, write, name):
    lines = (CASES / f"{name}.csv").read_text("utf-8-sig").splitlines()
    whole, parts = (start(write(*own), scale="0-3") for own in (lines, lines[:-11]))
    assert len(add_late(parts, write(*lines)).new) == 11
    assert parts.file().questions == whole.file().questions
    assert parts.file().table.columns == whole.file().table.columns
    assert parts.students() == whole.students()
