"""Shuffled and long exports as projects, late exports included."""

from dataclasses import replace

import pytest

from shortscore.formats.answers.no_answers import NoAnswersError
from shortscore.formats.answers.reading import ReadOptions, understood
from shortscore.formats.columns.layout import known_answer_names
from shortscore.formats.tables.reading import read_table
from shortscore.grading.store.columns import choose_columns
from shortscore.grading.store.late import add_late
from shortscore.grading.store.project import Project

MOODLE = "Email address,State,Question 1,Response 1,Question 2,Response 2"
SHUFFLED = "a,Finished,Why?,a why,How?,a how", "b,Finished,How?,b how,Why?,b why"
BLACKBOARD = "Username,Question ID,Question,Answer,Possible Points,Auto Score,Manual Score"
BRIGHTSPACE = "Username,Attempt #,Q #,Q Type,Q Text,Answer,Answer Match,Score,Out Of"


def texts(project):
    return {q.wording: list(q.texts) for q in project.file().questions}


def counting(project):
    questions = project.file().questions
    return {s.id: [questions[n].texts[p] for n, p in s.answers.items()] for s in project.students()}


def test_a_late_export_of_a_shuffled_quiz_is_paired_by_wording(start, write):
    project = start(write(MOODLE, *SHUFFLED), scale="0-2")
    found = add_late(project, write(MOODLE, "c,Finished,And?,c and,Why?,c why", *SHUFFLED))
    assert (found.same, len(found.new)) == (2, 1)
    assert texts(project) == {"How?": ["a how", "b how"], "Why?": ["a why", "b why", "c why"]}


def test_a_project_that_was_stored_by_position_keeps_its_answers(write, tmp_path):
    table = read_table(write(MOODLE, *SHUFFLED), known_answer_names())
    file = understood(table, {}, regroups=False)
    with Project.create(tmp_path / "old.shortscore", file, ReadOptions()) as project:
        choose_columns(project, {"id": "Email address"})
        assert add_late(project, write(MOODLE, *SHUFFLED, "c,Finished,Why?,x,How?,y")).same == 2
        assert project.question(0).texts == ["a why", "b how", "x"]


def test_a_project_from_before_indentation_counted_keeps_its_copies(write, tmp_path):
    path = write("id,text", '1,"a:\n b\nc"', '2,"a:\n b\n c"')
    file = understood(read_table(path, known_answer_names()), {})
    file = replace(file, questions=[replace(file.questions[0], ignores_indentation=True)])
    with Project.create(tmp_path / "old.shortscore", file, ReadOptions()) as project:
        choose_columns(project, {"id": "id"})
        assert len(set(project.question(0).keys)) == 1
    with Project.create(tmp_path / "new.shortscore", path, ReadOptions()) as project:
        assert len(set(project.question(0).keys)) == 2


def test_an_attempt_in_blackboards_long_download_counts_whole(start, write):
    first = "a,Question ID 1,Why?,one,2,,", "a,Question ID 2,How?,two,2,,"
    other = "b,Question ID 1,How?,three,2,,", "b,Question ID 2,Why?,four,2,,"
    again = "a,Question ID 1,How?,two,2,,", "a,Question ID 2,Why?,five,2,,"
    project = start(write(BLACKBOARD, *first, *other))
    found = add_late(project, write(BLACKBOARD, *first, *again, *other))
    assert (found.same, len(found.further)) == (2, 1)
    assert counting(project) == {"a": ["five", "two"], "b": ["four", "three"]}


def test_a_late_brightspace_export_adds_whole_attempts(start, write):
    def attempt(who, number, essay, *checked):
        options = (f"{o},{'Checked' if o in checked else 'UnChecked'}" for o in "xyz")
        choice = (f"{who},{number},2,M-S,Pick.,{option},1,1" for option in options)
        return f"{who},{number},1,WR,Why?,{essay},,0,2", *choice

    rows = *attempt("a", 1, "so", "x"), *attempt("b", 1, "thus", "y")
    project = start(write(BRIGHTSPACE, *rows))
    add_late(project, write(BRIGHTSPACE, *attempt("a", 2, "hence", "y", "z"), *rows))
    choose_columns(project, {"id": "Username"})
    assert counting(project) == {"a": ["hence", "y; z"], "b": ["thus", "y"]}
    assert [project.question(n).grades for n in (0, 1)] == [[None] * 3, [1] * 3]


def test_a_class_list_becomes_no_project(start, write):
    path = write("Name,Email", "Student 01,a@example.org")
    with pytest.raises(NoAnswersError):
        start(path)
    assert not path.with_suffix(".shortscore").exists()
