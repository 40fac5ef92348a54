import csv
import io

import pytest

import shortscore
from shortscore import ShortscoreError
from shortscore.datasets.results import Pick, Scored
from shortscore.formats.answers.reading import ReadOptions, read_answers
from shortscore.formats.outputs import grading_sheet, scored_sheet
from shortscore.formats.tables.writing import write_sheet

CANVAS = """\
name,id,sis_id,section,section_id,submitted,attempt,\
11: Why stir?,1.0,12: Why heat?,1.0,n correct,n incorrect,score
student 1,s1,a1,Lab,5,2025-03-01 10:00:00 UTC,1,"to mix, fast",1.0,to melt,0.5,1,1,1.5
student 2,s2,a2,Lab,5,2025-03-01 10:05:00 UTC,1,,0.0,=heat,,0,2,0.0
"""
MOODLE = """\
Surname,First name,Email address,State,Started on,Time taken,Completed,Grade/2.00,\
Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2
1,student,s1,Finished,1 March,2 mins,1 March,1.00,Why stir?,"to mix, fast",mix,Why heat?,to melt,-
2,student,s2,Finished,1 March,3 mins,1 March,Not yet graded,Why stir?,-,mix,Why heat?,=heat,-
"""
MICROSOFT = """\
ID,Start time,Completion time,Email,Name,Total points,Quiz feedback,Last modified time,\
Why stir?,Points - Why stir?,Feedback - Why stir?,Why heat?,Points - Why heat?,Feedback - Why heat?
s1,3/1/25,3/1/25,anonymous,,1.5,,,"to mix, fast",1,,to melt,0.5,
s2,3/1/25,3/1/25,anonymous,,0,,,,0,,=heat,,
"""
GOOGLE = """\
Timestamp,Total score,Name,Name [Score],Name [Feedback],\
Why stir?,Why stir? [Score],Why stir? [Feedback],Why heat?,Why heat? [Score],Why heat? [Feedback]
2025/03/01,1.50 / 3,s1,-- / 0,,"to mix, fast",1.00 / 1,,to melt,0.50 / 2,
2025/03/01,0.00 / 3,s2,-- / 0,,,0.00 / 1,,=heat,-- / 2,
"""
GRADESCOPE = """\
Name,Student ID,Total Score,Question 1.1 Response,Question 1.1 Score,\
Question 1.2 Score,Question 1.2 Response
student 1,s1,1.5,"to mix, fast",1.0,0.5,to melt
student 2,s2,0.0,,0.0,,=heat
"""
BY_HAND = """\
student,Q1,Q1 score,Q2,Q2_score
s1,"to mix, fast",1,to melt,0.5
s2,,0,=heat,
"""
FORM_WITHOUT_POINTS = """\
Timestamp,Email Address,Score,Why stir?,Why heat?
2025/03/01,s1,1 / 3,"to mix, fast",to melt
2025/03/01,s2,0 / 3,,=heat
"""
NEW_QUIZZES = """\
Name,ID,Attempt,ItemID,ItemType,Why stir?,EarnedPoints,Status,\
ItemID,ItemType,Why heat?,EarnedPoints,Status,PointsPossible
student 1,s1,1,8,essay,"<p>to <b>mix</b>, fast</p>",1,Graded,9,essay,to melt,0.5,Graded,3
student 2,s2,1,8,essay,,0,Graded,9,essay,<p>=heat&nbsp;</p>,0,Not Graded,3
"""
BLACKBOARD = """\
Username,Question ID 1,Question 1,Answer 1,Possible Points 1,Auto Score 1,Manual Score 1,\
Question ID 2,Question 2,Answer 2,Possible Points 2,Auto Score 2,Manual Score 2
s1,Question ID 1,Why stir?,"to mix, fast",1,0,1,Question ID 2,Why heat?,to melt,2,0.5,
s2,Question ID 1,Why stir?,<Unanswered>,1,,0,Question ID 2,Why heat?,<p>=heat</p>,2,,
"""
TEXTS = [["to mix, fast", ""], ["to melt", "=heat"]]
GRADED, UNGRADED = [[1, 0], [0.5, None]], [[None, None], [None, None]]
EXPORTS = {
    "New Quizzes": (NEW_QUIZZES, ["Why stir?", "Why heat?"], GRADED),
    "Blackboard": (BLACKBOARD, ["Question 1", "Question 2"], GRADED),
    "Canvas": (CANVAS, ["11: Why stir?", "12: Why heat?"], GRADED),
    "Moodle": (MOODLE, ["Question 1", "Question 2"], UNGRADED),
    "Microsoft Forms": (MICROSOFT, ["Why stir?", "Why heat?"], GRADED),
    "Google Forms": (GOOGLE, ["Why stir?", "Why heat?"], GRADED),
    "Gradescope": (GRADESCOPE, ["Question 1.1", "Question 1.2"], GRADED),
    "numbered": (BY_HAND, ["Question 1", "Question 2"], GRADED),
    "Google": (FORM_WITHOUT_POINTS, ["Why stir?", "Why heat?"], UNGRADED),
}


