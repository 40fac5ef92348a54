import pytest
from rich.console import Console
from sklearn.metrics import cohen_kappa_score

from shortscore.evaluation import summary

# The north gains a point in question a and loses one in b, which pooling hides.
HUMAN = [0, 1, 2, 0, 1, 2, 1, 2, 3, 1, 2, 3]
SYSTEM = [1, 2, 3, 0, 1, 2, 0, 1, 2, 1, 2, 3]
COLUMNS = {"prompt": [*"aaaaaabbbbbb"], "school": (["north"] * 3 + ["south"] * 3) * 2}


def test_a_bias_that_cancels_over_questions_shows_within_them(evaluated):
    result = evaluated(HUMAN, SYSTEM, columns=COLUMNS, by=["school"])
    found = result.as_dict()
    assert found["subgroups"]["school"]["north"]["smd"] == 0
    within = found["subgroups_by_question"]["school"]
    assert [own["smd"] for groups in within.values() for own in groups.values()] == [1, 0, -1, 0]
    kappa = cohen_kappa_score(HUMAN[:3], SYSTEM[:3], weights="quadratic")
    assert within["a"]["north"]["qwk"] == pytest.approx(kappa)
    rows = result.table.select("by", "group", "within", "n", "smd").rows()
    assert len(rows) == 9 and rows[7] == ("school", "north", "b", 3, -1)
    with (console := Console(width=80)).capture() as printed:
        result.show(console)
    assert "b: north 3 !.571 !-1.000" in " ".join(printed.get().split())


def test_one_question_repeats_nothing(figures):
    found = figures(HUMAN, SYSTEM, columns={"school": COLUMNS["school"]}, by=["school"])
    assert found["subgroups_by_question"] == {}


def test_too_many_groups_get_a_note_instead(figures, monkeypatch):
    monkeypatch.setattr(summary, "MOST_WITHIN_QUESTIONS", 3)
    found = figures(HUMAN, SYSTEM, columns=COLUMNS, by=["school"])
    assert found["subgroups_by_question"] == {} and "no figures by question" in found["notes"][-1]
