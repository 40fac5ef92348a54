"""What goes into a gradebook, from a scored file and from a project."""

import csv
import io
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest

from shortscore.datasets.scale import Scale
from shortscore.formats.answers.reading import ReadOptions
from shortscore.formats.tables.writing import sheet_bytes
from shortscore.grading.audit.freezing import freeze_scores
from shortscore.grading.downloads import scored_copy, totals_sheet
from shortscore.grading.handing_out import totals_to_hand_out
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.store.project import Project

CASES = Path(__file__).parents[1] / "formats" / "cases"
BONUS, PLAIN = CASES / "canvas-bonus.csv", CASES / "plain-answers.csv"
INTO_CANVAS = ["--into", CASES / "canvas-grades.csv", "-o", "up.csv"]


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))[1:]


def in_canvas():
    return [float(row[3]) if row[3] else None for row in rows_of("up.csv")[1:17]]


def said(printed):
    return " ".join(printed.err.split())


def freeze(project):
    with closing(ReadingQueue(project)) as queue:
        freeze_scores(project, queue)


@pytest.fixture
def start(tmp_path):
    projects = []

    def create(source, **options):
        projects.append(
            Project.create(tmp_path / "class.shortscore", source, ReadOptions(**options))
        )
        projects[-1].set_up()
        return projects[-1]

    yield create
    for project in projects:
        project.close()


@pytest.fixture(params=["scored file", "project"])
def graded(request, shortscore, start):
    def grade(source, **options):
        flags = [f"--{name}={value}" for name, value in options.items()]
        if request.param == "project":
            return [start(source, **options).path]
        shortscore("score", source, *flags, "-o", "scored.csv")
        return ["scored.csv", *flags]

    return grade


def test_a_bonus_comes_on_top(shortscore, graded):
    printed = shortscore("gradebook", *graded(BONUS, zeros="graded"), *INTO_CANVAS)
    assert in_canvas() == [sum(map(float, row[7:12:2])) for row in rows_of(BONUS)]
    assert "above the points possible" in said(printed)
    assert "Student 04 (7 of 6, with a bonus)" in said(printed)
    assert "fudge points" in " ".join(printed.out.split())


@pytest.mark.parametrize(
    ("book", "column", "position"),
    [("brightspace-gradebook.csv", "Quiz 1", 4), ("moodle-grades-no-space.csv", "Week 1", 5)],
)
def test_only_the_one_column_is_filled(shortscore, graded, book, column, position):
    into = ["--into", CASES / book, "--column", column, "--out-of=4", "-o", "up.csv"]
    shortscore("gradebook", *graded(PLAIN, scale="0-2"), *into)
    scores, expected = [int(row[4]) for row in rows_of(PLAIN)], rows_of(CASES / book)
    for row, first, second in zip(expected, scores[::2], scores[1::2], strict=True):
        row[position] = str(first + second)
    assert rows_of("up.csv") == expected


def test_from_brightspace_to_brightspace(shortscore, saved, start):
    project = start(CASES / "brightspace-attempts.csv", zeros="graded")
    for number in project.numbers("grade"):
        project.grade(number, range(16), 1)
    into = ["--into", CASES / "brightspace-gradebook.csv", "--unscaled", "-o", "up.csv"]
    shortscore("gradebook", project.path, *into)
    expected = [f"{own.points:g}" for own in totals_to_hand_out(project).students]
    assert [row[4] for row in rows_of("up.csv")] == expected and len(expected) == 16


def test_the_best_letter_reaches_the_gradebook(shortscore, saved):
    saved("id,text,score\n500,heat,A\n500,cold,F\n501,wood,C\n501,iron,B\n", "letters.csv")
    shortscore("score", "letters.csv", "-o", "scored.csv")
    shortscore("gradebook", "scored.csv", "--attempt=best", "--letters", *INTO_CANVAS)
    assert [row[3] for row in rows_of("up.csv")[1:3]] == ["A", "B"]


