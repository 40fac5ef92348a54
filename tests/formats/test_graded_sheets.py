import csv
from pathlib import Path

import pytest

from shortscore import ShortscoreError
from shortscore.datasets.results import Scored
from shortscore.formats.answers.graded_sheets import read_graded
from shortscore.formats.answers.reading import ReadOptions, read_answers
from shortscore.formats.outputs import scored_sheet
from shortscore.formats.tables.writing import write_sheet

RELEASED = Path(__file__).parents[1] / "released"
SHEET = "id,prompt,text,score,stands_for\n"
EXPORTS = [
    "canvas-ungraded.csv",
    "canvas-new-quizzes.csv",
    "blackboard.csv",
    "qualtrics.csv",
    "moodle-4.csv",
    "gradescope-part-graded.csv",
]


def graded(source, sheet, **options):
    _, [(_, questions)] = read_graded(source, [sheet], ReadOptions(**options))
    return {q.id: list(zip(q.ids, q.texts, q.grades, strict=True)) for q in questions}


@pytest.fixture
def corrected(tmp_path, rows_of):
    """Scores a file, and types into the first column whose name starts as given."""

    def correct(source, name, typed):
        path = tmp_path / "scored.csv"
        write_sheet(path, scored_sheet(read_answers(source), {}))
        rows = rows_of(path)
        column = next(c for c, own in enumerate(rows[0]) if own.startswith(name))
        for row, cell in typed.items():
            rows[row][column] = cell
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    return correct


@pytest.mark.parametrize("name", EXPORTS)
def test_your_score_counts_in_every_export_and_outlives_scoring(cases, corrected, tmp_path, name):
    path = corrected(cases / name, "your_score", {-15: "3", -2: "0", -1: "2"})
    expected = list(read_answers(cases / name).questions[0].grades)
    expected[1], expected[14], expected[15] = 3, 0, 2
    file, [(_, questions)] = read_graded(cases / name, [path], ReadOptions())
    assert (questions[0].id, questions[0].grades) == (file.questions[0].id, expected)
    for again in ("again.xlsx", "once-more.csv"):
        write_sheet(tmp_path / again, scored_sheet(read_answers(path), {}))
        path = tmp_path / again
    assert read_answers(path).questions[0].grades == expected
    assert sum(name.startswith("your_score") for name in read_answers(path).table.header) == 2


@pytest.mark.parametrize("count", [1, 6])
@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("canvas-ungraded.csv", "3.0"),
        ("canvas-new-quizzes.csv", "EarnedPoints"),
        ("blackboard.csv", "Manual Score"),
        ("gradescope-part-graded.csv", "Question 1.1 Score"),
    ],
)
def test_typing_over_an_exports_own_points_works_too(cases, corrected, name, column, count):
    path = corrected(cases / name, column, dict.fromkeys(range(-count, 0), "2"))
    first, *_ = graded(cases / name, path).values()
    assert [grade for *_, grade in first[8:]] == [None] * (8 - count) + [2] * count


def test_another_classs_scored_export_keeps_its_zeros(saved):
    file = saved("id,1: Why?,2\n1,a,0\n2,b,0\n")
    sheet = saved("id,1: Why?,2,predicted_score: 1: Why?\n1,c,0,0\n2,d,2,2\n", "earlier.csv")
    assert graded(file, sheet, zeros="graded") == {"1: Why?": [("1", "c", 0), ("2", "d", 2)]}


@pytest.mark.parametrize("column", ["score", "your_score"])
def test_a_column_added_to_a_scored_list_of_answers_holds_grades(saved, column):
    sheet = saved(f"id,text,predicted_score,{column}\n7,a,1,0\n", "scored.csv")
    assert graded(saved("id,text\n007,a\n"), sheet) == {"question": [("007", "a", 0)]}


def test_what_a_spreadsheet_changed_is_put_back(saved, notes):
    file = saved("id,prompt,text\n007,01,1/2\n008,01,true\n009,01,=mc2\n010,01,cold\n")
    rows = "7,1,02-Jan,1,1\n8,1,TRUE,0,1\n9,1,#NAME?,1,1\n10,1,warm,1,1\n7,other,x,1,1\n"
    assert graded(file, saved(SHEET + rows, "sheet.csv")) == {
        "01": [("007", "1/2", 1), ("008", "true", 0), ("009", "=mc2", 1), ("10", "warm", 1)]
    }
    said = notes()
    assert "the grades for other are not used" in said
    assert "answers.csv does not have: 1." in said


def test_each_attempt_finds_its_own_grade(saved):
    file = saved("id,attempt,1: Why?,2\n05,1,true,0\n05,2,1.50,0\n")
    sheet = saved(SHEET + "5,1: Why?,1.5,2,1\n5,1: Why?,TRUE,0,1\n", "sheet.csv")
    assert graded(file, sheet, zeros="ungraded") == {
        "1: Why?": [("05", "1.50", 2), ("05", "true", 0)]
    }


def test_a_sheet_is_held_to_the_files_scale(saved):
    file, sheet = saved("id,1: Why?,5\n1,a,0\n"), saved(SHEET + "1,1: why?,a,7,1\n", "sheet.csv")
    with pytest.raises(ShortscoreError, match=r"sheet\.csv, row 2.* 5 points possible"):
        graded(file, sheet)
    with pytest.raises(ShortscoreError, match=r"sheet\.csv, row 2.* declared scale"):
        graded(file, sheet, scale="0-6")