@pytest.mark.parametrize("system", EXPORTS)
def test_exports_are_read_without_flags(saved, system, notes):
    text, ids, scores = EXPORTS[system]
    file = read_answers(saved(text))
    assert system in notes()
    assert [q.id for q in file.questions] == ids
    assert [q.ids for q in file.questions] == [["s1", "s2"]] * 2
    assert [q.texts for q in file.questions] == TEXTS
    assert [q.grades for q in file.questions] == scores


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("system", EXPORTS)
def test_a_scored_export_is_still_that_export(saved, tmp_path, system, extension):
    text, ids, scores = EXPORTS[system]
    file = first = read_answers(saved(text))
    for name, guess in (("once", 1.0), ("twice", 2.0)):
        results = {ids[1]: [Scored(guess, 0.9), Scored(0.0, 0.4, "unsure")]}
        write_sheet(tmp_path / f"{name}.{extension}", scored_sheet(file, results))
        file = read_answers(tmp_path / f"{name}.{extension}")
    assert [(q.id, q.grades) for q in file.questions] == list(zip(ids, scores, strict=True))
    assert len(file.table.header) == len(first.table.header) + 14
    assert file.table.header[-9] == f"predicted_score: {ids[1]}"
    assert file.table.columns[-14] == ["", ""]
    assert file.table.columns[-9] == ["2", "0"]
    assert file.table.header[-2:] == [f"your_score: {id}" for id in ids]


def test_the_sheet_for_an_export_has_a_row_for_each_answer(saved, tmp_path):
    file, sheet = (
        read_answers(saved(CANVAS), ReadOptions(id_column="sis_id")),
        tmp_path / "sheet.xlsx",
    )
    picks = {"12: Why heat?": [Pick(1, 4)], "11: Why stir?": [Pick(0, 2)]}
    write_sheet(sheet, grading_sheet(file, picks))
    table = read_answers(sheet).table
    assert dict(zip(table.header, table.columns, strict=True)) == {
        "id": ["a1", "a2"],
        "prompt": ["11: Why stir?", "12: Why heat?"],
        "text": ["to mix, fast", "=heat"],
        "score": ["", ""],
        "stands_for": ["2", "4"],
        "question": ["Why stir?", "Why heat?"],
    }
    assert read_answers(sheet, ReadOptions(id_column="sis_id")).questions[1].ids == ["a2"]


def test_zero_points_throughout_mean_not_graded_and_that_is_said(saved, notes):
    file = read_answers(saved(CANVAS.replace('fast",1.0', 'fast",0.0')))
    assert [q.grades for q in file.questions] == [[None, None], [0.5, None]]
    assert "'11: Why stir?' has 0 points throughout" in notes()


@pytest.mark.parametrize("heading", ["pts", "", "01. Mai"])
def test_a_canvas_question_is_kept_whatever_heads_its_points(saved, heading):
    header = f"id,1: Why?,{heading},2: How?,2.0,3: When?,n correct"
    file = read_answers(saved(header + "\ns1,a,1,b,2,c,2\n"))
    assert [(q.texts, q.grades) for q in file.questions] == [
        (["a"], [1]),
        (["b"], [2]),
        (["c"], [None]),
    ]


def test_a_row_of_totals_is_no_student(saved):
    file = read_answers(saved(CANVAS + "Class,,,,,,,,1.0,,0.5,1,3,1.5\n"))
    assert [q.grades for q in file.questions] == GRADED


def test_questions_with_one_title_stay_apart(saved):
    file = read_answers(saved("Why?,Why? [Score],Why?,Why? [Score]\na,1 / 2,b,2 / 2\n"))
    assert [(q.id, q.texts, q.grades) for q in file.questions] == [
        ("Why?", ["a"], [1]),
        ("Why? (2)", ["b"], [2]),
    ]


def test_the_text_flag_picks_one_question_with_its_own_points(saved):
    (question,) = read_answers(saved(CANVAS), ReadOptions(text_column="12: why heat?")).questions
    assert (question.id, question.grades) == ("12: Why heat?", [0.5, None])
    with pytest.raises(ShortscoreError, match="pick a question with --text-column"):
        read_answers(saved(CANVAS), ReadOptions(score_column="score"))


SPOON = "Why does a metal spoon feel colder than a wooden one?"
HALF, NONE = [0, 1, 2, 3] * 2 + [None] * 8, [None] * 16
# The first student's id, and the first question's wording, points possible and grades.
CASES = {
    "qualtrics.csv": ("R_0000", SPOON, None, NONE),
    "canvas-new-quizzes.csv": ("500", SPOON, None, HALF),
    "canvas-ungraded.csv": ("500", SPOON, 3, NONE),
    "blackboard.csv": ("s000", SPOON, 3, HALF),
    "moodle-4.csv": ("s000@example.org", SPOON, None, NONE),
    "gradescope-part-graded.csv": ("500", "", 3, HALF),
}


