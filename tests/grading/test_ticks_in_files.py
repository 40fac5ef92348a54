"""Grading by key points with `select`, `score` and a scored file that comes back."""

import itertools
import zipfile
from contextlib import closing

import pandas as pd
import pytest
from rich.console import Console

import shortscore
from shortscore.api.inputs import read_class
from shortscore.datasets.rubric import Rubric
from shortscore.formats.answers.reading import ReadOptions
from shortscore.formats.tables.frames import to_frame
from shortscore.grading.downloads import scored_copy
from shortscore.grading.project_scores import class_scores
from shortscore.grading.reading.queue import ReadingQueue
from shortscore.grading.scored_file import scored_totals
from shortscore.grading.store.project import Project
from shortscore.support.messages import ShortscoreError

PARTS = {"light": "It needs sunlight.", "water": "Roots take up water.", "air": "It takes in gas."}
OPENINGS = ["Well.", "I think so.", "As we learned.", "In short.", "For one thing.", "Surely."]
POINTS = ["point_1", "point_2", "point_3"]
PREDICTED = [f"predicted_{name}" for name in POINTS]
TRUTH = pd.DataFrame(
    [
        (" ".join([opening, *itertools.compress(PARTS.values(), made)]), *made)
        for opening in OPENINGS
        for made in itertools.product((0, 1), repeat=3)
    ]
    + [("", 0, 0, 0)],
    columns=["text", *POINTS],
).assign(id=lambda frame: [f"s{n}" for n in frame.index], prompt="q")
ANSWERS = TRUTH[["id", "prompt", "text"]]
GRADED = 32


def key_points(**worths):
    rows = [("q", text, worth, f"Name the {text}.") for text, worth in worths.items()]
    return pd.DataFrame(rows, columns=["prompt", "key_point", "points", "feedback"])


RUBRIC, HALVED = key_points(light=2, water=1, air=1), key_points(light=1, water=1, air=1)


def totals(ticks, *worths):
    return (ticks.to_numpy(float) @ worths).tolist()


def score(file, questions=RUBRIC, **options):
    return shortscore.score(file, questions=questions, **options).table


def written(file, questions=None):
    """What `gradebook` makes of a scored file."""
    found = scored_totals(file, ReadOptions(questions=questions), "last")
    return [student.points_so_far for student in found.students]


@pytest.fixture(scope="module")
def scored():
    """The first answers have ticks in the file itself, and their sums beside them."""
    graded = TRUTH[:GRADED].assign(score=totals(TRUTH[POINTS][:GRADED], 2, 1, 1))
    graded.loc[7, "score"] = 0.5
    return score(pd.concat([graded, ANSWERS[GRADED:]]).assign(feedback="mine"), review=0.1)


def test_score_adds_ticks_and_feedback_beside_the_users_own_columns(scored):
    assert scored[PREDICTED].to_numpy().tolist() == TRUTH[POINTS].to_numpy().tolist()
    assert set(scored.feedback) == {"mine"}
    assert scored["feedback (2)"][[1, 41]].tolist() == ["Name the light.\nName the water."] * 2
    assert scored.point_1[GRADED:].isna().all()
    assert written(scored) == scored.predicted_score.tolist()


def test_a_change_of_worth_rescores_everyone_but_for_an_override(scored):
    expected = totals(TRUTH[POINTS], 1, 1, 1)
    expected[7] = 0.5
    again = score(scored, HALVED, review=0.1)
    assert again.predicted_score.tolist() == written(again) == written(scored, HALVED) == expected
    assert list(again.columns) == list(scored.columns)
    assert again.scored_by.tolist() == scored.scored_by.tolist()
    assert score(again).predicted_score.tolist() == scored.predicted_score.tolist()


@pytest.mark.parametrize("is_source", [True, False])
def test_what_a_person_types_into_a_scored_file_counts(scored, is_source):
    back = scored.copy()
    back.loc[[0, 40], "predicted_point_1"] = 1
    back.loc[1, "point_2"] = 1
    back.loc[41, POINTS] = [1, 1, 1]
    back.loc[[2, 42, 44], "your_score"] = [0.25, 0.25, 2]  # the last agrees with the model
    back.loc[7, "score"] = None
    again = score(back, HALVED) if is_source else score(ANSWERS, HALVED, graded=[back])
    rows = [0, 40, 1, 41, 2, 42, 44, 7]
    for each in again, score(again, None):
        assert each.predicted_score[rows].tolist() == [1, 1, 2, 3, 0.25, 0.25, 1, 3]
        assert set(each.scored_by[rows]) == {"person"}
        assert each.scored_by[43] == "model"
        assert each.loc[42, PREDICTED].isna().all()  # nobody has agreed with the model's ticks


