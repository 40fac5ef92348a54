"""A colleague's sheets, taken into a project."""

import csv
import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import shortscore as package
from shortscore.datasets.rubric import KeyPoint, Rubric, Ticks
from shortscore.datasets.scale import Scale
from shortscore.grading.audit.checks import current_check, tally_of
from shortscore.grading.audit.freezing import freeze_scores, frozen_and_current, last_freeze
from shortscore.grading.audit.spot_check import blind_turn, grade_blind, start_check
from shortscore.grading.downloads import totals_sheet
from shortscore.grading.handing_out import totals_to_hand_out
from shortscore.grading.reach import reach_of
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.log import Conflict
from shortscore.grading.store.project import Project
from shortscore.support.messages import ShortscoreError

TEXTS = ["It makes energy", "It stores water", "It makes energy", "007", "It divides", "No idea"]
RUBRIC = Rubric((KeyPoint(1, "Energy", 1.0), KeyPoint(2, "Oxygen", 1.0)))


def write(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(key for row in rows for key in row)))
        writer.writeheader()
        writer.writerows(rows)
    return name


def row(at, **cells):
    return {"id": f"Student {at:02}", "answer": TEXTS[at], "score": "", "stands_for": 1} | cells


def ticked(at, first, second, **cells):
    return row(at, point_1=first, point_2=second, **cells)


@pytest.fixture
def project(tmp_path, monkeypatch, empty_cache):
    """It stays open throughout, as the page keeps it."""
    monkeypatch.chdir(tmp_path)
    write("quiz.csv", [{"id": f"Student {n:02}", "answer": own} for n, own in enumerate(TEXTS)])
    with Project.create("quiz.shortscore", "quiz.csv") as project:
        project.set_up(settings=[replace(project.settings(0), scale=Scale.declared("0-2"))])
        project.grader = "Instructor"
        yield project


@pytest.fixture
def queue(project):
    with closing(ReadingQueue(project)) as queue:
        yield queue


def merge(*rows, grader="TA 1"):
    result = package.merge("quiz.shortscore", write("sheet.csv", rows), grader=grader)
    return {kind: count for kind, count in result.counts.items() if count}


def picked(shortscore, **cells):
    """The rows of a sheet from `select`, by their answers, all filled in alike."""
    shortscore("select", "quiz.shortscore", "-n", 5, "-o", "picked.csv")
    with Path("picked.csv").open(encoding="utf-8-sig") as file:
        return {own["answer"]: own | cells for own in csv.DictReader(file)}


def assert_nothing_changes(*rows, grader="TA 1"):
    before = Path("quiz.shortscore").read_bytes()
    assert merge(*rows, grader=grader) == {"unchanged": len(rows)}
    assert Path("quiz.shortscore").read_bytes() == before


def waiting(project):
    students = totals_to_hand_out(project).students
    return [at for at, own in enumerate(students) if own.waits_for_review]


def grade_all(project, score=1):
    for at in range(len(TEXTS)):
        project.grade(0, [at], score)


@pytest.mark.parametrize("source", ["quiz.shortscore", "quiz.csv"])
def test_a_sheet_from_select_is_sorted_resaved_and_partly_filled(project, shortscore, source):
    shortscore("select", source, "-n", 5, "-o", "sheet.csv")
    with Path("sheet.csv").open(encoding="utf-8-sig") as file:
        rows = sorted(csv.DictReader(file), key=lambda own: own["answer"])
    for own in rows:
        own["score"] = {"It makes energy": "2", "007": "0"}.get(own["answer"], "")
        own["comment"] = "Well put." * (own["score"] == "2")
        own["answer"] = own["answer"].lstrip("0")
    printed = shortscore(
        "merge", "quiz.shortscore", write("back.csv", rows), "--grader", "TA 1", "--json"
    )
    assert json.loads(printed.out)["counts"]["added"] == 2
    assert project.question(0).grades == [2, None, 2, 0, None, None]
    assert {own.grader for own in project.in_force(0).values()} == {"TA 1"}
    assert project.comments(0) == {0: "Well put.", 2: "Well put."}
    with Project.open("quiz.shortscore") as again:
        assert again.grader == "Instructor"


