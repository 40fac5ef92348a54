import pytest

from shortscore import ShortscoreError
from shortscore.datasets.layouts.answers import read_answers
from shortscore.datasets.layouts.writing import Scored, write_grading_sheet, write_scored
from shortscore.datasets.tables.table import read_table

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
TEXTS = [["to mix, fast", ""], ["to melt", "=heat"]]
GRADED, UNGRADED = [[1, 0], [0.5, None]], [[None, None], [None, None]]
EXPORTS = {
    "Canvas": (CANVAS, ["11: Why stir?", "12: Why heat?"], GRADED),
    "Moodle": (MOODLE, ["Question 1", "Question 2"], UNGRADED),
    "Microsoft Forms": (MICROSOFT, ["Why stir?", "Why heat?"], GRADED),
    "Google Forms": (GOOGLE, ["Why stir?", "Why heat?"], GRADED),
    "Gradescope": (GRADESCOPE, ["Question 1.1", "Question 1.2"], GRADED),
    "numbered": (BY_HAND, ["Question 1", "Question 2"], GRADED),
    "Google": (FORM_WITHOUT_POINTS, ["Why stir?", "Why heat?"], UNGRADED),
}


@pytest.mark.parametrize("system", EXPORTS)
def test_exports_are_read_without_flags(saved, system):
    text, ids, scores = EXPORTS[system]
    file = read_answers(saved(text))
    assert system in file.found
    assert [q.id for q in file.questions] == ids
    assert [q.ids for q in file.questions] == [["s1", "s2"]] * 2
    assert [q.texts for q in file.questions] == TEXTS
    assert [q.scores for q in file.questions] == scores


@pytest.mark.parametrize("extension", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("system", EXPORTS)
def test_a_scored_export_is_still_that_export(saved, tmp_path, system, extension):
    text, ids, scores = EXPORTS[system]
    file = first = read_answers(saved(text))
    for name, guess in (("once", 1.0), ("twice", 2.0)):
        results = {ids[1]: Scored([guess, 0.0], [0.9, 0.4], [False, True], ["", "unsure"])}
        write_scored(tmp_path / f"{name}.{extension}", file, results)
        file = read_answers(tmp_path / f"{name}.{extension}")
    assert [(q.id, q.scores) for q in file.questions] == list(zip(ids, scores, strict=True))
    assert len(file.table.header) == len(first.table.header) + 8
    assert file.table.header[-4] == f"predicted_score: {ids[1]}"
    assert file.table.columns[-8] == ["", ""]
    assert file.table.columns[-4] == ["2", "0"]


def test_the_sheet_for_an_export_has_a_row_for_each_answer(saved, tmp_path):
    file, sheet = read_answers(saved(CANVAS), id_column="sis_id"), tmp_path / "sheet.xlsx"
    write_grading_sheet(sheet, file, {"12: Why heat?": [(1, 4)], "11: Why stir?": [(0, 2)]})
    table = read_table(sheet)
    assert dict(zip(table.header, table.columns, strict=True)) == {
        "id": ["a1", "a2"],
        "prompt": ["11: Why stir?", "12: Why heat?"],
        "text": ["to mix, fast", "=heat"],
        "score": ["", ""],
        "stands_for": ["2", "4"],
    }
    assert read_answers(sheet, id_column="sis_id").questions[1].ids == ["a2"]


def test_zero_points_throughout_mean_not_graded_and_that_is_said(saved, notes):
    file = read_answers(saved(CANVAS.replace('fast",1.0', 'fast",0.0')))
    assert [q.scores for q in file.questions] == [[None, None], [0.5, None]]
    assert "'11: Why stir?' has 0 points throughout" in notes()


def test_a_canvas_question_is_kept_whatever_heads_its_points(saved):
    file = read_answers(saved("id,1: Why?,pts,2: How?,2.0,3: When?,n correct\ns1,a,1,b,2,c,2\n"))
    assert [(q.texts, q.scores) for q in file.questions] == [
        (["a"], [1]),
        (["b"], [2]),
        (["c"], [None]),
    ]


def test_a_row_of_totals_is_no_student(saved):
    file = read_answers(saved(CANVAS + "Class,,,,,,,,1.0,,0.5,1,3,1.5\n"))
    assert [q.scores for q in file.questions] == GRADED


def test_mostly_zeros_count_as_grades_with_a_warning(saved):
    file = read_answers(saved("id,7: Why?,2.0\n1,a,0\n2,b,0\n3,c,2\n"))
    assert file.questions[0].scores == [0, 0, 2]
    assert "0 points for 2 of 3 answers" in file.warnings[0]


def test_questions_drawn_at_random_get_a_warning(saved):
    file = read_answers(saved(MOODLE.replace("Why heat?,=heat", "Why cool?,=heat")))
    assert "'Question 2' has 2 wordings" in file.warnings[0]


def test_questions_with_one_title_stay_apart(saved):
    file = read_answers(saved("Why?,Why? [Score],Why?,Why? [Score]\na,1 / 2,b,2 / 2\n"))
    assert [(q.id, q.texts, q.scores) for q in file.questions] == [
        ("Why?", ["a"], [1]),
        ("Why? (2)", ["b"], [2]),
    ]


def test_the_text_flag_picks_one_question_with_its_own_points(saved):
    (question,) = read_answers(saved(CANVAS), text_column="12: why heat?").questions
    assert (question.id, question.scores) == ("12: Why heat?", [0.5, None])
    with pytest.raises(ShortscoreError, match="pick a question with --text-column"):
        read_answers(saved(CANVAS), score_column="score")