def test_a_regraded_choice_reaches_the_gradebook_by_way_of_the_scored_copy(shortscore, start):
    project = start(BONUS, zeros="graded")
    assert project.settings(2).use == "keep"
    project.grade(2, [0], 1)
    project.grade(2, [1], 0)
    freeze(project)
    Path("copy.csv").write_bytes(sheet_bytes(scored_copy(project, project.frozen_scores), ".csv"))
    shortscore("gradebook", "copy.csv", *INTO_CANVAS)
    assert in_canvas()[:4] == [1, 2, 4, 7]


def test_a_regrade_since_freezing_stops_it(shortscore, start):
    project = start(BONUS, zeros="graded")
    freeze(project)
    project.grade(0, [0], 3)
    fill = ["gradebook", project.path, *INTO_CANVAS]
    asked = said(shortscore(*fill, status=2))
    assert "Student 01" in asked and "--present-scores" in asked and "--frozen-scores" in asked
    assert "not both" in said(shortscore(*fill, "--present-scores", "--frozen-scores", status=2))
    assert not Path("up.csv").exists()
    for answer, total in (("--frozen-scores", 0), ("--present-scores", 3)):
        shortscore(*fill, answer)
        assert in_canvas()[:2] == [total, 3]


def test_nothing_goes_out_before_the_set_up_is_confirmed(shortscore, saved):
    Project.create("class.shortscore", BONUS, ReadOptions(zeros="graded")).close()
    assert "not set up yet" in said(
        shortscore("gradebook", "class.shortscore", *INTO_CANVAS, status=2)
    )


def test_a_total_that_is_too_high_and_no_bonus_is_never_written(shortscore, saved, start):
    project = start(saved("id,text\n500,heat\n501,cold\n"), scale="0-10")
    project.grade(0, [0], 10)
    project.grade(0, [1], 6)
    freeze(project)
    project.grade(0, [0], 6)
    project.set_up(settings=[replace(project.settings(0), scale=Scale.declared("0-6"))])
    allowed = ["--frozen-scores", "--include-waiting", "--include-incomplete"]
    printed = shortscore("gradebook", project.path, *INTO_CANVAS, *allowed)
    assert in_canvas()[:2] == [None, 6]
    assert "higher than its question allows (1): 500" in said(printed)


def test_a_zero_that_no_person_gave_is_named(shortscore, saved, graded):
    source = saved("id,text,score\n500,heat,6\n501,cold,0\n502,,\n", "class.csv")
    printed = shortscore("gradebook", *graded(source, scale="0-6"), *INTO_CANVAS)
    assert in_canvas()[:3] == [6, 0, 0]
    assert "A total of 0 that no person gave (1): 502." in said(printed)


def test_after_an_appeal_each_comment_is_there_once(shortscore, saved, start):
    project = start(PLAIN, scale="0-2")
    project.comment(0, [0], "Well put.")
    project.comment(1, [0], "This is the reverse.")
    book = "Email address,Quiz: Quiz (Real),Quiz: Quiz (Feedback)\nstudent.a@example.edu,{},{}\n"
    fill = ["gradebook", project.path, "--into", "book.csv", "--out-of=4", "-o", "up.csv"]
    saved(book.format("-", "Late."), "book.csv")
    shortscore(*fill)
    ((_, grade, feedback),) = rows_of("up.csv")
    assert feedback == "Late.<br>Q1: Well put.<br>Q2: This is the reverse."
    saved(book.format(grade, feedback.replace("<br>", "")), "book.csv")  # as Moodle exports it
    project.comment(1, [0], "")
    shortscore(*fill)
    assert rows_of("up.csv")[0][2] == "Late.<br>Q1: Well put."


def test_long_comments_fit_the_workbook_and_lack_canvas_ids(start):
    project = start(BONUS, zeros="graded")
    project.comment(0, [0], "a" * 20_000)
    project.comment(1, [0], "b" * 20_000)
    freeze(project)
    comment = totals_to_hand_out(project).students[0].comment
    assert comment.startswith("Why does a metal spoon") and len(comment) > 40_000
    workbook = sheet_bytes(totals_sheet(project, project.frozen_scores), ".xlsx")
    header, first, *_ = openpyxl.load_workbook(io.BytesIO(workbook)).active.values
    cells = dict(zip(header, first, strict=True))
    assert cells["Comments"] + cells["Comments, part 2"] == comment
    assert f"{project.settings(0).id}: score" in header