def test_of_several_sheets_the_later_counts_every_time(project, shortscore):
    sheets = write("a.csv", [row(1, score=0), row(4, score=1)]), write("b.csv", [row(1, score=2)])
    for counted in ("added: 2", "unchanged: 2"):
        assert counted in shortscore("merge", "quiz.shortscore", *sheets, "--grader", "TA 1").out
        assert project.question(0).grades == [None, 2, None, None, 1, None]


def test_a_difference_waits_until_it_is_settled_and_undo_brings_it_back(project, queue):
    grade_all(project)
    rows = row(1, score=2), row(4, score=1)
    assert merge(*rows) == {"differ": 1, "agree": 1}
    assert (waiting(project), project.question(0).grades) == ([1], [1] * 6)
    (card,) = queue.next_cards(0, 3)
    assert card.reason == "its grades differ, as Instructor gave 1 and TA 1 gave 2"
    assert_nothing_changes(*rows)
    settled = project.grade(0, card.positions, 1)
    project.grade(0, [4], 0)
    assert_nothing_changes(*rows)
    assert (waiting(project), queue.next_cards(0, 3)) == ([], [])
    project.undo(settled)
    assert_nothing_changes(*rows)
    assert (waiting(project), queue.next_cards(0, 3)) == ([1], [card])


def test_a_difference_from_an_identical_answer_comes_first(project, queue):
    project.grade(0, [0], 2)
    project.set_up(replace(project.options, watch_words=("idea",)))
    assert merge(row(2, score=0)) == {"differ": 1}
    for is_blind in (False, True):
        card = queue.next_cards(0, 1, is_blind=is_blind)[0]
        assert (card.positions, "TA 1 gave 0" in card.reason) == ([0, 2], True)


def test_a_colleagues_grade_outlasts_the_undo_of_the_one_beside_it(project):
    action = project.grade(0, [1], 2)
    merge(row(1, score=2))
    project.undo(action)
    assert "TA 1 gave 2" in project.question(0).disputes[1]


def test_a_window_that_has_not_shown_the_difference_cannot_settle_it(project):
    seen = project.grade(0, [0], 2)
    merge(row(2, score=0))
    with pytest.raises(Conflict):
        project.grade(0, [0, 2], 2, seen=seen)


@pytest.mark.parametrize("is_frozen_again", [False, True])
def test_a_frozen_total_waits_too(project, queue, is_frozen_again):
    for at in (0, 1, 3, 4, 5):
        project.grade(0, [at], 1)
    freeze_scores(project, queue)
    merge(row(0, score=0))
    assert waiting(project) == [0, 2]
    if is_frozen_again:
        freeze_scores(project, queue)
    columns = totals_sheet(project, last_freeze(project).scores).columns
    (totals,) = (own.cells for own in columns if own.name.startswith("Total"))
    assert totals == [None, 1, None, 1, 1, 1]
    project.grade(0, [0], 1)
    if is_frozen_again:
        freeze_scores(project, queue)
    assert waiting(project) == []


@pytest.mark.parametrize("added", [(), (KeyPoint(3, "Sugar", 1.0),)])
def test_a_frozen_copy_follows_the_grade_that_settles_a_difference(project, queue, added):
    project.set_key_points(0, RUBRIC)
    project.grade(0, [0], ticks=Ticks(frozenset({1}), RUBRIC.numbers))
    merge(ticked(0, 1, 1))
    freeze_scores(project, queue)
    project.set_key_points(0, rubric := Rubric((*RUBRIC.key_points, *added)))
    assert reach_of(queue.project, 0, [0]).sometimes == [2]
    project.grade(0, [0], ticks=Ticks(RUBRIC.numbers, rubric.numbers))
    copy = frozen_and_current(project, queue).present.questions[0][2]
    assert (copy.score, copy.waits) == (2, False)


