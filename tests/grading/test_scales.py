from pathlib import Path

import numpy as np
import pytest

from shortscore.datasets.scale import Scale
from shortscore.scorer.process.levels import KappaRounding


def rescaled(rows, *names):
    return [row | {"score": row["score"] and str(names[int(row["score"])])} for row in rows]


@pytest.mark.parametrize("names", [(0, 33, 100), (0, 0.33, 1), (0, 0.125, 1), (0, 1, 7)])
def test_without_a_scale_only_a_persons_scores_are_given(scored, spoon, names):
    rows, _ = scored(rescaled(spoon, *names))
    assert {float(row["predicted_score"]) for row in rows} == set(names)


def test_a_declared_scale_allows_the_scores_between(scored, spoon):
    rows, _ = scored(rescaled(spoon, 0, 2, 4), "--scale=0,1,2,3,4", "--review=0.2")
    assert {row["predicted_score"] for row in rows} == set("01234")


def test_distances_stay_numeric():
    positions = np.array(Scale.of([0, 1, 10]).positions)
    decision = KappaRounding(positions, np.array(0.0), np.array(1.0))
    # The expected scores are 3.4 and 6. As ranks, the second would be 1.2, and get the middle one.
    assert decision.levels(np.array([[0.3, 0.4, 0.3], [0.4, 0, 0.6]])).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("options", "expected"), [((), ("C", "true")), (("--scale=F,C,B,A",), ("F", "false"))]
)
def test_a_blank_gets_a_declared_bottom_or_a_review(scored, spoon, options, expected):
    blank = spoon[0] | {"text": "", "score": ""}
    rows = [row for row in rescaled(spoon, "C", "B", "A") if row["text"].strip()]
    first = scored([blank, *rows], *options)[0][0]
    assert (first["predicted_score"], first["needs_review"]) == expected


def test_a_damaged_answer_goes_to_a_person_and_lends_no_grade(scored, spoon):
    damaged = [spoon[0] | {"text": "#NAME?", "score": score} for score in ("2", "")]
    rows, _ = scored([*damaged, *spoon])
    assert [(row["predicted_score"], row["needs_review"]) for row in rows[:2]] == [
        ("2", "false"),
        ("", "true"),
    ]
    assert "damaged" in rows[1]["review_reason"]


@pytest.mark.parametrize(
    ("names", "options", "differs"),
    [
        ((0, 1, 2), (), False),
        ((0, 1, 2), ("--scale=0,1,2",), False),
        ((0, 1, 2), ("--scale=0,1,2,3,4",), True),
        ((0, 5, 10), (), True),
        (("low", "medium", "high"), (), True),
    ],
)
def test_a_saved_model_is_refused_on_another_scale(
    shortscore, tables, spoon, names, options, differs
):
    tables[1]("old.csv", spoon)
    shortscore("train", "old.csv", "-o", "quiz.model")
    tables[1]("new.csv", rescaled(spoon, *names))
    command = "score", "new.csv", "--model=quiz.model", "-o", "out.csv", *options
    told = shortscore(*command, status=2 * differs).err
    assert ("another scale, from 0 to 2" in told) == differs != Path("out.csv").exists()


def test_a_grade_off_the_scale_is_refused_with_its_row(shortscore, tables, spoon):
    spoon[3]["score"] = "7"
    tables[1]("in.csv", spoon)
    told = shortscore("score", "in.csv", "--scale=0,1,2", "-o", "o.csv", status=2).err
    assert "row 5" in told and not Path("o.csv").exists()


def test_a_scale_may_start_below_zero(scored, spoon):
    rows, _ = scored([*spoon, spoon[-1] | {"id": "blank", "text": ""}], "--scale", "-1,0,1,2,3")
    assert rows[-1]["predicted_score"] == "0"