def test_a_sheet_without_scores_is_refused(saved, cases, corrected):
    with pytest.raises(ShortscoreError, match="Fill in its score column"):
        graded(saved("text\na\n"), saved(SHEET + "1,q,a,,1\n", "sheet.csv"))
    export = cases / "canvas-ungraded.csv"
    with pytest.raises(ShortscoreError, match="Fill in its your_score column"):
        graded(export, corrected(export, "your_score", {}))


def test_the_score_flag_and_the_spelling_of_labels_may_come_from_a_sheet(saved):
    sheet = saved("text,verdict\na,CORRECT\n", "sheet.csv")
    file, [(name, questions)] = read_graded(
        saved("text\na\n"), [sheet], ReadOptions(score_column="verdict")
    )
    assert (name, questions[0].grades) == (str(sheet), ["correct"])
    written = scored_sheet(file, {"question": [Scored("correct", 1.0)]})
    assert written.columns[1].cells == ["CORRECT"]


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_of_the_first_release_comes_back_as_grades(saved, name):
    table = read_answers(RELEASED / name).table
    rows = [table.header, *([*row[:3], 1, row[4]] for row in zip(*table.columns, strict=True))]
    file, [(_, questions)] = read_graded(RELEASED / "answers.csv", [saved(rows)], ReadOptions())
    for question, own in zip(questions, file.questions, strict=True):
        assert question.grades == [1] * 8
        assert set(question.keys) <= set(own.keys)


@pytest.mark.parametrize(
    ("names", "saved_as"),
    [(("2.1", "2.10"), ("2.1", "2.1")), (("1-2", "1-3"), ("2-Jan", "3-Jan"))],
)
@pytest.mark.parametrize("ids", [("7", "7"), ("x", "y")])
def test_renamed_questions_are_told_by_their_answers(saved, names, saved_as, ids):
    answers = saved(f"id,prompt,text\n7,{names[0]},heat\n7,{names[1]},light\n")
    rows = f"{ids[0]},{saved_as[0]},heat,1,1\n{ids[1]},{saved_as[1]},light,2,1\n"
    found = graded(answers, saved(SHEET + rows, "sheet.csv"))
    assert found == {names[0]: [(ids[0], "heat", 1)], names[1]: [(ids[1], "light", 2)]}


@pytest.mark.parametrize(
    ("typed", "shown", "is_same"),
    [
        ("50%", "0.5", True),
        ("50%", "50,00%", True),
        ("$5", "$5.00", True),
        ("(3)", "-3", True),
        ("1,000", "1000", True),
        ("Jan 5", "2025-01-05", True),
        ("50%", "50", False),
        ("1.5", "15", False),
        ("0.125", "125", False),
    ],
)
def test_an_amount_or_date_that_a_spreadsheet_retyped(saved, typed, shown, is_same):
    answers = saved(f'id,prompt,text\n1,q,"{typed}"\n')
    sheet = saved(f'{SHEET}1,q,"{shown}",2,1\n', "sheet.csv")
    assert graded(answers, sheet) == {"q": [("1", typed if is_same else shown, 2)]}


def test_a_column_added_to_the_scored_file_is_named(saved, notes):
    answers = saved("id,class,text,score\n1,a,heat,1\n2,a,light,\n")
    header = "id,class,text,score,predicted_score,mine\n"
    sheet = saved(f"{header}1,a,heat,1,1,\n2,a,light,,1,0\n", "scored.csv")
    graded(answers, sheet)
    assert "not read: 'mine'. If a column" in notes()
    assert graded(answers, sheet, score_column="mine")["question"][1] == ("2", "light", 0)
    assert "'mine'. If" not in notes()


@pytest.mark.parametrize(("own", "other"), [("2.1", "2.10"), ("1.2.3", "1.2.4")])
def test_a_question_that_the_file_lacks_is_not_taken_for_a_renamed_one(saved, own, other):
    answers = saved(f"id,prompt,text\n7,{own},heat\n")
    sheet = saved(f"{SHEET}7,{own},heat,1,1\n7,{other},light,2,1\n", "sheet.csv")
    assert graded(answers, sheet) == {own: [("7", "heat", 1)]}


def test_the_score_column_may_be_that_of_one_sheet_among_several(saved):
    answers = saved("id,text\n1,heat\n2,light\n")
    sheets = [saved("text,score\nheat,1\n", "a.csv"), saved("text,mine\nlight,0\n", "b.csv")]
    _, found = read_graded(answers, sheets, ReadOptions(score_column="mine"))
    assert [list(question.grades) for _, [question] in found] == [[1], [0]]
    with pytest.raises(ShortscoreError, match="no column 'mien'"):
        read_graded(answers, sheets, ReadOptions(score_column="mien"))


def test_an_answer_that_fits_two_renamed_questions_is_named(saved, notes):
    answers = saved("id,prompt,text\n7,2.1,yes\n7,2.10,yes\n")
    graded(answers, saved(f"{SHEET}7,2.1,yes,1,1\n", "sheet.csv"))
    assert "'yes' (7) fits the questions 2.1, 2.10" in notes()