def test_a_scored_copy_keeps_the_total_waiting(project, shortscore):
    grade_all(project)
    merge(row(1, score=2))
    shortscore("score", "quiz.shortscore", "-o", "scored.csv")
    students = "".join(f"Student {at:02},Student {at:02},,,A,\n" for at in range(6))
    header = "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\n    Points Possible,,,,,2\n"
    Path("book.csv").write_text(header + students)
    shortscore("gradebook", "scored.csv", "--into", "book.csv", "-o", "upload.csv")
    upload = Path("upload.csv").read_text()
    assert "Student 03,,,A,1" in upload
    assert "Student 01,,,A,1" not in upload


def test_two_colleagues_differ_until_one_corrects_their_sheet(project):
    merge(row(0, score=2), row(1, score=1))
    assert merge(row(2, score=1), row(1, score=1), grader="TA 2") == {"differ": 1, "agree": 1}
    assert set(project.question(0).disputes) == {0, 2}
    assert merge(row(0, score=1), row(1, score=1)) == {"corrected": 1, "unchanged": 1}
    assert (project.question(0).grades[:3], project.question(0).disputes) == ([1, 1, 1], {})
    merge(row(1, score=0))
    assert "TA 1 gave 0 and TA 2 gave 1" in project.question(0).disputes[1]


def test_a_correction_never_replaces_the_instructors_grade(project):
    merge(row(1, score=2))
    project.grade(0, [1], 0)
    assert merge(row(1, score=1)) == {"differ": 1}
    assert project.question(0).grades[1] == 0


def test_an_undone_correction_stays_undone(project):
    merge(row(1, score=2))
    merge(row(1, score=1))
    project.undo(project.in_force(0)[1].action)
    assert_nothing_changes(row(1, score=1))
    assert (project.question(0).grades[1], project.question(0).disputes) == (2, {})


def test_a_comment_joins_the_instructors_and_replaces_only_its_own(project):
    project.comment(0, [1], "See me.")
    merge(row(1, score=1, comment="Why?"))
    assert merge(row(1, score=1, comment="How?")) == {"unchanged": 1, "comments": 1}
    assert project.comments(0) == {1: "See me.\nHow?"}
    project.comment(0, [1], "")
    assert_nothing_changes(row(1, score=1, comment="How?"))


def test_the_comment_of_a_disputed_grade_waits_with_it(project):
    def sheet():
        return package.feedback("quiz.shortscore").table["Feedback"][1]

    project.grade(0, [1], 2)
    merge(row(1, score=0, comment="This is wrong."))
    assert "no final score" in sheet() and "wrong" not in sheet()
    project.grade(0, [1], 0)
    assert "Score: 0 of 2" in sheet() and sheet().endswith("This is wrong.")


def test_a_comment_without_a_grade_is_named(project, notes):
    assert merge(row(0, score=1), row(1, comment="Please look at this one.")) == {"added": 1}
    assert "sheet.csv: comments without a grade are not taken: Student 01." in notes()


def test_the_table_is_of_the_sheets_kind(project):
    project.grade(0, [1], 0)
    table = package.merge("quiz.shortscore", pd.DataFrame([row(1, score=2)]), grader="TA").table
    assert table.loc[0, "id"] == "Student 01"


