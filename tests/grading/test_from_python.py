import dataclasses
import json
import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.metrics import cohen_kappa_score
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import shortscore as library
from shortscore import Scorer, ShortscoreError


@pytest.fixture
def columns(spoon):
    grades = [float(row["score"]) if row["score"] else None for row in spoon]
    return {"text": [row["text"] for row in spoon], "score": grades}


@pytest.mark.parametrize("kind", [pd.DataFrame, pl.DataFrame])
def test_a_frame_comes_back_as_the_file_would_and_nothing_is_written(
    scored, spoon, columns, kind, tmp_path
):
    result = library.score(kind(columns))
    assert result.file is None and not any(tmp_path.iterdir())
    assert type(result.table) is kind
    assert list(result.table["predicted_score"]) == [
        float(row["predicted_score"]) for row in scored(spoon)[0]
    ]
    for function, options in [(library.plan, {}), (library.train, {}), (library.select, {"n": 1})]:
        table = function(kind(columns), **options).table
        assert type(table) is kind and len(table) == 1


def test_a_selected_frame_is_graded_and_given_back(columns):
    answers = pd.DataFrame({"text": columns["text"]}, index=range(500, 500 + len(columns["text"])))
    sheet = library.select(answers, n=6).table.assign(score=[0, 1, 2, 0, 1, 2])
    table = library.score(answers, graded=sheet).table
    assert list(table.loc[sheet.index, "predicted_score"]) == [0, 1, 2, 0, 1, 2]


def test_a_plan_is_plain_data(columns):
    plain = json.loads(json.dumps(dataclasses.asdict(library.plan(pl.DataFrame(columns)))))
    assert plain["target"] == 0.7 and plain["questions"][0]["graded"] == 60


def test_a_trained_model_needs_no_file(columns):
    frame = pl.DataFrame(columns)
    assert library.score(frame, model=library.train(frame)).table.equals(library.score(frame).table)


def test_notes_hold_warnings_unused_grades_and_skipped_questions():
    answers = pl.DataFrame({"prompt": ["a", "a", "b"], "text": ["hot", "cold", "warm"]})
    grades = pl.DataFrame({"prompt": ["a", "z"], "text": ["hot", "x"], "score": [1, 0]})
    notes = " ".join(library.score(answers, graded=[grades]).notes)
    assert "Too few grades" in notes and "z are not used" in notes
    assert "b: No written answer is graded" in notes


def test_a_corpus_has_its_test_answers_scored(corpus):
    sample = corpus("sample")
    summaries = library.score(sample).questions
    assert [each.graded for each in summaries] == [len(each.train) for each in sample.prompts]


@pytest.mark.parametrize("wrong", [3, ["a", "b"], {"text": ["a"]}, None])
def test_a_wrong_type_is_named(wrong):
    with pytest.raises(TypeError, match="file must be"):
        library.score(wrong)


def test_the_estimator_gives_the_scores_of_the_command(columns):
    texts, grades = columns["text"], np.array(columns["score"], dtype=float)
    scorer = pickle.loads(pickle.dumps(Scorer().fit(texts, grades)))
    table = library.score(pl.DataFrame(columns), review=0.2).table
    assert scorer.review_reasons(texts[60:], review=0.2) == [
        reason or "" for reason in table["review_reason"][60:]
    ]
    assert scorer.predict(texts[60:]).tolist() == table["predicted_score"][60:].to_list()
    assert scorer.predict_proba(texts).sum(axis=1) == pytest.approx(1)


def test_the_estimator_leaves_no_score_unflagged_that_is_probably_wrong(columns):
    texts, grades = columns["text"], np.array(columns["score"], dtype=float)
    scorer = Scorer().fit(texts, grades)
    chances = scorer.predict_proba(texts[60:])
    of_given = chances[np.arange(len(chances)), scorer.predict(texts[60:]).astype(int)]
    unflagged = np.array(scorer.review_reasons(texts[60:], max_wrong=0.9)) == ""
    assert of_given.min() < 0.5 <= of_given[unflagged].min()


@pytest.mark.parametrize("rule", [{}, {"max_wrong": 0.15}, {"review": 0.2}])
def test_an_answer_gets_the_same_review_reason_alone_as_in_a_batch(columns, rule):
    scorer = Scorer().fit(columns["text"], np.array(columns["score"], dtype=float))
    texts = columns["text"][60:100]
    together = scorer.review_reasons(texts, **rule)
    assert [scorer.review_reasons([text], **rule)[0] for text in texts] == together
    assert 0 < together.count("") < len(texts)


def test_the_estimator_in_scikit_learns_tools(sample):
    texts, scores = zip(
        *((r["text"], int(r["score"])) for r in sample if r["prompt"] == "spoon"), strict=True
    )
    scorer = clone(Scorer(scale=[0, 1, 2]))
    assert scorer.get_params()["scale"] == [0, 1, 2]
    lower = FunctionTransformer(lambda texts: [text.lower() for text in texts])
    assert cross_val_score(make_pipeline(lower, scorer), list(texts), scores, cv=3).min() > 0.6
    chances = cross_val_predict(scorer, list(texts), scores, cv=3, method="predict_proba")
    assert np.mean(chances.argmax(axis=1) == scores) > 0.6
    predicted = scorer.fit(texts[:50], scores[:50]).predict(texts[50:])
    assert predicted.dtype.kind == "i"
    assert scorer.score(texts[50:], scores[50:]) == pytest.approx(
        cohen_kappa_score(scores[50:], predicted, weights="quadratic")
    )


def test_labels_come_back_as_typed_and_chances_follow_the_classes():
    texts = pd.Series(["metal conducts heat", "no idea at all", "metal conducts", "no idea"])
    scorer = Scorer().fit(texts, ["Correct", "Incorrect", "Correct", pd.NA])
    assert scorer.predict(["it conducts heat", "no idea"]).tolist() == ["Correct", "Incorrect"]
    assert scorer.classes_[scorer.predict_proba(["it conducts heat"]).argmax()] == "Correct"


@pytest.mark.parametrize(
    ("texts", "grades", "error"),
    [
        ([], [], ShortscoreError),
        (["a", "b"], [None, None], ShortscoreError),
        (["a", "b"], [1], ShortscoreError),
        (["a", "b"], [0, 7], ShortscoreError),
        ("a text", [1], TypeError),
        (np.ones((2, 3)), [0, 1], TypeError),
        ([1, 2], [0, 1], TypeError),
    ],
)
def test_the_estimator_refuses_what_it_cannot_learn(texts, grades, error):
    scorer = Scorer(scale=[0, 1, 2])
    with pytest.raises(error):
        scorer.fit(texts, grades)
    with pytest.raises(NotFittedError):
        scorer.predict(["a"])


def test_the_scorer_is_judged_on_a_label_that_it_never_saw():
    texts = ["metal conducts", "wood is warm"]
    scorer = Scorer().fit(texts, ["correct", "incorrect"])
    # The ranks are 1, 0 against 2, 0: a squared error of 1/2, and of 6/4 by chance.
    assert scorer.score(texts, ["partially correct", "incorrect"]) == pytest.approx(2 / 3)
    with pytest.raises(ShortscoreError, match="2 texts, but 1 grades"):
        scorer.score(texts, ["correct"])
