"""Every expected value is worked out by hand."""

from pathlib import Path

import numpy as np
import pytest

from shortscore import evaluate

SCALES = [
    [0, 5, 10, 15],
    [70, 80, 90, 100],
    [0, 50, 100, 150],
    [-10, 0, 10, 20],
    [0, 2, 4, 6],
    [1, 3, 5, 7],
    [0, 2.5, 5, 7.5],
    [0, 0.5, 1, 1.5],
    [0, 0.1, 0.2, 0.3],
    [0, 0.33, 0.67, 1],
    [0, 1 / 3, 2 / 3, 1],
    [0, 33, 67, 100],
    [0, 33.33, 66.67, 100],
    [0, 33.3, 66.7, 100],
    [0, 10, 25, 100],
    [0, 2, 5, 10],
]


def test_steps_of_fifty():
    found = evaluate(Path(__file__).parent / "steps-of-50.csv", human="human", system="system")
    overall = found.summary.overall
    assert (overall.exact, overall.adjacent) == (0.875, 1)
    assert overall.confusion.scores == ["0", "50", "100"]
    assert any("steps are 50." in note for note in found.notes)


@pytest.mark.parametrize("scale", SCALES, ids=str)
def test_predictions_round_to_the_scale_and_adjacent_is_one_step_of_it(figures, scale):
    # Each level against each: 4 of 16 pairs are equal, and 6 more are neighbours.
    human, other = np.repeat(scale, 4), np.tile(scale, 4)
    noise = np.repeat([0.31, -0.31, 0.17, -0.17], 4) * np.diff(scale).min()
    for system in (other, other + noise):
        found = figures(human.tolist(), system.tolist(), other.tolist())
        for pair in (found, found["human_human"]):
            assert (pair["exact"], pair["adjacent"]) == (4 / 16, 10 / 16)
        assert found["confusion"]["counts"] == [[1] * 4] * 4


def test_whole_predictions_round_to_a_wide_scale(figures):
    assert figures([0, 33, 67, 100], [4, 40, 60, 97])["exact"] == 1


def test_a_step_that_no_human_gave_still_counts(figures):
    found = figures([0, 10, 30, 30], [0, 10, 19, 11])
    assert found["confusion"]["scores"] == ["0", "10", "20", "30"]
    assert (found["exact"], found["adjacent"]) == (0.5, 0.75)


def test_scores_skipped_by_chance_are_still_on_the_scale(figures):
    assert figures([0, 2, 4, 4], [0.1, 1.2, 2.1, 3.9])["adjacent"] == 0.75
    assert figures([0, 2] * 10, [0, 1] * 10)["confusion"]["scores"] == ["0", "1", "2"]


def test_each_question_keeps_its_own_step_in_the_pooled_figures(figures):
    columns = {"question": "ababab", "school": "xxxxyy"}
    found = figures([0, 0, 50, 1, 100, 2], [48, 2, 51, 1, 97, 2], columns=columns, by=["school"])
    assert [group["adjacent"] for group in found["questions"].values()] == [1, 2 / 3]
    assert (found["adjacent"], found["subgroups"]["school"]["x"]["adjacent"]) == (5 / 6, 3 / 4)


def test_continuous_human_scores_get_no_measure_that_needs_levels(figures):
    human = [n**1.1 / 7 for n in range(40)]
    found = figures(human, [score + 0.01 for score in human])
    assert [found[key] for key in ("kappa", "exact", "confusion")] == [None] * 3
    assert found["qwk"] == found["qwk_rounded"] > 0.99


def test_on_a_continuous_scale_adjacent_is_within_one_point(figures):
    human = np.random.default_rng(0).uniform(0, 3, 40).round(4)
    found = figures(human.tolist(), human.tolist(), (human + [0.9, 1.1] * 20).tolist())
    assert (found["adjacent"], found["human_human"]["adjacent"]) == (1, 0.5)