def test_ticks_differ_under_one_total(project, queue):
    project.grade(0, [4], 1)
    project.set_key_points(0, RUBRIC)
    project.grade(0, [1], ticks=Ticks(frozenset({1}), RUBRIC.numbers))
    rows = ticked(1, 0, 1), ticked(4, 1, 0), ticked(5, 1, 1, score=2), ticked(3, 0, 0, score=1)
    assert merge(*rows) == {"differ": 1, "agree": 1, "added": 2}
    question = project.question(0)
    assert question.disputes == {
        1: "its grades differ, as Instructor gave 1 (point 1) and TA 1 gave 1 (point 2)"
    }
    assert (question.ticks[4].made, question.ticks[3].is_overridden) == ({1}, True)
    project.set_key_points(0, Rubric((KeyPoint(1, "Energy", 3.0), KeyPoint(2, "Oxygen", 1.0))))
    assert_nothing_changes(*rows)
    assert project.question(0).grades == [None, 3, None, 1, 3, 4]
    project.set_key_points(0, Rubric((*RUBRIC.key_points, KeyPoint(3, "Sugar", 1.0))))
    assert set(project.question(0).disputes) == {1}
    card = queue.next_cards(0, 1)[0]
    assert (card.positions, card.given.ticks) == ([1], None)  # all of its ticks are to be decided


def test_a_sheets_ticks_follow_their_key_points(project, shortscore):
    project.set_key_points(0, RUBRIC)
    rows = picked(shortscore, point_1=0, point_2=1).values()
    project.set_key_points(0, Rubric((KeyPoint(3, "Sugar", 1.0), RUBRIC.key_points[1])))
    with pytest.raises(ShortscoreError, match="'Energy' is now 'Sugar'"):
        merge(*rows)
    project.set_key_points(0, Rubric(RUBRIC.key_points[1:]))
    assert merge(*rows) == {"added": 5}
    assert [own.made for own in project.question(0).ticks.values()] == [{2}] * 6
    assert_nothing_changes(*rows)


def test_an_older_sheet_takes_neither_ticks_nor_an_override_from_the_other_side(
    project, shortscore
):
    project.set_key_points(0, RUBRIC)
    rows = picked(shortscore, point_1=1, point_2=0)
    project.set_key_points(0, wider := Rubric((*RUBRIC.key_points, KeyPoint(3, "Sugar", 1.0))))
    project.grade(0, [1], 3, ticks=Ticks(frozenset({1, 3}), wider.numbers, is_overridden=True))
    assert merge(rows[TEXTS[1]]) == {"differ": 1}
    assert project.question(0).disputes == {
        1: "its grades differ, as Instructor gave 3 (point 1, point 3) and TA 1 gave 1 (point 1)"
    }
    assert_nothing_changes(rows[TEXTS[1]])


def test_a_correction_on_an_older_sheet_keeps_the_tick_of_an_added_point(project, shortscore):
    project.set_key_points(0, RUBRIC)
    older = picked(shortscore, point_1=0, point_2=1)[TEXTS[1]]
    project.set_key_points(0, Rubric((*RUBRIC.key_points, KeyPoint(3, "Sugar", 4.0))))
    merge(ticked(1, 1, 0, point_3=1, score=2))
    assert merge(older) == {"corrected": 1}
    assert (project.question(0).grades[1], project.question(0).ticks[1].made) == (5, {2, 3})


def test_a_sum_that_equals_an_override_does_not_replace_it(project):
    project.set_key_points(0, RUBRIC)
    project.grade(0, [1], 2, ticks=Ticks(frozenset({1}), RUBRIC.numbers, is_overridden=True))
    project.set_key_points(0, Rubric((*RUBRIC.key_points, KeyPoint(3, "Sugar", 1.0))))
    assert merge(ticked(1, 1, 0, point_3=1)) == {"agree": 1}
    project.set_key_points(0, Rubric((*RUBRIC.key_points, KeyPoint(3, "Sugar", 4.0))))
    assert project.question(0).grades[1] == 2