def test_a_grade_is_taken_back_by_emptying_its_ticks(scored):
    back = scored.copy()
    back.loc[5, POINTS] = None
    assert score(back).scored_by[5] == "model"


def test_ticks_stay_with_their_key_points(scored):
    again = score(scored, key_points(air=1, light=2))
    for each in again, score(again, None):
        assert each.predicted_point_1.tolist() == TRUTH.point_3.tolist()
        assert each.point_2[:GRADED].tolist() == TRUTH.point_1[:GRADED].tolist()
        assert each.predicted_point_3.isna().all()
    replaced = key_points(light=2, water=1, soil=1)
    with pytest.raises(ShortscoreError, match="'air' is now 'soil'"):
        score(scored, replaced)
    assert score(scored, replaced, reworded="same").predicted_point_3[1] == 1
    other = score(scored, replaced, reworded="different")
    assert pd.isna(other.predicted_point_3[1])
    assert other.needs_review[1]


def test_a_sheet_shows_the_key_points_and_comes_back(tmp_path):
    path = tmp_path / "sheet.xlsx"
    shortscore.select(ANSWERS, n=24, questions=RUBRIC, out=path)
    with zipfile.ZipFile(path) as book:
        assert book.read("xl/worksheets/sheet1.xml").count(b'<formula1>"1,0"</formula1>') == 3
    sheet = pd.read_excel(path, engine="calamine")
    assert list(sheet.columns[3:8]) == ["key_points", *POINTS, "score"]
    assert set(sheet.key_points) == {"1. light (+2)\n2. water (+1)\n3. air (+1)"}
    sheet[POINTS] = TRUTH.set_index("id").loc[sheet.id, POINTS].to_numpy()
    sheet["score"] = totals(sheet[POINTS], 2, 1, 1)
    for questions, worths in (None, (2, 1, 1)), (key_points(air=3, water=1, light=1), (1, 1, 3)):
        result = score(ANSWERS, questions, graded=[sheet]).set_index("id")
        assert result.predicted_score[sheet.id].tolist() == totals(sheet[POINTS], *worths)


def test_an_export_with_a_row_for_each_student():
    export = pd.DataFrame({"Student": TRUTH.id, "Answer 1": TRUTH.text, "Answer 2": TRUTH.text})
    faults = key_points(light=-1).assign(prompt="Question 2", points_possible=2)
    questions = pd.concat([RUBRIC.assign(prompt="Question 1"), faults])
    ticks = TRUTH[POINTS].iloc[[*range(GRADED), -1]]
    with pytest.raises(ShortscoreError, match="not clear which key point 'point_1' is for"):
        score(export.join(ticks), questions)
    export = export.join(ticks.add_suffix(": Question 1"))
    result = score(export.assign(**{"point_1: Question 2": ticks.point_1}), questions)
    for each in result, score(result, None):
        assert list(each.columns) == list(result.columns)
        assert each["predicted_score: Question 1"].tolist() == totals(TRUTH[POINTS], 2, 1, 1)
        assert each["predicted_score: Question 2"].tolist() == [*(2 - TRUTH.point_1[:-1]), 0]
        assert each["feedback: Question 2"][4] == "Name the light."


def test_identical_answers_with_other_ticks_are_flagged():
    twins = pd.concat([TRUTH[:GRADED], TRUTH[1:2].assign(id="twin", point_2=1, point_3=0)])
    result = score(twins)
    assert result.id[result.needs_review].tolist() == ["s1", "twin"]


def test_the_totals_are_the_scores_of_plan_and_curve():
    plain = ANSWERS.assign(score=totals(TRUTH[POINTS], 2, 1, 1))
    assert shortscore.plan(TRUTH, questions=RUBRIC).questions[0].graded == len(TRUTH) - 1
    options = {"backend": ["baseline"], "sizes": [8], "repeats": 2}
    curve = shortscore.curve(TRUTH, questions=RUBRIC, **options)
    assert curve.predictions.equals(shortscore.curve(plain, **options).predictions)


