import pytest

from shortscore import evaluate


@pytest.fixture
def figures(tmp_path):
    def run(rows, system="machine"):
        (tmp_path / "in.csv").write_text(f"prompt,human,{system}\n{rows}")
        return evaluate(tmp_path / "in.csv", human="human", system=system).as_dict()

    return run


def test_totals_at_the_foot_are_no_ratings(figures):
    found = figures("a,1,1\na,2,1\nTotal,3,2\nMean:,1.5,1\n")
    assert found["n"] == 2 and "Row 4 is left out as a row of totals." in found["notes"]
    assert figures("a,1,1\nmean,2,1\nmean,0,1\n")["n"] == 3


def test_a_class_average_is_no_answer(figures):
    found = figures("a,1,1\na,2,1\na,0,0\na,2,2\nClass average,1.25,1\n")
    assert (found["n"], found["adjacent"], [*found["questions"]]) == (4, 1, ["a"])


@pytest.mark.parametrize(("last", "warned"), [("2", True), ("1", False)])
def test_predictions_that_are_copies_of_the_grades(figures, last, warned):
    notes = figures(f"a,0,0\na,1,1\na,2,{last}\n", "predicted_score")["notes"]
    assert any("copies human scores" in note for note in notes) == warned


def test_a_question_named_mean_is_kept_whatever_its_column_is_called(tmp_path):
    (tmp_path / "in.csv").write_text("topic,a,b\nmode,1,1\nmean,2,1\nmean,0,1\n")
    found = evaluate(tmp_path / "in.csv", human="a", system="b", prompt_column="topic")
    assert found.summary.overall.n == 3


def test_a_subgroup_named_average_is_kept(tmp_path):
    rows = "average,1,1\nweak,0,1\naverage,2,1\nClass average,1,1\n"
    (tmp_path / "in.csv").write_text(f"band,a,b\n{rows}")
    found = evaluate(tmp_path / "in.csv", human="a", system="b", by=["band"]).summary
    assert (found.overall.n, found.subgroups["band"]["average"].n) == (3, 2)