def test_of_a_sheet_whose_key_points_are_all_gone_only_typed_scores_are_taken(project, shortscore):
    project.set_key_points(0, RUBRIC)
    rows = picked(shortscore, point_1=1, point_2=0)
    project.set_key_points(0, Rubric((KeyPoint(3, "Sugar", 2.0),)))
    sheet = write("sheet.csv", [rows[TEXTS[1]], rows[TEXTS[4]] | {"score": 2}])
    package.merge("quiz.shortscore", sheet, grader="TA 1", reworded="different")
    assert (project.question(0).grades, project.question(0).ticks) == ([None] * 4 + [2, None], {})


def test_a_sheets_column_of_wordings_is_not_taken_for_grades(project, notes):
    assert merge(row(1, score=1, prompt="question", question="Why?", mine=2)) == {"added": 1}
    assert "not read: 'mine'. If a column there holds grades" in notes()


def test_feedback_leaves_out_a_score_that_waits(project, shortscore):
    def times_scored():
        shortscore("feedback", "quiz.shortscore", "-o", "all.html")
        return Path("all.html").read_text().count("Instructor")

    grade_all(project)
    before = times_scored()
    merge(row(1, score=2))
    assert times_scored() == before - 1
    assert "TA 1" not in Path("all.html").read_text()


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([row(1, score=1), row(4, score=7)], "7"),
        ([row(at, score=1, id=f"Other {at}") for at in (1, 4)], "another class"),
        ([row(at, score=1, answer=f"Mars {at}") for at in (1, 4)], "another class"),
        ([ticked(1, 1, 0)], "no key points"),
        ([row(1, predicted_score=2)], "has no scores"),
        ([row(1, score=2) | {"predicted_score": 2, "needs_review": False}], "a machine's"),
        ([row(1, score=1), row(4, score=1, comment="x" * 20_001)], "Shorten the comment"),
    ],
)
def test_a_bad_sheet_is_refused_with_the_good_one_beside_it(project, rows, message):
    before, good = Path("quiz.shortscore").read_bytes(), write("good.csv", [row(0, score=2)])
    with pytest.raises(ShortscoreError, match=message):
        package.merge("quiz.shortscore", [good, write("bad.csv", rows)], grader="TA 1")
    assert Path("quiz.shortscore").read_bytes() == before


def test_grades_that_may_be_on_a_lower_scale_are_named(tmp_path, monkeypatch, notes):
    monkeypatch.chdir(tmp_path)
    rows = [{"id": at, "answer": f"Reason {at}"} for at in range(8)]
    with Project.create("quiz.shortscore", write("quiz.csv", rows)) as project:
        project.set_up(settings=[replace(project.settings(0), scale=Scale.declared("0-10"))])
    assert merge(*(own | {"score": 3} for own in rows)) == {"added": 8}
    assert "out of 10: the highest of them is 3" in notes()


def test_an_answer_that_was_rewritten_is_named_and_left_out(project, notes):
    assert merge(row(0, score=2), row(1, score=1), row(4, score=1, answer="Mars")) == {"added": 2}
    assert "does not have: 1" in notes()


def test_a_colleagues_grade_counts_in_a_spot_check_and_a_differing_one_waits(
    tmp_path, monkeypatch, spoon
):
    monkeypatch.chdir(tmp_path)
    rows = [own | {"score": own["score"] * (at < 20)} for at, own in enumerate(spoon)]
    with (
        Project.create("quiz.shortscore", write("quiz.csv", rows)) as project,
        closing(ReadingQueue(project)) as queue,
    ):
        project.set_up()
        start_check(project, queue, 0)
        check, question = current_check(project, 0), project.question(0)

        def disagree(checked):
            score = next(s for s in question.scale().values if s != checked.score)
            return merge(rows[checked.position] | {"score": score})

        first = check.start.order[0]
        grade_blind(project, 0, blind_turn(project, 0).name, first.score)
        assert disagree(first) == {"differ": 1}
        so_far = tally_of(project, 0, check)
        assert first.position in project.question(0).disputes.keys() - so_far.misses
        assert disagree(check.start.order[so_far.drawn]) == {"added": 1}
        assert so_far.position in tally_of(project, 0, check).misses
