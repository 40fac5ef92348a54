import csv
from pathlib import Path

import pandas as pd
import pytest

import shortscore as package
from shortscore.formats.answers.reading import ReadOptions
from shortscore.grading.scored_file import scored_totals
from shortscore.grading.store.project import Project

CASES = Path(__file__).parents[1] / "formats" / "cases"
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (47)\nPoints Possible,,,,,6.00\n"
    + "".join(f'"{n + 1:02}, Student",{500 + n},,s{n:03},1,\n' for n in range(16))
)
LONG = """\
id,prompt,text,score,predicted_score,confidence,needs_review,scored_by
s000,a,heat,3,3,1,false,person
s000,b,sound,,2,0.9,false,model
s001,a,cold,0,2,0.4,true,model
s001,b,light,,1,0.9,false,model
s002,a,wood,,1,0.4,WAHR,model
s002,b,fast,,1,0.9,false,model
"""
FILL = ["gradebook", "scored.csv", "--into", "book.csv", "-o", "up.csv"]


def column_of(path, name):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def points(path, attempt="last", **options):
    totals = scored_totals(path, ReadOptions(**options), attempt)
    return [student.points for student in totals.students]


@pytest.fixture
def book(saved):
    return saved(GRADEBOOK, "book.csv")


@pytest.mark.parametrize("name", ["blackboard.csv", "canvas-new-quizzes.csv"])
def test_from_an_export_to_the_gradebook(shortscore, book, name):
    shortscore("score", CASES / name, "--max-wrong=0.05", "-o", "scored.csv")
    scored = pd.read_csv("scored.csv")
    sums = scored.filter(like="predicted_score").sum(axis=1)
    waits = scored.filter(like="needs_review").any(axis=1)
    assert 0 < waits.sum() < 16
    printed = shortscore(*FILL)
    expected = ["" if wait else f"{sum:g}" for sum, wait in zip(sums, waits, strict=True)]
    assert column_of("up.csv", "Quiz (47)")[1:] == expected
    assert f"for {16 - waits.sum()} of 16 students" in printed.out
    assert "--include-waiting" in printed.err
    shortscore(*FILL, "--include-waiting")
    assert column_of("up.csv", "Quiz (47)")[1:] == [f"{sum:g}" for sum in sums]
    assert book.read_text() == GRADEBOOK


def test_each_stop_names_its_flag_and_writes_nothing(shortscore, saved, book):
    saved(LONG, "scored.csv")
    assert "--match YOURS=THEIRS" in shortscore(*FILL, status=2).err
    matched = [*FILL, "--match", "id=SIS Login ID"]
    assert "--scale or --questions" in shortscore(*matched, status=2).err
    assert "--rescale" in shortscore(*matched, "--scale", "0-4", status=2).err
    assert "gives as 6" in shortscore(*matched, "--out-of", "5", status=2).err
    assert "not both" in shortscore(*matched, "--rescale", "--unscaled", status=2).err
    assert not Path("up.csv").exists()
    for path in ("book.csv", "scored.csv"):
        assert "overwrite the input" in shortscore(*FILL[:-1], path, status=2).err
    shortscore(*matched, "--scale", "0-4", "--rescale")
    assert column_of("up.csv", "Quiz (47)")[1:4] == ["3.75", "0.75", ""]


def test_from_python(saved, book):
    scored = pd.read_csv(saved(LONG))
    result = package.gradebook(scored, into=book, scale="0-3", match="id=SIS Login ID")
    assert list(result.table["outcome"]) == ["filled"] * 2 + ["waiting"] + ["no total"] * 13
    assert list(result.table["grade"][:2]) == [5, 1]
    assert "Left out, since a score waits for your review (1): s002." in result.notes


def test_a_file_that_was_never_scored_is_refused(shortscore, saved, book):
    saved("id,text,score\n500,heat,1\n", "scored.csv")
    assert "has no column predicted_score" in shortscore(*FILL, status=2).err


def test_corrections_multiple_choice_and_attempts(saved):
    header = (
        "name,id,attempt,1: Pick,1.0,2: Why?,3.0,n correct,score,predicted_score: 1: Pick,"
        "predicted_score: 2: Why?,needs_review: 2: Why?,your_score: 2: Why?\n"
    )
    path = saved(
        header + "A,500,2,red,1,heat,0,1,1,1,1,false,\n"
        "A,500,1,red,1,cold,0,1,1,1,2,false,\n"
        "B,501,1,blue,0,wood,0,0,0,1,1,true,3\n"
        "C,502,1,blue,0,iron,0,0,0,1,2,true,0\n"
    )
    totals = scored_totals(path, ReadOptions(), "last")
    assert [(s.points, s.waits_for_review) for s in totals.students] == [
        (2, False),
        (3, False),
        (0, False),
    ]
    assert totals.points_possible == 4
    assert points(path, "first") == points(path, "best") == [3, 3, 0]


def test_zeros_that_could_be_either_are_asked_about(saved):
    path = saved("id,text,score,predicted_score\na,heat,3,3\nb,cold,0,2\n")
    with pytest.raises(package.ShortscoreError, match="--zeros"):
        points(path)
    assert points(path, zeros="graded") == [3, 0]
    assert points(path, zeros="ungraded") == [3, 2]


def test_moodle_lacks_the_marks_of_questions_that_were_not_graded(shortscore, saved):
    export = pd.read_csv(CASES / "moodle-4.csv", dtype=str)
    export["Grade/6.00"] = "3.00"
    export["Score 1"] = [None, 1, 2, 3, *[None] * 12]
    export["Right answer 2"] = "sound is slower"
    package.score(export, scale="0-3", out="scored.csv")
    totals = scored_totals("scored.csv", ReadOptions(scale="0-3"), "last")
    assert (totals.left_out, totals.points_possible) == (["Question 2"], 3)
    assert [student.points for student in totals.students[:4]] == [0, 1, 2, 3]
    saved("Email address,Quiz: Quiz (Real)\ns002@example.org,-\n", "book.csv")
    asked = shortscore(*FILL, status=2).err
    assert "--partial-totals" in asked and "--out-of" in asked
    shortscore(*FILL, "--partial-totals", "--out-of", "3", "--scale", "0-3")
    assert column_of("up.csv", "Quiz: Quiz (Real)") == ["2"]


def test_a_project_from_moodle_lacks_them_too_though_a_blank_gets_0(shortscore, saved):
    options = ReadOptions(scale="0-3")
    with Project.create("quiz.shortscore", CASES / "moodle-4.csv", options) as project:
        project.set_up()
        for position in range(16):
            project.grade(0, [position], position % 4)
    saved("Email address,Quiz: Quiz (Real)\ns002@example.org,-\n", "book.csv")
    command = ["gradebook", "quiz.shortscore", *FILL[2:], "--out-of", "3", "--include-waiting"]
    assert "no scores for Question 2" in shortscore(*command, status=2).err
    shortscore(*command, "--partial-totals")
    assert column_of("up.csv", "Quiz: Quiz (Real)") == ["2"]