def as_value(cell):
    try:
        return float(cell)
    except ValueError:
        return {"true": True, "false": False}.get(cell, cell or None)


def in_german(cell):
    value = as_value(cell)
    if isinstance(value, bool):
        return "WAHR" if value else "FALSCH"
    if isinstance(value, float):
        return f"{value:g}".replace(".", ",")
    return cell.replace("2026-03-02", "02.03.2026")


def as_text(rows, separator=","):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows(rows)
    return out.getvalue()


@pytest.fixture(params=["as exported", "workbook", "German", "pandas", "polars"])
def saved_again(request, saved, rows_of):
    def save(path):
        rows = rows_of(path)
        match request.param:
            case "workbook":
                return saved([list(map(as_value, row)) for row in rows])
            case "German":
                padded = [[*map(in_german, row), "", ""] for row in [*rows, [""], [""]]]
                return saved(as_text(padded, ";"), encoding="cp1252")
            case "pandas" | "polars":
                return __import__(request.param).read_csv(path)
        return path

    return save


@pytest.mark.parametrize("name", CASES)
def test_an_export_is_the_same_however_it_was_saved(cases, saved_again, name):
    first, second = read_answers(saved_again(cases / name)).questions
    assert (first.ids[0], first.wording, first.points_possible, first.grades) == CASES[name]
    assert (second.points_possible, second.grades) == CASES[name][2:]
    assert first.texts[1] == "Well, heat leaves your hand faster"
    assert (first.texts[0] == "") == (name == "moodle-4.csv")


def test_blackboards_xls_is_its_csv(cases):
    xls, text = (read_answers(cases / f"blackboard.{end}") for end in ("xls", "csv"))
    assert xls.questions == text.questions


def test_zeros_that_could_be_placeholders_need_a_word_from_the_user(cases):
    path = cases / "canvas-one-correction.csv"
    with pytest.raises(ShortscoreError, match=r"15 of the 16 scores .* --zeros"):
        read_answers(path)
    for zeros, zero in (("ungraded", None), ("graded", 0)):
        first, second = read_answers(path, ReadOptions(zeros=zeros)).questions
        assert first.grades == [zero] * 3 + [3] + [zero] * 12
        assert second.grades == [zero] * 16
    with pytest.raises(ShortscoreError, match="'graded', 'ungraded'"):
        shortscore.score(path, zeros="maybe")


def test_a_status_in_an_unknown_language_is_not_guessed(saved):
    path = saved("Question 1 Score,Question 1 Graded?,Question 1 Response\n0,PRAWDA,a\n")
    with pytest.raises(ShortscoreError, match=r"row 2.*'PRAWDA' does not say.*--zeros"):
        read_answers(path)
    assert read_answers(path, ReadOptions(zeros="graded")).questions[0].grades == [0]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        (CANVAS, "student 3,s3,a3,Lab,5,2025-03-01,1,,,warm,1,1,0,1"),
        (NEW_QUIZZES, "student 3,s3,1,,,,,,9,essay,warm,1,Graded,3"),
        (BLACKBOARD, "s3,,,,,,,Question ID 2,Why heat?,warm,2,,"),
        (MOODLE, "3,student,s3,Finished,1 March,1 min,1 March,-,-,-,-,Why heat?,warm,-"),
    ],
    ids=["Canvas", "New Quizzes", "Blackboard", "Moodle"],
)
def test_a_question_never_shown_is_no_empty_answer(saved, text, row):
    first, second = read_answers(saved(text + row)).questions
    assert (first.ids, second.ids) == (["s1", "s2"], ["s1", "s2", "s3"])


def test_the_id_is_the_students_and_every_attempt_is_kept(saved):
    text = "ID,Completion time,Email,Why?,Points - Why?\n1,x,a@example.org,cold,2\n"
    (question,) = read_answers(saved(text + "2,x,a@example.org,warm,1\n")).questions
    assert (question.ids, question.grades) == (["a@example.org"] * 2, [2, 1])


def test_qualtrics_takes_the_id_that_the_survey_asked_for(saved):
    text = "ResponseId,Q1,Q2\nResponse ID,Student ID,Why?\nR_1,s1,warm\n"
    (question,) = read_answers(saved(text)).questions
    assert (question.ids, question.wording, question.texts) == (["s1"], "Why?", ["warm"])


def test_references_and_points_are_taken_where_an_export_has_them(saved):
    assert [q.references for q in read_answers(saved(MOODLE)).questions] == [("mix",), ()]
    assert [q.points_possible for q in read_answers(saved(GOOGLE)).questions] == [1, 2]
