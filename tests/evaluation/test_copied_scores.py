import polars as pl
import pytest
from sklearn.metrics import cohen_kappa_score

from shortscore import ShortscoreError, evaluate

OWN = {"human": [0, 1, 2, 2, 0, 1], "predicted_score": [0, 1, 2, 1, 0, 2]}
BY = ["person", "person", "person", "model", "model", "model"]
KAPPA = cohen_kappa_score([2, 0, 1], [1, 0, 2], weights="quadratic")


def evaluated(columns, system="predicted_score"):
    return evaluate(pl.DataFrame(columns), human="human", system=system)


def test_scores_copied_from_a_person_are_left_out_and_counted():
    result = evaluated(OWN | {"scored_by": BY})
    assert (result.summary.overall.n, result.summary.rows_left_out) == (3, 3)
    assert result.summary.overall.qwk == pytest.approx(KAPPA)
    assert "a person gave the score in 'predicted_score': 3 rows" in result.notes[0]
    assert not any("lack of a score" in note for note in result.notes)


def test_each_question_of_an_export_goes_by_its_own_column():
    columns = {"human": OWN["human"]}
    for question, by in (("Q1: why?", ["model"] * 6), ("Q2", BY)):
        columns[f"predicted_score: {question}"] = OWN["predicted_score"]
        columns[f"scored_by: {question}"] = by
    assert evaluated(columns, "predicted_score: Q1: why?").summary.overall.n == 6
    assert evaluated(columns, "predicted_score: Q2").summary.overall.n == 3


def test_another_systems_column_is_taken_whole():
    columns = OWN | {"scored_by": BY, "engine": [0, 1, 1, 2, 0, 1]}
    assert evaluated(columns, "engine").summary.overall.n == 6
    assert evaluated(OWN | {"confidence": [1.0] * 6}).summary.overall.n == 6


@pytest.mark.parametrize("graders", [{}, {"scored_by": ["AB"] * 6}])
def test_without_scored_by_a_copy_is_known_by_its_confidence_whoever_it_is_compared_with(graders):
    reasons = ["", "", "the same answer was graded differently", "", "", ""]
    older = {"confidence": [1.0, 1.0, 0.5, 0.6, 0.999, 0.1], "review_reason": reasons}
    for human in (OWN["human"], [1, 0, 0, 2, 0, 1]):
        result = evaluated(OWN | {"human": human} | older | graders)
        assert result.summary.overall.n == 3
        assert result.summary.overall.qwk == pytest.approx(KAPPA)


def test_nothing_but_copies_is_refused_with_the_cure():
    with pytest.raises(ShortscoreError, match="Grade some answers that the model scored"):
        evaluated(OWN | {"scored_by": ["person"] * 6})
