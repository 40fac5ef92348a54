"""Grading sheets on their way back."""

import pytest

from shortscore.datasets.layouts.answers import read_answers
from shortscore.grading.pools import gather


@pytest.fixture
def pool(tmp_path, tables):
    def run(answers, sheet):
        tables[1](tmp_path / "in.csv", answers)
        tables[1](tmp_path / "sheet.csv", [row | {"stands_for": 1} for row in sheet])
        return gather(read_answers(tmp_path / "in.csv"), [read_answers(tmp_path / "sheet.csv")])[0]

    return run


CHANGES = [("007", "7"), ("0.50", "0,5"), ("true", "TRUE"), ('a "b" -- c...', "a “b” — c…")]
DATES = [("1/2", date) for date in ("2-Jan", "01. Feb", "1/2/2025", "2025-01-02 00:00:00")]


@pytest.mark.parametrize(("typed", "saved"), CHANGES + DATES)
def test_a_grade_finds_its_answer_after_a_spreadsheet_changed_it(pool, typed, saved):
    answers = [{"id": "01", "text": saved}, {"id": "02", "text": typed}]
    assert pool(answers, [{"id": "2", "text": saved, "score": 1}]).scores == [None, 1]


@pytest.mark.parametrize(("typed", "saved"), CHANGES)
def test_without_ids_the_text_must_leave_no_doubt(pool, typed, saved):
    sheet = [{"text": saved, "score": 1}]
    assert pool([{"text": "other"}, {"text": typed}], sheet).scores == [None, 1]
    assert pool([{"text": typed}, {"text": saved}], sheet).scores == [None, 1]


def test_an_id_alone_carries_no_grade(pool):
    found = pool([{"id": "1", "text": "it is hot"}], [{"id": "1", "text": "cold", "score": 1}])
    assert found.scores == [None, 1]


def test_grades_that_find_no_answer_or_question_are_told_of(shortscore, tables):
    tables[1]("in.csv", [{"prompt": prompt, "text": "hot"} for prompt in ("Q1", "Q2")])
    sheet = [{"prompt": prompt, "text": "warm", "score": 1} for prompt in ("Q1", "Q 2")]
    tables[1]("sheet.csv", [row | {"stands_for": 1} for row in sheet])
    told = shortscore("score", "in.csv", "--graded=sheet.csv", "-o", "o.csv").err
    assert "the grades for Q 2 are not used" in told and "in.csv does not have: 1." in told


def test_labels_are_spelt_as_on_the_sheet(shortscore, tables):
    read, write = tables
    write("in.csv", [{"text": text} for text in ("warm", "kalt", "sehr warm")])
    write("sheet.csv", [{"text": "warm", "score": "Richtig"}, {"text": "kalt", "score": "Falsch"}])
    shortscore("score", "in.csv", "--graded=sheet.csv", "-o", "o.csv")
    assert [row["predicted_score"] for row in read("o.csv")] == ["Richtig", "Falsch", "Richtig"]