def test_the_summary_says_which_key_point_is_in_doubt(capsys):
    graded = TRUTH[:GRADED].assign(point_3=[0, 1, 1, 0, 1] * 6 + [0, 1])  # whatever the text says
    result = shortscore.score(pd.concat([graded, ANSWERS[GRADED:]]), questions=RUBRIC, review=0)
    wrong = result.questions[0].wrong_ticks
    assert wrong["air"] > 4 > wrong["light"] + wrong["water"]
    result.show(Console(width=200))
    assert f"{wrong['air']:.0f} for 'air'" in capsys.readouterr().out


def test_a_scored_file_without_its_record_is_refused(scored):
    with pytest.raises(ShortscoreError, match="tells your ticks from the model's"):
        score(scored.drop(columns="as_written"))


@pytest.mark.parametrize("is_scored", [False, True])
def test_a_project_takes_ticks_and_gives_them_by_their_order(scored, tmp_path, is_scored):
    path, own = tmp_path / "quiz.shortscore", pd.concat([TRUTH[:GRADED], ANSWERS[GRADED:]])
    options = ReadOptions(questions=None if is_scored else RUBRIC)
    with Project.create(path, scored if is_scored else own, options) as project:
        project.set_up()
        assert len(project.question(0).ticks) == GRADED
        project.set_key_points(0, Rubric(project.question(0).key_points.key_points[1:]))
        with closing(ReadingQueue(project)) as queue:
            download = to_frame(scored_copy(project, class_scores(queue)))
    assert list(download["predicted_point_1"]) == TRUTH.point_2.tolist()
    assert written(download) == list(download["predicted_score"])
    assert download["feedback (2)" if is_scored else "feedback"][1] == "Name the water."
    sheet = shortscore.select(path, n=2).table
    assert set(sheet["key_points"]) == {"1. water (+1)\n2. air (+1)"}
    later = score(ANSWERS, key_points(air=3, water=1), graded=[path])
    assert later.predicted_score[8:].tolist() == totals(TRUTH[POINTS], 0, 1, 3)[8:]


@pytest.fixture(scope="module")
def sheet():
    picked = shortscore.select(ANSWERS, n=12, questions=RUBRIC).table
    picked[POINTS] = TRUTH.loc[picked.index, POINTS]
    return picked


def ticks_from(sheet, questions, **flags):
    """For each of today's key points, the sheet's ticks."""
    question = read_class(ANSWERS, {"graded": [sheet], "questions": questions, **flags})[1][0]
    made = [question.ticks[at].made for at in sheet.index]
    return [[int(point.number in own) for own in made] for point in question.key_points]


@pytest.mark.parametrize("deleted", ["stands_for", "as_written", "key_points"])
def test_ticks_follow_a_new_order_in_a_sheet_that_lacks_a_column(sheet, deleted):
    found = ticks_from(sheet.drop(columns=deleted), key_points(air=1, light=2, water=1))
    assert found == [list(sheet.point_3), list(sheet.point_1), list(sheet.point_2)]


def test_a_reworded_key_point_keeps_its_ticks_in_another_place(sheet, notes):
    changed = key_points(waters=1, airs=1)
    with pytest.raises(ShortscoreError, match=r"'water' is now 'waters'\. 'air' is now 'airs'"):
        ticks_from(sheet, changed)
    assert ticks_from(sheet, changed, reworded="same") == [list(sheet.point_2), list(sheet.point_3)]
    assert "keep their ticks. 'water' is now 'waters'." in notes()
    translated = ticks_from(sheet, key_points(Licht=2, Nass=1, Luft=1), reworded="same")
    assert translated == [list(sheet[name]) for name in POINTS]


def test_a_sheet_whose_columns_were_numbered_anew_is_refused(sheet):
    shifted = sheet.assign(point_1=sheet.point_2, point_2=sheet.point_3).drop(columns="point_3")
    with pytest.raises(ShortscoreError, match="point_3 does not fit the key points of 'q'"):
        ticks_from(shifted, key_points(water=1, air=1))


