"""A 0 in an export is a grade only where the file or the user says so."""

import pytest

from shortscore import ShortscoreError
from shortscore.formats.answers.reading import ReadOptions, read_answers

CANVAS, GOOGLE, OWN = "id,7: Why?,2", "id,Why?,Why? [Score]", "id,Q1,Q1 score"


def export(header, answers):
    return header + "\n" + "".join(f"s{n},{row}\n" for n, row in enumerate(answers))


@pytest.mark.parametrize("graded", [1, 24, 59])
def test_a_partly_graded_export_is_asked_about(saved, graded):
    path = saved(export(CANVAS, [f"reason {n},{2 * (n < graded)}" for n in range(60)]))
    with pytest.raises(ShortscoreError, match=f"{60 - graded} of the 60 scores .*--zeros"):
        read_answers(path)
    (question,) = read_answers(path, ReadOptions(zeros="ungraded")).questions
    assert question.grades == [2] * graded + [None] * (60 - graded)


@pytest.mark.parametrize(
    ("header", "answers", "grades"),
    [
        (CANVAS, ["a,0", "b,0"], [None, None]),
        (CANVAS, ["a,2", ",0", "b,1"], [2, 0, 1]),
        (CANVAS, ["iron,2", "wood,0"] * 2, [2, 0, 2, 0]),
        (CANVAS + ",your_score: 7: Why?", ["a,2,", "b,0,1"], [2, 1]),
        (GOOGLE, ["a,2 / 2", "b,0 / 2", "c,-- / 2"], [2, 0, None]),
        (OWN, ["a,2", "b,0"], [2, 0]),
        ("id,text,score", ["a,2", "b,0"], [2, 0]),
    ],
)
def test_nothing_is_asked_where_the_file_tells(saved, header, answers, grades):
    assert read_answers(saved(export(header, answers))).questions[0].grades == grades


@pytest.mark.parametrize(
    "answers",
    [
        ["steam,0", "it boils,2", *["evaporation,0"] * 14],
        ["steam,0", "it boils,2", "it boils,2", *["evaporation,0"] * 13],
        [*["it boils,2"] * 8, *["evaporation,0"] * 8],
        ["Evaporation.,0", "evaporation,2"] * 8,
        ["a,2", "b,0", "c,"],
    ],
)
def test_a_short_essays_placeholders_never_become_grades(saved, answers):
    with pytest.raises(ShortscoreError, match="--zeros"):
        read_answers(saved(export(CANVAS, answers)))


def test_a_persons_points_do_not_make_blackboards_zeros_grades(saved):
    header = "Username,Answer 1,Auto Score 1,Manual Score 1"
    (question,) = read_answers(saved(export(header, ["steam,0,", "it boils,0,2"] * 4))).questions
    assert question.grades == [None, 2] * 4