def test_among_ticks_without_zeros_a_blank_row_is_asked_about(sheet):
    ones = sheet.assign(**{name: sheet[name].where(sheet[name] == 1) for name in POINTS})
    ones = ones.dropna(how="all", subset=POINTS)
    first = ones.index[0]
    ones.loc[first, POINTS] = None
    with pytest.raises(ShortscoreError, match=r"row 0, .* or delete this row"):
        ticks_from(ones, None)
    ones.loc[first, "point_1"] = 0
    assert [own[0] for own in ticks_from(ones, None)] == [0, 0, 0]


def test_feedback_takes_a_reworded_key_point(scored):
    changed = key_points(sun=2, water=1, air=1)
    with pytest.raises(ShortscoreError, match="--reworded same"):
        shortscore.feedback(scored, questions=changed)
    text = shortscore.feedback(scored, questions=changed, reworded="same").table.Feedback[1]
    assert text.endswith("Name the sun.\nName the water.")


def test_a_scale_leaves_the_key_points_of_a_scored_file(scored):
    again = score(scored, None, scale="0-10")
    assert again[PREDICTED].equals(scored[PREDICTED])
    assert again.predicted_score.equals(scored.predicted_score)


def test_a_rows_corrections_add_up_wherever_they_are_typed(scored):
    back = score(scored, key_points(soil=1, light=2, water=1, air=1))
    back.loc[[1, 3], "point_1"] = 1  # air, the fourth now, has no column of the user's own
    back.loc[3, "predicted_point_2"] = 1
    back.loc[7, "point_2"] = 0
    ticks = score(back, None)[[*PREDICTED, "predicted_point_4"]].fillna(-1)
    assert ticks.loc[[1, 3, 7]].to_numpy().tolist() == [[1, 0, 0, 1], [1, 1, 1, 1], [-1, 0, 1, 1]]


def test_zeros_in_the_columns_of_another_question_are_no_grade():
    both = pd.concat([TRUTH, TRUTH.assign(prompt="r", point_3=None)], ignore_index=True)
    both.loc[both.index % len(TRUTH) >= GRADED, POINTS] = None
    first = score(both, pd.concat([RUBRIC, key_points(light=1, water=1).assign(prompt="r")]))
    again = score(first.fillna({"predicted_point_3": 0}), None)
    assert again.scored_by.tolist() == first.scored_by.tolist()


def test_a_name_under_scored_by_makes_no_grades_of_sure_scores():
    faults = key_points(light=-1, water=-1, air=-1).assign(points_possible=3)
    back = score(pd.concat([TRUTH[:GRADED], ANSWERS[GRADED:]]), faults, review=0)
    back.loc[41, "confidence"] = 1
    back.loc[0, "scored_by"] = "Instructor"
    sheets = shortscore.feedback(back).table
    assert sheets.iloc[-1, 1] == 0  # the empty answer
    assert "Graded by a person" in sheets.Feedback[0]
    assert "Scored by a model" in sheets.Feedback[41]


def test_a_flag_holds_wherever_its_column_is_moved(scored):
    back = scored.copy()
    back.loc[40, "needs_review"] = True
    moved = back[["needs_review", *back.columns.drop("needs_review")]]
    assert shortscore.feedback(moved).table.Note[40] == "Waits for a review."


def test_the_users_own_feedback_stays_when_ours_was_deleted(scored):
    assert set(score(scored.drop(columns="feedback (2)")).feedback) == {"mine"}


def test_a_file_whose_predictions_were_renamed_is_refused(scored):
    with pytest.raises(ShortscoreError, match="has no column predicted_score"):
        shortscore.feedback(scored.rename(columns={"predicted_score": "Result"}))


@pytest.mark.parametrize("is_scored_again", [False, True])
def test_a_line_typed_under_feedback_reaches_that_student_alone(scored, is_scored_again):
    edited = scored.copy()
    edited.loc[41, "feedback (2)"] += "\r\n=See me about this."
    edited = score(edited, HALVED) if is_scored_again else edited
    sheets = shortscore.feedback(edited, include_waiting=True).table.Feedback
    assert sheets[41].endswith("Name the light.\nName the water.\n=See me about this.")
    assert sheets[41].count("Name the light.") == sheets[1].count("Name the light.") == 1
    assert sheets.str.contains("See me").sum() == 1 and not sheets.str.contains("mine").any()
